"""Quadro T: capital gains. Most pay a substitute tax; those of sections III and IV join the total income."""

from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, less, not_negative, rounded, total

# Large holdings sold before 2019: the totals, the sales at a revalued cost, and what is set off.
_LARGE_HOLDINGS = (("T21", "T22", "T23"), ("T24", "T25", "T26"), ("T27", "T28", "T29"))


def _result(sheet: Sheet, row: str, proceeds: str = "1", costs: str = "2") -> Term:
    return less(sheet.number(f"{row}.{proceeds}"), sheet.number(f"{row}.{costs}"))


def _revalued(sheet: Sheet, group: str, proceeds: str = "1", costs: str = "2") -> Term:
    """A revalued cost can cancel a gain, and never makes a loss."""
    return total(not_negative(_result(sheet, row, proceeds, costs)) for row in sheet.rows(group))


def _section(sheet: Sheet, totals: str, singles: str) -> Term:
    """A cost that was only stepped up may still make a loss."""
    sales = (
        _result(sheet, row, "3", "4")
        if sheet.ticked(f"{row}.2") and not sheet.ticked(f"{row}.1")
        else not_negative(_result(sheet, row, "3", "4"))
        for row in sheet.rows(singles)
    )
    return total((_result(sheet, totals), *sales))


@step
def securities_tax(sheet: Sheet) -> Term:
    if not sheet.has_quadro("T"):
        return ZERO
    law, old, new = sheet.law("capital_gains"), _section(sheet, "T1", "T2"), _section(sheet, "T11", "T12")
    if old < 0 < new:
        sheet.law("losses_across_sections")
        new += old * law["old_losses"]
    elif new < 0 < old:
        sheet.law("losses_across_sections")
        old += new
    old, new = less(old, sheet.sum("T3", "T4.2")), less(new, sheet.sum("T13", "T14.2"))
    return total(rounded(gain * law[rate]) for gain, rate in ((old, "old_rate"), (new, "rate")) if gain > 0)


@step
def crypto_gains_tax(sheet: Sheet) -> Term:
    if not sheet.has("T41", "T42"):
        return ZERO
    law = sheet.law("crypto_gains")
    earlier, recent = (
        total((_result(sheet, "T41", *columns), _revalued(sheet, "T42", *columns))) for columns in ("12", "34")
    )
    if law.says("one_period"):
        earlier, recent = ZERO, total((earlier, recent))
    earlier, recent = _beyond(earlier, law["earlier_franchise"]), _beyond(recent, law["franchise"])
    losses = total((sheet.sum("T43", "T44.2"), *(ZERO - each for each in (earlier, recent) if each < 0)))
    taxes = []
    for gain, rate in ((recent, law["rate"]), (earlier, law["earlier_rate"])):
        if gain > 0:
            used = capped(losses, gain)
            taxes.append(less(gain, used) * rate)
            losses = less(losses, used)
    return rounded(total(taxes))


def _beyond(result: Term, franchise: Term) -> Term:
    """The part of a gain or of a loss that exceeds the franchise."""
    if abs(result.value) <= franchise.value:
        return ZERO
    return less(result, franchise) if result > 0 else total((result, franchise))


@line(
    None,
    "TUIR art. 67(1)(c)-(c-sexies), 68; D.Lgs. 461/1997 art. 5",
    tr("Tax on capital gains"),
)
def capital_gains_tax(sheet: Sheet) -> Term:
    sheet.because(tr("Proceeds less costs and losses. Securities and crypto-assets do not offset each other."))
    return total((securities_tax(sheet), crypto_gains_tax(sheet)))


def gains_in_income(sheet: Sheet) -> Term:
    if not sheet.has_quadro("T"):
        return ZERO
    law, parts = sheet.law("capital_gains"), []
    for totals, singles, set_off in _LARGE_HOLDINGS:
        if result := total((_result(sheet, totals), _revalued(sheet, singles))):
            parts.append(result * law[totals])
        parts.append(less(ZERO, sheet.number(f"{set_off}.1")))
    low_tax = total((_result(sheet, "T31"), _revalued(sheet, "T32"), _result(sheet, "T33")))
    return total(each for each in (total(parts), less(low_tax, sheet.number("T34"))) if each > 0)


def tax_paid_on_gains_in_income(sheet: Sheet) -> Term:
    return sheet.sum("T23.2", "T26.2", "T29.2", "T35") if sheet.has_quadro("T") else ZERO
