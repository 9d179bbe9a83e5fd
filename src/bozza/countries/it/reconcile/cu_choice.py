"""Which CUs count: the taxpayer's, of the year, and neither a copy, replaced nor absorbed by another."""

from collections.abc import Sequence
from itertools import permutations

from bozza.countries.it.reconcile.cu_boxes import has
from bozza.countries.it.reconcile.cu_incomes import GROSS_BOXES
from bozza.countries.it.reconcile.cu_pages import (
    INCOME_BOXES,
    LAST_PAGES_MISSING,
    NO_FRONT,
    PAGE_MISSING,
    boxes_of,
    mostly_alike,
    whole_certificates,
)
from bozza.countries.it.reconcile.days import dates_are_sure, period_of
from bozza.countries.it.reconcile.screening import INCOME_ROWS, in_year, is_taxpayers
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, conflict
from bozza.rules.dossier import Choice

_EMPLOYER = "employer_tax_code"
_SHORTEST_CODE = 11
_ON_THE_LAST_PAGES = ("FAM1", "FAM2", "E27", "E1.2")
_ABSORBED_TOTALS = tuple(f"box_{number}" for number in range(531, 536))
_OTHER_EMPLOYER = ("box_536", "box_537")

_TWO_FROM_ONE = tr("These two CUs seem to come from the same employer or pension payer. Which one stands?")
_WHICH = (
    Choice(value="first", label=tr("The first: it replaces the second")),
    Choice(value="second", label=tr("The second: it replaces the first")),
    Choice(value="both", label=tr("Both: they are different incomes")),
)
_ABSORBS = tr(
    "The first of these CUs already includes income paid by others (boxes 531 to 536). Is it that of the second?"
)
_NO_INCOME = tr("I find no income (boxes 1 to 5) on this CU. Add its page of fiscal data, or go on without it.")
_INCOMPLETE = tr(
    "This CU seems incomplete, or has amounts that I could not give to a box. Add the missing pages, or compare "
    "it with the draft and enter what is not there."
)
_STOPS_EARLY = tr(
    "The last pages of this CU are missing, with the dependants and any pension fund. Add them, or check that "
    "they are empty."
)
_OTHER_INCOME = tr(
    "This CU also certifies self-employment or short lets, which I do not read. That income must be entered by hand."
)
_BLANK = tr("The form is blank.")
_EARLIER_MISSING = tr(
    "This CU includes €{amount} of income from another payer, whose CU I do not find. Add it, or check that it "
    "shows no advances, bonuses or tips: those are not taken over."
)
_EARLIER_CU = tr("The CU of the earlier payer.")
_MISSING_PAGES = tr("Some pages of a CU.")


def certificates_that_count(case: Case, documents: Sequence[Document]) -> list[Document]:
    ours = []
    for document in documents:
        if "cu_blank" in document.warnings:
            case.set_aside(document, "irrelevant", reason=_BLANK)
        elif document.fields.certain("tax_code") in (None, case.taxpayer):
            ours.append(document)
        else:
            case.set_aside(document, "other person")
    whole = [
        cu
        for cu in case.best_first(whole_certificates(case, ours))
        if is_taxpayers(case, cu) and in_year(case, cu, cu.fields.get("tax_year"))
    ]
    with_pay = [cu for cu in whole if cu.fields.get(*INCOME_BOXES) or has(cu, *GROSS_BOXES)]
    with_fees = [cu for cu in whole if cu not in with_pay and _payments(cu)]
    for cu in whole:
        if cu not in (*with_pay, *with_fees):
            _leave_out_empty(case, cu, [*with_pay, *with_fees])
    counting = _not_absorbed(case, _not_replaced(case, _without_copies(case, with_pay)))
    counting += _not_replaced(case, _without_copies(case, with_fees))
    for cu in counting:
        _ask_for_what_was_not_read(case, cu)
    return sorted(counting, key=lambda cu: (-cu.fields.amount(*INCOME_BOXES), cu.tag))


def _payments(cu: Document) -> list[dict[str, str]]:
    items = (*cu.items_of("self_employment"), *cu.items_of("short_let"))
    return [{name: excerpt.value for name, excerpt in item.by_name.items()} for item in items]


def _same_employer(one: Document, other: Document) -> bool:
    employer = one.fields.value(_EMPLOYER)
    return employer is not None and employer == other.fields.value(_EMPLOYER)


def _leave_out_empty(case: Case, cu: Document, others: Sequence[Document]) -> None:
    dates = ("signed_on", "reissue")
    for other in others:
        if _same_employer(cu, other) and all(
            cu.fields.value(name) in (None, other.fields.value(name)) for name in dates
        ):
            case.set_aside(cu, "duplicate", other)
            return
    case.set_aside(cu, "unreadable")
    if "cu_self_employment" in cu.warnings:
        _ask_for_what_was_not_read(case, cu)
    else:
        case.missing.append(_MISSING_PAGES)
        case.ask_to_check(f"{cu.tag}.no_income", _NO_INCOME, INCOME_ROWS, cu.ids)


def _without_copies(case: Case, certificates: Sequence[Document]) -> list[Document]:
    kept: list[Document] = []
    for cu in certificates:
        if original := next((other for other in kept if _is_copy(cu, other)), None):
            case.set_aside(cu, "duplicate", original)
        else:
            kept.append(cu)
    return kept


def _is_copy(cu: Document, other: Document) -> bool:
    """Most boxes agree and none surely differs. A reissue may change a single box, so its mark and date count."""
    boxes = boxes_of(cu) & boxes_of(other)
    if conflict(cu.fields, other.fields, _EMPLOYER, "signed_on", *boxes):
        return False
    alike = mostly_alike(cu, other, boxes) or (not boxes and bool(_payments(cu)) and _payments(cu) == _payments(other))
    return cu.fields.value("reissue") == other.fields.value("reissue") and alike


