"""The settings of either provider, and those that both share."""

from typing import ClassVar

from pydantic import Field
from pydantic_settings import SettingsConfigDict

from bozza.connectors.remote import Address, ConnectionSettings, SecureAddress, Token
from bozza.connectors.whatsapp.provider import ReplyLanguage
from bozza.core.errors import UsageError
from bozza.i18n import Text, tr


class MetaSettings(ConnectionSettings):
    """An account of Meta's Cloud API."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_META_")
    title = tr("WhatsApp through Meta")
    provider: ClassVar[str] = "meta"

    token: Token = Field(repr=False)
    app_secret: str = Field(repr=False)
    verify_token: str = Field(repr=False)
    phone_number_id: str = Field(pattern=r"^[0-9]+$")
    template: str | None = None
    url: SecureAddress = "https://graph.facebook.com/v26.0"
    media_url: SecureAddress = "https://lookaside.fbsbx.com"


class EvolutionSettings(ConnectionSettings):
    """An instance on an Evolution server."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_EVOLUTION_")
    title = tr("WhatsApp through Evolution API")
    provider: ClassVar[str] = "evolution"

    url: Address
    key: Token = Field(repr=False)
    instance: str
    webhook_secret: Token = Field(repr=False)


class WhatsAppSettings(ConnectionSettings):
    """The webhook's address, the language of replies, and the limit on files."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_WHATSAPP_")
    title = Text.verbatim("WhatsApp")

    host: str = "127.0.0.1"
    port: int = Field(8732, ge=1, le=65535)
    language: ReplyLanguage = "it"
    files_per_hour: int = Field(60, ge=1)


def whatsapp_settings() -> tuple[WhatsAppSettings, MetaSettings | EvolutionSettings] | None:
    shared, meta, evolution = WhatsAppSettings.load(), MetaSettings.load(), EvolutionSettings.load()
    if meta and evolution:
        raise UsageError(
            "bad_setting", tr("WhatsApp has two providers. Keep either BOZZA_META_* or BOZZA_EVOLUTION_*.")
        )
    if shared and (provider := meta or evolution):
        return shared, provider
    if shared and shared.model_fields_set:
        raise UsageError("bad_setting", tr("WhatsApp has no provider. Set either BOZZA_META_* or BOZZA_EVOLUTION_*."))
    return None
