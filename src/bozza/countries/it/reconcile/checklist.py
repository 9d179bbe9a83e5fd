"""Reminders of what no paper in the pile can rule out. They make nothing provisional."""

from bozza.countries.it.form730.cells import place
from bozza.i18n import Text, tr
from bozza.rules.dossier import Cells

_OTHER_INCOME = tr(
    "Did you have other income, such as rent, occasional work, unemployment benefit or income abroad? Declare it."
)
_OTHER_COSTS = tr(
    "School, university, children's sport, insurance, transport passes, gifts, contributions for domestic help "
    "and building works can lower the tax: enter those that you paid."
)
_IF_EMPTY = {
    "B1": tr("Do you own a home or land? They go in quadri A and B, the main home too."),
    "E71": tr("Do you rent your home? With an income up to €30,987 you may be due the tenant's credit (row E71)."),
}
_FAMILY = tr("Check the dependants: their income may not exceed €2,840.51, or €4,000 for a child up to 24.")
_NO_PREFILLED = tr("Add the print of the pre-filled return to see where the draft departs from it.")
_NO_LAST_YEAR = tr(
    "Add last year's return, if you filed one: buildings, instalments and credits are carried over from it."
)


def reminders(cells: Cells, *, has_prefilled: bool, has_last_year: bool) -> list[Text]:
    filled = {place(cell).group for cell in cells}
    return [
        _OTHER_INCOME,
        *(text for group, text in _IF_EMPTY.items() if group not in filled),
        _OTHER_COSTS,
        *([] if filled.isdisjoint(("FAM1", "FAM2")) else [_FAMILY]),
        *([] if has_prefilled else [_NO_PREFILLED]),
        *([] if has_last_year else [_NO_LAST_YEAR]),
    ]
