"""The dependants, property and income that a person added without a paper. What they left out is asked."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from bozza.core.hashing import canonical_hash
from bozza.countries.it.expenses.household import Household, birth_date
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.form730.cells import is_cell, place
from bozza.countries.it.interview import family
from bozza.countries.it.interview.incomes import ROW_TOPICS, RowTopic
from bozza.countries.it.law.years import law_of
from bozza.countries.it.reconcile.relatives import CHILDREN, SPOUSE
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Excerpt, Excerpts
from bozza.reconcile.facts import Fact
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Addition, Cells, Choice, Member, Provenance
from bozza.rules.interview import NAME

SELF, THE_SPOUSE = "self", "spouse"
# The column whose amount tells one row of a group from another.
_TELLING = {"B1": "1", "A1": "1", "C6": "2", "D3": "2", "D5": "2"}
# Those that the form wants even when they hold nothing.
_KEPT_AT_ZERO = {"B1": ("1",), "C6": ("2",), "D3": ("2",), "D5": ("2",)}
_YEAR_DAYS = 365

_SAME_ROW = tr("The papers already give row {row} with €{amount}. Is it the same one? If so, what you wrote holds.")
_SAME_PERSON = tr("The papers already list a relative who may be the same. Are they?")
ALREADY_LISTED = tr("They are among the dependants already.")
_NOT_BORN = tr("They were born after {year}.")
_YOURS_TOO = tr(
    "Your spouse added a child aged {age}, and claims {share}% of them. Are they your child too, and is the rest yours?"
)
_ME = tr("For me")
_MY_SPOUSE = tr("My husband or wife")
_CHILD = tr("The child aged {age}", "added")
_RELATIVE = tr("Dependant no. {number}")


class Statement:
    """One addition's facts, each as it was stated or else as it is answered."""

    def __init__(self, case: Case, addition: Addition, label: Text, cells: Sequence[str]) -> None:
        self._case, self._addition, self._label, self._cells = case, addition, label, cells
        self.source = Provenance(answer=addition.id)
        self.grounds = [Fact("", (self.source,))]

    def __call__(self, need: Need) -> str:
        if stated := self._addition.facts.get(need.name):
            return stated
        if need.assumed:
            return need.likely or ""
        answer = self._case.ask(
            f"{self._addition.id}.{need.name}",
            Text.joined([self._label, need.question.format(year=self._case.year)], ". "),
            self._cells,
            type=need.type,
            suggested=need.likely,
            choices=[Choice(value=value, label=words) for value, words in need.choices.items()],
            maximum=need.maximum,
        )
        self.grounds.append(answer)
        return answer.value


def added_dependants(case: Case, additions: Sequence[Addition], listed: Sequence[Excerpts]) -> list[Excerpts]:
    """As a CU would list them. One without a tax code goes by the addition's id."""
    people: list[Excerpts] = []
    for addition in additions:
        if addition.topic == family.DEPENDANT and not addition.spouses:
            people += filter(None, [_dependant(case, addition, [*listed, *people])])
    for addition in additions:
        if addition.topic == family.DEPENDANT and addition.spouses:
            people += filter(None, [_spouses_child(case, addition, [*listed, *people])])
    return _with_eldest(case.year, people, listed)


def _dependant(case: Case, addition: Addition, listed: Sequence[Excerpts]) -> Excerpts | None:
    told = Statement(case, addition, family.LABEL, family.CELLS)
    relation, code = family.RELATIONS[told(family.RELATION)], addition.facts.get("tax_code", "")
    born = birth_date(code, case.year + 1)
    if born is None and relation in CHILDREN and (day := told(family.BORN)):
        born = date.fromisoformat(day)
    if born and born.year > case.year:
        case.left_out[addition.id] = _NOT_BORN.format(year=case.year)
        return None
    if _is_listed(case, told, relation, code, born, listed):
        case.left_out[addition.id] = ALREADY_LISTED
        return None
    most = 13 - born.month if born and born.year == case.year else 12
    months = min(int(told(replace(family.MONTHS, likely=str(most)))), most)
    values = {"relation": relation, "months": str(months), "id": addition.id, "tax_code": code}
    values |= {"born": str(born or ""), NAME: addition.facts.get(NAME, "")}
    if relation != SPOUSE:
        values["percent"] = told(replace(family.SHARE, likely="50" if relation in CHILDREN else "100"))
    return _as_listed(addition, values)


def _spouses_child(case: Case, addition: Addition, listed: Sequence[Excerpts]) -> Excerpts | None:
    """The rest of the credit for a child whom the other spouse added. What they left out is asked in their return."""

    def said(need: Need) -> str:
        return addition.facts.get(need.name) or case.answers.get(f"{addition.id}.{need.name}", "")

    relation, code = family.RELATIONS.get(said(family.RELATION)), addition.facts.get("tax_code", "")
    day, share = said(family.BORN), said(family.SHARE)
    born = birth_date(code, case.year + 1) or (date.fromisoformat(day) if day else None)
    if relation not in CHILDREN or born is None or share not in ("0", "50"):
        return None
    if case.year - born.year < law_of(case.year).parameters["dependants"]["credit_from_age"].value:
        return None
    for each in listed:
        theirs = each.value("tax_code")
        if theirs == code if theirs and code else born_on(each, case.year) == born:
            return None
    text = _YOURS_TOO.format(age=case.year - born.year, share=share)
    if not case.ask(f"{addition.id}.yours_too", text, family.CELLS, suggested="yes").yes:
        return None
    values = {"relation": relation, "months": said(family.MONTHS) or "12", "percent": str(100 - int(share))}
    values |= {"id": addition.id, "tax_code": code, "born": str(born), NAME: addition.facts.get(NAME, "")}
    return _as_listed(addition, values)


