"""Unwrapping archives, e-mails and signed envelopes down to the files inside them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.documents.containers import archive, envelope, mail
from bozza.documents.files import is_litter
from bozza.i18n import tr

_ASIC_SIGNATURE = re.compile(r"META-INF/[^/]*signature[^/]*\.(xml|p7s)", re.IGNORECASE)


@dataclass(frozen=True)
class Member:
    """A file that holds no others, or one that could not be unwrapped. `signed` is its outermost envelope."""

    data: bytes
    name: str | None = None
    signed: bytes | None = None
    error: BozzaError | None = None


def unwrap(data: bytes, passwords: Sequence[str] = ()) -> list[Member]:
    """At least one member, each once however often it is repeated. Raises `too_large` past a limit of the whole."""
    limits.check_size(len(data))
    members = list(_Walk(passwords).into(Member(data), 0))
    nothing = BozzaError("empty", tr("There is no document inside. If an e-mail's own text matters, print it to PDF."))
    return members or [Member(data, error=nothing)]


@dataclass
class _Walk:
    passwords: Sequence[str]
    seen: set[bytes] = field(default_factory=set)
    budget: limits.Budget = field(default_factory=limits.Budget)

    def into(self, member: Member, depth: int) -> Iterator[Member]:
        digest = hashlib.sha256(member.data).digest()
        if member.data and digest in self.seen:
            return
        self.seen.add(digest)
        if depth > limits.NESTING:
            raise limits.too_large(
                tr("{count} containers inside one another").format(count=limits.NESTING), limits.UNPACK
            )
        try:
            children = None if member.error else self._children(member)
        except BozzaError as error:
            if error.code == "too_large":
                raise
            member, children = replace(member, error=error), None
        if children is None:
            yield member
        for child in children or ():
            yield from self.into(child, depth + 1)

    def _children(self, parent: Member) -> list[Member] | None:
        def child(name: str, content: bytes | BozzaError) -> Member:
            path = f"{parent.name}/{name}" if parent.name else name
            if isinstance(content, BozzaError):
                return Member(b"", path, parent.signed, content)
            return Member(content, path, parent.signed)

        if (signed := envelope.signed_data(parent.data)) is not None:
            if (payload := envelope.payload(signed)) is None:
                raise BozzaError("empty", tr("This is a signature without its document. Give the file that it signs."))
            return [Member(payload, parent.name, parent.signed or parent.data)]
        if mail.is_mail(parent.data):
            entries = mail.attachments(parent.data, self.budget)
        elif (files := archive.files(parent.data, self.passwords, self.budget)) is not None:
            entries = files
            if any(_ASIC_SIGNATURE.fullmatch(name) for name, _ in files):
                parent = replace(parent, signed=parent.signed or parent.data)
                entries = [each for each in files if each[0] != "mimetype" and not each[0].startswith("META-INF/")]
        else:
            return None
        return [child(name, content) for name, content in entries if not _is_clutter(name, content)]


def _is_clutter(name: str, content: bytes | BozzaError) -> bool:
    if any(map(is_litter, name.split("/"))):
        return True
    return isinstance(content, bytes) and mail.is_transport_record(content)
