"""Which papers are looked at at all: readable, genuine, not a copy, of this household and of this year."""

from collections.abc import Iterable, Mapping, Sequence

from rapidfuzz.distance import Levenshtein

from bozza.countries.it.reconcile.kinds import CU, EXPORT, F24, INVOICE, MORTGAGE, PHARMACY, RECEIPT, RETURN, VET
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpt, document_of
from bozza.rules.dossier import Paper

HEALTH = "E1.2"
OTHER_EXPENSES = ("E8", "E9", "E10")
INCOME_ROWS = ("C1", "C2", "C3", "C5", "C6", "C9", "C10", "C11", "C12", "C13", "C14")

# The rows that a paper of each kind can change by counting or not.
REACH: dict[str, tuple[str, ...]] = {
    CU: INCOME_ROWS,
    RETURN: ("B1", "E41", "E57", "E61"),
    F24: ("F1",),
    EXPORT: (HEALTH, *OTHER_EXPENSES),
    MORTGAGE: ("E7",),
    PHARMACY: (HEALTH,),
    INVOICE: (HEALTH,),
    RECEIPT: (HEALTH,),
    VET: OTHER_EXPENSES,
}

# Tax codes, and whether each was surely read.
People = Mapping[str, bool]
MOST_MISREAD = 3

_UNREADABLE = tr("Papers that could not be read: {count}. If they belong in the return, add a better copy.")
_UNUSED = tr(
    "Papers of a kind that does not enter the draft by itself: {count}. If one proves a deductible cost, enter it."
)
_SIGNATURE = tr(
    "The digital signature on this paper does not hold. Have you checked with its issuer that it is genuine, "
    "and that the figures in the draft are its own?"
)
_WHOSE = tr("The tax code on this paper is missing or hard to read. Is the paper yours?")
_WHOSE_COST = tr("I cannot tell whose cost this is. Does the paper bear your tax code, or a dependant's?")
_WHICH_YEAR = tr("The year on this paper is missing or hard to read. Is it for {year}?")


def screen(case: Case, papers: Iterable[Paper]) -> tuple[list[Document], list[Document]]:
    """One of each readable paper of a kind that feeds the return, and one of each other paper.

    Their order depends on content alone.
    """
    kept: dict[str, Document] = {}
    others: dict[str, Document] = {}
    for document in case.best_first(map(document_of, papers)):
        error = document.papers[0].reading.error
        if error or document.kind not in REACH:
            case.set_aside(document, "unreadable" if error or "no_text" in document.warnings else "irrelevant")
            others.setdefault(document.tag, document)
        elif document.tag in kept:
            case.set_aside(document, "duplicate", kept[document.tag])
        else:
            kept[document.tag] = document
    reasons = [usage.why for usage in case.usages.values()]
    if "unreadable" in reasons:
        case.missing.append(_UNREADABLE.format(count=reasons.count("unreadable")))
    if "irrelevant" in reasons:
        case.checklist.append(_UNUSED.format(count=reasons.count("irrelevant")))
    return [vouched for each in kept.values() if (vouched := _vouched_for(case, each))], list(others.values())


def _vouched_for(case: Case, document: Document) -> Document | None:
    """One question about a broken signature stands in for a question about each value beneath it."""
    if not any("signature" in warning for warning in document.warnings):
        return document
    if case.ask_about(document, "genuine", _SIGNATURE, REACH[document.kind], likely=True):
        return document.trusted()
    case.set_aside(document, "unreadable")
    return None


def belongs(
    case: Case, document: Document, codes: Sequence[Excerpt], people: People, *, likely_if_unnamed: bool = True
) -> bool:
    """Whether one of the paper's tax codes is one of these people's. A misreading never lands on a known code."""
    if any(code.value in people for code in codes):
        return True
    unclear = [(code.value, person) for code in codes for person, sure in people.items() if not (code.sure and sure)]
    theirs = False
    if unclear or not codes:
        near = any(Levenshtein.distance(*pair) <= MOST_MISREAD for pair in unclear)
        text = _WHOSE_COST if document.kind in (PHARMACY, INVOICE, VET, EXPORT) else _WHOSE
        likely = near if codes else likely_if_unnamed
        theirs = case.ask_about(document, "yours", text, REACH[document.kind], likely=likely)
    if not theirs:
        case.set_aside(document, "other person")
    return theirs


def is_taxpayers(case: Case, document: Document) -> bool:
    code = document.fields.get("tax_code")
    return belongs(case, document, [code] if code else [], {case.taxpayer: True})


def in_year(case: Case, document: Document, when: Excerpt | None) -> bool:
    """`when` is a year or a date."""
    inside = when is None or when.value.startswith(str(case.year))
    if when is None or not when.sure:
        text = _WHICH_YEAR.format(year=case.year)
        inside = case.ask_about(document, "year", text, REACH[document.kind], likely=inside)
    if not inside:
        case.set_aside(document, "wrong year")
    return inside
