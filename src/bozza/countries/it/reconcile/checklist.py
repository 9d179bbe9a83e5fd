"""What the interview has still to ask, and the papers that would spare asking. It makes nothing provisional."""

from collections.abc import Collection

from bozza.countries.it.form730.cells import place
from bozza.countries.it.interview.sections import PROPERTY, SECTIONS
from bozza.countries.it.law.years import law_of
from bozza.i18n import Text, tr
from bozza.rules.dossier import Cells
from bozza.rules.interview import CLOSED

_FAMILY = tr("Check the dependants: their income may not exceed €{most}, or €{young} for a child up to {age}.")
_NO_PREFILLED = tr("Add the print of the pre-filled return to see where the draft departs from it.")
_NO_LAST_YEAR = tr(
    "Add last year's return, if you filed one: buildings, instalments and credits are carried over from it."
)


def reminders(
    year: int, cells: Cells, answered: Collection[str], *, has_prefilled: bool, has_last_year: bool
) -> list[Text]:
    filled = {place(cell).group for cell in cells}
    settled = {PROPERTY.name} if "B1" in filled else set()
    return [
        *(each.reminder for each in SECTIONS if CLOSED + each.name not in answered and each.name not in settled),
        *([] if filled.isdisjoint(("FAM1", "FAM2")) else [_family(year)]),
        *([] if has_prefilled else [_NO_PREFILLED]),
        *([] if has_last_year else [_NO_LAST_YEAR]),
    ]


def _family(year: int) -> Text:
    law = law_of(year).parameters["dependants"]
    return _FAMILY.format(
        most=law["income"].value, young=law["young_child_income"].value, age=law["young_child_age"].value
    )
