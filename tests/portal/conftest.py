import pytest

from bozza.connectors.portal.draft import Owner, PortalDraft
from bozza.connectors.portal.window import Window
from bozza.countries.it.form730.values import parse_cell
from bozza.demo.portal.agency import USER, YEAR
from tests.portal.workspace import workspace_at
from tests.support.portal import headless_browser, log_in, practice_portal


@pytest.fixture(scope="module")
def browser(request, tmp_path_factory):
    """What a browser lets out must be tested on a whole one, so those modules set WHOLE_BROWSER."""
    return headless_browser(tmp_path_factory.mktemp("browser"), whole=hasattr(request.module, "WHOLE_BROWSER"))


@pytest.fixture(scope="module")
def running_practice():
    with practice_portal() as practice:
        yield practice


@pytest.fixture
def practice(running_practice):
    yield running_practice
    running_practice.reset()


@pytest.fixture(scope="module")
def open_window(running_practice, browser):
    with Window(running_practice.map, browser) as window:
        log_in(window)
        yield window


@pytest.fixture
def quadri():
    """The pages in the window's map. Every reading loads them all, so a test that needs only one says so."""
    return "BCE"


@pytest.fixture
def window(open_window, practice, quadri):
    """Logged in, with the assistant driving."""
    pages = tuple(page for page in practice.map.pages if page.path[-1] in quadri)
    open_window.map = practice.map.model_copy(update={"pages": pages})
    if open_window.driver != "assistant":
        open_window.hand_over()
    return open_window


@pytest.fixture
def draft_in():
    def make(window, *, verified=True, taxpayer=USER, year=YEAR):
        return PortalDraft(window, parse_cell, lambda _: Owner(taxpayer, year), lambda: verified)

    return make


@pytest.fixture
def draft(window, draft_in):
    return draft_in(window)


@pytest.fixture
def workspace(tmp_path):
    with workspace_at(tmp_path / "home") as workspace:
        yield workspace


@pytest.fixture
def joined(workspace, window):
    """The workspace with the window on its socket, and the map verified."""
    workspace.verify(window.map)
    with workspace.joined_to(window):
        yield workspace