def _as_listed(addition: Addition, values: Mapping[str, str]) -> Excerpts:
    source = Provenance(answer=addition.id)
    return Excerpts(
        {name: Excerpt(value, True, f"{addition.id}.as_{name}", source) for name, value in values.items() if value}
    )


def _with_eldest(year: int, people: Sequence[Excerpts], listed: Sequence[Excerpts]) -> list[Excerpts]:
    """The form marks the eldest child `F1`. Where a paper lists children, it has said who that is."""
    children = [each for each in people if each.value("relation") in CHILDREN]
    eldest = min(children, key=lambda each: born_on(each, year) or date.max, default=None)
    if eldest is None or eldest.value("relation") != "F" or any(each.value("relation") in CHILDREN for each in listed):
        return list(people)
    marked = Excerpts({**eldest.by_name, "relation": replace(eldest["relation"], value="F1")})
    return [marked if each is eldest else each for each in people]


def _is_listed(
    case: Case, told: Statement, relation: str, code: str, born: date | None, listed: Sequence[Excerpts]
) -> bool:
    if any(each.value("tax_code") == code or each.value("relation") == relation == SPOUSE for each in listed):
        return True
    comparable = (each for each in listed if not (code and each.value("tax_code")))
    alike = any(born_on(each, case.year) == born if born else each.value("relation") == relation for each in comparable)
    return alike and told(Need("same", _SAME_PERSON, likely="yes" if born else "no")) == "yes"


def born_on(person: Excerpts, year: int) -> date | None:
    stated = person.certain("born")
    return birth_date(person.certain("tax_code") or "", year) or (date.fromisoformat(stated) if stated else None)


def enter_added_rows(case: Case, household: Household, additions: Sequence[Addition]) -> None:
    """After last year's rows and the CUs are in, and before a visura, a lease or the pre-filled return repeats one."""
    ours: set[str] = set()
    born = household.born(case.taxpayer)
    for addition in additions:
        if (topic := ROW_TOPICS.get(addition.topic)) and not addition.spouses:
            ours.add(_enter(case, topic, addition, case.year - born.year if born else None, ours))


def _enter(case: Case, topic: RowTopic, addition: Addition, age: int | None, ours: set[str]) -> str:
    told = Statement(case, addition, topic.label, topic.groups)
    group, columns = topic.row(told, case.year, age)
    row = group
    if telling := _TELLING.get(group):
        cells, amount = case.ledger.cells(), columns.get(telling)
        alike = (row_of(cell) for cell in cells if (place(cell).group, place(cell).column) == (group, telling))
        twin = next(
            (each for each in alike if each not in ours and amount and cells[f"{each}.{telling}"] == amount), ""
        )
        if twin and told(Need("same", _SAME_ROW.format(row=twin, amount=amount), likely="yes")) == "yes":
            case.use(*(source for cell in cells if row_of(cell) == twin for source in case.ledger.sources[cell]))
            case.ledger.clear(row := twin)
        else:
            row = case.ledger.new_row(group, [*case.by_hand, *filter(is_cell, case.answers)])
            columns |= {"8": 1} if _continues(cells, row, columns, ours) else {}
    for column, value in columns.items():
        if value or column in _KEPT_AT_ZERO.get(group, ()):
            case.ledger.put(f"{row}.{column}", value, *told.grounds)
    return row


def _continues(cells: Cells, row: str, columns: Cells, ours: set[str]) -> bool:
    """Whether it is another period of the building that was added on the row above."""
    at = place(row)
    above = next((each for each in ours if place(each)[:2] == ("B1", at.position - 1) and at.group == "B1"), None)
    if above is None or cells[f"{above}.1"] != columns["1"]:
        return False
    return int(cells.get(f"{above}.3", 0)) + int(columns["3"]) <= _YEAR_DAYS


def member_key(code: str) -> str:
    """The same in both spouses' returns, and whichever row the person is in."""
    return f"person{canonical_hash([code])[:4]}"


def members(household: Household) -> tuple[Member, ...]:
    """Those for whom a cost can be added."""
    found = [Member(key=SELF, label=_ME)]
    if household.spouse:
        found.append(Member(key=THE_SPOUSE, label=_MY_SPOUSE, row="FAM1"))
    listed = {code: each for code, each in household.relatives.items() if each.listed or each.row}
    for number, (code, each) in enumerate(listed.items(), 1):
        age = household.year - born.year if (born := household.born(code)) else None
        label = _CHILD.format(age=age) if each.child and age is not None else _RELATIVE.format(number=number)
        if any(other.label == label for other in found):
            label = Text.joined([label, Text.verbatim(f"({number})")], " ")
        found.append(Member(key=member_key(code), label=label, row=each.row, child=each.child, age=age, name=each.name))
    return tuple(found)
