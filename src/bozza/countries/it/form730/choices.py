"""The choices that the law leaves to one taxpayer, each as the change of cells that makes it."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import NamedTuple

from bozza.core.money import whole_euros
from bozza.countries.it.form730.cells import row_names
from bozza.countries.it.form730.expenses import expense_cap
from bozza.countries.it.form730.flat_incomes import ALWAYS_FLAT
from bozza.countries.it.form730.miscellaneous import SHORT_SUBLET
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.i18n import Text, tr
from bozza.rules.advice import Changes, Kind

_CHARITY, _THIRD_SECTOR = ("61", "71", "76"), 71
_MAIN_HOME = ("1", "11", "12")
_FLAT_RENT_CODE = 3


class Choice(NamedTuple):
    """A choice that the law leaves to the taxpayer."""

    code: str
    article: str
    text: Text
    changes: Changes
    kind: Kind = "choice"
    spouse_changes: Changes | None = None


def emptied(sheet: Sheet, row: str) -> Changes:
    return {cell: None for cell in sheet.cells if cell.partition(".")[0] == row}


def free_rows(sheet: Sheet, group: str) -> Iterator[str]:
    return (row for row in row_names(group) if row not in sheet.rows(group))


def _taxation(sheet: Sheet, group: str, tick: str, other: str, barred: str) -> Changes:
    """The tick goes on the first sheet."""
    rows = sheet.rows(group)
    if not rows or any(sheet.ticked(f"{row}.{column}") for row in rows for column in (tick, barred)):
        return {}
    return {f"{row}.{other}": None for row in rows if sheet.code(f"{row}.{other}")} | {f"{rows[0]}.{tick}": 1}


def _flat_pay(sheet: Sheet) -> Iterator[Choice]:
    bonuses, tips = "L. 208/2015 art. 1(182)", "L. 197/2022 art. 1(58)"
    text = tr("Choose ordinary tax on your performance bonuses: on your income it costs less than the flat tax.")
    yield Choice("bonus_ordinary", bonuses, text, _taxation(sheet, "C4", "7", "8", "9"))
    text = tr(
        "Choose the flat tax on your performance bonuses, if you earned no more than {most} euro from work the "
        "year before and the bonus comes from a company or local agreement."
    ).format(most=sheet.figure("bonuses", "pay_before_up_to").value)
    yield Choice("bonus_flat", bonuses, text, _taxation(sheet, "C4", "8", "7", "9"), "if_true")
    text = tr("Choose ordinary tax on your tips: on your income it costs less than the flat tax.")
    yield Choice("tips_ordinary", tips, text, _taxation(sheet, "C16", "5", "6", "7"))
    text = tr(
        "Choose the flat tax on your tips, if you earned no more than {most} euro from work the year before."
    ).format(most=sheet.figure("tips", "pay_before_up_to").value)
    yield Choice("tips_flat", tips, text, _taxation(sheet, "C16", "6", "5", "7"), "if_true")


def _flipped(sheet: Sheet, cell: str) -> Changes:
    return {cell: None if sheet.ticked(cell) else 1}


def _flat_incomes(sheet: Sheet) -> Iterator[Choice]:
    ordinary = tr("Choose ordinary tax on the income in row {row}.")
    flat = tr("Choose the flat tax on the income in row {row}.")
    # The credit for foreign tax hangs on the choice, and only the taxpayer can tell which row it belongs to.
    rows = [] if sheet.rows("G4") else [row for row in sheet.rows("M31") if sheet.code(f"{row}.1") not in ALWAYS_FLAT]
    for row, tick, article in (*((row, "7", "TUIR art. 18") for row in rows), ("M37", "6", "L. 145/2018 art. 1(13)")):
        if sheet.rows(row.partition("/")[0]):
            text = (flat if sheet.ticked(f"{row}.{tick}") else ordinary).format(row=row)
            yield Choice("income_taxation", article, text, _flipped(sheet, f"{row}.{tick}"))


def _rents(sheet: Sheet) -> Iterator[Choice]:
    """A short let is chosen in the return. A registered lease keeps its taxation until its next yearly renewal."""
    article, shares = "D.Lgs. 23/2011 art. 3; D.L. 50/2017 art. 4", sheet.law("rent_entered")
    for row in sheet.rows("B1"):
        rent, option = sheet.number(f"{row}.6").value, sheet.code(f"{row}.11")
        if rent and option:
            changes: Changes = {f"{row}.11": None, f"{row}.5": 1, f"{row}.6": whole_euros(rent * shares["1"].value)}
            text = tr("On the rent in row {row}, ordinary tax costs less than the cedolare secca.")
            yield Choice(
                "rent_ordinary", article, text.format(row=row), changes, "next_year" if option == "1" else "choice"
            )
        elif rent and (share := shares.get(sheet.code(f"{row}.5") or "1")):
            changes = {f"{row}.11": 1, f"{row}.5": _FLAT_RENT_CODE, f"{row}.6": whole_euros(rent / share.value)}
            text = tr(
                "On the rent in row {row}, if it is of a home, the cedolare secca costs less. It is chosen on "
                "form RLI when the lease's year begins, and freezes the rent."
            )
            yield Choice("rent_flat", article, text.format(row=row), changes, "next_year")
    for row in (row for row in sheet.rows("D4") if sheet.code(f"{row}.3") == SHORT_SUBLET):
        if sheet.code(f"{row}.2"):
            text = tr("On the rent in row {row}, ordinary tax costs less than the cedolare secca.")
            yield Choice("rent_ordinary", article, text.format(row=row), {f"{row}.2": None})
        else:
            # Only one flat has the lower rate.
            codes = [
                *(sheet.code(f"{each}.11") == "2" for each in sheet.rows("B1")),
                *(sheet.code(f"{each}.2") == "1" for each in sheet.rows("D4")),
            ]
            text = tr("Choose the cedolare secca for the short let in row {row}.")
            yield Choice(
                "rent_flat", article, text.format(row=row), {f"{row}.2": 2 if any(codes) else 1, f"{row}.5": None}
            )


def _gifts(sheet: Sheet) -> Iterator[Choice]:
    article, rows = "D.Lgs. 117/2017 art. 83", [row for row in sheet.rows("E8") if sheet.code(f"{row}.1") in _CHARITY]
    if rows:
        changes = {cell: None for row in rows for cell in emptied(sheet, row)}
        given = sheet.sum("E36.1", *(f"{row}.2" for row in rows)).rounded()
        # Code 61 also takes gifts for disaster relief, which cannot be deducted.
        kind: Kind = "if_true" if any(sheet.code(f"{row}.1") == "61" for row in rows) else "choice"
        text = tr("Deduct your gifts to registered charities from your income, in place of the credit.")
        yield Choice("gift_deduction", article, text, {**changes, "E36.1": given}, kind)
    elif given := sheet.number("E36.1").rounded():
        row = next(free_rows(sheet, "E8"))
        text = tr("Take the credit for your gifts to registered charities, in place of the deduction.")
        yield Choice("gift_credit", article, text, {"E36.1": None, f"{row}.1": _THIRD_SECTOR, f"{row}.2": given})


def _ceiling(sheet: Sheet) -> Iterator[Choice]:
    if sheet.line(expense_cap).value:
        text = tr("Choose yourself which expenses fill the ceiling, starting with those that save most.")
        yield Choice("ceiling_order", "TUIR art. 16-ter", text, {"ceiling.own_order": 1})


def _tenant(sheet: Sheet) -> Iterator[Choice]:
    owns_home = any(sheet.code(f"{row}.2") in _MAIN_HOME for row in sheet.rows("B1"))
    if not (owns_home or sheet.has("E7", "E14", "E71", "E72", "G10", "C18")):
        text = tr(
            "If you rented your home all year, under a registered lease in your name alone, the tenant's credit "
            "is due. With an agreed rent, or under the age of 31, it may be worth more."
        )
        yield Choice("tenant_credit", "TUIR art. 16", text, {"E71.1": 1, "E71.2": YEAR_DAYS, "E71.3": 100}, "if_true")


def _pension_fund(sheet: Sheet) -> Iterator[Choice]:
    paid = sheet.sum("E27.1", "E27.2", "E28.1", "E28.2", "E30.1", "E30.2")
    room = min((sheet.law("pension_funds")["cap"] - paid).rounded(), sheet.column("C1", "3").rounded())
    if room > 0 and sheet.number("C5.1"):
        text = tr(
            "You can deduct {room} euro more a year in payments to a pension fund. The saving is worked out on "
            "this year's figures, and the money stays tied up."
        )
        changes: Changes = {"E27.2": sheet.number("E27.2").rounded() + room}
        yield Choice(
            "pension_fund_room", "D.Lgs. 252/2005 art. 8(4)", text.format(room=Decimal(room)), changes, "next_year"
        )


CHOICES: tuple[Callable[[Sheet], Iterator[Choice]], ...] = (
    _flat_pay, _flat_incomes, _rents, _gifts, _ceiling, _tenant, _pension_fund,
)  # fmt: skip
