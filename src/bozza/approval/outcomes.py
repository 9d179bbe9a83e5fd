"""What came of an action: as the executor saw it, as a person found it, and a person's correction of either."""

import re

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.approval.refusals import Refusal
from bozza.drafts import action_rules as rules
from bozza.drafts.action_kinds import FILINGS, PAYMENTS, RECORD_ONLY, ActionStatus, family
from bozza.drafts.actions import Action
from bozza.drafts.lifecycle import Particulars
from bozza.drafts.lives import life_in
from bozza.drafts.locks import lock_action
from bozza.store.store import Store, found
from bozza.store.tables.approvals import ActionRow
from bozza.store.values import Reported

EXECUTOR = "executor"


def as_recorded(action: Action) -> str:
    """What a page showed of an outcome, so that a correction from a stale page overwrites nothing."""
    if action.status == ActionStatus.UNCERTAIN:
        return ""
    return f"{action.status} {action.reference or ''} {'disputed' if action.reported else ''}"


def record_found(store: Store, action_id: str, operator: str, found_so: Reported, seen: str = "") -> None:
    """A person's word. To correct an outcome, `seen` is `as_recorded` of the action that they were shown."""
    status = _status(found_so)
    with store.writing_rows() as session:
        row = _locked(session, action_id)
        action = Action.of(row)
        acted = action.status in (ActionStatus.UNCERTAIN, ActionStatus.DONE, ActionStatus.FAILED)
        correcting = action.status != ActionStatus.UNCERTAIN
        if not acted or seen != as_recorded(action) or (correcting and action.kind in RECORD_ONLY):
            raise Refusal("action_closed")
        if action.return_id:
            _check_fits(session, action, status, found_so.reference)
        _settle(session, row, status, found_so.reference)
        event = "action.corrected" if correcting else "action.reconciled"
        store.audit.record(session, operator, event, action=action_id, status=status)


def record_performed(store: Store, action_id: str, reported: Reported, code: str | None = None) -> None:
    """The executor's word. It never overwrites a person's: where they differ, both are kept for a person to settle."""
    status = _status(reported)
    with store.writing_rows() as session:
        row = _locked(session, action_id)
        numbers = {_digits(each) for each in (row.reference, reported.reference) if each}
        if row.status == ActionStatus.UNCERTAIN or (row.status == status and len(numbers) < 2):
            _settle(session, row, status, row.reference or reported.reference)
            store.audit.record(session, EXECUTOR, f"action.{status}", action=action_id, code=code)
        else:
            row.reported = reported
            store.audit.record(session, EXECUTOR, "action.disputed", action=action_id, status=status)


def _status(reported: Reported) -> ActionStatus:
    return ActionStatus.DONE if reported.happened else ActionStatus.FAILED


def _locked(session: Session, action_id: str) -> ActionRow:
    lock_action(session, action_id)
    return found(session, ActionRow, action_id, lock=True)


def _check_fits(session: Session, action: Action, status: ActionStatus, reference: str | None) -> None:
    life = life_in(session, action.return_id or "", practice=action.practice)
    others, particulars = life.without(action.id), action.particulars or Particulars()
    turned_round = action.status not in (status, ActionStatus.UNCERTAIN)
    if turned_round and action.kind in FILINGS:
        rules.check_last_filing(life, action.id)
    if status == ActionStatus.DONE and action.status != status:
        rules.check_not_twice(others, action.kind, particulars)
        if turned_round:
            rules.check_certain(others, action.kind)
            if action.kind in FILINGS and action.particulars:
                rules.check_allowed(others, action.kind, particulars)
    akin = [event.id for event in others.having(ActionStatus.DONE, family(action.kind))]
    taken = session.scalars(select(ActionRow.reference).where(ActionRow.id.in_(akin)))
    if reference and _digits(reference) in {_digits(each) for each in taken if each}:
        raise Refusal("protocol_taken", "reference")


def _settle(session: Session, row: ActionRow, status: ActionStatus, reference: str | None) -> None:
    """What waits for approval but can no longer follow is taken off the list."""
    row.status, row.reference, row.reported = status, reference, None
    if row.return_id:
        session.flush()
        life = life_in(session, row.return_id, practice=Action.of(row).practice)
        for event in life.having(ActionStatus.PROPOSED, FILINGS | PAYMENTS):
            try:
                rules.check_allowed(life, event.kind, event.particulars)
            except rules.NotAllowed:
                found(session, ActionRow, event.id).status = ActionStatus.SUPERSEDED


def _digits(protocol: str) -> str:
    return re.sub(r"[\W_]", "", protocol).upper()
