"""Advances paid, and old credits spent, with an F24."""

from collections.abc import Sequence

from bozza.countries.it.reconcile.screening import is_taxpayers
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, conflict
from bozza.reconcile.ledger import row_of

_ADVANCES = {
    "4033": "F1.1",
    "4034": "F1.2",
    "3843": "F1.3",
    "1840": "F1.5",
    "1841": "F1.6",
    "4047": "W6.4",
    "4048": "W6.4",
    "4044": "W7.4",
    "4045": "W7.4",
    "1728": "W8.4",
    "1729": "W8.4",
    "1854": "M37.4",
    "1855": "M37.4",
}
# Credits on a first home. Whether a return has already counted their spending is not on the F24.
_HOME_CREDITS = {"6602": "G1", "6928": "G8"}
# Last year's balances: the cell of the credit, and of the part of it that was spent.
_CREDITS = {"4001": ("F3.1", "F3.2"), "1842": ("F3.5", "F3.6"), "3801": ("F3.8", "F3.9"), "3844": ("F3.11", "F3.12")}

_PAID = tr("I find no confirmation from the bank on this F24. Did you pay it?")
_TRIBUTE = tr("the tax code in row {row} of the F24")
_YEAR = tr("the year in row {row} of the F24")
_NO_YEAR = tr("I do not find the year in row {row} of the F24 (code {tribute}). Which year is it for?")
_ROW = tr("row {row} of the F24")
_AMOUNT = tr("the amount in row {row} of the F24")
_ROWS_MISSING = tr(
    "The rows that I read on this F24 do not add up to its balance. How much more IRPEF advance for {year} is on it?"
)


def enter_payments(case: Case, forms: Sequence[Document]) -> None:
    for form in _without_copies(case, forms):
        if "f24_blank" in form.warnings:
            case.set_aside(form, "irrelevant")
        elif is_taxpayers(case, form):
            _enter_form(case, form)


def _without_copies(case: Case, forms: Sequence[Document]) -> list[Document]:
    """A form and its receipt are one payment. Equal forms in one file, or paid on different days, are two."""
    alike: dict[tuple[object, ...], list[Document]] = {}
    for form in sorted(forms, key=lambda form: "paid" not in form.fields):
        rows = sorted((row.value("tribute") or "", row.value("year") or "", row.amount("debit")) for row in form.items)
        kept = alike.setdefault(tuple(rows), [])
        if original := next((other for other in kept if _is_copy(form, other)), None):
            case.set_aside(form, "duplicate", original)
        else:
            kept.append(form)
    return [form for kept in alike.values() for form in kept]


def _is_copy(form: Document, other: Document) -> bool:
    one_file = form.papers[0].sha256 == other.papers[0].sha256 and ("paid" in form.fields) == ("paid" in other.fields)
    instalments = [sorted(row.value("instalment") or "" for row in each.items) for each in (form, other)]
    other_instalment = all(map(any, instalments)) and instalments[0] != instalments[1]
    return not (one_file or other_instalment or conflict(form.fields, other.fields, "tax_code", "date"))


def _enter_form(case: Case, form: Document) -> None:
    entries = [entry for index in range(len(form.items)) if (entry := _entry(case, form, index + 1))]
    if not form.items or "f24_rows_disagree" in form.warnings:
        text = _ROWS_MISSING.format(year=case.year)
        more = case.ask(f"{form.tag}.more", text, ["F1"], form.ids, type="money", suggested="0.00")
        if more.amount:
            case.ledger.add("F1.2", more)
    elif not (_follow_unclear_rows(case, form) or entries):
        other_year = any(row.value("tribute") in _ADVANCES for row in form.items)
        case.set_aside(form, "wrong year" if other_year else "irrelevant")
    cells = [cell for cell, _, _ in entries]
    if entries and not (form.fields.certain("paid") or case.ask_about(form, "paid", _PAID, cells, likely=True)):
        case.set_aside(form, "irrelevant")
        return
    for cell, column, number in entries:
        case.ledger.add(cell, case.read(form.items[number - 1][column], _AMOUNT.format(row=number), [cell]))


def _follow_unclear_rows(case: Case, form: Document) -> bool:
    """Whether there is a row that may matter, and that no rule here can enter."""
    filled = {row_of(cell) for cell in case.ledger.cells()}
    unclear = False
    for number, row in enumerate(form.items, 1):
        group = _HOME_CREDITS.get(row.value("tribute") or "")
        if group in filled or ("tribute" not in row and row.value("section") in ("erario", "locali")):
            case.follow(form, row.by_name.values(), _ROW.format(row=number), [group or "F1"])
            unclear = True
    return unclear


def _entry(case: Case, form: Document, number: int) -> tuple[str, str, int] | None:
    """The cell that a row feeds, and from which of its columns."""
    row = form.items[number - 1]
    if "tribute" not in row:
        return None
    tribute = case.read(row["tribute"], _TRIBUTE.format(row=number), ["F1"], "code").value
    if tribute in _ADVANCES and "debit" in row:
        cell, column, year = _ADVANCES[tribute], "debit", case.year
    elif tribute in _CREDITS and "credit" in row and _CREDITS[tribute][0] in case.ledger.cells():
        cell, column, year = _CREDITS[tribute][1], "credit", case.year - 1
    else:
        return None
    return (cell, column, number) if _year_of(case, form, number, cell) == str(year) else None


def _year_of(case: Case, form: Document, number: int, cell: str) -> str:
    """A row without a year is asked about. An advance is likeliest for the year in which it was paid."""
    row = form.items[number - 1]
    if "year" in row:
        return case.read(row["year"], _YEAR.format(row=number), [cell], "integer").value
    paid_in = (form.fields.value("date") or "")[:4]
    likely = str(int(paid_in) - (cell not in _ADVANCES.values())) if paid_in else None
    key, text = row["tribute"].key_for("year"), _NO_YEAR.format(row=number, tribute=row["tribute"].value)
    return case.ask(key, text, [cell], form.ids, type="integer", suggested=likely).value
