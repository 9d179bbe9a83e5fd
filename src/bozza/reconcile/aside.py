"""Papers that are left out on someone's word."""

from collections.abc import Iterable

from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document

# Before a paper's id, the key of the answer that sets it aside.
ASIDE = "aside."

_ON_REQUEST = tr("Set aside on request.")


def without_those_set_aside(case: Case, documents: Iterable[Document]) -> list[Document]:
    kept = []
    for document in documents:
        if any(case.answers.get(ASIDE + paper) == "yes" for paper in document.ids):
            case.set_aside(document, "irrelevant", reason=_ON_REQUEST)
        else:
            kept.append(document)
    return kept
