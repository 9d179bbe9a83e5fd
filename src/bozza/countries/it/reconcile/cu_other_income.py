"""The self-employment and short-let parts of a CU, in quadri D and B."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from stdnum.it import codicefiscale

from bozza.core.money import money_text
from bozza.countries.it.form730.cells import place
from bozza.countries.it.law.incomes import taxed_part_of_bought_rights, young_author_age
from bozza.countries.it.reconcile.cu_boxes import BOX, row_with
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import Fact, as_read
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Usage


class _Row(NamedTuple):
    """The columns of a group of quadro D."""

    code: str
    income: str
    withheld: str


_ROWS = {"D3": _Row("1", "2", "3"), "D4": _Row("3", "4", "6"), "D5": _Row("1", "2", "4")}
# The instructions' table from the cause in box 1 to a row and its code.
CAUSES = {
    "B": ("D3", 1),
    "C": ("D3", 3),
    "D": ("D3", 3),
    "E": ("D3", 2),
    "L": ("D4", 6),
    "L1": ("D4", 6),
    "N": ("D4", 7),
    "M": ("D5", 2),
    "M1": ("D5", 3),
    "M2": ("D5", 2),
    "O": ("D5", 2),
    "O1": ("D5", 3),
    "V1": ("D5", 1),
}
# A profession, or an agent's or broker's commissions.
_WITH_A_VAT_NUMBER = ("A", "Q", "R", "S", "T", "U")
_CHOIR = {10: "D4", 12: "F2.5", 13: "F2.5", 15: "F2.6", 16: "F2.6"}
# The code of box 7, the taxable part, and the contributions that are the payer's or are totals.
_INFORMATION = ("item", "box_6", "box_8", "box_34", "box_38", "box_39")
_SUBLET = 10
_SHORT_LET_CODES = (2, 3)

_PAYMENT = tr("self-employment, box {box} (€{amount})")
_LET = tr("short lets, box {box} (€{amount})")
_PROFESSION = tr(
    "This CU certifies professional fees or commissions (cause {cause}). Did you earn them under a VAT number?"
)
_FLAT_TAX = tr("Do you choose the flat tax (cedolare secca) for the short lets on this CU?")
_CADASTRAL = tr(
    "This CU certifies short lets of a home that you own. What is its cadastral income (rendita catastale)?"
)


def enter_self_employment(case: Case, cu: Document) -> None:
    for payment in _not_yet_typed(case, cu, "self_employment"):
        _follow(case, cu, payment, _PAYMENT, ["D3", "D4", "D5"])
        if "box_1" not in payment:
            continue
        cause = case.read(payment["box_1"], BOX.format(box=1), list(_ROWS), "code")
        if cause.value in CAUSES and "box_4" in payment:
            _enter_payment(case, cu, payment, cause)
        elif cause.value in _WITH_A_VAT_NUMBER:
            text = _PROFESSION.format(cause=cause.value)
            if (vat := case.ask(f"{cu.tag}.vat_number", text, ["D5"], cu.ids, suggested="yes")).yes:
                case.ledger.put("scope.vat_number", 1, cause, vat)
                case.use(*payment.by_name.values())


def _not_yet_typed(case: Case, cu: Document, sort: str) -> list[Excerpts]:
    """A release that did not read these parts asked for them to be entered by hand."""
    return [] if f"{cu.tag}.other_income" in case.answers else cu.items_of(sort)


def _follow(case: Case, cu: Document, item: Excerpts, name: Text, cells: Sequence[str]) -> None:
    for box, excerpt in item.by_name.items():
        if box == "unplaced":
            case.follow(cu, [excerpt], name.format(box="?", amount="?"), cells)
        elif box not in _INFORMATION and "." in excerpt.value:
            case.follow(cu, [excerpt], name.format(box=box.removeprefix("box_"), amount=item.amount(box)), cells)


def _read(case: Case, item: Excerpts, box: int, cell: str) -> Fact | None:
    excerpt = item.get(f"box_{box}")
    return case.read(excerpt, BOX.format(box=box), [cell]) if excerpt else None


def _add(case: Case, item: Excerpts, box: int, cell: str) -> None:
    if fact := _read(case, item, box, cell):
        case.ledger.add(cell, fact)


def _enter_payment(case: Case, cu: Document, payment: Excerpts, cause: Fact) -> None:
    group, code = CAUSES[cause.value]
    columns = _ROWS[group]
    row = row_with(case, group, columns.code, code, cause)
    if gross := _read(case, payment, 4, f"{row}.{columns.income}"):
        taxed = gross.amount * (taxed_part_of_bought_rights(case.year) if cause.value == "L1" else 1)
        case.ledger.add(f"{row}.{columns.income}", replace(gross, value=money_text(taxed)))
    _add(case, payment, 9, f"{row}.{columns.withheld}")
    _add(case, payment, 35, "E21")
    if cause.value == "N":
        for box, cell in _CHOIR.items():
            _add(case, payment, box, f"{row}.{columns.withheld}" if cell == group else cell)
    if cause.value in ("B", "E", "L1", "N") and "box_7" in payment:
        # The part that the law leaves untaxed, which the calculation takes off again.
        case.use(payment["box_7"])
    if cause.value == "B" and _was_young(case, payment):
        case.ledger.put(f"{row}.under_35", 1, cause)


def _was_young(case: Case, payment: Excerpts) -> bool:
    """In the year of the 35th birthday the payer's reduction tells: 40% before it, and 25% after."""
    age = case.year - codicefiscale.get_birth_date(case.taxpayer, case.year - 99).year
    limit = young_author_age(case.year)
    return bool(age < limit or (age == limit and 3 * payment.amount("box_7") > payment.amount("box_4")))


