"""Which browser to start, and where the practice portal listens."""

import os
import shutil
from pathlib import Path

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from bozza.core.errors import UsageError
from bozza.i18n import tr

_USUAL_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    *(rf"%{root}%\Google\Chrome\Application\chrome.exe" for root in ("ProgramFiles", "LocalAppData")),
)


class PortalSettings(BaseSettings):
    """The browser to start, and the practice portal's port."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_", env_ignore_empty=True, frozen=True)

    browser: Path | None = None
    practice_port: int = Field(8731, ge=1, le=65535)

    def find_browser(self) -> str:
        candidates = [str(self.browser.expanduser())] if self.browser else map(os.path.expandvars, _USUAL_BROWSERS)
        if found := next(filter(None, map(shutil.which, candidates)), None):
            return found
        cause = tr("Neither Chromium nor Chrome was found")
        if self.browser:
            cause = tr("{path} is not a program").format(path=self.browser)
        raise UsageError(
            "no_browser",
            tr("{cause}. Install Chromium or Chrome, or set BOZZA_BROWSER to its path.").format(cause=cause),
        )


def portal_settings() -> PortalSettings:
    try:
        return PortalSettings()
    except ValidationError:
        raise UsageError("bad_setting", tr("BOZZA_PRACTICE_PORT must be a number from 1 to 65535.")) from None
