"""What the checks can find, by stable code. `{cell}` is the cell that a finding is about."""

from bozza.countries.it.form730.cells import named
from bozza.i18n import Text, tr
from bozza.rules.result import Finding, Severity

FINDINGS: dict[str, tuple[Severity, Text]] = {
    "bad_value": ("error", tr("{cell} has a value that the form does not take.")),
    "out_of_scope": ("error", tr("{why}")),
    "row_incomplete": ("error", tr("The row is filled in but {cell} is missing.")),
    "days_missing": ("warning", tr("Without days in {cell} the credit is lost.")),
    "days_without_income": ("error", tr("{cell} has days, but there is no such income.")),
    "days_over_year": ("error", tr("With those in {cell}, the days exceed 365.")),
    "withheld_too_high": ("warning", tr("{cell} is too high for the income declared.")),
    "wedge_missing": ("warning", tr("Without {cell} the exempt sum and the further credit are lost.")),
    "wedge_over_work": ("error", tr("{cell} exceeds the work in rows C1 to C5.")),
    "paid_code_mismatch": ("error", tr("The code in {cell} contradicts the amount paid.")),
    "child_share": ("error", tr("{cell} can only be 0, 50, 100 or C.")),
    "credit_months": ("error", tr("{cell} exceeds the months as a dependant.")),
    "lone_parent_with_spouse": ("error", tr("The C in {cell} rules out a dependent spouse all year.")),
    "flat_tax_use": ("error", tr("The flat tax in {cell} does not fit the building's use.")),
    "short_let_rate": ("error", tr("Code 2 in {cell} is for one flat only.")),
    "over_cap": ("warning", tr("{cell} is over its cap: the excess does not count.")),
    "under_franchise": ("info", tr("{cell} is within the franchise and earns nothing.")),
    "instalment_mismatch": ("error", tr("The instalment in {cell} does not match the year of payment.")),
    "furniture_without_works": ("warning", tr("The furniture in {cell} needs a renovation.")),
    "credit_overused": ("error", tr("{cell} exceeds the credit that it comes from.")),
    "region_mismatch": ("error", tr("The municipality is not in the region of {cell}.")),
    "not_on_form": (
        "error",
        tr("The form has no cell {cell}: remove it, or move its amount."),
    ),
    "cells_exclusive": (
        "error",
        tr("{cell} rules out another filled cell of its row."),
    ),
    "over_its_base": (
        "error",
        tr("{cell} exceeds the amount that it is part of."),
    ),
    "column_not_allowed": (
        "error",
        tr("The instructions do not allow {cell} with the rest of its row."),
    ),
    "continues_nothing": (
        "error",
        tr("{cell} continues a row that is not there."),
    ),
    "taxation_not_chosen": (
        "warning",
        tr("The form needs a tick for the taxation chosen. Without one, the employer's stands: usually {cell}."),
    ),
    "moved_without_work": (
        "error",
        tr("The credit in {cell} is only for employees."),
    ),
    "reliefs_exclusive": (
        "error",
        tr("The credit in {cell} rules out those for a mortgage or rent."),
    ),
    "not_at_campione": (
        "error",
        tr("Quadro L is for those who live at Campione d'Italia: check {cell}."),
    ),
    "kept_less_than_used": (
        "error",
        tr("{cell} cannot be less than the credit already used in an F24 (row F10)."),
    ),
    "not_for_this_year": (
        "error",
        tr("{cell} is not allowed for this tax year."),
    ),
    "state_missing": (
        "warning",
        tr("The form needs the foreign state's code in {cell}."),
    ),
    "credits_lost": ("info", tr("The credits exceed the tax: the excess is lost.")),
    "instalments_ended": (
        "warning",
        tr("The instalments of the spend in {cell} have ended: the row earns nothing and should be removed."),
    ),
    "gift_reliefs_mixed": (
        "warning",
        tr("Gifts of one kind may use only one of the reliefs 61, 71, 76, E26 code 7 and E36: check {cell}."),
    ),
    "better_ceiling_order": (
        "info",
        tr(
            "Choosing which expenses to claim ({cell}) lowers the tax. On the form, tick “Riordino delle detrazioni "
            "non automatizzato”."
        ),
    ),
}


def finding(code: str, cell: str | None = None, why: Text | None = None) -> Finding:
    severity, text = FINDINGS[code]
    return Finding(code=code, severity=severity, text=text.format(cell=cell and named(cell), why=why), field=cell)
