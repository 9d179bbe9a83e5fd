"""Meta's Cloud API."""

import hashlib
import hmac
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, Literal

import httpx
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from bozza.connectors.remote import CallFailed, TryLater, calling, check_status, new_client, read_body
from bozza.connectors.whatsapp.provider import (
    MEDIA_BYTES,
    WEBHOOK_BYTES,
    Fault,
    Message,
    Receipt,
    Reply,
    Sha256,
    WindowClosed,
    Written,
    each_understood,
    file_name,
    same_secret,
)
from bozza.connectors.whatsapp.settings import MetaSettings
from bozza.store.tables.connections import Attachment

_THROTTLED = (4, 80007, 130429, 131056)
_TOKEN_EXPIRED = 190
_WINDOW_CLOSED = 131047
_OUTAGES = (131016, 131057, 133004)
_NOT_PAPERS = ("audio", "video", "video_note", "gif")
# Where one of these brings no file, it may have been a photo. Reactions, edits, polls and the like were not.
_MAYBE_PAPERS = ("image", "document", "media_placeholder", "view_once", "unknown", "unsupported", "errors")
_UNAVAILABLE = 131060


class _Error(BaseModel):
    code: int

    def failure(self) -> CallFailed:
        if self.code in _THROTTLED:
            return TryLater("throttled")
        if self.code in _OUTAGES:
            return TryLater("service_unavailable")
        if self.code == _TOKEN_EXPIRED:
            return TryLater("credentials_refused")
        return WindowClosed("window_closed") if self.code == _WINDOW_CLOSED else CallFailed(f"meta_{self.code}")


class _Refusal(BaseModel):
    error: _Error


class _Media(BaseModel):
    id: str = Field(pattern=r"^[\w-]+$")
    mime_type: str = ""
    sha256: Sha256 = None
    filename: str | None = None
    caption: Written = None


class _Location(BaseModel):
    url: str
    sha256: Sha256 = None
    file_size: int = 0


class _Words(BaseModel):
    body: Written = None
    caption: Written = None


class _Unsupported(BaseModel):
    type: str = "unknown"


class _Message(BaseModel):
    id: str
    phone: str = Field("", alias="from")
    from_user_id: str = ""
    timestamp: AwareDatetime
    type: str
    image: _Media | None = None
    document: _Media | None = None
    text: _Words = _Words()
    video: _Words = _Words()
    unsupported: _Unsupported | None = None
    errors: list[_Error] = []

    def message(self, sender: str) -> Message:
        media = self.image or self.document
        text = media.caption if media else self.text.body or self.video.caption
        return Message(self.id, sender, self.timestamp, self.attachment(), None if media else self._fault(), text)

    def _fault(self) -> Fault | None:
        kind = self.unsupported.type if self.unsupported else self.type
        if kind in _NOT_PAPERS:
            return Fault.NOT_A_PAPER
        unavailable = kind != "reaction" and any(error.code == _UNAVAILABLE for error in self.errors)
        return Fault.LOST if unavailable or kind in _MAYBE_PAPERS else None

    def attachment(self) -> Attachment | None:
        if media := self.image or self.document:
            return Attachment(name=file_name(media.filename, media.mime_type), sha256=media.sha256, handle=media.id)
        return None


class _Status(BaseModel):
    status: str
    biz_opaque_callback_data: str = ""
    errors: list[_Error] = []

    def receipt(self) -> Receipt:
        failure = self.errors[0].failure() if self.errors else CallFailed("undelivered")
        return Receipt(self.biz_opaque_callback_data, failure if self.status == "failed" else None)


class _Contact(BaseModel):
    user_id: str = ""


class _News(BaseModel):
    metadata: dict[str, Any] = {}
    contacts: list[_Contact] = []
    messages: list[Any] = []
    statuses: list[Any] = []


class _Change(BaseModel):
    value: _News


class _Entry(BaseModel):
    changes: list[_Change] = []


