"""The `BOZZA_*` variables that several parts share. A part's own settings live beside it."""

import logging
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import platformdirs
from pydantic import Field, ValidationError, ValidationInfo, ValidatorFunctionWrapHandler, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

log = logging.getLogger(__name__)


def default_home() -> Path:
    """On Windows, Claude Desktop redirects new folders under AppData to a place that the desk would not see."""
    usual = platformdirs.user_data_path("bozza")
    if sys.platform == "win32" and not (usual / "workspace.json").exists():
        return Path.home() / ".local" / "share" / "bozza"
    return usual


class Settings(BaseSettings):
    """The workspace's place, its key, and the limits on reading."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=default_home)
    database_url: str | None = None
    key_file: Path | None = None
    municipal_rates: Path | None = None
    allowed_roots: Annotated[tuple[Path, ...], NoDecode] = ()
    allowed_extensions: Annotated[tuple[str, ...], NoDecode] = ()
    allow_pii: bool = False
    timeout: float = Field(60, gt=0, allow_inf_nan=False)
    max_workers: int = Field(min(os.cpu_count() or 1, 4), ge=1)

    @property
    def key_folder(self) -> Path:
        """The same on every system: what macOS and Windows call the configuration folder is the workspace itself."""
        return Path(os.environ.get("XDG_CONFIG_HOME") or "~/.config").expanduser().absolute() / "bozza" / "keys"

    @property
    def downloaded_rates(self) -> Path:
        """Where `bozza update` keeps the ministry's municipal rates."""
        return self.home / "municipal"

    @property
    def rate_folders(self) -> list[Path]:
        return [folder for folder in (self.municipal_rates, self.downloaded_rates) if folder]

    @field_validator("home", "key_file", "municipal_rates")
    @classmethod
    def _expand(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("allowed_roots", mode="before")
    @classmethod
    def _resolve_roots(cls, roots: Any) -> list[Path]:
        listed = map(str.strip, roots.split(os.pathsep)) if isinstance(roots, str) else roots
        return [Path(root).expanduser().resolve() for root in listed if root]

    @field_validator("allowed_extensions", mode="before")
    @classmethod
    def _as_suffixes(cls, extensions: Any) -> list[str]:
        listed = extensions.split(",") if isinstance(extensions, str) else extensions
        return [f".{extension.strip().lstrip('.').lower()}" for extension in listed if extension.strip()]

    @field_validator("timeout", "max_workers", "allow_pii", mode="wrap")
    @classmethod
    def _default_if_malformed(cls, value: Any, parse: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
        try:
            return parse(value)
        except ValidationError:
            default = cls.model_fields[str(info.field_name)].default
            log.warning("The %s setting is malformed; using %s.", info.field_name, default)
            return default
