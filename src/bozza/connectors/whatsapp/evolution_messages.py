"""Reading a message as Evolution API passes it on, from its WhatsApp Web channel or its Cloud API one."""

from collections.abc import Iterator
from typing import Any

from pydantic import AliasChoices, AwareDatetime, BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from bozza.connectors.whatsapp.provider import Fault, Message, Sha256, Written, each_understood, file_name
from bozza.store.tables.connections import Attachment

_PHONE, _HIDDEN = "@s.whatsapp.net", "@lid"
_VIEW_ONCE = ("viewOnceMessage", "viewOnceMessageV2", "viewOnceMessageV2Extension")
_WRAPPERS = ("ephemeralMessage", "documentWithCaptionMessage", "associatedChildMessage", *_VIEW_ONCE)
_PAPERS = ("imageMessage", "documentMessage")
_NOT_PAPERS = ("audioMessage", "videoMessage", "ptvMessage")
_NOT_KEPT = ("caption", "jpegThumbnail", "contextInfo")
# The kinds of association whose child is another rendition of its parent: by number, or by name.
_RENDITIONS = (5, 10, 12, 19, "HD_VIDEO_DUAL_UPLOAD", "HD_IMAGE_DUAL_UPLOAD", "MOTION_PHOTO", "HEVC_VIDEO_DUAL_UPLOAD")


class _Wire(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Key(_Wire):
    id: str
    remote_jid: str
    remote_jid_alt: str | None = None
    from_me: bool = False
    is_view_once: bool = False

    def sender(self) -> str | None:
        """`None` for our own messages, groups, channels and status updates."""
        if self.from_me or not self.remote_jid.endswith((_PHONE, _HIDDEN)):
            return None
        for jid in (self.remote_jid, self.remote_jid_alt or ""):
            if jid.endswith(_PHONE):
                return "+" + jid.removesuffix(_PHONE).partition(":")[0]
        return self.remote_jid


class _Media(BaseModel):
    """The Cloud API channel keeps Meta's names."""

    mimetype: str = Field("", validation_alias=AliasChoices("mimetype", "mime_type"))
    name: str | None = Field(None, validation_alias=AliasChoices("fileName", "filename"))
    sha256: Sha256 = Field(None, validation_alias=AliasChoices("fileSha256", "sha256"))


class _Words(BaseModel):
    text: Written = None


class _Envelope(_Wire):
    key: _Key
    message_timestamp: AwareDatetime
    message: dict[str, Any] | None = None


def read_message(item: Any) -> Message | None:
    parsed = next(each_understood(_Envelope, [item]), None)
    if parsed is None or (sender := parsed.key.sender()) is None:
        return None
    layers = list(_layers(parsed.message or {}))
    content, parent = layers[-1], _parent(layers)
    kind = next((name for name in (*_PAPERS, *_NOT_PAPERS) if content.get(name)), None)
    attachment = _attachment(item["key"], kind, content[kind]) if kind and kind in _PAPERS else None
    viewed_once = parsed.key.is_view_once or any(name in layer for layer in layers for name in _VIEW_ONCE)
    fault = None
    if attachment is None and parent is None:
        fault = Fault.NOT_A_PAPER if kind in _NOT_PAPERS else Fault.LOST if kind or viewed_once else None
    written = (
        content.get("conversation") or _at(content, "extendedTextMessage", "text") or _at(content, kind, "caption")
    )
    text = _Words(text=written).text
    return Message(parent or parsed.key.id, sender, parsed.message_timestamp, attachment, fault, text, bool(parent))


def _layers(content: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The message, and each one wrapped in it."""
    yield content
    inner = next(filter(None, (_at(content, name, "message") for name in _WRAPPERS)), None)
    if isinstance(inner, dict):
        yield from _layers(inner)


def _parent(layers: list[dict[str, Any]]) -> str | None:
    """The id of the message of which this is only a copy, such as a photo in HD."""
    for layer in layers:
        association = _at(layer, "messageContextInfo", "messageAssociation")
        if _at(association, "associationType") in _RENDITIONS and (
            parent := _at(association, "parentMessageKey", "id")
        ):
            return str(parent)
    return None


def _attachment(key: Any, kind: str, given: Any) -> Attachment | None:
    """The message holds the key to its file, so Evolution need not have stored it. It does not open every wrapper."""
    if (media := next(each_understood(_Media, [given]), None)) is None:
        return None
    bare = {name: value for name, value in given.items() if name not in _NOT_KEPT}
    handle = {"key": key, "messageType": kind, "message": {kind: bare}}
    return Attachment(name=file_name(media.name, media.mimetype), sha256=media.sha256, handle=handle)


def _at(value: Any, *path: str | None) -> Any:
    for name in path:
        value = value.get(name) if isinstance(value, dict) else None
    return value
