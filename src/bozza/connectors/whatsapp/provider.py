"""What Bozza needs from a WhatsApp provider."""

import base64
import hmac
import logging
import mimetypes
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Annotated, Literal, Protocol, TypeVar

from pydantic import BaseModel, BeforeValidator, ValidationError

from bozza.connectors.remote import CallFailed
from bozza.documents.limits import MEGABYTE
from bozza.store.tables.connections import Attachment

log = logging.getLogger(__name__)

M = TypeVar("M", bound=BaseModel)

MEDIA_BYTES = 100 * MEGABYTE
# Meta sends up to 3 MB.
WEBHOOK_BYTES = 4 * MEGABYTE
_LONGEST_TEXT = 4096

ReplyLanguage = Literal["it", "en", "ur"]


class Fault(Enum):
    """Why a message that was meant for us brings no file."""

    NOT_A_PAPER = auto()
    LOST = auto()


@dataclass(frozen=True)
class Message:
    """One message from a client.

    `sender` is a phone number with `+`, or the provider's id for someone who hides theirs.

    `text` is what they wrote, or the caption. One that `is_copy` has the id of the message that it repeats in HD.
    """

    id: str
    sender: str
    sent_at: datetime
    attachment: Attachment | None = None
    fault: Fault | None = None
    text: str | None = None
    is_copy: bool = False


@dataclass(frozen=True)
class Receipt:
    """What became of a reply."""

    reply_id: str
    failure: CallFailed | None = None


@dataclass(frozen=True)
class Reply:
    """One message to a client."""

    id: str
    recipient: str
    text: str
    language: ReplyLanguage
    as_template: bool


class WindowClosed(CallFailed):
    """Only a template can reach this person until they write again."""


class Provider(Protocol):
    """Calls raise `CallFailed`. `window` is how long free text may follow a person's message, if there is a limit."""

    window: timedelta | None
    has_template: bool

    def handshake(self, query: Mapping[str, str]) -> str | None:
        """The answer that proves this address is ours, or `None` to refuse."""

    def most_bytes(self, headers: Mapping[str, str]) -> int:
        """How much of a webhook with these headers is worth reading."""

    def is_authentic(self, headers: Mapping[str, str], body: bytes) -> bool: ...

    def events(self, webhook: object) -> list[Message | Receipt]:
        """Of an authentic webhook. Raises `ValidationError` if it is not one of this provider's."""

    def history(self, since: datetime, until: datetime) -> list[Message]:
        """The messages of that time, oldest first, if this provider's webhooks can get lost."""

    def download(self, attachment: Attachment) -> bytes: ...

    def send(self, reply: Reply) -> None: ...

    def close(self) -> None: ...


def _as_hex(digest: object) -> str | None:
    """Meta writes a hash in hex or base64; Evolution passes on whatever JavaScript made of its bytes."""
    match digest:
        case None:
            return None
        case str():
            return digest.lower() if len(digest) == 64 else base64.urlsafe_b64decode(digest + "==").hex()
        case {"data": list(numbers)}:
            return bytes(map(int, map(str, numbers))).hex()
        case dict():
            return _as_hex({"data": list(digest.values())})
    raise ValueError("not a hash")


def _as_text(written: object) -> str | None:
    """Half an emoji could not be stored, and must not cost the file that it came with."""
    if not isinstance(written, str):
        return None
    return written[:_LONGEST_TEXT].encode(errors="replace").decode().strip() or None


Sha256 = Annotated[str | None, BeforeValidator(_as_hex)]
Written = Annotated[str | None, BeforeValidator(_as_text)]


def same_secret(given: str, expected: str) -> bool:
    return hmac.compare_digest(given.encode(), expected.encode())


def file_name(given: str | None, media_type: str) -> str:
    return given or "whatsapp" + (mimetypes.guess_extension(media_type.partition(";")[0]) or "")


def each_understood(model: type[M], items: Iterable[object]) -> Iterator[M]:
    """One odd item must not cost the rest of its batch."""
    for item in items:
        try:
            yield model.model_validate(item)
        except ValidationError:
            log.warning("whatsapp_item_not_understood")
