"""A return that was worked out before its transaction began, and telling whether that still holds."""

from collections.abc import Sequence
from typing import NamedTuple

from bozza.drafts.reconciling import Reconciled, Stored
from bozza.drafts.snapshot import Answer
from bozza.drafts.view import ReturnView
from bozza.intake.papers import PaperRecord
from bozza.store.values import Person


class Refreshed(NamedTuple):
    """A view, with the people (by client id) and the papers that it was reconciled from."""

    view: ReturnView
    people: dict[str, Person]
    papers: list[PaperRecord]


class Ahead(NamedTuple):
    """The outcome of reconciling, and the `basis` on which it may be stored."""

    basis: list[object]
    refreshed: Refreshed
    results: list[Reconciled]
    final: bool


def basis(people: Sequence[Stored], *, touched: bool = False) -> list[object]:
    """A client's revision stands for their papers and details. `touched` allows for the writer's own raising of it."""
    return [
        (each.row.id, each.row.version, each.client.revision + touched, each.unsettled, each.answers) for each in people
    ]


def with_answers(person: Stored, given: Sequence[tuple[Sequence[str], Answer]]) -> Stored:
    theirs = [answer for return_ids, answer in given if person.row.id in return_ids]
    by_key = {answer.key: answer for answer in (*person.answers, *theirs)}
    return person._replace(answers=tuple(by_key[key] for key in sorted(by_key)))
