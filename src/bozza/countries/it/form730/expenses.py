"""The credits for expenses and works, after the three limits on high incomes: ceiling, phase-out and flat cut."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import chain, pairwise

from bozza.countries.it.form730.brackets import gross_tax
from bozza.countries.it.form730.claims import Claim, coded_claims, health_claims
from bozza.countries.it.form730.energy import energy_claims
from bozza.countries.it.form730.family import children, how_many
from bozza.countries.it.form730.income import reference_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.countries.it.form730.works import furniture_claims, renovation_claims, sundry_claims
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.term import ZERO, Term, capped, figure, not_negative, total

Claims = Callable[[Sheet], list[Claim]]

_ORDINARY_RATE = Decimal("0.19")
_UNDER_THE_CEILING: tuple[Claims, ...] = (
    renovation_claims,
    furniture_claims,
    energy_claims,
    sundry_claims,
    coded_claims,
)


@line(None, "TUIR art. 15(1)", tr("Expenses that earn 19%"))
def expense_base_19(sheet: Sheet) -> Term:
    sheet.because(tr("After each expense's own franchise and cap."))
    claims = (*health_claims(sheet), *coded_claims(sheet))
    return total(claim.spend for claim in claims if claim.rate.value == _ORDINARY_RATE)


@line(None, "TUIR art. 16-ter", tr("Ceiling on expenses (0 if none)"))
def expense_cap(sheet: Sheet) -> Term:
    if not sheet.in_force("ceiling") or not (law := sheet.law("ceiling")).covers(income := reference_income(sheet)):
        sheet.because(tr("There is no ceiling for this year and income."))
        return ZERO
    sheet.because(tr("It depends on income and the number of children."))
    dependent = children(sheet)
    base = next(band["base"] for band in law.rows("bands") if band.covers(income))
    if any(child.disabled for child in dependent):
        return base * law["disabled_child_factor"]
    return base * next(band["factor"] for band in law.rows("children") if band.covers(how_many(dependent)))


@step
def _within_ceiling(sheet: Sheet) -> dict[Claims, list[Claim]]:
    """The ceiling is filled from the highest rate down, or by what really saves most if the taxpayer so chooses."""
    if not sheet.ticked("ceiling.own_order"):
        return _filled(sheet, lambda claim: claim.rate)

    def saving(claim: Claim) -> Term:
        return _phased(sheet, claim.rate) if claim.phased else claim.rate

    # A flat cut may take all that some expenses earn, and then the room is better spent on the others.
    choices = _filled(sheet, saving), _filled(sheet, lambda claim: ZERO if claim.cut else saving(claim))
    return max(choices, key=lambda kept: _after_flat_cut(sheet, list(chain(*kept.values()))).value)


def _filled(sheet: Sheet, worth: Callable[[Claim], Term]) -> dict[Claims, list[Claim]]:
    kept = {source: list(source(sheet)) for source in _UNDER_THE_CEILING}
    queue = [(claim, source, at) for source in kept for at, claim in enumerate(kept[source]) if claim.ceiling]
    queue.sort(key=lambda entry: (-worth(entry[0]).value, entry[0].phased))
    room = expense_cap(sheet)
    if total(claim.spend for claim, _, _ in queue) > room and any(
        first.rate.value == second.rate.value and first.phased != second.phased
        for (first, _, _), (second, _, _) in pairwise(queue)
    ):
        sheet.law("ceiling_ties")
    for claim, source, at in queue:
        spend = capped(claim.spend, room)
        kept[source][at] = claim._replace(spend=spend)
        room = figure((room - spend).value.normalize())
    return kept


def _admitted(sheet: Sheet, source: Claims) -> list[Claim]:
    claims = source(sheet)
    if any(claim.ceiling for claim in claims) and expense_cap(sheet):
        return _within_ceiling(sheet)[source]
    return claims


def _phased(sheet: Sheet, amount: Term) -> Term:
    law, income = sheet.law("phase_out"), reference_income(sheet)
    if not law.covers(income):
        return amount
    return amount * not_negative(law["zero_at"] - income) / (law["zero_at"] - law["over"])


def credit_for(sheet: Sheet, claims: Iterable[Claim]) -> Term:
    return total((_phased(sheet, claim.spend) if claim.phased else claim.spend) * claim.rate for claim in claims)


@line("28", "TUIR art. 15, 16-ter", tr("Credit for expenses"))
def expense_credit(sheet: Sheet) -> Term:
    claims = [*health_claims(sheet), *_admitted(sheet, coded_claims)]
    sheet.because(tr("Each expense, after its cap and franchise, times its rate; on high incomes some are reduced."))
    return _after_flat_cut(sheet, claims)


def _after_flat_cut(sheet: Sheet, claims: list[Claim]) -> Term:
    cut = [claim for claim in claims if claim.cut]
    if cut and sheet.in_force("flat_cut") and (law := sheet.law("flat_cut")).covers(reference_income(sheet)):
        whole = credit_for(sheet, (claim for claim in claims if not claim.cut))
        return total((whole, not_negative(credit_for(sheet, cut) - law["amount"])))
    return credit_for(sheet, claims)


def _works_credit(sheet: Sheet, source: Claims) -> Term:
    sheet.because(tr("This year's instalment, at the rate of the year of payment."))
    return credit_for(sheet, _admitted(sheet, source))


@line("29", "TUIR art. 16-bis; D.L. 63/2013 art. 16", tr("Credit for renovation"))
def renovation_credit(sheet: Sheet) -> Term:
    return _works_credit(sheet, renovation_claims)


@line("30", "D.L. 63/2013 art. 16(2)", tr("Credit for furniture"))
def furniture_credit(sheet: Sheet) -> Term:
    return _works_credit(sheet, furniture_claims)


@line("31", "D.L. 63/2013 art. 14", tr("Credit for energy saving"))
def energy_credit(sheet: Sheet) -> Term:
    return _works_credit(sheet, energy_claims)


@line(
    None,
    "D.L. 4/2019 art. 20; D.L. 63/2013 art. 16-ter; L. 208/2015 art. 1(56), (75)",
    tr("Credit for buy-backs, charging points, young couples' furniture and VAT"),
)
def sundry_credit(sheet: Sheet) -> Term:
    return _works_credit(sheet, sundry_claims)


@line(
    None,
    "D.P.C.M. 106/2001; L. 52/2001 art. 8",
    tr("Credit for scholarships and gifts to the Galliera"),
)
def scholarship_credit(sheet: Sheet) -> Term:
    def claimed(code: str) -> Term:
        return total(sheet.number(f"{row}.2") for row in sheet.rows("E83") if sheet.required_code(f"{row}.1") == code)

    gifts = claimed("2")
    return total((claimed("1"), gifts and capped(gifts, gross_tax(sheet) * sheet.law("galliera")["of_gross_tax"])))


@line("38", "TUIR art. 15(1-quater)", tr("Credit for a guide dog"))
def guide_dog_credit(sheet: Sheet) -> Term:
    return _phased(sheet, sheet.law("guide_dog")["amount"]) if sheet.ticked("E81") else ZERO


def early_credits(sheet: Sheet) -> Term:
    """Credits for loans signed, and instalments of costs paid, early enough to be on the supplement's list."""
    sources = (health_claims, *_UNDER_THE_CEILING)
    return credit_for(sheet, (claim for source in sources for claim in source(sheet) if claim.early))
