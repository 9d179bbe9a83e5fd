"""The costs that a person added without a paper. One that a paper seems to show too is not counted twice unasked."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from bozza.core.identifiers import valid_number
from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.household import Household
from bozza.countries.it.expenses.whom import ANOTHER
from bozza.countries.it.reconcile.added import SELF, THE_SPOUSE, member_key
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Excerpt, Excerpts
from bozza.reconcile.expense import Expense, NoExpense, Person
from bozza.rules.dossier import Addition, Provenance
from bozza.rules.interview import AMOUNT, BENEFICIARY, NAME

_SAME = tr("{label}. You added €{amount} by hand, and there is also a paper. Is it the same cost?")
_ON_A_PAPER = tr("It is also on a paper: counted once.")


def added_expenses(
    case: Case, household: Household, additions: Iterable[Addition], read: Sequence[Expense | NoExpense]
) -> list[Expense]:
    """What is not said is of this year, or else is asked. The spouse's are there for the caps that the two share."""
    expenses = []
    for addition in additions:
        if addition.topic in expense_types():
            expense = _expense(case, household, addition)
            if _is_on_a_paper(case, addition, _alike(case, household, expense, read)):
                case.left_out[addition.id] = _ON_A_PAPER
            else:
                expenses.append(expense)
    return expenses


def _expense(case: Case, household: Household, addition: Addition) -> Expense:
    source = Provenance(answer=addition.id)

    def stated(name: str, value: str) -> Excerpt:
        return Excerpt(value, True, f"{addition.id}.{name}", source)

    facts = {name: stated(name, value) for name, value in ({"paid_on": str(case.year)} | addition.facts).items()}
    own, other = (case.spouse, case.taxpayer) if addition.spouses else (case.taxpayer, household.spouse)
    codes = {key: code for code, each in household.relatives.items() for key in (member_key(code), each.row)}
    roles = codes | {SELF: own, THE_SPOUSE: other}

    def person(role: str, whom: str, name: str = "") -> Person:
        """`whom` is a member's key, a row, a tax code or a name."""
        named = [each.code for each in household.relatives.values() if each.name.casefold() == whom.casefold()]
        if code := roles.get(whom) or (named[0] if len(named) == 1 else valid_number(whom, "codice_fiscale")):
            return Person(stated(role, code))
        return Person(name=name or (addition.id if whom == ANOTHER else whom))

    name = addition.facts.get(NAME, "")
    whom = addition.facts.get(BENEFICIARY, name)
    return Expense(
        addition.topic,
        addition.id,
        facts.pop(AMOUNT, None),
        payer=person("payer", addition.facts.get("payer", SELF)),
        beneficiary=person(BENEFICIARY, whom, name) if whom else None,
        paid_on=facts.pop("paid_on"),
        means=facts.pop("means", None),
        facts=Excerpts(facts),
        on_word=True,
    )


def _alike(case: Case, household: Household, added: Expense, read: Sequence[Expense | NoExpense]) -> list[Expense]:
    """The papers' costs that have its amount, alone or together. A lease or a loan is alike at any amount."""

    def whom(expense: Expense) -> str | None:
        return household.code_of(expense.beneficiary) if expense.beneficiary else None

    def amount(*expenses: Expense) -> Decimal:
        return sum((Decimal(each.amount.value or 0) for each in expenses if each.amount), Decimal(0))

    same_type = [each for each in read if isinstance(each, Expense) and each.type == added.type]
    of_the_year = [each for each in same_type if not each.paid_on or each.paid_on.value.startswith(str(case.year))]
    fitting = [each for each in of_the_year if len({whom(each), whom(added)} - {None}) < 2]
    if expense_types()[added.type].held:
        return fitting
    by_key = [[each for each in fitting if each.key == key] for key in sorted({each.key for each in fitting})]
    groups = (*([each] for each in fitting), *by_key, fitting)
    return next((each for each in groups if added.amount and abs(amount(*each) - amount(added)) < 1), [])


def _is_on_a_paper(case: Case, addition: Addition, alike: Sequence[Expense]) -> bool:
    if not alike:
        return False
    key, sort = f"{addition.id}.on_a_paper", expense_types()[addition.topic]
    if addition.spouses:
        return case.answers.get(key, "yes") == "yes"
    text = _SAME.format(label=sort.label, amount=Decimal(addition.facts.get(AMOUNT, 0)))
    papers = list(dict.fromkeys(paper for each in alike for paper in each.papers))
    return case.ask(key, text, sort.cells, papers, suggested="yes").yes
