"""Which proposals are before the CMS: one submission for each version of a pending proposal.

    queued ─► submitted ─► decided ─► closing ─► closed

They follow the proposals table, not an event, so a proposal is offered whichever process made or changed it.
"""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.connectors.cms.contract import Outcome, ProposalState
from bozza.connectors.outbox import OUTBOX, add_once
from bozza.core.hashing import canonical_json
from bozza.core.model import Problem
from bozza.store.columns import now
from bozza.store.locks import lock_papers
from bozza.store.store import Store, found
from bozza.store.tables.connections import SubmissionRow, SubmissionStatus
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import ProposalStatus

_AT_ONCE = 200

_PENDING = ProposalRow.status == ProposalStatus.PENDING
_SAME = (SubmissionRow.proposal_id == ProposalRow.id) & (SubmissionRow.version == ProposalRow.version)
_NEW = select(ProposalRow.id).where(_PENDING, ~select(1).where(_SAME).exists()).order_by(ProposalRow.created_at)
# Every change to a proposal raises its version. A queued submission is left to whoever may be sending it.
_STALE = select(SubmissionRow.id).filter_by(status=SubmissionStatus.SUBMITTED).where(~select(1).where(_SAME).exists())


def follow_proposals(store: Store) -> bool:
    """Queue the new ones, and withdraw those that changed or were decided here. False if there were none."""
    new, stale = _NEW.limit(_AT_ONCE), _STALE.limit(_AT_ONCE)
    # An idle worker only reads.
    with store.reading() as session:
        if session.scalar(new) is None and session.scalar(stale) is None:
            return False
    with store.writing_rows(OUTBOX) as session:
        for key in session.scalars(stale).all():
            begin_closing(found(session, SubmissionRow, key), Outcome.WITHDRAWN)
        for proposal_id in session.scalars(new).all():
            proposal = found(session, ProposalRow, proposal_id)
            # Derived, not random: a restored backup must arrive at the same key for the same content.
            content = [proposal.id, proposal.version, found(session, PaperRow, proposal.paper_id).reading]
            key = store.keys.digest("cms-submission", canonical_json(content))[:32]
            add_once(session, SubmissionRow, id=key, proposal_id=proposal.id, version=proposal.version, due_at=now())
    return True


def open_proposal(session: Session, submission: SubmissionRow) -> ProposalRow | None:
    """Its proposal, unless that has moved on."""
    proposal = session.get(ProposalRow, submission.proposal_id, populate_existing=True)
    current = proposal and (proposal.status, proposal.version) == (ProposalStatus.PENDING, submission.version)
    return proposal if current else None


def advance(submission: SubmissionRow, status: SubmissionStatus) -> None:
    waits = status in (SubmissionStatus.SUBMITTED, SubmissionStatus.CLOSED)
    submission.status, submission.due_at = status, None if waits else now()
    submission.attempts, submission.error = 0, None
    if status == SubmissionStatus.CLOSED:
        submission.body = submission.decision = None


def begin_closing(submission: SubmissionRow, outcome: Outcome, refusal: Problem | None = None) -> None:
    submission.outcome, submission.refusal = outcome, refusal
    advance(submission, SubmissionStatus.CLOSING)


def offer_again(session: Session, submission: SubmissionRow) -> None:
    """A new version gets a submission of its own, under a fresh key."""
    lock_papers(session, session.scalars(select(ProposalRow.paper_id).filter_by(id=submission.proposal_id)).all())
    if proposal := open_proposal(session, submission):
        proposal.version += 1


def note_standing(session: Session, submission: SubmissionRow, proposal_state: ProposalState) -> None:
    if proposal_state.closed == Outcome.WITHDRAWN:
        # It was closed after the backup from which this workspace was restored.
        offer_again(session, submission)
        begin_closing(submission, Outcome.WITHDRAWN)
    else:
        submission.decision = proposal_state.decision
        advance(submission, SubmissionStatus.DECIDED if proposal_state.decision else SubmissionStatus.SUBMITTED)
