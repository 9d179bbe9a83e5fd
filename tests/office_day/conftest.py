"""An office's day in Chromium. The tests share one desk, one browser and one operator's passkey."""

import pytest
from playwright.sync_api import expect

from bozza.approval.enrolment import Enrolment
from tests.desk.approving import plug_in_passkey
from tests.support.browser import chromium
from tests.support.desk import running_desk


@pytest.fixture(scope="package")
def desk(tmp_path_factory):
    with running_desk(tmp_path_factory.mktemp("day") / "home") as running:
        yield running


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=20_000)
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def page(desk, browser):
    """Anna's, on a phone, where every fault of layout shows."""
    with desk.page(browser, viewport={"width": 390, "height": 760}) as page:
        plug_in_passkey(page)
        page.goto("/account")
        page.get_by_label("Code", exact=True).fill(Enrolment(desk.office.store).first_code("anna"))
        page.get_by_role("button", name="Enrol").click()
        page.locator("#recovery-code").wait_for()
        yield page
