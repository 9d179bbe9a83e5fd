"""Gifts. One to the third sector earns either a credit or a deduction, and all such gifts must go the same way."""

from dataclasses import replace

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry, NotCountedError
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded, limit
from bozza.i18n import tr

_CREDITS = {"third_sector": 71, "volunteer": 76, "school": 31, "sport": 21, "party": 62}
_RESEARCH = 9

_RECIPIENT = Need(
    "recipient",
    tr("Who received the gift?"),
    "choice",
    "third_sector",
    {
        "third_sector": tr("A registered charity (ONLUS, ETS or APS)"),
        "volunteer": tr("A volunteer organisation (ODV)"),
        "school": tr("A school"),
        "sport": tr("An amateur sports club"),
        "party": tr("A political party"),
        "church": tr("The central body of a church or religion"),
        "research": tr("A university or public research body"),
        "other": tr("None of these"),
    },
)
_NOT_LISTED = tr("A gift to this recipient does not lower the tax.")


def _row(inquiry: Inquiry) -> Row:
    match recipient := inquiry.fact(_RECIPIENT).value:
        case "other":
            raise NotCountedError(_NOT_LISTED)
        case "church":
            return Row("E24", cap=limit(inquiry.year, "deductions", "church"))
        case "research":
            return Row("E26.2", {"1": _RESEARCH})
        case "third_sector" | "volunteer":
            return replace(coded(inquiry.year, _CREDITS[recipient]), otherwise=Row("E36.1"))
    return coded(inquiry.year, _CREDITS[recipient])


TYPE = ExpenseType(
    name="donation",
    label=tr("Gift to a good cause"),
    article="D.Lgs. 117/2017 art. 83; TUIR art. 10, 15",
    row=_row,
    cells=("E8", "E9", "E10", "E24", "E26", "E36"),
    needs=(_RECIPIENT,),
    for_whom="self",
    codes=(61, *_CREDITS.values()),
)
