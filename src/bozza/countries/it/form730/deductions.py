"""Quadro E, section II: what comes off the income."""

from bozza.countries.it.form730.buildings import flat_tax_base
from bozza.countries.it.form730.income import total_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.parameters import Parameter
from bozza.rules.term import ZERO, Term, capped, less, not_negative, total

_ROOM_ASSUMED = tr("For row E28, enough room is assumed to be left from the first five years.")


@line("13", "TUIR art. 10", tr("Deductions", "income"))
def deductions(sheet: Sheet) -> Term:
    law = sheet.law("deductions")
    return total(
        (
            sheet.sum("E21", "E22.2", "E25", "E29.2", "E33.1", "E33.2"),
            capped(sheet.number("E23"), law["domestic_workers"]),
            *(capped(sheet.number(row), law["church"]) for row in sheet.rows("E24")),
            _coded_deductions(sheet),
            _pension_funds(sheet),
            _homes_to_let(sheet),
            within_income(sheet, sheet.number("E36.1"), law["third_sector"]),
        )
    )


def _coded_deductions(sheet: Sheet) -> Term:
    """Rows with one code share its limits, and so do the two codes for health funds."""
    spent: dict[str, tuple[Parameter, Term]] = {}
    for row in sheet.rows("E26"):
        code = sheet.required_code(f"{row}.1")
        law = sheet.coded("deduction", f"{row}.1", code)
        pool = law.word("pool") or code
        spent[pool] = law, total((spent[pool][1] if pool in spent else ZERO, sheet.number(f"{row}.2")))
    return total(_within_limits(sheet, law, amount) for law, amount in spent.values())


def _within_limits(sheet: Sheet, law: Parameter, amount: Term) -> Term:
    if cap := law.get("cap"):
        used = sheet.number("payroll.health_fund") if law.word("pool") == "health_funds" else ZERO
        amount = capped(amount, not_negative(less(cap, used)))
    return within_income(sheet, amount, share) if (share := law.get("of_income")) else amount


def within_income(sheet: Sheet, gift: Term, share: Term) -> Term:
    return capped(gift, total((total_income(sheet), flat_tax_base(sheet))) * share) if gift else ZERO


def _pension_funds(sheet: Sheet) -> Term:
    """What payroll deducted uses up the cap, and is not deducted again."""
    ordinary, first_job = sheet.sum("E27.2", "E30.2"), sheet.number("E28.2")
    if not ordinary and not first_job:
        return ZERO
    law = sheet.law("pension_funds")
    room = less(law["cap"], sheet.number("E27.1"), sheet.number("E28.1"), sheet.number("E30.1"))
    ordinary = capped(ordinary, not_negative(room))
    if not first_job:
        return ordinary
    if (unused := sheet.given("E28.unused")) is None:
        sheet.warn(_ROOM_ASSUMED)
    extra = law["first_job_extra"] if unused is None else capped(unused, law["first_job_extra"])
    return total((ordinary, capped(first_job, not_negative(less(room + extra, ordinary)))))


def _homes_to_let(sheet: Sheet) -> Term:
    """The price is spread over the years from the lease. Interest counts for the part of it within the cap."""
    if not sheet.rows("E32"):
        return ZERO
    law, prices, parts = sheet.law("home_to_let"), sheet.column("E32", "2"), []
    for row in sheet.rows("E32"):
        price = sheet.number(f"{row}.2")
        if price and law["years"] > sheet.year - int(sheet.required_code(f"{row}.1", "date")[:4]) >= 0:
            parts.append(price / law["years"])
        parts.append(sheet.number(f"{row}.3"))
    deducted = total(parts) * law["rate"]
    return deducted * law["cap"] / prices if prices > law["cap"] else deducted
