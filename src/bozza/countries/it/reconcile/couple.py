"""Whether the papers speak against a joint return. It is for two spouses who are both alive and of age."""

from collections.abc import Iterator, Sequence

from bozza.countries.it.expenses.household import Household
from bozza.countries.it.reconcile.relatives import SPOUSE, certificates_of
from bozza.countries.it.reconcile.screening import INCOME_ROWS
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.expense import Expense, NoExpense

_MAJORITY = 18

_DOUBT = tr(
    "{why} A joint return is only for two spouses who are of age, and alive when it is filed. If that is not "
    "so, file two separate returns."
)
_MINOR = tr("One of the two is a minor.")
_OTHER_RELATION = tr("A CU names another spouse, or another relation between the two.")
_FUNERAL = tr("A funeral among the costs seems to be of one of the two.")
_ALIMONY = tr("One of the two seems to pay alimony to the other.")


def check_couple(
    case: Case, household: Household, certificates: Sequence[Document], records: Sequence[Expense | NoExpense]
) -> None:
    if case.spouse is None:
        return
    expenses = [each for each in records if isinstance(each, Expense)]
    for topic, why, papers in _doubts(case, household, (case.taxpayer, case.spouse), certificates, expenses):
        case.ask_to_check(f"joint.{topic}", _DOUBT.format(why=why), INCOME_ROWS, papers, shared=True)


def _doubts(
    case: Case,
    household: Household,
    couple: Sequence[str],
    certificates: Sequence[Document],
    expenses: Sequence[Expense],
) -> Iterator[tuple[str, Text, Sequence[str]]]:
    if any((born := household.born(code)) and case.year + 1 - born.year < _MAJORITY for code in couple):
        yield "minor", _MINOR, ()
    for cu in (each for code in couple for each in certificates_of(case, code, certificates)):
        for person in cu.items_of("dependant"):
            code, relation = person.certain("tax_code"), person.certain("relation")
            if code and relation and (code in couple) != (relation == SPOUSE):
                yield "relation", _OTHER_RELATION, cu.ids
    for expense in expenses:
        if expense.type == "funeral" and expense.beneficiary and household.code_of(expense.beneficiary) in couple:
            yield "funeral", _FUNERAL, expense.papers
        named = {item.value("tax_code") for document in expense.documents for item in document.items}
        if expense.type == "alimony" and named.issuperset(couple):
            yield "alimony", _ALIMONY, expense.papers
