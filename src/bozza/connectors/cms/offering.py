"""Taking one proposal to the CMS: search for its client, upload the original, submit."""

import time
from typing import Any

from bozza.connectors.cms.api import AgentApi
from bozza.connectors.cms.clients import copy_client, search_for, was_erased
from bozza.connectors.cms.contract import Client, Outcome, Proposal
from bozza.connectors.cms.proposals import describe, earlier_submissions, is_clear, is_untouched, may_file
from bozza.connectors.cms.submissions import advance, begin_closing, note_standing, open_proposal
from bozza.connectors.outbox import settling
from bozza.drafts.office import Office
from bozza.intake.accuracy import Accuracy, accuracy_by_kind
from bozza.intake.papers import PaperRecord
from bozza.intake.proposals import queue_rework
from bozza.intake.steps import ACTOR as WORKFLOW
from bozza.store.tables.connections import SubmissionRow, SubmissionStatus
from bozza.store.tables.papers import ProposalRow
from bozza.store.values import Step

ACCURACY_SECONDS = 10


class Offering:
    """Submits proposals to a CMS."""

    def __init__(self, office: Office, api: AgentApi) -> None:
        self._office = office
        self._store = office.store
        self._api = api
        self._measured: tuple[float, dict[str, Accuracy]] | None = None

    def offer(self, claimed: SubmissionRow) -> None:
        with self._store.reading() as session:
            proposal = open_proposal(session, claimed)
        if proposal is None:
            with settling(self._store, claimed) as (_, submission):
                begin_closing(submission, Outcome.WITHDRAWN)
            return
        record = self._office.papers.get(proposal.paper_id)
        if (body := claimed.body or self._prepare(claimed, proposal, record)) is None:
            return
        shown = Proposal.model_validate(body["proposal"])
        if not self._api.has_upload(record.file.sha256):
            self._api.upload(record.file.sha256, self._store.vault.get(record.file.blob))
        automatic = body["clear"] and may_file(self._api.terms(), claimed.id, shown)
        proposal_state = (automatic and self._api.file(claimed.id, shown)) or self._api.submit(claimed.id, shown)
        with settling(self._store, claimed) as (session, submission):
            note_standing(session, submission, proposal_state)

    def _prepare(self, claimed: SubmissionRow, proposal: ProposalRow, record: PaperRecord) -> dict[str, Any] | None:
        """What is sent is stored first, so that a key always stands for one body. `None` if nothing is to be sent."""
        search = search_for(self._office.kinds, record)
        found = self._api.search(search) if search else []
        stale_match = self._copy(found, proposal)
        accuracy = self._accuracy(record.paper.kind)
        with settling(self._store, claimed) as (session, submission):
            if submission is claimed:
                return None
            if submission.body:
                # Another worker was here first.
                return submission.body
            if open_proposal(session, submission) is None:
                begin_closing(submission, Outcome.WITHDRAWN)
                return None
            earlier = earlier_submissions(session, submission, record.paper)
            # Once only: a namesake whom the CMS finds may never become a candidate.
            if stale_match and not (earlier and _was_matched_again(earlier[0])):
                queue_rework(session, record.paper, Step.IDENTIFY)
                advance(submission, SubmissionStatus.CLOSED)
                return None
            replaces = next((each for each in earlier if not _was_matched_again(each)), None)
            shown = describe(session, self._office.kinds, proposal, record, accuracy, replaces)
            clear = is_clear(shown, found) and is_untouched(session, proposal, record.paper)
            submission.body = {"proposal": shown.model_dump(mode="json"), "clear": clear}
        return submission.body

    def _copy(self, found: list[Client], proposal: ProposalRow) -> bool:
        """Whether the workflow chose the paper's client without knowing all of these."""
        known = {candidate.client_id for candidate in proposal.match.candidates}
        copies = [copy_client(self._office, client) for client in found if not was_erased(self._office, client)]
        chosen_by_someone = proposal.proposed_by != WORKFLOW or "client" in proposal.corrected
        return not chosen_by_someone and any(is_new or client_id not in known for client_id, is_new in copies)

    def _accuracy(self, kind: str) -> Accuracy:
        """It counts every decision ever made, so a burst of papers shares one measurement."""
        if self._measured is None or time.monotonic() > self._measured[0] + ACCURACY_SECONDS:
            self._measured = time.monotonic(), {each.kind: each for each in accuracy_by_kind(self._store)}
        return self._measured[1].get(kind, Accuracy(kind))


def _was_matched_again(submission: SubmissionRow) -> bool:
    """The only way to be closed with no outcome. The CMS never saw it."""
    return submission.status == SubmissionStatus.CLOSED and submission.outcome is None
