"""The practice portal with ways to make it misbehave, and a person at its window."""

import shlex
from contextlib import contextmanager
from importlib import resources

from starlette.responses import Response

from bozza.connectors.portal.maps import shipped_map
from bozza.demo.portal.agency import ONE_TIME_CODE, PASSWORD, USER, Agency
from bozza.demo.portal.downloads import practice_downloads
from bozza.demo.portal.naming import USUAL
from bozza.demo.portal.server import at_port, serving
from bozza.demo.portal.site import practice_site
from tests.support.browser import LOOPBACK_ONLY, chromium_path
from tests.support.programs import free_port

_PORTAL_SCRIPT = resources.files("bozza.demo.portal") / "static" / "portal.js"
# Shorter than the sample's own pre-filled return.
_PREFILLED = {
    USER: {"C1.1": "2", "C1.2": "1", "C1.3": "28500", "C5.1": "365", "C9.1": "3550", "C10": "414", "E1.2": "310"}
}


class Practice:
    """`answers` replaces what the portal answers, by method and path: a response, or a function that may give one."""

    def __init__(self, naming=USUAL):
        self.agency = Agency(prefilled=_PREFILLED)
        self.port = free_port()
        self.map = at_port(shipped_map("practice"), self.port)
        self.answers = {}
        self.requests = []
        self.rename(naming)

    def rename(self, naming):
        self.naming = naming
        self._site = practice_site(self.agency, naming, practice_downloads())

    async def __call__(self, scope, receive, send):
        answer = None
        if scope["type"] == "http":
            self.requests.append((scope["method"], scope["path"]))
            answer = self.answers.get((scope["method"], scope["path"]))
        if answer and not isinstance(answer, Response):
            answer = answer()

        async def uncached(message):
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], (b"cache-control", b"no-store")]
            await send(message)

        await (answer or self._site)(scope, receive, uncached)

    @property
    def draft(self):
        return self.agency.drafts[USER]

    def effect_path(self, action="invia"):
        return f"{self.naming.api}/esegui/{action}"

    def serve_script(self, path, source):
        self.answers["GET", path] = Response(source, media_type="text/javascript")

    def add_script(self, source):
        """Make every page of the portal run this too."""
        self.serve_script("/static/portal.js", f"{_PORTAL_SCRIPT.read_text(encoding='utf-8')};{source}")

    def reset(self):
        self.answers.clear()
        self.requests.clear()
        self.agency.ledger.clear()
        self.agency.on_effect = None
        self.agency.drafts = Agency(prefilled=_PREFILLED).drafts
        for login in self.agency.logins.values():
            login.taxpayer = login.user
        if self.naming != USUAL:
            self.rename(USUAL)


@contextmanager
def practice_portal(naming=USUAL):
    practice = Practice(naming)
    with serving(practice, practice.port) as practice.server:
        yield practice


def headless_browser(folder, *, whole=False):
    """A program for BOZZA_BROWSER: the real Chromium with no screen. It notes its own and its driver's process id."""
    path = folder / "browser"
    command = shlex.join([chromium_path(whole=whole), "--headless", *LOOPBACK_ONLY])
    path.write_text(f'#!/bin/sh\necho $$ $PPID > "$0.pids"\nexec {command} "$@"\n', "utf-8")
    path.chmod(0o755)
    return str(path)


def log_in(window):
    async def as_the_person():
        page = window.page
        await page.get_by_label("Password").fill(PASSWORD)
        await page.get_by_role("button", name="Entra con SPID").click()
        await page.get_by_label("Codice", exact=True).fill(ONE_TIME_CODE)
        await page.get_by_role("button", name="Autorizza").click()
        await page.get_by_role("heading", name="Quadro B").wait_for()

    window.run(as_the_person())