class _Webhook(BaseModel):
    object: Literal["whatsapp_business_account"]
    entry: list[_Entry]


class Meta:
    """The `Provider` for Meta's Cloud API."""

    # Short of 24 hours, so that the window does not close on a reply that is under way.
    window: timedelta | None = timedelta(hours=23, minutes=55)

    def __init__(self, settings: MetaSettings) -> None:
        self._settings = settings
        self._http = new_client(settings.url, {"Authorization": f"Bearer {settings.token}"})
        self.has_template = settings.template is not None

    def handshake(self, query: Mapping[str, str]) -> str | None:
        known = same_secret(query.get("hub.verify_token", ""), self._settings.verify_token)
        return query.get("hub.challenge") if known and query.get("hub.mode") == "subscribe" else None

    def most_bytes(self, headers: Mapping[str, str]) -> int:
        return WEBHOOK_BYTES

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool:
        signature = hmac.digest(self._settings.app_secret.encode(), body, "sha256").hex()
        return same_secret(headers.get("x-hub-signature-256", ""), f"sha256={signature}")

    def events(self, webhook: object) -> list[Message | Receipt]:
        events: list[Message | Receipt] = []
        for news in (change.value for entry in _Webhook.model_validate(webhook).entry for change in entry.changes):
            # One app can serve several of a business's numbers.
            if news.metadata.get("phone_number_id") != self._settings.phone_number_id:
                continue
            only_contact = news.contacts[0].user_id if len(news.contacts) == 1 else ""
            for each in each_understood(_Message, news.messages):
                if sender := f"+{each.phone.lstrip('+')}" if each.phone else each.from_user_id or only_contact:
                    events.append(each.message(sender))
            events += [status.receipt() for status in each_understood(_Status, news.statuses)]
        return events

    def history(self, since: datetime, until: datetime) -> list[Message]:
        """Meta offers none, and repeats a webhook for seven days instead."""
        return []

    def download(self, attachment: Attachment) -> bytes:
        with calling():
            location = _Location.model_validate_json(_checked(self._http.get(f"/{attachment.handle}")).content)
            if location.file_size > MEDIA_BYTES:
                raise CallFailed("too_large")
            # The request carries our token.
            if not location.url.startswith((f"{self._settings.media_url}/", f"{self._settings.url}/")):
                raise CallFailed("foreign_media_host")
            with self._http.stream("GET", location.url) as response:
                data = read_body(response, MEDIA_BYTES)
        if location.sha256 and hashlib.sha256(data).hexdigest() != location.sha256:
            raise CallFailed("hash_mismatch")
        return data

    def send(self, reply: Reply) -> None:
        body: dict[str, object] = {"messaging_product": "whatsapp", "biz_opaque_callback_data": reply.id}
        body["to" if reply.recipient.startswith("+") else "recipient"] = reply.recipient
        if reply.as_template:
            template = {
                "name": self._settings.template,
                "language": {"code": reply.language},
                "components": [{"type": "body", "parameters": [{"type": "text", "text": reply.text}]}],
            }
            body |= {"type": "template", "template": template}
        else:
            body |= {"type": "text", "text": {"body": reply.text}}
        with calling():
            _checked(self._http.post(f"/{self._settings.phone_number_id}/messages", json=body))

    def close(self) -> None:
        self._http.close()


def _checked(response: httpx.Response) -> httpx.Response:
    """Meta's own code says more than the status, which is 400 for most things."""
    if response.is_error and response.status_code != httpx.codes.TOO_MANY_REQUESTS:
        # Without such a body, a proxy answered in Meta's place.
        with suppress(ValidationError):
            failure = _Refusal.model_validate_json(response.content).error.failure()
            # After a fault of Meta's own, only a code that says "try later" shows that nothing was sent.
            if response.is_client_error or isinstance(failure, TryLater):
                raise failure
    check_status(response)
    return response
