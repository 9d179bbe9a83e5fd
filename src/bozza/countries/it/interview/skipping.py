"""Which topics need no asking: those that the papers settle, and those that cannot apply to this person."""

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from bozza.countries.it.form730.cells import place
from bozza.countries.it.interview.family import DEPENDANT
from bozza.countries.it.interview.incomes import ROW_TOPICS
from bozza.countries.it.interview.sections import FAMILY, PROPERTY
from bozza.countries.it.law.years import law_of
from bozza.i18n import Text, tr
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Cells, Reconciliation
from bozza.rules.interview import Topic

# The ages, in the tax year, of a child who can have this cost.
_AGES = {"nursery": range(4), "school": range(2, 22), "sport": range(5, 19)}
_OF_OWNERS = ("mortgage", "estate_agent")
_WORKS = ("E41", "E61")
_YEAR_DAYS = 365

_ON_PAPERS = tr("From your papers: €{amount}")
_ROWS = tr("From your papers: {count}")
_NONE_BEFORE = tr("The return that you handed in has none.")
_NO_CHILD = tr("You have no child of that age.")
_NO_PROPERTY = tr("You own no home.")
_OWN_HOME = tr("You live in a home of your own all year.")
_TOO_MUCH = tr("Your income is over the limit.")
_NO_WORKS = tr("It takes a renovation.")


class Known(NamedTuple):
    """What the papers and answers already say.

    `closed` are the sections to which the person has nothing to add. Until then, silence proves nothing.
    """

    year: int
    cells: Cells
    found: Reconciliation
    closed: Collection[str]

    @property
    def pay(self) -> int:
        """Ordinary pay and pensions. The total income is at least this."""
        ordinary = (
            row for row in self.rows("C1") if self.cells.get(f"{row}.1") in (1, 2) and f"{row}.4" not in self.cells
        )
        return sum(int(self.cells.get(f"{row}.3", 0)) for row in ordinary)

    def rows(self, *groups: str) -> set[str]:
        return {row_of(cell) for cell in self.cells if place(cell).group in groups}


def with_standing(topic: Topic, known: Known) -> Topic:
    return topic.model_copy(update={"found": _found(topic, known), "ruled_out": _ruled_out(topic.name, known)})


def _found(topic: Topic, known: Known) -> Text | None:
    found = known.found
    if costs := [Decimal(each.amount) for each in found.expenses if each.type == topic.name and each.papers]:
        return _ON_PAPERS.format(amount=sum(costs))
    if topic.name in (DEPENDANT, "home", "land", "rent"):
        on_papers = {row_of(each.field) for each in found.evidence if any(source.paper for source in each.sources)}
        if rows := on_papers & known.rows(*topic.cells):
            return _ROWS.format(count=len(rows))
    return None


def _ruled_out(name: str, known: Known) -> Text | None:
    if name in _AGES and FAMILY.name in known.closed:
        ages = [each.age for each in known.found.members if each.child]
        return None if any(age is None or age in _AGES[name] for age in ages) else _NO_CHILD
    if name in _OF_OWNERS and PROPERTY.name in known.closed and not known.rows("B1"):
        return _NO_PROPERTY
    if name == "rent" and law_of(known.year).parameters["tenant.1"].band(known.pay) is None:
        return _TOO_MUCH
    if name == "rent":
        lived_in = (row for row in known.rows("B1") if known.cells.get(f"{row}.2") == 1)
        return _OWN_HOME if any(known.cells.get(f"{row}.3") == _YEAR_DAYS for row in lived_in) else None
    if name == "furniture" and not known.rows(*_WORKS):
        return _NO_WORKS
    # Land seldom changes hands, and a return lists all of it.
    if name == "land" and (before := known.found.prefilled or known.found.last_year):
        return None if any(place(cell).group in ROW_TOPICS[name].groups for cell in before) else _NONE_BEFORE
    return None