def enter_short_lets(case: Case, certificates: Sequence[Document], every_cu: Sequence[Document]) -> None:
    """After last year's buildings are in. Rents of the next year wait for the next return."""
    owned: list[tuple[Document, Excerpts]] = []
    for cu in certificates:
        for let in _not_yet_typed(case, cu, "short_let"):
            year = case.read(let["box_4"], BOX.format(box=4), ["B1", "F8"], "integer").code if "box_4" in let else None
            if year and year > case.year:
                continue
            _follow(case, cu, let, _LET, ["B1", "D4", "F8"])
            if year in (None, case.year):
                _add(case, let, 20, "F8")
                if "box_21" in let:
                    _enter_sublet(case, cu, let)
                elif "box_19" in let:
                    owned.append((cu, let))
    for cu, let in _paid_in_advance(case, every_cu):
        case.usages |= dict.fromkeys(cu.ids, Usage(counts=True))
        _follow(case, cu, let, _LET, ["B1", "F8"])
        if case.read(let["box_4"], BOX.format(box=4), ["B1", "F8"], "integer").code == case.year:
            _add(case, let, 20, "F8")
            owned.append((cu, let))
    if owned and (row := _row_of_the_home(case, *owned[0])):
        for _, let in owned:
            _add(case, let, 19, f"{row}.6")


def _paid_in_advance(case: Case, every_cu: Sequence[Document]) -> list[tuple[Document, Excerpts]]:
    """An owner's rent is income of the year of the stay, so last year's CU may hold some. A copy adds nothing."""
    found: dict[str, list[tuple[Document, Excerpts]]] = {}
    for cu in every_cu:
        if case.usages[cu.id].why == "wrong year" and cu.fields.value("tax_year") == str(case.year - 1):
            lets = [
                let
                for let in cu.items_of("short_let")
                if "box_4" in let and "box_19" in let and "box_21" not in let and let["box_4"].value == str(case.year)
            ]
            same = repr((cu.fields.certain("employer_tax_code"), [let.amount("box_19") for let in lets]))
            found.setdefault(same, [(cu, let) for let in lets])
    return [each for lets in found.values() for each in lets]


def _enter_sublet(case: Case, cu: Document, let: Excerpts) -> None:
    row = row_with(case, "D4", "3", _SUBLET, as_read(let["box_21"]))
    _add(case, let, 19, f"{row}.4")
    if (flat := case.ask(f"{cu.tag}.flat_tax", _FLAT_TAX, [f"{row}.2"], cu.ids, suggested="yes")).yes:
        case.ledger.put(f"{row}.2", 1, flat, as_read(let["box_21"]))


def _row_of_the_home(case: Case, cu: Document, let: Excerpts) -> str | None:
    """None if the rent is already in a row that was let briefly last year, whose own question has asked for it."""
    cells = case.ledger.cells()
    known = [cell for cell in cells if place(cell).group == "B1" and place(cell).column == "11"]
    if rows := [row_of(cell) for cell in known if cells[cell] in _SHORT_LET_CODES]:
        return rows[0] if len(rows) == 1 and f"{rows[0]}.6" not in cells else None
    row, source = case.ledger.new_row("B1"), as_read(let["box_19"])
    cadastral = case.ask(f"{cu.tag}.cadastral_income", _CADASTRAL, [f"{row}.1"], cu.ids, type="money", suggested="0.00")
    case.ledger.put(f"{row}.1", round(cadastral.amount), cadastral, source)
    for column, code in (("2", 3), ("5", 3), ("11", _SHORT_LET_CODES[0])):
        case.ledger.put(f"{row}.{column}", code, source)
    return row
