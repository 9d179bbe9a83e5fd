"""A return's edits, in the workspace and in the portal, as a person reads them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from bozza.drafts.editor import Editor, is_uncertain
from bozza.drafts.receipts import Receipt
from bozza.drafts.reconciling import PAPERS
from bozza.store.tables.returns import MutationRow
from bozza.store.values import MutationStatus


class Edit(NamedTuple):
    """One edit in a return's history. `state` is a mutation's status, or `undone`."""

    receipt: Receipt
    actor: str
    at: datetime
    state: str
    is_undo: bool
    can_undo: bool


def edits(editors: Iterable[Editor], return_id: str) -> list[Edit]:
    """Newest first. A cell's edits are undone one after the other; what the papers gave is corrected on the paper."""
    found = []
    for editor in editors:
        rows = editor.history(return_id)
        applied = [row for row in reversed(rows) if row.status == MutationStatus.APPLIED]
        undone = {row.reverts for row in applied}
        undos, possible = _steps(applied)
        for row in rows:
            state = "uncertain" if is_uncertain(row) else "undone" if row.id in undone else row.status
            receipt = Receipt.model_validate(row.receipt)
            found.append(Edit(receipt, row.actor, row.created_at, state, row.id in undos, row.id in possible))
    return sorted(found, key=lambda edit: edit.at, reverse=True)


def _steps(applied: Sequence[MutationRow]) -> tuple[set[str], set[str]]:
    """The ids of the undos, and of each cell's next step back and next step forward."""
    back: dict[str, list[str]] = defaultdict(list)
    forward: dict[str, list[str]] = defaultdict(list)
    undos: set[str] = set()
    for row in applied:
        earlier, later = back[row.field], forward[row.field]
        if row.actor == PAPERS:
            earlier.clear()
            later.clear()
        elif earlier and row.reverts == earlier[-1]:
            earlier.pop()
            later.append(row.id)
            undos.add(row.id)
        else:
            later[:] = later[:-1] if later and row.reverts == later[-1] else []
            earlier.append(row.id)
    return undos, {steps[-1] for steps in (*back.values(), *forward.values()) if steps}
