"""The form for a cost, derived from what its type needs to know."""

from collections.abc import Sequence

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.whom import ANOTHER
from bozza.countries.it.interview.blanks import blank, name_blank
from bozza.countries.it.interview.sections import COSTS
from bozza.i18n import tr
from bozza.rules.dossier import Member
from bozza.rules.interview import AMOUNT, BENEFICIARY, Blank, Topic

_PAID = tr("How much did you pay in {year}?")
_AMOUNTS = {
    "rent": tr("How much is the rent for a whole year?"),
    "mortgage": tr("How much interest was paid in {year}, on the whole loan?"),
}
_FOR_WHOM = tr("For whom?")
_SOMEONE_ELSE = tr("A child or a dependant not listed here")
_THEIR_NAME = tr("What is their name?")
_PAID_ON = Need("paid_on", tr("On which day did you pay?"), "date")
_HOW = tr("How did you pay?")
_MEANS = {
    "card": tr("By card"),
    "transfer": tr("By transfer"),
    "tax_transfer": tr("By the bank's transfer for tax credits"),
    "cheque": tr("By cheque"),
    "traceable": tr("By pagoPA, postal slip or direct debit"),
    "cash": tr("In cash"),
}
# These compare papers, or stand for two other facts.
_NOT_ASKED = ("usual", "same_death", "declarants_share")
_SELDOM = {"rent": ("contract_date",), "social_contributions": ("never_worked",)}


def cost_topic(sort: ExpenseType, year: int, members: Sequence[Member]) -> Topic:
    blanks = [blank(Need(AMOUNT, _AMOUNTS.get(sort.name, _PAID), "money"), year), *_whom(sort, year, members)]
    for need in sort.needs:
        if need.name not in _NOT_ASKED:
            blanks.append(blank(need, year, seldom=need.type == "money" or need.name in _SELDOM.get(sort.name, ())))
    if sort.means.need:
        for_works = sort.means.accepted == ("tax_transfer",)
        ways = {way: words for way, words in _MEANS.items() if for_works or way != "tax_transfer"}
        blanks.append(blank(Need("means", _HOW, "choice", choices=ways), year))
    if not sort.held:
        blanks.append(blank(_PAID_ON, year, seldom=True))
    return Topic(name=sort.name, section=COSTS, label=sort.label, blanks=tuple(blanks), cells=sort.cells)


def _whom(sort: ExpenseType, year: int, members: Sequence[Member]) -> list[Blank]:
    """Up front only where each person has a cap of their own."""
    if sort.for_whom != "dependants":
        return []
    seldom = sort.unit == "return"
    people = {each.key: each.label for each in sorted(members, key=lambda each: not each.child)}
    whom = Need(BENEFICIARY, _FOR_WHOM, "choice", choices=people | {ANOTHER: _SOMEONE_ELSE})
    nameless = (BENEFICIARY, ANOTHER, *(each.key for each in members if each.child and not each.name))
    name = name_blank(_THEIR_NAME).model_copy(update={"seldom": seldom, "only_if": nameless})
    return [blank(whom, year, seldom=seldom), name]
