"""The boxes of the CUs that count, carried into their cells as the 730 instructions lay down."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bozza.core.money import money_text
from bozza.countries.it.law.years import law_of
from bozza.countries.it.reconcile.cu_boxes import (
    add_box,
    cite,
    has,
    read_box,
    read_code_box,
    read_listed_code,
    row_with,
)
from bozza.countries.it.reconcile.cu_incomes import enter_incomes
from bozza.countries.it.reconcile.cu_other_income import enter_self_employment
from bozza.countries.it.reconcile.cu_reliefs import enter_reliefs, enter_sum_to_give_back
from bozza.countries.it.reconcile.days import enter_days
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import Fact, mention

_ASSISTANCE = {
    121: "F1.1",
    122: "F1.2",
    124: "F1.3",
    126: "F1.5",
    127: "F1.6",
    64: "F3.1",
    74: "F3.8",
    84: "F3.11",
    94: "F3.5",
    131: "F5.2",
    132: "F5.4",
    133: "F5.6",
}
# After a joint return, the declarant's CU has the same boxes for the spouse, 200 further on.
SPOUSES_BOXES = {box + 200: cell for box, cell in _ASSISTANCE.items()}
_ADDED_UP = {
    21: "C9.1",
    22: "C10",
    26: "C11",
    27: "C12",
    29: "C13",
    **_ASSISTANCE,
    30: "F5.2",
    500: "F5.2",
    31: "F5.3",
    501: "F5.3",
    33: "F5.4",
    34: "F5.4",
    577: "F5.5",
    597: "F5.5",
    384: "C15.1",
    385: "C15.2",
    516: "C15.3",
    476: "C18",
    440: "E33.1",
    441: "payroll.health_fund",
    498: "F2.7",
    499: "F2.8",
}
# Rows that take one sheet for each CU: their columns, by box.
_BONUS = {578: 2, 572: 3, 576: 4, 573: 5, 579: 6}
_SECOND_BONUS = 20
_TIPS = {651: 1, 655: 2, 652: 3, 653: 4}
_BENEFITS = {474: 1, 475: 2}
# Box, group and code: the APE credit, and pay in Swiss francs.
_CODED = ((381, "G15", 2), (12, "L2", 4))
_PENSION_FUND_ROWS = {1: "E27", 2: "E29", 3: "E28"}
# A release that entered none of these asked for them to be typed in, under the key `special`.
_ONCE_BY_HAND = (30, 31, 33, 34, 131, 132, 133, 376, 380, 440, 455, 456, 457, 591, 781, 782, 784, 785)
_WITH_THEM = (377, 378, 379, 783, 786, 787, *range(592, 603))

_SPECIAL_BOXES = tr(
    "This CU has boxes that I do not carry into the draft ({boxes}). They must be entered by hand, best with a CAF."
)
_EVENT = tr(
    "A CU shows suspended withholdings or advances. What is the code under «Eventi eccezionali» on its front page?"
)
_AS_SPOUSE = tr(
    "This CU of another person shows a spouse's advances or credits (boxes 264 to 333). Are you that spouse?"
)


def enter_certificates(case: Case, certificates: Sequence[Document]) -> None:
    certificates = [_without_what_was_typed(case, cu) for cu in certificates]
    enter_days(case, certificates)
    for cu in certificates:
        enter_incomes(case, cu)
        for box, cell in _ADDED_UP.items():
            add_box(case, cu, box, cell)
        for box, group, code in (each for each in _CODED if has(cu, each[0])):
            add_box(case, cu, box, f"{row_with(case, group, '1', code, cite(cu, box))}.2")
        _enter_bonus(case, cu, 0)
        _enter_bonus(case, cu, _SECOND_BONUS)
        _enter_sheet(case, cu, "C16", _TIPS)
        _enter_sheet(case, cu, "C17", _BENEFITS)
        _enter_taxed_relocation(case, cu)
        _enter_pension_fund(case, cu)
        _enter_foreign_tax(case, cu)
        enter_self_employment(case, cu)
        if has(cu, 371):
            enter_sum_to_give_back(case, cu, 371, code=2)
    _keep_the_employers_choice(case, certificates, (572, 592), "C4.8", (578, 598), "C4.7")
    _keep_the_employers_choice(case, certificates, (652,), "C16.6", (655,), "C16.5")
    enter_reliefs(case, certificates)
    _ask_for_the_event(case)
    # With several employers, only the person knows which one will settle the return.
    if len(employers := {cu.fields.certain("employer_tax_code") for cu in certificates}) == 1 and None not in employers:
        case.details["agent.tax_code"] = str(*employers)


def enter_advances_as_spouse(case: Case, documents: Sequence[Document]) -> None:
    """`documents` are all the CUs among the papers. Of those from one employer, a reissue goes first."""
    theirs: dict[tuple[str | None, ...], Document] = {}
    for cu in sorted(documents, key=lambda cu: "reissue" not in cu.fields):
        holder, year = cu.fields.certain("tax_code"), cu.fields.value("tax_year")
        if holder not in (None, case.taxpayer) and year in (None, str(case.year)) and has(cu, *SPOUSES_BOXES):
            theirs.setdefault((holder, *(cu.fields.value(f"box_{box}") for box in SPOUSES_BOXES)), cu)
    for (holder, *_), cu in theirs.items():
        cells = [cell for box, cell in SPOUSES_BOXES.items() if has(cu, box)]
        if holder == case.spouse or case.ask(f"{cu.tag}.as_spouse", _AS_SPOUSE, cells, cu.ids, suggested="yes").yes:
            for box, cell in SPOUSES_BOXES.items():
                add_box(case, cu, box, cell)
            _ask_for_the_event(case)


def _ask_for_the_event(case: Case) -> None:
    """Row F5 needs the code of the event for which payments were suspended, and no fiscal box has it."""
    if any(cell.startswith("F5.") for cell in case.ledger.cells()):
        event = case.ask("suspension.event", _EVENT, ["F5.1"], type="integer", maximum=99)
        if event.code:
            case.ledger.put("F5.1", event.code, event)


def _without_what_was_typed(case: Case, cu: Document) -> Document:
    """A person who confirmed having entered these boxes by hand must not get them a second time."""
    key = f"{cu.tag}.special"
    if key not in case.answers:
        return cu
    boxes = ", ".join(str(box) for box in _ONCE_BY_HAND if has(cu, box))
    case.ask_to_check(key, _SPECIAL_BOXES.format(boxes=boxes), ["C1", "C9", "F1"], cu.ids)
    typed = {f"box_{box}" for box in (*_ONCE_BY_HAND, *_WITH_THEM)} & cu.fields.by_name.keys()
    case.use(*(cu.fields[name] for name in typed))
    return replace(cu, fields=Excerpts({name: each for name, each in cu.fields.by_name.items() if name not in typed}))


def _enter_sheet(case: Case, cu: Document, group: str, columns: Mapping[int, int]) -> str | None:
    if not has(cu, *columns):
        return None
    row = case.ledger.new_row(group)
    for box, column in columns.items():
        add_box(case, cu, box, f"{row}.{column}")
    return row


def _enter_bonus(case: Case, cu: Document, shift: int) -> None:
    if row := _enter_sheet(case, cu, "C4", {box + shift: column for box, column in _BONUS.items()}):
        limit = read_listed_code(case, cu, 571 + shift, f"{row}.1", (1, 2, 3)) or Fact("1").given(mention(cu))
        case.ledger.put(f"{row}.1", limit.code, limit)


def _keep_the_employers_choice(
    case: Case, certificates: Sequence[Document], flat: Sequence[int], as_flat: str, plain: Sequence[int], as_plain: str
) -> None:
    for boxes, tick in ((flat, as_flat), (plain, as_plain)):
        if filled := [cite(cu, box) for cu in certificates for box in boxes if has(cu, box)]:
            case.ledger.put(tick, 1, *filled)
            return


def _enter_taxed_relocation(case: Case, cu: Document) -> None:
    """An employer who paid more than the limit has already taxed the excess."""
    paid, laws = read_box(case, cu, 476, "C18"), law_of(case.year).parameters
    if paid and "relocation" in laws and (over := paid.amount - laws["relocation"]["exempt"].rounded()) > 0:
        case.ledger.add("payroll.relocation_taxed", replace(paid, value=money_text(over)))


def _enter_pension_fund(case: Case, cu: Document) -> None:
    """Boxes 412 and 413 include what was paid for dependants, which has a row of its own."""
    if not has(cu, 412, 413):
        return
    code = read_code_box(case, cu, 411, *_PENSION_FUND_ROWS.values())
    row = _PENSION_FUND_ROWS.get(code.code if code else 1, "E27")
    for column, box in ((1, 412), (2, 413)):
        own, theirs = f"{row}.{column}", f"E30.{column}"
        add_box(case, cu, box, own)
        if for_dependants := read_box(case, cu, box + 10, theirs, own):
            case.ledger.add(theirs, for_dependants)
            case.ledger.add(own, for_dependants.negated())
    if row == "E28":
        add_box(case, cu, 417, "E28.1")


def _enter_foreign_tax(case: Case, cu: Document) -> None:
    """The credit that the employer gave (box 376) is worked out afresh from these."""
    if row := _enter_sheet(case, cu, "G4", {379: 3, 380: 4}):
        if state := read_code_box(case, cu, 377, f"{row}.1"):
            case.ledger.put(f"{row}.1", f"{state.code:03}", state)
        if year := read_code_box(case, cu, 378, f"{row}.2"):
            case.ledger.put(f"{row}.2", year.code, year)
        if has(cu, 376):
            case.use(cu.fields["box_376"])
