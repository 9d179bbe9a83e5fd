"""A return's edits, in the workspace and in the portal, as a person reads them."""

from datetime import datetime
from typing import NamedTuple

from bozza.desk.visit import Visit
from bozza.drafts.editor import Editor, is_uncertain
from bozza.drafts.local import LOCAL
from bozza.drafts.provider import DraftState
from bozza.drafts.receipts import Receipt
from bozza.drafts.returns import PAPERS
from bozza.store.values import MutationStatus


class Edit(NamedTuple):
    """`state` is a mutation's status, or `undone`."""

    receipt: Receipt
    actor: str
    at: datetime
    state: str
    is_undo: bool
    can_undo: bool


def editor(v: Visit, provider: str = LOCAL) -> Editor:
    return v.desk.office.editor(v.session, v.operator, v.desk.provider(provider))


def edits(v: Visit, draft: DraftState) -> list[Edit]:
    """Newest first. Only a cell's last edit can be undone, and what the papers gave is corrected on the paper."""
    found = []
    for provider in (LOCAL, v.desk.portal.name):
        rows = editor(v, provider).history(draft.declaration_id)
        undone = {row.reverts for row in rows if row.status == MutationStatus.APPLIED}
        last = {row.field: row.id for row in reversed(rows) if row.status == MutationStatus.APPLIED}
        for row in rows:
            state = "uncertain" if is_uncertain(row) else "undone" if row.id in undone else row.status
            can_undo = last.get(row.field) == row.id and row.actor != PAPERS
            receipt = Receipt.model_validate(row.receipt)
            found.append(Edit(receipt, row.actor, row.created_at, state, bool(row.reverts), can_undo))
    return sorted(found, key=lambda edit: edit.at, reverse=True)
