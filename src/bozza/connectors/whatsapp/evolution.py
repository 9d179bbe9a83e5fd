"""Evolution API, a self-hosted bridge to an ordinary WhatsApp account. It has no window and no templates."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from itertools import count
from typing import Any
from urllib.parse import quote

import httpx
from pydantic import Base64Bytes, BaseModel

from bozza.connectors.remote import TryLater, calling, check_status, new_client, read_body
from bozza.connectors.whatsapp.evolution_messages import read_message
from bozza.connectors.whatsapp.provider import (
    MEDIA_BYTES,
    WEBHOOK_BYTES,
    Message,
    Receipt,
    Reply,
    same_secret,
)
from bozza.connectors.whatsapp.settings import EvolutionSettings
from bozza.store.tables.connections import Attachment

_BASE64_BYTES = MEDIA_BYTES * 3 // 2
# What Evolution answers, under several statuses, when it has not passed a request on to WhatsApp.
_OUTAGES = {b"LICENSE_REQUIRED": "licence_required", b"Connection Closed": "not_connected"}


class _Webhook(BaseModel):
    event: str
    instance: str
    data: Any


class _Page(BaseModel):
    pages: int
    records: list[Any]


class _History(BaseModel):
    messages: _Page


class _Download(BaseModel):
    base64: Base64Bytes


class Evolution:
    """The `Provider` for Evolution API."""

    window: timedelta | None = None
    has_template = False

    def __init__(self, settings: EvolutionSettings) -> None:
        self._settings = settings
        self._instance = quote(settings.instance, safe="")
        self._http = new_client(settings.url, {"apikey": settings.key})

    def handshake(self, query: Mapping[str, str]) -> str | None:
        return None

    def most_bytes(self, headers: Mapping[str, str]) -> int:
        """Some versions put the whole file into a webhook even when told not to."""
        return _BASE64_BYTES if self.is_authentic(headers, b"") else WEBHOOK_BYTES

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        """Evolution signs nothing, but it repeats the headers that its webhook was set up with."""
        return same_secret(headers.get("authorization", ""), f"Bearer {self._settings.webhook_secret}")

    def events(self, webhook: object) -> list[Message | Receipt]:
        news = _Webhook.model_validate(webhook)
        if (news.event, news.instance) != ("messages.upsert", self._settings.instance):
            return []
        items = news.data if isinstance(news.data, list) else [news.data]
        return [message for item in items if (message := read_message(item))]

    def history(self, since: datetime, until: datetime) -> list[Message]:
        """Newest first, in pages. Early versions ignore the filter, so the times are checked here too."""
        where = {"messageTimestamp": {"gte": since.isoformat(), "lte": until.isoformat()}}
        messages: list[Message] = []
        for number in count(1):
            with calling():
                answer = self._http.post(f"/chat/findMessages/{self._instance}", json={"where": where, "page": number})
                page = _History.model_validate_json(_checked(answer).content).messages
            messages += filter(None, map(read_message, page.records))
            if number >= page.pages or (messages and messages[-1].sent_at < since):
                break
        return [each for each in reversed(messages) if since <= each.sent_at <= until]

    def download(self, attachment: Attachment) -> bytes:
        """From our own Evolution server: the addresses in a webhook are never fetched."""
        path = f"/chat/getBase64FromMediaMessage/{self._instance}"
        with calling(), self._http.stream("POST", path, json={"message": attachment.handle}) as response:
            return _Download.model_validate_json(read_body(_checked(response), _BASE64_BYTES)).base64

    def send(self, reply: Reply) -> None:
        body = {"number": reply.recipient.lstrip("+"), "text": reply.text}
        with calling():
            _checked(self._http.post(f"/message/sendText/{self._instance}", json=body))

    def close(self) -> None:
        self._http.close()


def _checked(response: httpx.Response) -> httpx.Response:
    if response.is_error:
        for words, code in _OUTAGES.items():
            if words in response.read():
                raise TryLater(code)
    check_status(response)
    return response
