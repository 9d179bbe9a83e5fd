"""A fact that an expense type needs, and the plain question that gets it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from bozza.i18n import Text
from bozza.reconcile.case import AnswerType


@dataclass(frozen=True, eq=False)
class Need:
    """`name` is its name among an expense's facts. `question` may hold `{year}`. `likely` stands until it is answered.

    A `shared` fact is asked once for all the expenses of a type. A `lasting` one is offered again next year.
    An `assumed` one is so seldom otherwise that a paper's silence means `likely`; a person can still state it.
    """

    name: str
    question: Text
    type: AnswerType = "yes_no"
    likely: str | None = None
    choices: Mapping[str, Text] = field(default_factory=dict)
    maximum: int | None = None
    shared: bool = False
    lasting: bool = False
    assumed: bool = False
