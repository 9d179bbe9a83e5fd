"""Reading returns' life cycles from the store: one return's, or a whole office's in a few queries."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Select, exists, select
from sqlalchemy.orm import Session

from bozza.core.hashing import canonical_hash
from bozza.drafts.action_kinds import ActionKind, ActionStatus
from bozza.drafts.lifecycle import Basis, Event, Life, Particulars
from bozza.drafts.local import LOCAL
from bozza.drafts.reconciling import load
from bozza.drafts.returns import Returns
from bozza.drafts.view import ReturnView
from bozza.store.store import Store, found
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import MutationRow, ReturnRow, ReviewRow
from bozza.store.values import MutationStatus

_EDITED_OUTSIDE = exists().where(
    MutationRow.return_id == ActionRow.return_id,
    MutationRow.created_at > ActionRow.created_at,
    MutationRow.provider != LOCAL,
    MutationRow.status != MutationStatus.NOT_APPLIED,
)
_EVENTS = (
    select(
        *(ActionRow.id, ActionRow.kind, ActionRow.status, ActionRow.subject, ActionRow.review_id),
        *(ActionRow.particulars, ActionRow.return_id, ActionRow.spouse_return_id),
        ActionRow.reported.is_not(None).label("disputed"),
        _EDITED_OUTSIDE.label("edited_outside"),
    )
    .where(ActionRow.return_id.is_not(None), ActionRow.status.not_in((ActionStatus.DECLINED, ActionStatus.SUPERSEDED)))
    .order_by(ActionRow.created_at)
)
_SUMMARIES = select(ReturnRow.id, ReturnRow.version, ReturnRow.outcome, ReturnRow.open_questions)
# A package never changes, and opening one is too slow for a list.
_of_packages: dict[str, Particulars] = {}


def life_of(store: Store, returns: Returns, return_id: str, *, practice: bool = False) -> Life:
    """As of now, even if papers have come that the stored draft does not show yet."""
    with store.reading() as session:
        life = life_in(session, return_id, practice=practice)
        if life.events and any(person.stale for person in load(session, return_id)):
            fresh = {half.id: half for half in returns.afresh_in(session, return_id).view.halves}
            return lives(session, [return_id], fresh, practice=practice)[return_id]
    return life


def life_in(session: Session, return_id: str, *, practice: bool = False) -> Life:
    return lives(session, [return_id], {}, practice=practice)[return_id]


def lives(
    session: Session,
    return_ids: Collection[str] | Select[str],
    fresh: Mapping[str, ReturnView],
    *,
    practice: bool = False,
) -> dict[str, Life]:
    """By return; any other id gives an empty life. `fresh` stand in for the stored drafts.

    A query for ids must give both halves of a joint return, as that for a year's does.
    """
    theirs = ActionRow.return_id.in_(return_ids) | ActionRow.spouse_return_id.in_(return_ids)
    rows = session.execute(_EVENTS.where(theirs)).all()
    if not isinstance(return_ids, Select):
        return_ids = {each for row in rows for each in (row.return_id, row.spouse_return_id)}
    stored = {row.id: row for row in session.execute(_SUMMARIES.where(ReturnRow.id.in_(return_ids)))} if rows else {}
    events = defaultdict(list)
    for row in rows:
        particulars = Particulars.model_validate(row.particulars) if row.particulars else _of_package(session, row)
        if particulars.practice != practice:
            continue
        outgrown = row.edited_outside or any(
            _is_outgrown(session, basis, stored.get(each), fresh.get(each)) for each, basis in particulars.bases.items()
        )
        # Until a person has looked again, nobody knows which of two contrary accounts is true.
        status = ActionStatus.UNCERTAIN if row.disputed else ActionStatus(row.status)
        action = (row.id, ActionKind(row.kind), status, row.subject, row.review_id, particulars)
        for own, partner in ((row.return_id, row.spouse_return_id), (row.spouse_return_id, row.return_id)):
            if own:
                events[own].append(Event(*action, particulars.outcomes.get(own), partner, outgrown))
    return defaultdict(Life, {return_id: Life(tuple(each)) for return_id, each in events.items()})


def basis_of(row: ReturnRow) -> Basis:
    return Basis(
        version=row.version, cells=canonical_hash(row.cells), outcome=row.outcome, questions=row.open_questions
    )


def _is_outgrown(session: Session, basis: Basis, stored: Any, view: ReturnView | None) -> bool:
    if view:
        figures = (view.computation.lines["outcome"].value, len(view.questions), canonical_hash(view.draft.cells))
        return figures != (basis.outcome, basis.questions, basis.cells)
    if stored is None or (basis.outcome, basis.questions) != (stored.outcome, stored.open_questions):
        return True
    return basis.version != stored.version and basis.cells != basis_of(found(session, ReturnRow, stored.id)).cells


def _of_package(session: Session, action: Any) -> Particulars:
    """For an action of format 1, which stored no particulars."""
    if action.review_id not in _of_packages:
        package = found(session, ReviewRow, action.review_id).snapshot
        draft, outcome = package["draft"], package["computation"]["lines"]["outcome"]["value"]
        cells, questions = canonical_hash(draft["cells"]), len(package["questions"])
        basis = Basis(version=draft["version"], cells=cells, outcome=outcome, questions=questions)
        bases = {action.return_id: basis} if draft["provider"] == LOCAL else {}
        _of_packages[action.review_id] = Particulars(outcomes={action.return_id: outcome}, bases=bases)
    return _of_packages[action.review_id]
