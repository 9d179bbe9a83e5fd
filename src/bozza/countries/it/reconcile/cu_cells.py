"""The boxes of the CUs that count, carried into their cells as the 730 instructions lay down."""

from collections.abc import Sequence

from bozza.countries.it.reconcile.cu_pages import INCOME_BOXES
from bozza.countries.it.reconcile.days import days_in_all, enter_days
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, mention

_ADDED_UP = {
    21: "C9.1",
    22: "C10",
    26: "C11",
    27: "C12",
    29: "C13",
    391: "C14.2",
    441: "payroll.health_fund",
    121: "F1.1",
    122: "F1.2",
    124: "F1.3",
    126: "F1.5",
    127: "F1.6",
    64: "F3.1",
    94: "F3.5",
    74: "F3.8",
    84: "F3.11",
}
# Columns 1 and 2 of rows C1 to C3, by box.
_SORTS = {1: (2, 1), 2: (2, 2), 3: (1, None)}
_BONUS_COLUMNS = {578: 2, 572: 3, 576: 4, 573: 5, 579: 6}
_EXEMPT_INCOME = {"C14.3": (2, 15), "C14.4": (4, 6, 8, 9, 13, 14, 16, 17)}
_PENSION_FUND_ROWS = {1: "E27", 2: "E29", 3: "E28"}
_FIRST_YEAR_OF_THE_EXEMPT_SUM = 2025
# Foreign tax, suspended withholdings, sums paid back, frontier work, an orphan's pension, sport, a second bonus.
_NOT_CARRIED = (30, 31, 33, 34, 131, 132, 133, 376, 380, 440, 455, 456, 457, 591, 781, 782, 784, 785)

_BOX = tr("box {box} of the CU")
_EMPTY_BOX = tr(
    "I do not find box {box} on this CU, and it is usually filled in. What does it hold? Write 0 if it is empty."
)
_TRUE_EMPLOYMENT = tr(
    "I do not find box 718 on this CU. Is the income from a true contract of employment, and not from a "
    "collaboration, an internship or a grant?"
)
_SPECIAL_BOXES = tr(
    "This CU has boxes that I do not carry into the draft ({boxes}). They must be entered by hand, best with a CAF."
)
_BENEFITS = tr(
    "A CU shows fringe benefits (boxes 474 and 475): copy them to row C17. Above the limit they are taxed in full."
)
_SPOUSES_ADVANCES = tr("A CU shows a spouse's advances or credits (boxes 264 to 327): they go in the spouse's return.")


def enter_certificates(case: Case, certificates: Sequence[Document]) -> None:
    enter_days(case, certificates)
    _enter_code(case, "C14.1", [_code(case, cu, 390, "C14.1", (2, 1)) for cu in certificates])
    for cu in certificates:
        _enter_incomes(case, cu)
        for box, cell in _ADDED_UP.items():
            _add(case, cu, box, cell)
        _enter_bonus(case, cu)
        _enter_exempt_income(case, cu)
        _enter_pension_fund(case, cu)
        if "box_371" in cu.fields:
            _enter_sum_to_give_back(case, cu, 371, code=2)
        _point_out_the_rest(case, cu)
    if case.year >= _FIRST_YEAR_OF_THE_EXEMPT_SUM:
        _enter_exempt_sum(case, certificates)
    else:
        _enter_christmas_bonus(case, certificates)


def read_box(case: Case, cu: Document, box: int, *cells: str) -> Fact | None:
    excerpt = cu.fields.get(f"box_{box}")
    return case.read(excerpt, _BOX.format(box=box), cells) if excerpt else None


def read_code_box(case: Case, cu: Document, box: int, *cells: str) -> Fact | None:
    excerpt = cu.fields.get(f"box_{box}")
    return case.read(excerpt, _BOX.format(box=box), cells, "integer") if excerpt else None


def _code(case: Case, cu: Document, box: int, cell: str, codes: Sequence[int]) -> Fact | None:
    """The first of `codes` is suggested in place of one that cannot be."""
    excerpt = cu.fields.get(f"box_{box}")
    return case.read_code(excerpt, _BOX.format(box=box), [cell], codes) if excerpt else None


def _add(case: Case, cu: Document, box: int, cell: str) -> None:
    if fact := read_box(case, cu, box, cell):
        case.ledger.add(cell, fact)


def _add_expected(case: Case, cu: Document, box: int, cell: str, likely: str) -> None:
    """For a box that the rest of the CU says is filled: its absence is a page or a figure that was not read."""
    if f"box_{box}" in cu.fields:
        _add(case, cu, box, cell)
    else:
        key, text = f"{cu.tag}.box_{box}", _EMPTY_BOX.format(box=box)
        case.ledger.add(cell, case.ask(key, text, [cell], cu.ids, type="money", suggested=likely).given(mention(cu)))


def _enter_code(case: Case, cell: str, facts: Sequence[Fact | None]) -> None:
    """1 if any CU has 1, and 2 if all have 2."""
    if found := [fact for fact in facts if fact]:
        case.ledger.put(cell, min(fact.code for fact in found), *found)


