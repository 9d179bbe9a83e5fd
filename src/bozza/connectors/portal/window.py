"""The browser window, and who is driving it. Only the person changes that."""

import asyncio
import json
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

import platformdirs
from playwright.async_api import Dialog, Download, Error, Page, async_playwright

from bozza.connectors.portal.glimpse import Glimpse, take_glimpse
from bozza.connectors.portal.guard import Guard
from bozza.connectors.portal.maps import LOOPBACK, PortalMap
from bozza.connectors.portal.routes import origin_of
from bozza.connectors.portal.scripts import script
from bozza.connectors.portal.visit import PATIENCE, Visit
from bozza.core.errors import BozzaError, UsageError
from bozza.i18n import Text, tr

T = TypeVar("T")
Driver = Literal["person", "assistant", "lesson"]

_BANNERS: dict[Driver, tuple[str, str]] = {
    "person": ("Guidi tu: Bozza non legge nulla · You are driving: Bozza reads nothing", "#1b6b3a"),
    "assistant": (
        "Guida l'assistente: per subentrare premi Invio nel terminale · "
        "The assistant is driving: press Enter in the terminal to take over",
        "#a33b00",
    ),
    "lesson": (
        "Bozza impara le pagine: rispondi nel terminale · Bozza is learning the pages: answer it in the terminal",
        "#1f4e8c",
    ),
}
_HANDED_OVER = tr(
    "The assistant is driving, and opens pages only when it needs them. To take over, press Enter in the terminal."
)
_BLOCKED: dict[Driver, Text] = {
    "assistant": tr(
        "Blocked: links and buttons do not work while the assistant drives. To take over, press Enter in the terminal."
    ),
    "lesson": tr(
        "Blocked: while Bozza learns, only this site's reads and saves pass. If the login has ended, start again."
    ),
}
_WORKERS = ("shared_worker", "service_worker")
_UNLOAD_SECONDS = 0.2
_NOTICE_SECONDS = 2


