"""Unwrapping archives, e-mails, signed envelopes and documents with attachments down to the files inside them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from bozza.core.errors import BozzaError
from bozza.documents import envelope, limits
from bozza.documents.containers import archive, mail, office, portfolio
from bozza.documents.covering_notes import MAIL_BODY, amounts_in
from bozza.documents.files import is_litter
from bozza.documents.flow import Block
from bozza.i18n import tr

_ASIC_SIGNATURE = re.compile(r"META-INF/[^/]*signature[^/]*\.(xml|p7s)", re.IGNORECASE)
# Not as a stream, which is how a PDF holds its attachments. A PDF reader would show only one of the two.
_PDF_AFTER_PDF = re.compile(rb"%%EOF(?:(?!stream).){0,1024}?%PDF-\d", re.DOTALL)
_GLUED = tr(
    "The file holds several PDFs, in an archive that Bozza does not open. Unpack them, or save them one by one."
)
_NOTHING_INSIDE = tr("There is no document inside, and no text with an amount.")


@dataclass(frozen=True)
class Member:
    """A file that holds no others, or one that could not be unwrapped. `signed` is its outermost envelope.

    `text` is what a file without pages says. `signs` are the digests in a detached signature.
    """

    data: bytes
    name: str | None = None
    signed: bytes | None = None
    error: BozzaError | None = None
    text: Sequence[Block] = ()
    warnings: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(self.data).digest()


def unwrap(data: bytes, passwords: Sequence[str] = ()) -> list[Member]:
    """At least one member, each once however often it is repeated. Raises `too_large` past a limit of the whole."""
    limits.check_size(len(data))
    members = list(_Walk(passwords).into(Member(data), 0))
    return members or [Member(data, error=BozzaError("empty", _NOTHING_INSIDE))]


@dataclass
class _Walk:
    passwords: Sequence[str]
    seen: set[bytes] = field(default_factory=set)
    budget: limits.Budget = field(default_factory=limits.Budget)

    def into(self, member: Member, depth: int) -> Iterator[Member]:
        if member.data and member.digest in self.seen:
            return
        self.seen.add(member.digest)
        if depth > limits.NESTING:
            raise limits.too_large(
                tr("{count} containers inside one another").format(count=limits.NESTING), limits.UNPACK
            )
        try:
            itself, children = (member, []) if member.error or member.text else self._opened(member)
        except BozzaError as error:
            if error.code == "too_large":
                raise
            itself, children = replace(member, error=error), []
        if itself:
            yield itself
        for child in children:
            yield from self.into(child, depth + 1)

    def _opened(self, parent: Member) -> tuple[Member | None, list[Member]]:
        """The file itself, if it is more than a wrapping, and those in it."""
        data = parent.data
        if (signed := envelope.signed_data(data)) is not None:
            if (payload := envelope.payload(signed)) is not None:
                return None, [Member(payload, parent.name, parent.signed or data)]
            alone = BozzaError("empty", tr("This is a signature without its document. Give the file that it signs."))
            return replace(parent, error=alone, signs=envelope.digests(signed)), []
        if (files := archive.files(data, self.passwords, self.budget)) is not None:
            return self._unpacked(parent, files)
        if (message := mail.opened(data, self.budget)) is not None:
            return None, [*_texts(parent, message.texts), *_children(parent, message.attachments)]
        if _PDF_AFTER_PDF.search(data):
            raise BozzaError("unsupported", _GLUED)
        if held := portfolio.opened(data, self.passwords, self.budget):
            wrapping = replace(parent, signed=parent.signed or (data if held.signed else None))
            return None if held.only_a_cover else parent, _children(wrapping, held.attachments)
        return parent, []

    def _unpacked(self, parent: Member, files: archive.Entries) -> tuple[Member | None, list[Member]]:
        if office.is_office_file(files):
            if (text := office.text_of(files)) is None:
                return parent, []
            return replace(parent, text=text) if text else None, _children(parent, office.pasted(files))
        if any(_ASIC_SIGNATURE.fullmatch(name) for name, _ in files):
            parent = replace(parent, signed=parent.signed or parent.data)
            files = [each for each in files if each[0] != "mimetype" and not each[0].startswith("META-INF/")]
        return None, _children(parent, files)


def _children(parent: Member, entries: archive.Entries) -> list[Member]:
    children = []
    for name, content in entries:
        path = "/".join(filter(None, (parent.name, name))) or None
        if _is_clutter(name, content):
            continue
        if isinstance(content, bytes):
            children.append(Member(content, path, parent.signed))
        else:
            # It has no bytes to be told from others by, so its place stands in for them.
            children.append(
                Member(f"{parent.digest.hex()}/{name}".encode(errors="replace"), path, parent.signed, content)
            )
    return children


def _texts(parent: Member, texts: Sequence[Sequence[Block]]) -> Iterator[Member]:
    """One without an amount is a mere covering note."""
    for number, blocks in enumerate(texts, 1):
        if amounts_in(plain := "\n".join(map("\t".join, blocks))):
            name = "/".join(filter(None, (parent.name, f"text {number}")))
            yield Member(plain.encode(), name, parent.signed, text=blocks, warnings=(MAIL_BODY,))


def _is_clutter(name: str, content: bytes | BozzaError) -> bool:
    if any(map(is_litter, name.split("/"))):
        return True
    return isinstance(content, bytes) and mail.is_transport_record(content)
