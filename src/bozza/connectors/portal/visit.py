"""One piece of the assistant's work on the portal's pages: what it may request, and what it does there."""

import asyncio
import base64
import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple, Self

from playwright import async_api
from playwright.async_api import Error, Page, Response

from bozza.connectors.portal.maps import FormPage, PortalMap
from bozza.connectors.portal.routes import Request, origin_of
from bozza.connectors.portal.scripts import script
from bozza.connectors.portal.shapes import without_values
from bozza.core.errors import BozzaError
from bozza.core.identifiers import valid_number
from bozza.i18n import Text, tr

PATIENCE = 30.0
# A portal is slowest on the day that returns are due, and a receipt is worth waiting for.
_ANSWERING = 90.0
_GLANCE = 0.02
# How long a quiet page may still take to draw what the map expects of it.
_DRAWING = 1.5
_LARGEST_DOWNLOAD = 30 * 2**20
_NAMES_TOLD = 8
# Without one of these a form may be drawn empty, which must not be read as a return with nothing in it.
_ESSENTIAL = ("document", "script", "xhr", "fetch")


class Sight(NamedTuple):
    """The people and values that a page shows.

    `people` are tax codes: the user's, then the taxpayer's if that is someone else.
    """

    people: tuple[str, ...]
    values: dict[str, str]


def people_in(text: str) -> tuple[str, ...]:
    codes = (valid_number(word, "codice_fiscale") for word in re.findall(r"\w{16}", text))
    return tuple(dict.fromkeys(filter(None, codes)))


def changed(what: Text) -> BozzaError:
    return BozzaError(
        "portal_changed", tr("The portal is not as its map says: {what}. Run `bozza portal learn`.").format(what=what)
    )


def _expired() -> BozzaError:
    return BozzaError("login_expired", tr("The portal's login has ended. Take the window back and log in again."))


