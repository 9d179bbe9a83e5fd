"""The attachments of an e-mail or PEC message."""

import email
import email.policy
import io
import re
from email.message import Message

from PIL import Image

from bozza.core.errors import BozzaError
from bozza.documents.containers.archive import Entries
from bozza.documents.limits import Budget
from bozza.i18n import tr

_HEADER_BLOCK = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?P<headers>(?:From .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*)+)")
_MAIL_HEADER = re.compile(rb"^(from|to|subject|received|message-id|mime-version|content-type):", re.I | re.M)
# The PEC provider's certificate of delivery, and the notes that SdI and the tax portal put beside an invoice.
_TRANSPORT_RECORD = re.compile(rb"<(\w+:)?(postacert|FileMetadati|MetadatiInvioFile|metadatiFattura)[\s>]", re.I)
# A photo pasted into a message is a paper; anything smaller is a logo.
_LOGO_PIXELS = 250_000


def is_mail(data: bytes) -> bool:
    block = _HEADER_BLOCK.match(data[:65536])
    return block is not None and len(_MAIL_HEADER.findall(block["headers"])) >= 2


def is_transport_record(data: bytes) -> bool:
    return bool(_TRANSPORT_RECORD.search(data[:500]))


def attachments(data: bytes, budget: Budget) -> Entries:
    """Those of enclosed messages too, since a PEC carries the real message as `postacert.eml`."""
    try:
        message = email.message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default)
        parts = [part for part in message.walk() if _is_attachment(part)]
    except RecursionError:
        raise BozzaError("too_large", tr("The e-mail is nested too deeply. Save its attachments as files.")) from None
    found: Entries = []
    for number, part in enumerate(parts, 1):
        content = part.get_payload(decode=True)
        if isinstance(content, bytes) and not _is_logo(part, content):
            budget.spend(len(content))
            name = part.get_filename() or f"attachment {number}"
            found.append((name.encode(errors="replace").decode(), content))
    return found


def _is_attachment(part: Message) -> bool:
    if part.is_multipart() or part.get_content_type().endswith("pkcs7-signature"):
        return False
    name = part.get_filename()
    return name != "smime.p7s" and (name is not None or part.get_content_maintype() != "text")


def _is_logo(part: Message, content: bytes) -> bool:
    embedded = part.get_content_disposition() == "inline" or "Content-ID" in part
    if not embedded or part.get_content_maintype() != "image":
        return False
    try:
        width, height = Image.open(io.BytesIO(content), formats=("PNG", "GIF", "JPEG")).size
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
    return width * height < _LOGO_PIXELS
