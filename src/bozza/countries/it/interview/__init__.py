"""The 730's interview: the topics about which a person is asked, and which of them their papers already settle."""

from collections.abc import Collection

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.interview.costs import cost_topic
from bozza.countries.it.interview.family import dependant_topic
from bozza.countries.it.interview.incomes import ROW_TOPICS
from bozza.countries.it.interview.skipping import Known, with_standing
from bozza.rules.dossier import Cells, Reconciliation
from bozza.rules.interview import Topic


def topics(year: int, cells: Cells, found: Reconciliation, closed: Collection[str]) -> list[Topic]:
    """In the order in which they are asked, since who is in the family and what they own rules out some costs."""
    costs = sorted(
        (cost_topic(each, year, found.members) for each in expense_types().values()), key=lambda each: each.name
    )
    known = Known(year, cells, found, closed)
    every = [dependant_topic(year), *(each.topic(year) for each in ROW_TOPICS.values()), *costs]
    return [with_standing(topic, known) for topic in every]
