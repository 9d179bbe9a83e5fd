"""Settling the substitute taxes of row C16 and quadri M, T and W. They are paid by F24, never by the employer."""

from collections.abc import Callable
from typing import NamedTuple

from bozza.countries.it.form730 import flat_incomes, gains, wealth
from bozza.countries.it.form730.cells import groups
from bozza.countries.it.form730.flat_pay import tips
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.thresholds import advance_on, payable
from bozza.i18n import Text, tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, figure, larger, less, rounded, total


class Advance(NamedTuple):
    """The tax codes of its two parts, and the cells that waive or lower it."""

    first: str
    second: str
    waived: str
    lowered: str


class Levy(NamedTuple):
    """One substitute tax, and where its figures are.

    `group` names it, `overpaid` is its code in F14, and `code` in an F24, which the instructions may not list.
    """

    group: str
    due: Callable[[Sheet], Term]
    overpaid: str
    code: str
    paid: Callable[[Sheet], Term] | None = None
    advance: Advance | None = None
    code_listed: bool = True


class Settled(NamedTuple):
    """A substitute tax's balance and advances."""

    levy: Levy
    label: Text
    balance: Term
    first: Term
    second: Term


def _paid_in(row: str) -> Callable[[Sheet], Term]:
    """Columns 2 to 4 are last year's credit, its part used in an F24, and the advances."""
    return lambda sheet: less(sheet.sum(f"{row}.2", f"{row}.4"), sheet.number(f"{row}.3"))


def _paid_on_lessons(sheet: Sheet) -> Term:
    return total((_paid_in("M37")(sheet), sheet.number("M37.5")))


def _either(used_here: Term, whole: Term) -> Term:
    """Last year's credit stands twice in quadro T: the part that this year's tax uses, and all of it."""
    return larger(used_here, whole) if used_here and whole else used_here or whole


def _paid_on_gains(sheet: Sheet) -> Term:
    left = less(sheet.number("T111.1"), sheet.number("T111.2"))
    return total((_either(sheet.sum("T5", "T15"), left), sheet.column("F4", "3")))


def _paid_on_crypto_gains(sheet: Sheet) -> Term:
    return _either(sheet.number("T45"), sheet.number("T112.1"))


_LEVIES = (
    Levy("C16", lambda sheet: tips(sheet).balance, "5", "1838", code_listed=False),
    Levy("M31", flat_incomes.foreign_capital_tax, "4", "1242"),
    Levy("M32", flat_incomes.bonds_tax, "6", "1239"),
    Levy("M33", flat_incomes.deposits_tax, "7", "1245"),
    Levy("M34", flat_incomes.stock_options_tax, "8", "1684", code_listed=False),
    Levy("M35", flat_incomes.boat_hire_tax, "9", "1847", code_listed=False),
    Levy("M36", flat_incomes.seized_assets_tax, "10", "4040"),
    Levy("M37", flat_incomes.lessons_tax, "11", "1856", _paid_on_lessons, Advance("1854", "1855", "F6.14", "F6.15")),
    Levy("M38", flat_incomes.swiss_pay_tax, "15", "1863"),
    Levy("M54", flat_incomes.foreign_pensioner_tax, "12", "1899", code_listed=False),
    Levy("T11", gains.securities_tax, "13", "1100", _paid_on_gains),
    Levy("T41", gains.crypto_gains_tax, "14", "1715", _paid_on_crypto_gains, code_listed=False),
    Levy("W6", wealth.ivafe, "3", "4043", _paid_in("W6"), Advance("4047", "4048", "F6.12", "F6.13")),
    Levy("W7", wealth.ivie, "2", "4041", _paid_in("W7"), Advance("4044", "4045", "F6.10", "F6.11")),
    Levy("W8", wealth.crypto_stamp_tax, "1", "1727", _paid_in("W8"), Advance("1728", "1729", "F6.8", "F6.9")),
)
_LABELS = {"W6": wealth.ivafe.label, "W7": wealth.ivie.label, "W8": wealth.crypto_stamp_tax.label}


@step
def settled_levies(sheet: Sheet) -> list[Settled]:
    """A tax of quadro M has one row. Those of quadri T and W each draw on several."""
    others = sheet.has("F14", "F4")
    return [
        _settled(sheet, levy)
        for levy in _LEVIES
        if others or (sheet.has_quadro(levy.group[0]) if levy.group[0] in "TW" else sheet.rows(levy.group))
    ]


def _settled(sheet: Sheet, levy: Levy) -> Settled:
    due, rows = levy.due(sheet), sheet.rows("F14")
    overpaid = total(sheet.number(f"{row}.2") for row in rows if sheet.required_code(f"{row}.1") == levy.overpaid)
    balance = payable(sheet, less(due, levy.paid(sheet) if levy.paid else ZERO, overpaid))
    if balance > 0 and not levy.code_listed:
        sheet.law("unlisted_tax_codes")
    whole = first = ZERO
    if levy.advance and due:
        whole, first = advance_on(sheet, figure(due.rounded()), levy.advance.waived, levy.advance.lowered)
    label = _LABELS.get(levy.group) or groups()[levy.group].label
    return Settled(levy, label, balance, rounded(first), less(whole, rounded(first)))


@line(
    None,
    "D.L. 201/2011 art. 19(17), (22); L. 266/2005 art. 1(137)",
    tr("Substitute taxes to pay or refund"),
)
def substitute_settled(sheet: Sheet) -> Term:
    balances = total(each.balance for each in settled_levies(sheet))
    sheet.because(
        tr(
            "Each tax, less advances and old credits. It is paid by F24 even with an employer; the tax agency "
            "refunds a credit."
        )
    )
    return balances


@line(
    None,
    "D.P.R. 435/2001 art. 17(3)",
    tr("Advance on substitute taxes, first part"),
)
def substitute_advance_first(sheet: Sheet) -> Term:
    return total(each.first for each in settled_levies(sheet))


@line(
    None,
    "D.P.R. 435/2001 art. 17(3)",
    tr("Advance on substitute taxes, second or only part"),
)
def substitute_advance_second(sheet: Sheet) -> Term:
    return total(each.second for each in settled_levies(sheet))
