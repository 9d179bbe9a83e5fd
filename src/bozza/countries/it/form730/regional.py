"""The regional surcharge (D.Lgs. 446/1997 art. 50)."""

from bozza.countries.it.form730.brackets import taxable_income
from bozza.countries.it.form730.buildings import flat_tax_base
from bozza.countries.it.form730.family import MONTHS, Child, children, how_many, months, own_share
from bozza.countries.it.form730.income import total_income
from bozza.countries.it.form730.sheet import Sheet, question
from bozza.countries.it.form730.tax import surcharges_are_due
from bozza.countries.it.law.regions import REGION_NAMES, region_of_province
from bozza.i18n import Text, tr
from bozza.rules.dossier import Choice, Question
from bozza.rules.graph import line
from bozza.rules.parameters import Table
from bozza.rules.term import ZERO, Term, by_slices, capped, less, not_negative, part, total

_WHICH_REGION = Question(
    key="domicile.region",
    field="domicile.region",
    text=tr("In which region was the tax domicile on 1 January of the tax year?"),
    type="choice",
    choices=tuple(Choice(value=code, label=Text.verbatim(name)) for code, name in REGION_NAMES.items()),
    affects=("domicile.region",),
)
_HOW_MUCH = tr(
    "This region's rates of {year} are not known: what is the regional surcharge on a taxable {income} euro?"
)
_AGE_ASSUMED = tr("A child with no months of credit is taken to be under 18, unless stated otherwise.")
_JOINT_INCOME_ASSUMED = tr(
    "The lower rate holds only if the incomes of all who support the child add up to {limit} euro or less."
)


@line("72", "D.Lgs. 446/1997 art. 50", tr("Regional surcharge"))
def regional_surtax(sheet: Sheet) -> Term:
    taxable = taxable_income(sheet)
    if not surcharges_are_due(sheet):
        return ZERO
    if (stated := sheet.given("domicile.regional_surtax")) is not None:
        sheet.because(tr("The amount is as stated."))
        return stated
    region = _region(sheet)
    if not sheet.in_force(f"region.{region}") and region in REGION_NAMES:
        text = _HOW_MUCH.format(year=sheet.year, income=taxable.formula)
        sheet.ask(question("domicile.regional_surtax", "money", text, minimum=0))
    sheet.law("regions")
    law = sheet.coded("region", "domicile.region", region)
    sheet.because(tr("The region's rates on the taxable income, less its reliefs."))
    tested = _tested_income(sheet, law, taxable)
    flat = next((each for each in law.rows("flat_rates") if each.covers(tested) and _qualifies(sheet, each)), None)
    tax = taxable * flat["rate"] if flat else by_slices(taxable, law.slices())
    return not_negative(
        less(tax, *(_relief(sheet, each, tested) for each in law.rows("reliefs") if each.covers(tested)))
    )


def _region(sheet: Sheet) -> str:
    if region := sheet.code("domicile.region"):
        return region
    town = sheet.code("domicile.town")
    province = sheet.rates.province(town) if town else None
    return (province and region_of_province(province)) or sheet.ask(_WHICH_REGION)


def _tested_income(sheet: Sheet, law: Table, taxable: Term) -> Term:
    if law.word("income") == "total":
        return total_income(sheet)
    if law.word("income") == "with_flat_tax" and (rents := flat_tax_base(sheet)):
        sheet.law("regional_test_with_flat_tax")
        return taxable + rents
    return taxable


def _qualifies(sheet: Sheet, flat_rate: Table) -> bool:
    condition = flat_rate.word("only_with")
    if not condition or (condition == "disability" and sheet.ticked("domicile.disability")):
        return True
    rows = [child.row for child in children(sheet) if child.disabled]
    if rows and all(sheet.code(f"{row}.7") in ("0", "50") for row in rows):
        sheet.warn(_JOINT_INCOME_ASSUMED.format(limit=flat_rate["up_to"].formula))
    return bool(rows)


def _relief(sheet: Sheet, relief: Table, income: Term) -> Term:
    amount, kind = relief["amount"], relief.word("per")
    if span := relief.get("rising_over"):
        return capped(amount * (income - relief["over"]) / span, amount)
    if not kind:
        return amount
    dependent = children(sheet)
    rows = [child.row for child in dependent if _is_of_kind(sheet, child, kind)]
    if not rows or (relief.get("least_children") or ZERO) > how_many(dependent):
        return ZERO
    sheet.law("regional_child_reliefs")
    return total(own_share(sheet, part(amount, months(sheet, row), MONTHS), row) for row in rows)


def _is_of_kind(sheet: Sheet, child: Child, kind: str) -> bool:
    if kind.endswith("minor") and not _is_minor(sheet, child.row):
        return False
    return not child.disabled if kind == "not_disabled" else child.disabled or not kind.startswith("disabled")


def _is_minor(sheet: Sheet, row: str) -> bool:
    if sheet.code(f"{row}.minor") or sheet.number(f"{row}.10"):
        return sheet.ticked(f"{row}.minor")
    sheet.warn(_AGE_ASSUMED)
    return True