class Window:
    """Playwright, the guard and its gates share one event loop in a thread; any other thread may call the methods.

    `turn` counts the changes of driver. Bozza does not see what the person does, so it trusts nothing across one.
    `glimpse` is what was open at the last hand-over, for a map that knows no page.
    """

    page: Page

    def __init__(self, portal_map: PortalMap, browser: str) -> None:
        self.map = portal_map
        self.driver: Driver = "person"
        self.turn = 0
        self.closed = threading.Event()
        self.guard = Guard(LOOPBACK if portal_map.is_practice else None, self._abandon, self._blocked)
        self.glimpse: Glimpse | None = None
        self._visit: Visit | None = None
        self._notices: set[asyncio.Task[None]] = set()
        self._browser_path = browser
        self._loop = asyncio.new_event_loop()
        self._busy = asyncio.Lock()
        self._resources = AsyncExitStack()
        self._banner = AsyncExitStack()
        self._closing: asyncio.Task[None] | None = None

    def __enter__(self) -> Self:
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        try:
            self.run(self._open())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._abandon)
        self.closed.wait(PATIENCE)
        self._loop.call_soon_threadsafe(self._loop.stop)

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Playwright's errors quote addresses and page text, so none gets past here."""
        running = asyncio.run_coroutine_threadsafe(work, self._loop)
        try:
            while not running.done() and not self.closed.is_set():
                with suppress(TimeoutError):
                    running.exception(0.5)
            if running.done():
                return running.result()
        except Error:
            raise BozzaError(
                "portal_unavailable", tr("The portal did not answer as expected. Try again later.")
            ) from None
        raise BozzaError("portal_closed", tr("The portal window is closed. Run `bozza portal open` again."))

    def hand_over(self) -> None:
        async def handing() -> None:
            if not self.map.pages and self.driver == "person":
                self.glimpse = await take_glimpse(self.page.context.pages, self.map)
            await self.switch("assistant")
            await self._explain(_HANDED_OVER)

        self.run(handing())

    def take_back(self, path: str | None = None) -> None:
        """Give the window to the person at this page of the portal, or else where they were, or at its start."""
        left_at, self.glimpse = self.glimpse.address if self.glimpse else self.map.start, None
        self.run(self.switch("person", self.map.origin + path if path else left_at))

    def visit(self, work: Callable[[Visit], Awaitable[T]]) -> T:
        """Do one piece of the assistant's work on the portal's pages."""

        async def guarded() -> T:
            async with self._busy:
                if self.driver != "assistant":
                    raise BozzaError(
                        "person_driving", tr("The person is driving. Press Enter in the portal's terminal.")
                    )
                try:
                    with Visit(self.page, self.map, self.guard.prevent_repeat) as visit:
                        self._visit = visit
                        async with self.guard.judged_by(visit.judge):
                            return await work(visit)
                except (BozzaError, Error) as error:
                    # What the page has under way, or was typed into it, must not reach the next visit.
                    with suppress(Error):
                        await self.page.goto("about:blank")
                    await self._explain(error.text if isinstance(error, BozzaError) else _HANDED_OVER)
                    raise
                finally:
                    self._visit = None

        return self.run(guarded())

    async def switch(self, driver: Driver, address: str | None = None) -> None:
        """Nothing that was running under one driver lives on under the next, except the login."""
        async with self._busy:
            self.turn += 1
            async with self.guard.switching(up=driver != "person"):
                await self._unload()
                await self._show_banner(driver)
            self.driver = driver
            if address:
                await self._go(address)

    async def _open(self) -> None:
        # Playwright's debug output holds whatever is typed into a page.
        for name in ("DEBUG", "PWDEBUG"):
            os.environ.pop(name, None)
        playwright = await self._resources.enter_async_context(async_playwright())
        arguments = await self.guard.browser_arguments()
        try:
            # Playwright speaks through a pipe, not a port, and a new context keeps its cookies in memory only.
            browser = await playwright.chromium.launch(
                executable_path=self._browser_path,
                headless=False,
                args=arguments,
                chromium_sandbox=not (hasattr(os, "geteuid") and os.geteuid() == 0),
            )
        except Error:
            why = tr(
                "{path} did not start. It needs a desktop session; BOZZA_BROWSER names another Chromium or Chrome."
            )
            raise UsageError("no_browser", why.format(path=self._browser_path)) from None
        self._resources.push_async_callback(browser.close)
        browser.on("disconnected", lambda _: self._abandon())
        await self.guard.attach(browser)
        context = await browser.new_context(no_viewport=True, service_workers="block")
        context.set_default_timeout(PATIENCE * 1000)
        context.on("dialog", self._answer_dialog)
        context.on("page", self._adopt)
        self.page = await context.new_page()
        await self._show_banner("person")
        await self._go(self.map.start)

    async def _go(self, address: str) -> None:
        with suppress(Error):  # The browser itself tells the person that a page cannot be reached.
            await self.page.goto(address, wait_until="commit")

    def _adopt(self, page: Page) -> None:
        page.on("download", self._keep_download)
        page.on("close", self._forget)

    def _forget(self, page: Page) -> None:
        if not page.context.pages:
            self._abandon()
        elif page is self.page:
            self.page = page.context.pages[-1]

    async def _unload(self) -> None:
        """Keep the newest tab that is on the portal, since a login may live in a tab's own storage."""
        tabs = self.page.context.pages
        self.page = next((tab for tab in reversed(tabs) if origin_of(tab.url) == self.map.origin), self.page)
        for tab in tabs:
            if tab is not self.page:
                await tab.close()
        await self.page.goto("about:blank")
        for target in (await self.guard.session.send("Target.getTargets"))["targetInfos"]:
            if target["type"] in _WORKERS:
                with suppress(Error):  # It may have ended with its page.
                    await self.guard.session.send("Target.closeTarget", {"targetId": target["targetId"]})
        await asyncio.sleep(_UNLOAD_SECONDS)

    def _blocked(self) -> None:
        """A visit that fails says why by itself."""
        if self.driver != "person" and not self._busy.locked():
            self._notices.add(notice := self._loop.create_task(self._explain(_BLOCKED[self.driver])))
            notice.add_done_callback(self._notices.discard)

    async def _explain(self, why: Text) -> None:
        for tab in self.page.context.pages:
            with suppress(Error, TimeoutError):  # It may be closing, or on its way to another page.
                await asyncio.wait_for(tab.evaluate(script("notice"), {"it": why.it, "en": why.en}), _NOTICE_SECONDS)

    async def _show_banner(self, driver: Driver) -> None:
        text, colour = _BANNERS[driver]
        await self._banner.aclose()
        source = f"{script('banner')}({json.dumps({'text': text, 'colour': colour})})"
        await self._banner.enter_async_context(await self.page.context.add_init_script(source))

    async def _answer_dialog(self, dialog: Dialog) -> None:
        """Without a listener Playwright would dismiss the person's dialogs too."""
        saving = self._visit is not None and self._visit.confirming and dialog.type == "confirm"
        if saving or (dialog.type == "beforeunload" and self._busy.locked()):
            await dialog.accept()
        elif self.driver == "assistant":
            await dialog.dismiss()

    async def _keep_download(self, download: Download) -> None:
        """Playwright deletes downloads with the window, and the person expects to find theirs."""
        if self.driver != "person":
            return
        name = Path(download.suggested_filename)
        path, copies = platformdirs.user_downloads_path() / name.name, 0
        while path.exists():
            copies += 1
            path = path.with_stem(f"{name.stem} ({copies})")
        with suppress(Error):  # The browser shows a failed download by itself.
            await download.save_as(path)

    def _abandon(self) -> None:
        """Cut the network at once, then close the browser."""
        if not self._closing:
            self.guard.close()
            self._closing = self._loop.create_task(self._close())

    async def _close(self) -> None:
        with suppress(Exception):  # The browser or its driver may be dead already.
            await self._resources.aclose()
        self.closed.set()
