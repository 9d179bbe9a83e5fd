"""The `BOZZA_CMS_*` variables."""

from pydantic import Field
from pydantic_settings import SettingsConfigDict

from bozza.connectors.remote import ConnectionSettings, SecureAddress, Token
from bozza.i18n import tr


class CmsSettings(ConnectionSettings):
    """Where the CMS is, and how Bozza signs for it."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_CMS_")
    title = tr("The CMS")

    url: SecureAddress
    key: Token
    secret: str = Field(repr=False)
    poll_seconds: float = Field(5, gt=0, le=3600)
