"""What a form asks of a person who knows none of its rows: topics, each with one short form."""

from typing import Literal

from bozza.core.model import Value
from bozza.i18n import Text
from bozza.rules.dossier import Question

# Before a section's name, the key of the answer that closes it.
CLOSED = "interview."
# The blanks that many topics have.
AMOUNT, BENEFICIARY, NAME = "amount", "beneficiary", "name"


class Section(Value):
    """Topics that one "nothing else" closes together. Until then, a report prints the `reminder`."""

    name: str
    label: Text
    question: Text
    reminder: Text


class Blank(Question):
    """One fact of an item, under the name `key`. Left empty, it becomes a question if the result depends on it.

    One with an `identity` is restricted. One that is `seldom` needed is kept out of the way.
    `only_if` names another blank, and then the choices there for which this one matters.
    """

    field: str = ""
    identity: Literal["name", "tax_code"] | None = None
    seldom: bool = False
    only_if: tuple[str, ...] = ()


class Topic(Value):
    """Something that a person can add. `cells` are those that it can reach.

    `found` says what the papers give for it, and `ruled_out` why it cannot apply. Either spares asking about it.
    """

    name: str
    section: Section
    label: Text
    hint: Text | None = None
    blanks: tuple[Blank, ...]
    cells: tuple[str, ...]
    found: Text | None = None
    ruled_out: Text | None = None
