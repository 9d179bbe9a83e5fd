"""Why the result differs from last year's: the difference by cause, and what is no longer claimed."""

from collections.abc import Callable, Iterator

from bozza.countries.it.form730.balances import difference
from bozza.countries.it.form730.brackets import tax_on
from bozza.countries.it.form730.cells import groups, place, row_title
from bozza.countries.it.form730.choices import emptied
from bozza.countries.it.form730.computation import lines_of
from bozza.countries.it.form730.expenses import expense_credit
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.countries.it.form730.suggestions import tax_of_the_year
from bozza.i18n import tr
from bozza.rules.advice import Absent, Cause, YearOnYear, changed
from bozza.rules.dossier import Cells
from bozza.rules.term import figure

SheetOf = Callable[[int, Cells], Sheet]

_HEALTH = ("E1", "E2", "E3", "E4", "E5", "E6")
_LABELS = {
    "income": tr("Tax on your income, less credits for work and tax withheld"),
    "deductions": tr("Costs deducted from income"),
    "family": tr("Dependants"),
    "health": tr("Health costs"),
    "mortgage": tr("Mortgage interest"),
    "expenses": tr("Other costs that earn a credit"),
    "works": tr("Building works and furniture"),
    "rent": tr("Rent paid"),
    "credits": tr("Tax credits, and credits lost for want of tax"),
    "paid": tr("Advances already paid and old credits"),
    "surcharges": tr("Regional and municipal surcharges"),
    "flat_taxes": tr("Cedolare secca and substitute taxes"),
    "advances": tr("Advances for the next year"),
    "rest": tr("Small amounts, and the refund kept for an F24"),
}
_SUMS = {
    "surcharges": ("regional_settled", "municipal_settled", "municipal_advance_settled"),
    "flat_taxes": ("flat_tax_settled", "bonus_tax_settled", "separate_tax_settled", "substitute_settled"),
    "advances": ("irpef_advance_first", "flat_tax_advance_first", "substitute_advance_first"),
}
_CREDITS = {
    "family": ("spouse_credit", "children_credit", "other_family_credit"),
    "expenses": ("expense_credit", "guide_dog_credit", "scholarship_credit"),
    "works": ("renovation_credit", "furniture_credit", "energy_credit", "sundry_credit"),
    "rent": ("tenant_credit",),
    "income": (
        "employment_credit",
        "pension_credit",
        "other_income_credit",
        "wedge_credit",
        "defence_credit",
        "withholdings",
    ),
}


def year_on_year(sheet_of: SheetOf, year: int, cells: Cells, last: Cells) -> YearOnYear | None:
    """`None` while the IRPEF of either year is unknown. A part unknown in one year is left out of both."""
    if not any(place(cell).group == "domicile" for cell in last):
        last = {cell: cells[cell] for cell in ("domicile.town", "domicile.region") if cell in cells} | last
    sheets = sheet_of(year - 1, last), sheet_of(year, cells)
    try:
        before, now = (_parts(sheet_of, sheet) for sheet in sheets)
    except RefusalError:
        return None
    if not (before and now):
        return None
    known = [code for code in _LABELS if code in before and code in now]
    causes = [Cause(code=code, label=_LABELS[code], effect=now[code] - before[code]) for code in known]
    return YearOnYear(
        before=sum(before[code] for code in known),
        now=sum(now[code] for code in known),
        whole=len(known) == len(_LABELS),
        causes=tuple(sorted((cause for cause in causes if cause.effect), key=lambda cause: -abs(cause.effect))),
        absent=tuple(sorted(_absent(sheet_of, *sheets), key=lambda each: (-each.worth, each.row))),
    )


def _parts(sheet_of: SheetOf, sheet: Sheet) -> dict[str, int]:
    """The outcome as a sum. A part that is unknown is missing."""
    lines = lines_of(sheet)
    if lines["irpef_settled"].value is None:
        return {}
    value = {name: line.value or 0 for name, line in lines.items()}
    parts = {code: -sum(value[name] for name in names) for code, names in _CREDITS.items()}
    for code, left_out in (("health", _HEALTH), ("mortgage", ("E7",))):
        without = {cell: held for cell, held in sheet.cells.items() if place(cell).group not in left_out}
        parts[code] = (sheet_of(sheet.year, without).line(expense_credit).value or 0) - value["expense_credit"]
        parts["expenses"] -= parts[code]
    taxable, undeducted = value["taxable_income"], value["total_income"] - value["main_home_deduction"]
    parts["deductions"] = tax_on(sheet, figure(taxable)).rounded() - tax_on(sheet, figure(undeducted)).rounded()
    parts["income"] += value["gross_tax"] - parts["deductions"]
    parts["credits"] = value["difference"] - sum(parts.values())
    benefits = sheet.sum("C14.2", "C14.10", "C14.christmas_paid").rounded()
    benefits -= value["supplement_due"] + value["exempt_sum_due"] + value["christmas_bonus_due"]
    parts["income"] += benefits
    parts["paid"] = value["irpef_balance"] - value["difference"] - benefits
    parts["rest"] = value["irpef_settled"] - value["irpef_balance"] + value["kept_for_f24"]
    known = {code: names for code, names in _SUMS.items() if all(lines[name].value is not None for name in names)}
    return parts | {code: sum(value[name] for name in names) for code, names in known.items()}


def _absent(sheet_of: SheetOf, last: Sheet, now: Sheet) -> Iterator[Absent]:
    """Rows that lowered last year's tax, and have no like row now."""
    for name, rows in last.filled_rows.items():
        if name not in groups() or not name.startswith(("E", "G", "FAM")):
            continue
        group = groups()[name]
        keys = [now.code(f"{row}.{group.key}") if group.key else "" for row in now.rows(name)]
        for row in rows:
            if (key := last.code(f"{row}.{group.key}") if group.key else "") in keys:
                keys.remove(key)
            elif (worth := _worth(last, sheet_of(last.year, changed(last.cells, emptied(last, row))))) > 0:
                amounts = (
                    f"{row}.{number}".rstrip(".") for number, each in group.columns.items() if each.type == "money"
                )
                ended = any(last.number(f"{row}.{each.counter}") >= each.most for each in group.instalments)
                label = row_title(name, key)
                yield Absent(
                    row=row, label=label, amount=last.sum(*amounts).rounded() or None, worth=worth, ended=ended
                )


def _worth(sheet: Sheet, without: Sheet) -> int:
    if (old := tax_of_the_year(sheet)) is not None and (new := tax_of_the_year(without)) is not None:
        return new - old
    return (without.line(difference).value or 0) - (sheet.line(difference).value or 0)