def _enter_incomes(case: Case, cu: Document) -> None:
    for box, (sort, contract) in _SORTS.items():
        if excerpt := cu.fields.get(f"box_{box}"):
            row, where = case.ledger.new_row("C1"), Fact("", (excerpt.source,))
            _add(case, cu, box, f"{row}.3")
            case.ledger.put(f"{row}.1", sort, where)
            if contract:
                case.ledger.put(f"{row}.2", contract, where)
    for box in (4, 5):
        if excerpt := cu.fields.get(f"box_{box}"):
            row = case.ledger.new_row("C6")
            _add(case, cu, box, f"{row}.2")
            if box == 5:
                case.ledger.put(f"{row}.1", 1, Fact("", (excerpt.source,)))
    if "box_21" not in cu.fields and (net_tax := cu.fields.value("box_375")):
        _add_expected(case, cu, 21, "C9.1", net_tax)


def _enter_bonus(case: Case, cu: Document) -> None:
    """The employer's choice between ordinary and flat tax is kept."""
    if not cu.fields.get(*(f"box_{box}" for box in _BONUS_COLUMNS)):
        return
    row = case.ledger.new_row("C4")
    limit = _code(case, cu, 571, f"{row}.1", (1, 2, 3)) or Fact("1").given(mention(cu))
    case.ledger.put(f"{row}.1", limit.code, limit)
    for box, column in _BONUS_COLUMNS.items():
        _add(case, cu, box, f"{row}.{column}")
    if row == "C4" and (taxed := cu.fields.get("box_572", "box_578")):
        case.ledger.put("C4.8" if "box_572" in cu.fields else "C4.7", 1, Fact("", (taxed.source,)))


def _enter_exempt_income(case: Case, cu: Document) -> None:
    for code_box in (462, 464):
        code = read_code_box(case, cu, code_box, *_EXEMPT_INCOME)
        for cell, codes in _EXEMPT_INCOME.items():
            if code and code.code in codes:
                _add(case, cu, code_box + 1, cell)


def _enter_pension_fund(case: Case, cu: Document) -> None:
    """Boxes 412 and 413 include what was paid for dependants, which has a row of its own."""
    if not cu.fields.get("box_412", "box_413"):
        return
    code = read_code_box(case, cu, 411, *_PENSION_FUND_ROWS.values())
    row = _PENSION_FUND_ROWS.get(code.code if code else 1, "E27")
    for column, box in ((1, 412), (2, 413)):
        own, theirs = f"{row}.{column}", f"E30.{column}"
        _add(case, cu, box, own)
        if for_dependants := read_box(case, cu, box + 10, theirs, own):
            case.ledger.add(theirs, for_dependants)
            case.ledger.add(own, for_dependants.negated())
    if row == "E28":
        _add(case, cu, 417, "E28.1")


def _enter_sum_to_give_back(case: Case, cu: Document, box: int, code: int) -> None:
    row = case.ledger.new_row("F11")
    case.ledger.put(f"{row}.1", code, Fact("", (cu.fields[f"box_{box}"].source,)))
    _add(case, cu, box, f"{row}.2")


def _enter_exempt_sum(case: Case, certificates: Sequence[Document]) -> None:
    sorts, employments = [], []
    for cu in certificates:
        sort = _sort_of_income(case, cu)
        if sort and sort.code == 1:
            employments.append(cu)
        elif "box_725" in cu.fields and "box_724" not in cu.fields:
            _enter_sum_to_give_back(case, cu, 725, code=1)
            continue
        sorts.append(sort)
    _enter_code(case, "C14.5", sorts)
    _enter_code(case, "C14.9", [_code(case, cu, 724, "C14.9", (2, 1)) for cu in employments])
    for cu in employments:
        _enter_employment(case, cu)
    if (days := days_in_all(case, employments, 721, "C14.8")).code:
        case.ledger.put("C14.8", days.code, days)


def _sort_of_income(case: Case, cu: Document) -> Fact | None:
    if "box_718" in cu.fields or not cu.fields.get("box_1", "box_2"):
        return _code(case, cu, 718, "C14.5", (1, 2))
    answer = case.ask(f"{cu.tag}.employee", _TRUE_EMPLOYMENT, ["C14"], cu.ids, suggested="yes")
    return Fact("1" if answer.yes else "2").given(answer, mention(cu))


def _enter_employment(case: Case, cu: Document) -> None:
    _add(case, cu, 720, "C14.7")
    if "box_720" in cu.fields:
        _add(case, cu, 719, "C14.6")
    else:
        _add_expected(case, cu, 719, "C14.6", str(cu.fields.amount(*INCOME_BOXES[:2])))
    if cu.fields.value("box_724") == "1" or not cu.fields.get("box_718", "box_724"):
        _add_expected(case, cu, 725, "C14.10", "0.00")
    else:
        _add(case, cu, 725, "C14.10")


def _enter_christmas_bonus(case: Case, certificates: Sequence[Document]) -> None:
    for cu in certificates:
        if paid := read_box(case, cu, 723, "C14.christmas_paid"):
            case.ledger.add("C14.christmas_paid", paid)
            case.ledger.put("C14.christmas", 1, paid)


def _point_out_the_rest(case: Case, cu: Document) -> None:
    if special := [str(box) for box in _NOT_CARRIED if f"box_{box}" in cu.fields]:
        text = _SPECIAL_BOXES.format(boxes=", ".join(special))
        case.ask_to_check(f"{cu.tag}.special", text, ["C1", "C9", "F1"], cu.ids)
    if cu.fields.get("box_474", "box_475"):
        case.checklist.append(_BENEFITS)
    if cu.fields.get(*(f"box_{box}" for box in (264, 274, 284, 294, 321, 322, 324, 326, 327))):
        case.checklist.append(_SPOUSES_ADVANCES)
