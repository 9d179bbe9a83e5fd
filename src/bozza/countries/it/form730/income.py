"""From the incomes to the gross tax."""

from bozza.countries.it.form730.buildings import building_income, flat_tax_base, main_home_deduction
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.i18n import tr
from bozza.rules.graph import line, step
from bozza.rules.parameters import Parameter
from bozza.rules.term import ZERO, Term, by_slices, capped, less, not_negative, total

_PENSION = "1"
_ROOM_ASSUMED = tr("Enough room is assumed to be left from the first five years (E28.unused).")


def rows_of_work(sheet: Sheet) -> list[str]:
    return [row for row in sheet.rows("C1", "1", "3") if sheet.code(f"{row}.1") != _PENSION]


@step
def work_pay(sheet: Sheet) -> Term:
    return total(sheet.number(f"{row}.3") for row in rows_of_work(sheet))


@step
def pension_pay(sheet: Sheet) -> Term:
    return total(sheet.number(f"{row}.3") for row in sheet.rows("C1", "1", "3") if sheet.code(f"{row}.1") == _PENSION)


@line("4", "TUIR art. 49, 50", tr("Work and pension income"))
def earned_income(sheet: Sheet) -> Term:
    return total((sheet.column("C1", "3"), sheet.column("C6", "2")))


@line("5", "TUIR art. 54, 67, 71", tr("Other income"))
def other_income(sheet: Sheet) -> Term:
    occasional = (less(sheet.number(f"{row}.2"), sheet.number(f"{row}.3")) for row in sheet.rows("D5", "2", "3"))
    return total((*(_royalty(sheet, row) for row in sheet.rows("D3")), *map(not_negative, occasional)))


def _royalty(sheet: Sheet, row: str) -> Term:
    kind = sheet.required_code(f"{row}.1")
    young = kind == "1" and sheet.ticked(f"{row}.under_35")
    return sheet.number(f"{row}.2") * sheet.law("royalties")["taxed_1_under_35" if young else f"taxed_{kind}"]


@line("11", "TUIR art. 8", tr("Total income"))
def total_income(sheet: Sheet) -> Term:
    return total((sheet.number("land.income"), building_income(sheet), earned_income(sheet), other_income(sheet)))


@line("137", "TUIR art. 12(4-bis), 13(6-bis); D.Lgs. 23/2011 art. 3(7)", tr("Reference income"))
def reference_income(sheet: Sheet) -> Term:
    sheet.because(tr("It sets every credit: flat-taxed rents and tips are in, the main home is out."))
    return less(
        total((total_income(sheet), flat_tax_base(sheet), sheet.column("C16", "3"))), main_home_deduction(sheet)
    )


@line("13", "TUIR art. 10", tr("Deductions", "income"))
def deductions(sheet: Sheet) -> Term:
    law = sheet.law("deductions")
    return total(
        (
            sheet.sum("E21", "E22.2", "E25"),
            capped(sheet.number("E23"), law["domestic_workers"]),
            *(capped(sheet.number(row), law["church"]) for row in sheet.rows("E24")),
            _coded_deductions(sheet),
            _pension_funds(sheet),
            _within_income(sheet, sheet.number("E36.1"), law["third_sector"]),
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
    return _within_income(sheet, amount, share) if (share := law.get("of_income")) else amount


def _within_income(sheet: Sheet, gift: Term, share: Term) -> Term:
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


@line("14", "TUIR art. 3(1)", tr("Taxable income"))
def taxable_income(sheet: Sheet) -> Term:
    return not_negative(less(total_income(sheet), main_home_deduction(sheet), deductions(sheet)))


def tax_on(sheet: Sheet, income: Term) -> Term:
    return by_slices(income, sheet.law("brackets").slices())


@line("16", "TUIR art. 11", tr("Gross tax"))
def gross_tax(sheet: Sheet) -> Term:
    taxable = taxable_income(sheet)
    if taxable and _owes_no_tax(sheet):
        sheet.because(tr("No tax is due on a small property income alone, or on a small full-year pension alone."))
        return ZERO
    sheet.because(tr("Each slice of income pays its own rate."))
    return tax_on(sheet, taxable)


def _owes_no_tax(sheet: Sheet) -> bool:
    law, income = sheet.law("no_tax"), total_income(sheet)
    if income <= law["property"]:
        return not (earned_income(sheet) or other_income(sheet) or flat_tax_base(sheet)) or _has_small_pension(sheet)
    return income - main_home_deduction(sheet) <= law["pension"] + law["land_with_pension"] and _has_small_pension(
        sheet
    )


def _has_small_pension(sheet: Sheet) -> bool:
    law, pension, land = sheet.law("no_tax"), pension_pay(sheet), sheet.number("land.income")
    nothing_else = reference_income(sheet) <= pension + land
    within = pension <= law["pension"] and land <= law["land_with_pension"]
    return bool(pension) and nothing_else and within and sheet.number("C5.2") >= YEAR_DAYS
