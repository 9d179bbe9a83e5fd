"""Putting an edit and the papers at odds again, when the answer that chose between them is taken back."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.drafts.local import LOCAL, LocalDrafts, set_cell
from bozza.drafts.merge import NEITHER, conflict_key
from bozza.drafts.receipts import Receipt, unsettled
from bozza.drafts.reconciling import PAPERS
from bozza.drafts.snapshot import Answer
from bozza.store.store import found
from bozza.store.tables.returns import AnswerRow, MutationRow, ReturnRow
from bozza.store.values import MutationStatus


def reopen_conflict(session: Session, withdrawn: AnswerRow, actor: str, drafts: LocalDrafts) -> None:
    """Nothing happens for any other answer, or if the cell or its papers have moved on since."""
    answer = Answer.model_validate(withdrawn.answer)
    if answer.question is None or unsettled(session, LOCAL, withdrawn.return_id):
        return
    row, field = found(session, ReturnRow, withdrawn.return_id, lock=True), answer.question.field
    held, papers = row.cells.get(field), row.baseline.get(field)
    edited = [held]
    if held == papers:
        changes = select(MutationRow.receipt).filter_by(return_id=row.id, provider=LOCAL, field=field, actor=PAPERS)
        edited = [receipt["before"] for receipt in session.scalars(changes)]
    for value in edited:
        if conflict_key(field, value, papers) == answer.key:
            if value != held:
                receipt = Receipt.of(drafts.state(session, row), field, value, PAPERS)
                session.add(receipt.row(actor, MutationStatus.APPLIED))
                set_cell(row, field, value)
            row.baseline = row.baseline | {field: NEITHER}
            session.flush()
            return
