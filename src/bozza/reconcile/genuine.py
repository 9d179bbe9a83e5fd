"""Papers whose signature does not hold, be it in the file or beside it."""

from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document

_BROKEN = tr(
    "The digital signature on this paper does not hold. Have you checked with its issuer that it is genuine, "
    "and that the figures in the draft are its own?"
)
_OF_ANOTHER = tr(
    "The signature beside this paper does not match it. Have you checked with its issuer that it is genuine?"
)
_NOT_GENUINE = tr("Its digital signature does not hold.")
_ONLY_A_SIGNATURE = tr("It is the signature of another file.")


def genuine(case: Case, documents: Sequence[Document], reach: Callable[[Document], Sequence[str]]) -> list[Document]:
    """Those that may be used. A detached signature is set aside beside its paper; one without a paper is left in."""
    mismatched, signatures = set(), set()
    for signature in documents:
        if digests := signature.papers[0].reading.signs:
            signed = [each for each in documents if each.papers[0].sha256 in digests]
            beside = [] if signed else [each for each in documents if _lies_beside(signature, each)]
            mismatched.update(beside)
            if signed or beside:
                signatures.add(signature)
                case.set_aside(signature, "irrelevant", (signed or beside)[0], _ONLY_A_SIGNATURE)
    sound = []
    for document in (each for each in documents if each not in signatures):
        broken = any("signature" in warning for warning in document.warnings)
        if not (broken or document in mismatched):
            sound.append(document)
        elif case.ask_about(
            document, "genuine", _BROKEN if broken else _OF_ANOTHER, reach(document), likely=True, shared=True
        ):
            sound.append(document.vouched_for())
        else:
            case.set_aside(document, "unreadable", reason=_NOT_GENUINE)
    return sound


def _lies_beside(signature: Document, other: Document) -> bool:
    """`a.xml.p7s` and `a.p7s` both go with `a.xml`."""
    name, theirs = (
        PurePosixPath(each.papers[0].file.casefold(), (each.papers[0].reading.member or "").casefold().lstrip("/"))
        for each in (signature, other)
    )
    return (
        not other.papers[0].reading.signs and name.parent == theirs.parent and name.stem in (theirs.name, theirs.stem)
    )
