"""A fact that an expense type needs, and the plain question that gets it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bozza.i18n import Text
from bozza.reconcile.case import AnswerType


@dataclass(frozen=True, eq=False)
class Need:
    """A fact, and the question that gets it.

    `name` is its name among an expense's facts. `question` may hold `{year}`. `likely` stands until it is answered.

    A `shared` yes or no is asked once for all the papers that do not say it, and paper by paper only after a no.
    A `lasting` fact is offered again next year. A `personal` one differs between the spouses of a joint return.
    An `assumed` one is so seldom otherwise that silence means `likely`; a paper or a person can still state it.
    """

    name: str
    question: Text
    type: AnswerType = "yes_no"
    likely: str | None = None
    choices: Mapping[str, Text] = field(default_factory=dict)
    maximum: int | None = None
    shared: bool = False
    lasting: bool = False
    personal: bool = False
    assumed: bool = False