class Visit:
    """Reads pass. Any other request passes only through `press_for`, once, and is the last: `released` says so."""

    def __init__(self, page: Page, portal_map: PortalMap, prevent_repeat: Callable[[], None]) -> None:
        self.released = False
        self.confirming = False
        self._page = page
        self._map = portal_map
        self._prevent_repeat = prevent_repeat
        self._awaited: str | None = None
        self._pending: set[async_api.Request] = set()
        self._trouble: BozzaError | None = None

    def __enter__(self) -> Self:
        self._page.on("request", self._started)
        self._page.on("response", self._answered)
        self._page.on("requestfinished", self._finished)
        self._page.on("requestfailed", self._failed)
        return self

    def __exit__(self, *_: object) -> None:
        self._page.remove_listener("request", self._started)
        self._page.remove_listener("response", self._answered)
        self._page.remove_listener("requestfinished", self._finished)
        self._page.remove_listener("requestfailed", self._failed)

    async def judge(self, request: Request, resource: str) -> bool:
        kind = self._map.kind_of(request)
        if kind == "read":
            return not self.released
        # Reads under way would be cut off with their connections.
        while kind and kind == self._awaited and self._pending:
            await asyncio.sleep(_GLANCE)
        if kind and kind == self._awaited:
            self._awaited, self.released = None, True
            self._prevent_repeat()
            return True
        if request.origin == self._map.origin and resource.lower() in _ESSENTIAL:
            denied = tr("the page asked for {method} {path}, which was denied")
            self._note(changed(denied.format(method=request.method, path=_told(request))))
        return False

    async def load(self, path: str, ready: Callable[[Sight], bool] = lambda sight: bool(sight.people)) -> Sight:
        """Open a page afresh, so that what it shows is what the portal holds."""
        self._pending.clear()
        self._trouble = None
        try:
            await self._page.goto(self._map.origin + path, wait_until="commit")
        except Error:
            if not self._trouble:
                raise
        sight = await self._settle(ready)
        if not sight.people:
            raise changed(tr("{path} shows no tax code in `{place}`").format(path=path, place=self._map.identity))
        return sight

    async def read(self, page: FormPage) -> Sight:
        sight = await self.load(page.path, lambda sight: bool(sight.people) and sight.values.keys() == page.field_names)
        differences = {
            tr("{path} lacks {names}"): page.field_names - sight.values.keys(),
            tr("{path} adds {names}"): sight.values.keys() - page.field_names,
        }
        if told := [how.format(path=page.path, names=_some(names)) for how, names in differences.items() if names]:
            raise changed(Text.joined(told, "; "))
        return sight

    async def fill(self, name: str, text: str) -> None:
        """As a person would: setting a value alone does not tell the page's own state."""
        field = self._page.locator(f'[name="{_quoted(name)}"]')
        match await field.evaluate("field => field.type"):
            case "checkbox":
                await field.set_checked(text not in ("", "0"))
            case "select-one":
                await field.select_option(text)
            case _:
                await field.fill(text)
                await field.blur()

    async def require(self, button: str) -> None:
        try:
            await self._page.locator(button).wait_for(timeout=_DRAWING * 1000)
        except Error:
            raise changed(tr("there is no single button `{button}`").format(button=button)) from None

    async def press(self, button: str) -> None:
        await self.require(button)
        await self._page.locator(button).click()

    async def save(self, page: FormPage) -> None:
        for tick in page.save_ticks:
            await self.require(tick)
            await self._page.locator(tick).check()
        self.confirming = page.save_asks
        try:
            await self.press_for("save", page.save_button or "", page.save_confirms)
        finally:
            self.confirming = False

    async def press_for(self, kind: Literal["save", "send"], button: str, confirms: Sequence[str] = ()) -> Response:
        """Let one request of this kind through, and give its answer. `confirms` are pressed if they are asked for."""
        await self.require(button)
        self._awaited = kind
        try:
            async with self._page.expect_request(lambda sent: self._map.kind_of(_as_judged(sent)) == kind) as made:
                await self._page.locator(button).click()
                for confirm in confirms:
                    await self._confirm(confirm)
            response = await asyncio.wait_for((await made.value).response(), _ANSWERING)
        except TimeoutError:
            response = None
        finally:
            self._awaited = None
        if not response or not response.ok:
            raise BozzaError("portal_unavailable", tr("The portal did not confirm the request."))
        return response

    async def _confirm(self, button: str) -> None:
        deadline = time.monotonic() + _DRAWING
        while not self.released and time.monotonic() < deadline and not await self._page.locator(button).is_visible():
            await asyncio.sleep(_GLANCE)
        if not self.released:
            await self.press(button)

    async def download(self, path: str) -> bytes:
        content = None
        with suppress(Error):
            content = await self._page.evaluate(script("download"), {"path": path, "most": _LARGEST_DOWNLOAD})
        if not content:
            raise self._trouble or changed(tr("{path} gives no file").format(path=path))
        return base64.b64decode(content)

    async def _settle(self, ready: Callable[[Sight], bool]) -> Sight:
        """Wait until no request is pending and two glances agree."""
        began = quiet_since = time.monotonic()
        earlier = None
        while not self._trouble:
            sight = None if self._pending else await self._glance()
            if sight is None or sight != earlier or self._pending:
                quiet_since = time.monotonic()
            elif not self._trouble and (ready(sight) or time.monotonic() - quiet_since > _DRAWING):
                return sight
            if time.monotonic() - began > PATIENCE:
                raise BozzaError("portal_unavailable", tr("The portal's page did not finish loading. Try again later."))
            earlier = sight
            await asyncio.sleep(_GLANCE)
        raise self._trouble

    async def _glance(self) -> Sight | None:
        source = f"identity => {script('sight')}({script('fields')}, identity)"
        try:
            seen = await self._page.evaluate(source, self._map.identity)
        except Error:  # The page is on its way to another.
            return None
        return Sight(people_in(seen["identity"]), seen["values"])

    def _note(self, trouble: BozzaError) -> None:
        self._trouble = self._trouble or trouble

    def _started(self, request: async_api.Request) -> None:
        if request.resource_type == "document" and origin_of(request.url) != self._map.origin:
            if request.frame is self._page.main_frame:
                self._note(_expired())
        elif request.resource_type in _ESSENTIAL and self._map.kind_of(_as_judged(request)) == "read":
            self._pending.add(request)

    def _answered(self, response: Response) -> None:
        if response.request in self._pending and response.status >= 400:
            down = BozzaError(
                "portal_unavailable",
                tr("The portal answered with error {status}. Try later.").format(status=response.status),
            )
            gone = changed(tr("{path} is gone").format(path=_told(_as_judged(response.request))))
            self._note({401: _expired(), 403: _expired(), 404: gone}.get(response.status, down))

    def _finished(self, request: async_api.Request) -> None:
        self._pending.discard(request)

    def _failed(self, request: async_api.Request) -> None:
        if request in self._pending and request.failure != "net::ERR_ABORTED":
            self._note(BozzaError("portal_unavailable", tr("The portal cannot be reached. Check the connection.")))
        self._pending.discard(request)


def _as_judged(request: async_api.Request) -> Request:
    body = (request.post_data_buffer or b"").decode(errors="replace")
    return Request.of(request.method, request.url, request.headers, body)


def _told(request: Request) -> str:
    """A path may hold a session's token or a tax code."""
    return without_values(request.path)[:80]


def _quoted(name: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", name)


def _some(names: set[str]) -> str:
    listed = ", ".join(repr(name[:40]) for name in sorted(names)[:_NAMES_TOLD])
    return listed + (f" (+{len(names) - _NAMES_TOLD})" if len(names) > _NAMES_TOLD else "")
