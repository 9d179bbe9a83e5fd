"""Trying a map against the open window. Nothing is typed and no button is pressed."""

from collections.abc import Awaitable, Callable
from functools import partial

from bozza.connectors.portal.maps import FormPage, Procedure
from bozza.connectors.portal.visit import Visit
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.core.model import Problem, Value
from bozza.i18n import tr


class Checked(Value):
    """One part of a map, and why it failed if it did."""

    part: str
    error: Problem | None = None


def check_map(window: Window) -> list[Checked]:
    portal_map = window.map
    if not portal_map.pages:
        raise BozzaError("portal_changed", tr("This map lists no page of the return. Run `bozza portal learn`."))
    trials: dict[str, Callable[[Visit], Awaitable[object]]] = {
        page.path: partial(_try_page, page) for page in portal_map.pages
    }
    for kind, path in portal_map.downloads.items():
        trials[kind] = partial(_try_download, portal_map.pages[0], path)
    if portal_map.send:
        trials["send"] = partial(_try_send, portal_map.send)
    return [_checked(window, part, trial) for part, trial in trials.items()]


def _checked(window: Window, part: str, trial: Callable[[Visit], Awaitable[object]]) -> Checked:
    try:
        window.visit(trial)
    except BozzaError as error:
        if error.code != "portal_changed":
            raise
        return Checked(part=part, error=Problem.of(error))
    return Checked(part=part)


async def _try_page(page: FormPage, visit: Visit) -> None:
    await visit.read(page)
    for control in filter(None, (*page.save_ticks, page.save_button)):
        await visit.require(control)


async def _try_download(page: FormPage, path: str, visit: Visit) -> None:
    await visit.load(page.path)
    await visit.download(path)


async def _try_send(procedure: Procedure, visit: Visit) -> None:
    await visit.load(procedure.path)
    await visit.require(procedure.buttons[0])
