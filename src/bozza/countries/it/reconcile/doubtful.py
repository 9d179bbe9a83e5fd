"""Papers that gave no values, though they look like a kind that feeds the return. None is dropped unasked."""

from collections.abc import Iterable

from bozza.countries.it.reconcile.costs import HEALTH_CODE, TYPES, VET_CODE, cells_for
from bozza.countries.it.reconcile.kinds import CU, EXPORT, F24, INVOICE, MORTGAGE, PHARMACY, RETURN, VET
from bozza.countries.it.reconcile.screening import REACH
from bozza.documents.kind import resemblance
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.expense import Expense
from bozza.reconcile.facts import mention

_COSTS = {VET: VET_CODE, INVOICE: HEALTH_CODE, PHARMACY: HEALTH_CODE}
_NAMES = {
    CU: tr("a Certificazione Unica"),
    RETURN: tr("a Modello 730"),
    F24: tr("an F24 payment"),
    MORTGAGE: tr("a mortgage statement"),
    EXPORT: tr("a list of health costs"),
    VET: tr("a vet's bill"),
    INVOICE: tr("a health cost"),
    PHARMACY: tr("a pharmacy's bill"),
}
_HOW_MUCH = tr(
    "This paper looks like {what}, but I cannot read it as one. How much of it is deductible for {year}? Write "
    "0 if none is, or if the cost is among the other papers already."
)
_UNREAD = tr(
    "This paper looks like {what}, but I could not read it. If it matters for {year}, add another copy or enter "
    "its amounts by hand."
)


def ask_about_unread(case: Case, documents: Iterable[Document]) -> list[Expense]:
    """The costs that the person finds on the papers that screening set aside."""
    costs = []
    for document in documents:
        kind = _likely_kind(case, document)
        if kind in _COSTS:
            text, key = _HOW_MUCH.format(what=_NAMES[kind], year=case.year), f"{document.tag}.deductible"
            answer = case.ask(key, text, cells_for(_COSTS[kind]), document.ids, type="money", suggested="0.00")
            if answer.amount:
                costs.append(Expense(TYPES[_COSTS[kind]], document.tag, answer.given(mention(document)), (document,)))
            else:
                case.set_aside(document, "unreadable" if document.unread else "irrelevant")
        elif kind:
            text = _UNREAD.format(what=_NAMES[kind], year=case.year)
            case.ask_to_check(f"{document.tag}.unread", text, REACH[kind], document.ids, shared=True)
            case.set_aside(document, "unreadable" if document.unread else "irrelevant")
        elif f"{document.tag}.unread" in case.answers:
            # Format 1 asked this of a locked file, where today's question is what it is.
            case.set_aside(document, "unreadable")
    return costs


def _likely_kind(case: Case, document: Document) -> str | None:
    if case.said_to_be(document) or document.papers[0].reading.machine_failed:
        return None
    if document.kind in _NAMES:
        return document.kind
    # An electronic invoice of last year may have been paid in this one.
    day = document.fields.certain("date")
    if day and not case.year - 1 <= int(day[:4]) <= case.year:
        return None
    return next((kind for kind in _NAMES if resemblance(kind) in document.warnings), None)
