"""The guard: while it is up, no request leaves the browser unless a judge allows it.

It intercepts at the level of the browser, which unlike `context.route` also sees redirects, shared workers and
what a closing page sends. WebSockets go through a gate of their own, which is shut while the guard is up.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from typing import Any

from playwright.async_api import Browser, CDPSession, Error

from bozza.connectors.portal.gate import Gate
from bozza.connectors.portal.routes import Request

# Given a request and Chromium's name for its kind (Document, XHR, Image...).
Judge = Callable[[Request, str], Awaitable[bool]]
_WATCH_SECONDS = 1


async def deny(request: Request, resource: str) -> bool:
    return False


class Guard:
    """Pauses each of the browser's requests until it is allowed or denied.

    `on_lost` is called if interception ends unasked. By then the browser has no network any more.

    `on_blocked` is called for a link or a page's own request that was denied, and that a person may be waiting for.
    """

    session: CDPSession

    def __init__(
        self,
        hosts: Collection[str] | None,
        on_lost: Callable[[], object],
        on_blocked: Callable[[], object] = lambda: None,
    ) -> None:
        self._on_blocked = on_blocked
        self._judge: Judge = deny
        self._on_lost = on_lost
        self._up = False
        self._shut = False
        self._watch: asyncio.Task[None] | None = None
        self._requests = Gate(self._requests_may_pass, hosts)
        self._sockets = Gate(self._sockets_may_pass, hosts)

    async def browser_arguments(self) -> list[str]:
        requests, sockets = await self._requests.open(), await self._sockets.open()
        return [
            # Chromium sends WebSockets to the `socks=` entry when there is one.
            f"--proxy-server=http={requests};https={requests};socks={sockets}",
            "--proxy-bypass-list=<-loopback>",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--disable-quic",
        ]

    async def attach(self, browser: Browser) -> None:
        self.session = await browser.new_browser_cdp_session()
        self.session.on("Fetch.requestPaused", self._decide)
        self.session.on("close", lambda _: self._lost())
        self._watch = asyncio.create_task(self._keep_watch())

    @asynccontextmanager
    async def switching(self, *, up: bool) -> AsyncIterator[None]:
        """Raise or lower the guard. Nothing passes during the block, in which the old pages are to be unloaded."""
        self._shut, self._judge = True, deny
        self._requests.cut()
        self._sockets.cut()
        self._requests.ration(False)
        await self.session.send("Fetch.enable")
        yield
        if not up:
            await self.session.send("Fetch.disable")
        self._up, self._shut = up, False

    @asynccontextmanager
    async def judged_by(self, judge: Judge) -> AsyncIterator[None]:
        """Outside such a block everything is denied, reads too."""
        self._judge = judge
        self._requests.ration(False)
        try:
            yield
        finally:
            self._judge = deny

    def prevent_repeat(self) -> None:
        """Leave the next request one new connection, until the next judge.

        When a connection fails Chromium may repeat a request on another, without pausing it again.
        """
        self._requests.ration(True)

    def close(self) -> None:
        self._shut = True
        if self._watch:
            self._watch.cancel()
        self._requests.close()
        self._sockets.close()

    def _lost(self) -> None:
        self.close()
        self._on_lost()

    async def _sockets_may_pass(self) -> bool:
        return not self._up and not self._shut

    async def _requests_may_pass(self) -> bool:
        """An answer that comes after the bytes did proves that interception was still on when they were sent."""
        if self._up and not self._shut:
            await self._is_alive()
        return not self._shut

    async def _keep_watch(self) -> None:
        """No event tells of the death of Playwright's driver."""
        while await self._is_alive():
            await asyncio.sleep(_WATCH_SECONDS)

    async def _is_alive(self) -> bool:
        try:
            await self.session.send("Browser.getVersion")
        except Exception:  # A dead driver is reported with a plain Exception.
            self._lost()
            return False
        return True

    async def _decide(self, event: dict[str, Any]) -> None:
        sent = event["request"]
        body = sent.get("postData", None if sent.get("hasPostData") else "")
        allowed = await self._judge(
            Request.of(sent["method"], sent["url"], sent["headers"], body), event["resourceType"]
        )
        paused = {"requestId": event["requestId"]}
        with suppress(Error):  # The page may have given the request up meanwhile.
            if allowed:
                await self.session.send("Fetch.continueRequest", paused)
            else:
                # Any other reason would replace the page with an error page.
                await self.session.send("Fetch.failRequest", paused | {"errorReason": "Aborted"})
                if event["resourceType"] in ("Document", "XHR", "Fetch") and not self._shut:
                    self._on_blocked()