def _not_replaced(case: Case, certificates: Sequence[Document]) -> list[Document]:
    def recency(cu: Document) -> tuple[bool, str, str]:
        return "reissue" in cu.fields, cu.fields.value("signed_on") or "", cu.tag

    usage = sorted(certificates, key=recency, reverse=True)
    for newer, older in permutations(tuple(usage), 2):
        if newer in usage and older in usage and recency(newer) > recency(older):
            verdict = _which_stands(case, newer, older)
            if verdict != "both":
                winner, loser = (newer, older) if verdict == "first" else (older, newer)
                case.set_aside(loser, "replaced", winner)
                usage.remove(loser)
    return usage


def _which_stands(case: Case, newer: Document, older: Document) -> str:
    """One payer may also issue two CUs that both hold: two contracts, or a pension and unemployment benefit."""
    if conflict(newer.fields, older.fields, _EMPLOYER):
        return "both"
    same_payer = _same_employer(newer, older)
    same_start = newer.fields.value("box_8") == older.fields.value("box_8")
    same_sort = ("box_3" in newer.fields) == ("box_3" in older.fields)
    marked = bool(newer.fields.certain("reissue"))
    if not same_payer and not (marked or (same_start and same_sort)):
        return "both"
    signed = newer.fields.certain("signed_on"), older.fields.certain("signed_on")
    later = "reissue" not in older.fields or (all(signed) and signed[0] != signed[1])
    if same_payer and marked and later and same_sort and same_start:
        return "first"
    overlap = not period_of(newer, case.year).isdisjoint(period_of(older, case.year))
    if not (marked or overlap) and dates_are_sure(newer) and dates_are_sure(older):
        return "both"
    replaces = same_sort and overlap and (same_payer or (marked and same_start))
    key, papers = f"{newer.tag}.replaces.{older.tag}", (newer.id, older.id)
    suggested = "first" if replaces else "both"
    return case.ask(key, _TWO_FROM_ONE, INCOME_ROWS, papers, type="choice", choices=_WHICH, suggested=suggested).value


def _not_absorbed(case: Case, certificates: Sequence[Document]) -> list[Document]:
    absorbed: set[Document] = set()
    for cu in sorted(certificates, key=lambda cu: -cu.fields.amount(*INCOME_BOXES)):
        smaller = [other for other in certificates if _could_absorb(cu, other)]
        for other in _absorbed_by(case, cu, smaller):
            case.set_aside(other, "absorbed", cu)
            absorbed.add(other)
    return [cu for cu in certificates if cu not in absorbed]


def _could_absorb(cu: Document, other: Document) -> bool:
    """Being strictly smaller rules out two CUs absorbing each other."""
    return other.fields.amount(*INCOME_BOXES) < cu.fields.amount(*INCOME_BOXES)


def _absorbed_by(case: Case, cu: Document, others: Sequence[Document]) -> list[Document]:
    """Those that it names or whose income it quotes. Any included income still unexplained is asked about."""
    named = [item.get(_EMPLOYER) for item in cu.items_of("absorbed")] + [cu.fields.get(box) for box in _OTHER_EMPLOYER]
    codes = {
        excerpt.value
        for excerpt in named
        if excerpt and len(excerpt.value) >= _SHORTEST_CODE and excerpt.value.isalnum()
    }
    included = cu.fields.amount(*_ABSORBED_TOTALS)
    found = [
        other
        for other in others
        if other.fields.value(_EMPLOYER) in codes or other.fields.amount(*INCOME_BOXES) == included
    ]
    unexplained = included - sum(other.fields.amount(*INCOME_BOXES) for other in found)
    if unexplained >= 1 or (codes and not found):
        for other in others:
            if other not in found:
                fits = other.fields.amount(*INCOME_BOXES) == unexplained
                key, papers = f"{cu.tag}.absorbs.{other.tag}", (cu.id, other.id)
                if case.ask(key, _ABSORBS, INCOME_ROWS, papers, suggested="yes" if fits else "no").yes:
                    found.append(other)
    if (rest := included - sum(other.fields.amount(*INCOME_BOXES) for other in found)) >= 1 and len(found) < max(
        len(codes), 1
    ):
        case.missing.append(_EARLIER_CU)
        case.ask_to_check(f"{cu.tag}.earlier", _EARLIER_MISSING.format(amount=rest), ("C4", "C16", "F1", "F3"), cu.ids)
    return found


def _ask_for_what_was_not_read(case: Case, cu: Document) -> None:
    if not cu.warnings.isdisjoint((NO_FRONT, PAGE_MISSING, LAST_PAGES_MISSING)):
        case.missing.append(_MISSING_PAGES)
    if not cu.warnings.isdisjoint((PAGE_MISSING, "cu_unplaced_value", "cu_further_module")):
        case.ask_to_check(f"{cu.tag}.complete", _INCOMPLETE, (*INCOME_ROWS, "F1", *_ON_THE_LAST_PAGES), cu.ids)
    elif LAST_PAGES_MISSING in cu.warnings:
        case.ask_to_check(f"{cu.tag}.complete", _STOPS_EARLY, _ON_THE_LAST_PAGES, cu.ids)
    # Only an earlier release left these parts unread.
    if "cu_self_employment" in cu.warnings or f"{cu.tag}.other_income" in case.answers:
        case.ask_to_check(f"{cu.tag}.other_income", _OTHER_INCOME, ("C6", "B1", "C9"), cu.ids)
