"""A proposal as the CMS is shown it, and whether it may be filed without a person."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.connectors.cms import contract
from bozza.connectors.cms.clients import cms_ids
from bozza.connectors.whatsapp.texts import texts_about
from bozza.core.model import Problem
from bozza.core.reading import Field
from bozza.i18n import tr
from bozza.intake.accuracy import Accuracy
from bozza.intake.kinds import Kinds
from bozza.intake.papers import PaperRecord
from bozza.intake.steps import ACTOR as WORKFLOW
from bozza.store.tables.connections import SubmissionRow
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import PaperStatus, ProposalStatus

# One paper in this many still goes to a person, or a reader that got worse would never be found out.
SPOT_CHECK = 10
# The reader's own sentence names a flag of the command line.
_LOCKED = Problem.saying(
    "locked",
    tr("The file is locked with a password. Unlock it on Bozza's desk, or ask its sender for a copy without one."),
)


def earlier_submissions(session: Session, submission: SubmissionRow, paper: PaperRow) -> list[SubmissionRow]:
    """Newest first. Reading a paper again makes a new one, so they are found by file and place in it."""
    query = select(SubmissionRow, PaperRow).select_from(SubmissionRow).join(ProposalRow).join(PaperRow)
    query = query.where(PaperRow.file_id == paper.file_id, SubmissionRow.id != submission.id)
    return [
        row
        for row, other in session.execute(query.order_by(SubmissionRow.created_at.desc()))
        if other.id == paper.id or (other.status == PaperStatus.SUPERSEDED and _overlap(other, paper))
    ]


def describe(
    session: Session,
    kinds: Kinds,
    proposal: ProposalRow,
    record: PaperRecord,
    accuracy: Accuracy,
    replaces: SubmissionRow | None,
) -> contract.Proposal:
    paper, source, file = record
    reading, candidates = paper.reading, proposal.match.candidates
    theirs = cms_ids(session, [paper.client_id, *(each.client_id for each in candidates)])
    return contract.Proposal(
        original=contract.Original(
            sha256=file.sha256, name=file.arrival.name, member=reading.member, pages=list(reading.pages)
        ),
        channel=file.channel,
        sender=file.arrival.sender,
        messages=[each.text for each in texts_about(session, file.id)],
        kind=paper.kind,
        label=kinds.label(paper.kind),
        fields=_values(reading.fields),
        items=[_values(item) for item in reading.items],
        warnings=list(reading.warnings),
        error=_LOCKED if reading.error and reading.error.code == "locked" else reading.error,
        signature=source.signature.indication if source.signature else None,
        client_id=theirs.get(paper.client_id),
        candidates=[
            contract.Candidate(client_id=theirs[each.client_id], score=each.score, reasons=list(each.reasons))
            for each in candidates
            if each.client_id in theirs
        ],
        concerns=[] if "client" in proposal.corrected else list(proposal.match.concerns),
        accuracy=contract.TrackRecord(
            decided=accuracy.decided, right=accuracy.right, at_least=round(accuracy.at_least, 4), earned=accuracy.earned
        ),
        replaces=replaces.id if replaces else None,
        refusal=replaces.refusal if replaces else None,
    )


def is_untouched(session: Session, proposal: ProposalRow, paper: PaperRow) -> bool:
    """The workflow alone proposed it, and no one has changed it, reopened it or sent its file back."""
    sent_back = select(ProposalRow.id).filter_by(status=ProposalStatus.SENT_BACK).join(PaperRow)
    first_try = session.scalar(sent_back.where(PaperRow.file_id == paper.file_id).limit(1)) is None
    return first_try and proposal.proposed_by == WORKFLOW and proposal.version == 1 and not proposal.corrected


def is_clear(shown: contract.Proposal, found: list[contract.Client]) -> bool:
    """Nothing is in doubt, and the client is known by a number and is still in the CMS."""
    sure = all(value.sure for values in (shown.fields, *shown.items) for value in values.values())
    flagged = shown.warnings or shown.concerns or shown.error or shown.signature not in (None, "VALID")
    numbered = any(each.client_id == shown.client_id and "identifier" in each.reasons for each in shown.candidates)
    return sure and not flagged and numbered and any(client.id == shown.client_id for client in found)


def may_file(terms: contract.Terms, key: str, shown: contract.Proposal) -> bool:
    """Both sides must agree: the CMS has granted this kind, and people's decisions have earned it."""
    granted = contract.WRITE in terms.permissions and shown.kind in terms.write_kinds
    return granted and shown.accuracy.earned and int(key, 16) % SPOT_CHECK != 0


def _values(fields: dict[str, Field]) -> dict[str, contract.ReadValue]:
    return {name: contract.ReadValue(value=field.value, sure=field.sure) for name, field in fields.items()}


def _overlap(old: PaperRow, new: PaperRow) -> bool:
    pages = set(old.reading.pages)
    return old.reading.member == new.reading.member and (not pages or not pages.isdisjoint(new.reading.pages))
