"""A return's edits, in the workspace and in the portal, as a person reads them."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from bozza.drafts.editor import Editor, is_uncertain
from bozza.drafts.receipts import Receipt
from bozza.drafts.reconciling import PAPERS
from bozza.store.values import MutationStatus


class Edit(NamedTuple):
    """`state` is a mutation's status, or `undone`."""

    receipt: Receipt
    actor: str
    at: datetime
    state: str
    is_undo: bool
    can_undo: bool


def edits(editors: Iterable[Editor], return_id: str) -> list[Edit]:
    """Newest first. Only a cell's last edit can be undone, and what the papers gave is corrected on the paper."""
    found = []
    for editor in editors:
        rows = editor.history(return_id)
        undone = {row.reverts for row in rows if row.status == MutationStatus.APPLIED}
        last = {row.field: row.id for row in reversed(rows) if row.status == MutationStatus.APPLIED}
        for row in rows:
            state = "uncertain" if is_uncertain(row) else "undone" if row.id in undone else row.status
            can_undo = last.get(row.field) == row.id and row.actor != PAPERS
            receipt = Receipt.model_validate(row.receipt)
            found.append(Edit(receipt, row.actor, row.created_at, state, bool(row.reverts), can_undo))
    return sorted(found, key=lambda edit: edit.at, reverse=True)
