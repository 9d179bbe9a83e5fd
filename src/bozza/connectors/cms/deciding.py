"""Bringing decisions back from the CMS. They pass the same checks as those made on the desk."""

from pydantic import ValidationError

from bozza.connectors.cms.api import AgentApi
from bozza.connectors.cms.clients import copy_client
from bozza.connectors.cms.contract import Closing, Decision, Outcome, Proposal
from bozza.connectors.cms.submissions import advance, begin_closing, note_standing, offer_again, open_proposal
from bozza.connectors.outbox import OUTBOX, settling
from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import Field
from bozza.drafts.office import Office
from bozza.i18n import tr
from bozza.intake.accuracy import AUTOMATIC
from bozza.intake.clients import clue_keys
from bozza.intake.decisions import Decisions
from bozza.store.store import found
from bozza.store.tables.connections import SubmissionRow, SubmissionStatus
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import Rejection

_ANOTHERS_NUMBER = "number_of_another_client"
# The beginnings of the codes that blame what the reviewer gave, rather than this machine.
_THEIR_FAULT = ("bad_", "unknown_", "client_needed", _ANOTHERS_NUMBER)
_TOO_LATE = ("already_decided", "version_conflict")


class Deciding:
    """Fetches a CMS's decisions and applies them."""

    def __init__(self, office: Office, api: AgentApi, decisions: Decisions) -> None:
        self._office = office
        self._store = office.store
        self._api = api
        self._decisions = decisions

    def poll(self) -> bool:
        """Whether there were new decisions. The CMS lists each until it is closed, so none is lost."""
        any_new = False
        for proposal_state in self._api.decided():
            with self._store.writing_rows(OUTBOX) as session:
                submission = session.get(SubmissionRow, proposal_state.key)
                if submission and submission.status == SubmissionStatus.SUBMITTED:
                    note_standing(session, submission, proposal_state)
                    any_new |= submission.due_at is not None
            if submission is None:
                # Its client was erased. Left open, such decisions would in time fill the list.
                self._api.close_proposal(proposal_state.key, Closing(outcome=Outcome.WITHDRAWN))
        return any_new

    def apply(self, claimed: SubmissionRow) -> None:
        refusal = None
        try:
            self._decide(claimed)
        except BozzaError as error:
            if error.code.startswith(_THEIR_FAULT):
                refusal = Problem.of(error)
            elif error.code not in _TOO_LATE:
                raise
        with settling(self._store, claimed) as (session, submission):
            if refusal and open_proposal(session, submission):
                offer_again(session, submission)
                begin_closing(submission, Outcome.REFUSED, refusal)
            else:
                # Read from the proposal, because an earlier attempt may have died just after deciding.
                proposal = session.get(ProposalRow, submission.proposal_id)
                ours = proposal and (proposal.decided_by or "").startswith("cms:")
                applied = proposal and ours and proposal.version == submission.version + 1
                begin_closing(submission, Outcome.APPLIED if applied else Outcome.WITHDRAWN)

    def close(self, claimed: SubmissionRow) -> None:
        self._api.close_proposal(claimed.id, Closing(outcome=Outcome(claimed.outcome or ""), refusal=claimed.refusal))
        with settling(self._store, claimed) as (_, submission):
            advance(submission, SubmissionStatus.CLOSED)

    def _decide(self, submission: SubmissionRow) -> None:
        decision = _understood(submission.decision)
        actor = f"cms:user:{decision.reviewer}" if decision.reviewer else AUTOMATIC
        seen = (submission.proposal_id, submission.version, actor)
        if decision.outcome == "rejected":
            self._decisions.reject(*seen, note=decision.note, why=decision.reason or Rejection.OTHER)
        elif decision.outcome == "sent_back":
            self._decisions.send_back(*seen, decision.step, kind=decision.kind, note=decision.note)
        elif decision.client is None:
            raise BozzaError("client_needed", tr("Choose whose paper this is before accepting it."))
        else:
            client_id, _ = copy_client(self._office, decision.client)
            self._check_holder(submission, decision, client_id)
            self._decisions.accept(*seen, fields=decision.fields, kind=decision.kind, client_id=client_id)

    def _check_holder(self, submission: SubmissionRow, decision: Decision, client_id: str) -> None:
        """A paper that bears another client's number goes back once. It may be a spouse's, so a second yes stands."""
        shown = Proposal.model_validate((submission.body or {})["proposal"])
        if shown.refusal and shown.refusal.code == _ANOTHERS_NUMBER:
            return
        with self._store.reading() as session:
            reading = found(session, PaperRow, found(session, ProposalRow, submission.proposal_id).paper_id).reading
            typed = {name: Field(value=value, sure=True) for name, value in decision.fields.items()}
            clues = clue_keys(self._office.kinds, reading.model_copy(update={"fields": reading.fields | typed}), None)
            owners = self._office.clients.matching(session, clues)
        if owners and client_id not in owners:
            message = tr(
                "The number on this paper is on another client's record. Choose that client, or accept again to "
                "confirm."
            )
            raise BozzaError(_ANOTHERS_NUMBER, message)


def _understood(decision: object) -> Decision:
    try:
        return Decision.model_validate(decision)
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise BozzaError(
            "bad_decision", tr("The decision does not follow the contract ({faults}).").format(faults=faults)
        ) from None
