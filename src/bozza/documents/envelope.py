"""The file inside a signed envelope (.p7m). Whether its signature holds is for `bozza.signatures` to say."""

import binascii
import re

from asn1crypto import cms, core

from bozza.core.errors import BozzaError
from bozza.i18n import tr

# A SEQUENCE of any length that opens with the identifier of signed data.
_SIGNED_DATA = re.compile(rb"\x30.{1,5}\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02", re.DOTALL)
_BASE64_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*(?:-----BEGIN[ A-Z0-9#]+-----\s*)?(M[A-Za-z0-9+/]{27})")
_DAMAGE = (ValueError, TypeError, KeyError, RecursionError)


def _as_binary(data: bytes) -> bytes | None:
    """An envelope as DER or BER, out of its PEM or bare base64 if need be. None if this is no envelope."""
    if _SIGNED_DATA.match(data):
        return data
    start = _BASE64_START.match(data)
    if not (start and _SIGNED_DATA.match(binascii.a2b_base64(start[1]))):
        return None
    try:
        return binascii.a2b_base64(data[start.start(1) :].partition(b"-----END")[0] + b"==")
    except binascii.Error:
        raise _damaged() from None


def signed_data(data: bytes) -> cms.SignedData | None:
    """None if this is no envelope. Raises `truncated`."""
    if (binary := _as_binary(data)) is None:
        return None
    try:
        return cms.ContentInfo.load(binary)["content"]
    except _DAMAGE:
        raise _damaged() from None


def payload(envelope: cms.SignedData) -> bytes | None:
    """None if the signature is detached. Raises `truncated`."""
    try:
        content = envelope["encap_content_info"]["content"]
        return None if isinstance(content, core.Void) else bytes(content)
    except _DAMAGE:
        raise _damaged() from None


def digests(envelope: cms.SignedData) -> tuple[str, ...]:
    """Of what each signer signed, in hexadecimal. Never empty."""
    try:
        signed = (each for signer in envelope["signer_infos"] for each in signer["signed_attrs"] or ())
        found = tuple(each["values"][0].native.hex() for each in signed if each["type"].native == "message_digest")
    except (*_DAMAGE, IndexError):
        raise _damaged() from None
    return found or ("",)


def _damaged() -> BozzaError:
    return BozzaError("truncated", tr("The signed file is cut short or damaged. Download it again."))
