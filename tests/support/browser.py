"""Real Chromium for tests: headless, and with no business outside this machine."""

from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.support.programs import need

LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
]


def chromium_path(*, whole=False):
    """The headless shell is the same engine, without the rest of a browser to start for each window."""
    shell = () if whole else ("chromium-headless-shell",)
    return need(*shell, "chromium", "chromium-browser", "google-chrome", "chrome")


@contextmanager
def chromium():
    """A Playwright `Browser`. Keep it for a module at most: no asyncio loop can run in its thread meanwhile."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=LOOPBACK_ONLY)
        try:
            yield browser
        finally:
            browser.close()
