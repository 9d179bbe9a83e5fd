"""The desk's own setting."""

from urllib.parse import urlsplit

from pydantic import field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bozza.core.errors import UsageError
from bozza.i18n import tr

DEFAULT_PORT = 8730


class DeskSettings(BaseSettings):
    """The address that links and passkeys are made for.

    `desk_url` is the address at which people reach the desk, where that is not the default one.
    """

    model_config = SettingsConfigDict(env_prefix="BOZZA_", env_ignore_empty=True, frozen=True)

    desk_url: str | None = None

    @field_validator("desk_url")
    @classmethod
    def _as_origin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip().lower())
        private = parts.scheme == "https" or (parts.scheme, parts.hostname) == ("http", "localhost")
        if not (private and parts.hostname) or parts.path.strip("/"):
            message = tr(
                "BOZZA_DESK_URL must look like https://bozza.example.com or http://localhost:8730, without a path."
            )
            raise UsageError("bad_setting", message)
        return f"{parts.scheme}://{parts.netloc.removesuffix(':443')}"

    def address(self, port: int = DEFAULT_PORT) -> str:
        return self.desk_url or f"http://localhost:{port}"
