"""Receipted edits. The assistant cites evidence and never supplies an amount."""

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.drafts.draft import Draft, WhichDraft
from bozza.assistant.views import Id, View, shown
from bozza.assistant.workbench import Workbench
from bozza.drafts.editor import Edited
from bozza.drafts.receipts import Receipt
from bozza.tools.tool import Effect


class Mutation(WhichDraft):
    evidence_ids: list[Id] = Field(min_length=1, max_length=20)
    expected_version: int


class Reversion(Arguments):
    receipt: Receipt
    current_version: int


class Edit(View):
    draft: Draft
    receipt: Receipt


@capability(Effect.DRAFT, outside=True, replaces=True)
def mutate_declaration_draft(bench: Workbench, given: Mutation) -> Edit:
    """Set one cell to the value that this evidence gives it. Keep the receipt if you may want to revert."""
    editor = bench.editor(given.provider)
    return _edit(editor.apply_evidence(given.declaration_id, given.evidence_ids, given.expected_version))


@capability(Effect.DRAFT, outside=True, replaces=True)
def revert_declaration_mutation(bench: Workbench, given: Reversion) -> Edit:
    """Undo the draft's last edit, given its exact receipt. A receipt works once, in the session that got it."""
    editor = bench.editor("portal" if given.receipt.provider == "portal" else "local")
    return _edit(editor.revert(given.receipt, given.current_version))


def _edit(edited: Edited) -> Edit:
    """A receipt with a withheld value is no longer exact, so only a person can undo that edit."""
    receipt = edited.receipt
    values = {"before": shown(receipt.before), "after": shown(receipt.after)}
    return Edit(draft=Draft.of(edited.draft), receipt=receipt.model_copy(update=values))
