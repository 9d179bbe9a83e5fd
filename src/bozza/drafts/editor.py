"""The one way to edit a draft, whoever holds it: record the intent, write, read back."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from bozza.core.errors import BozzaError
from bozza.drafts.local import LOCAL
from bozza.drafts.locks import lock_returns
from bozza.drafts.portal_edits import is_founded
from bozza.drafts.provider import DraftProvider, DraftState, WriteRefused
from bozza.drafts.receipts import Receipt, hold_on, unsettled
from bozza.drafts.reconciling import PAPERS
from bozza.drafts.returns import Returns
from bozza.i18n import tr
from bozza.rules.advice import Suggestion
from bozza.rules.dossier import CellValue
from bozza.store.columns import now
from bozza.store.store import Store, found
from bozza.store.tables.returns import MutationRow
from bozza.store.values import MutationStatus

# No write takes this long, so an older intent belongs to a process that died.
LONGEST_WRITE = timedelta(minutes=2)


class MutationUncertain(BozzaError):
    """An edit that may or may not have been saved."""

    def __init__(self) -> None:
        message = tr("An edit may or may not have been saved. Settle it on the desk; until then the draft is locked.")
        super().__init__("draft_mutation_uncertain", message)


class Edited(NamedTuple):
    """A draft after an edit, with the edit's receipt."""

    draft: DraftState
    receipt: Receipt


def is_uncertain(mutation: MutationRow) -> bool:
    abandoned = mutation.status == MutationStatus.INTENDED and now() - mutation.created_at > LONGEST_WRITE
    return abandoned or mutation.status == MutationStatus.UNCERTAIN


class Editor:
    """Makes and undoes the edits of one session.

    `session` is one MCP server's lifetime or one desk sign-in. A receipt is good in its own session only.
    """

    def __init__(self, store: Store, returns: Returns, provider: DraftProvider, session: str, actor: str) -> None:
        self._store = store
        self._returns = returns
        self._provider = provider
        self._session = session
        self._actor = actor

    def apply_evidence(self, return_id: str, evidence_ids: Sequence[str], expected_version: int) -> Edited:
        """Set a cell to the value that this evidence gives it."""
        self._check_settled(return_id)
        self._returns.catch_up(return_id)
        view = self._returns.view(return_id, self._provider)
        offers = [offer for offer in view.offers if offer.id in evidence_ids]
        if not offers or len(offers) != len(set(evidence_ids)):
            raise BozzaError("unknown_evidence", tr("That evidence is not, or is no longer, this return's."))
        if len({(offer.field, offer.value) for offer in offers}) > 1:
            raise BozzaError("evidence_disagrees", tr("One edit sets one cell: cite evidence for one value."))
        if self._provider.name != LOCAL and not all(offer.confirmed for offer in offers):
            raise BozzaError("unconfirmed_answer", tr("That value rests on an answer that no person has accepted yet."))
        if self._provider.name != LOCAL and not is_founded(self._store, view, offers[0]):
            raise BozzaError(
                "needs_a_paper",
                tr("Emptying or lowering a cell in the portal takes a paper or an accepted answer."),
            )
        return self._write(view.draft, expected_version, offers[0].field, offers[0].value, evidence=evidence_ids)

    def type_in(self, return_id: str, field: str, typed: str, expected_version: int) -> Edited:
        """For people only: the assistant never supplies an amount. Nothing typed empties the cell."""
        self._returns.form.label(field)
        value = self._returns.form.parse_cell(field, typed) if typed.strip() else None
        return self._write(self._read(return_id), expected_version, field, value)

    def take(self, return_id: str, suggestion_id: str) -> Suggestion:
        """For people only: make the edits of a suggestion, if it still saves what it said."""
        self._read(return_id)
        view = self._returns.view(return_id, self._provider)
        suggestion = next((each for each in view.suggestions if each.id == suggestion_id and each.can_be_taken), None)
        if suggestion is None:
            raise BozzaError("version_conflict", tr("The draft has changed. Look again, then retry."))
        drafts = [(view.draft, suggestion.changes)]
        if view.spouse and suggestion.spouse_changes:
            drafts.append((self._read(view.spouse.id), suggestion.spouse_changes))
        for draft, changes in drafts:
            for field, value in changes.items():
                draft = self._write(draft, draft.version, field, value).draft
        return suggestion

    def revert(self, receipt: Receipt, current_version: int) -> Edited:
        """Undo the draft's last edit, given its exact receipt. The receipt is then spent."""
        with self._store.reading() as session:
            stored = session.get(MutationRow, receipt.mutation_id)
            spent = session.scalar(select(MutationRow.status).filter_by(reverts=receipt.mutation_id))
        if not stored or stored.status != MutationStatus.APPLIED or stored.receipt != receipt.model_dump(mode="json"):
            raise BozzaError("receipt_invalid", tr("That is not a receipt that Bozza issued."))
        if spent == MutationStatus.APPLIED or stored.reverts:
            raise BozzaError("receipt_consumed", tr("That receipt has been used."))
        if (receipt.session, receipt.provider) != (self._session, self._provider.name):
            raise BozzaError(
                "session_changed", tr("That receipt belongs to another session or another draft provider.")
            )
        draft = self._read(receipt.declaration_id)
        if not receipt.same_person(draft):
            raise BozzaError("identity_changed", tr("The login or the taxpayer has changed since that edit."))
        if not receipt.shows_in(draft) or not self._still_founded(receipt):
            raise BozzaError("draft_drifted", tr("The draft has changed since that edit."))
        return self._write(draft, current_version, receipt.field, receipt.before, reverts=receipt.mutation_id)

    def undo(self, mutation_id: str, expected_version: int) -> Edited:
        """For people only: put back what any edit in the history replaced, if the cell still holds its value."""
        with self._store.reading() as session:
            receipt = Receipt.model_validate(found(session, MutationRow, mutation_id).receipt)
        draft = self._read(receipt.declaration_id)
        if receipt.provider != draft.provider or draft.cells.get(receipt.field) != receipt.after:
            raise BozzaError("draft_drifted", tr("The cell has changed since that edit."))
        return self._write(draft, expected_version, receipt.field, receipt.before, reverts=mutation_id)

    def settle(self, return_id: str) -> bool:
        """Settle an uncertain edit by what the draft now holds, and unlock it. Returns whether it was saved."""
        with self._store.reading() as session:
            mutation = unsettled(session, self._provider.name, return_id)
        if mutation is None or not is_uncertain(mutation):
            raise BozzaError("nothing_to_reconcile", tr("This draft has no uncertain edit."))
        receipt = Receipt.model_validate(mutation.receipt)
        saved = self._provider.read(return_id).cells.get(receipt.field) == receipt.after
        self._settle(receipt, MutationStatus.APPLIED if saved else MutationStatus.NOT_APPLIED, "draft_reconciled")
        return saved

    def history(self, return_id: str) -> list[MutationRow]:
        """Newest first."""
        query = select(MutationRow).filter_by(return_id=return_id, provider=self._provider.name)
        with self._store.reading() as session:
            rows = list(session.scalars(query))
        return sorted(rows, key=lambda row: (row.created_at, row.receipt["to_version"]), reverse=True)

    def _still_founded(self, receipt: Receipt) -> bool:
        """Whether the value to be put back was typed by a person, or still has evidence.

        Otherwise the amount of an answer that has since been replaced would come back as if edited by hand.
        """
        if receipt.provider != LOCAL or receipt.before is None:
            return True
        offers = self._returns.view(receipt.declaration_id).offers
        if any((offer.field, offer.value) == (receipt.field, receipt.before) for offer in offers):
            return True
        return any(
            (row.field, row.receipt["after"], row.status) == (receipt.field, receipt.before, MutationStatus.APPLIED)
            for row in self.history(receipt.declaration_id)
            if not (row.evidence or row.reverts or row.actor == PAPERS)
        )

    def _read(self, return_id: str) -> DraftState:
        self._check_settled(return_id)
        self._returns.catch_up(return_id)
        return self._provider.read(return_id)

    def _check_settled(self, return_id: str) -> None:
        with self._store.reading() as session:
            mutation = unsettled(session, self._provider.name, return_id)
        if mutation:
            raise MutationUncertain() if is_uncertain(mutation) else _busy()

    def _write(
        self,
        draft: DraftState,
        expected_version: int,
        field: str,
        value: CellValue | None,
        *,
        evidence: Sequence[str] = (),
        reverts: str | None = None,
    ) -> Edited:
        if draft.version != expected_version:
            raise BozzaError("version_conflict", tr("The draft has changed. Look again, then retry."))
        if draft.cells.get(field) == value:
            raise BozzaError("no_change", tr("The cell already holds that value."))
        receipt = Receipt.of(draft, field, value, self._session)
        intent = receipt.row(self._actor, MutationStatus.INTENDED, evidence)
        intent.holds, intent.reverts = hold_on(draft.provider, draft.declaration_id), reverts
        try:
            with self._store.writing_rows() as session:
                lock_returns(session, draft.declaration_id)
                session.add(intent)
        except IntegrityError:
            raise _busy() from None
        after = self._attempt(receipt)
        # If even the outcome cannot be recorded, the intent stays and keeps the draft locked.
        with suppress(BozzaError):
            if after is not None and receipt.shows_in(after) and receipt.same_person(after):
                self._settle(receipt, MutationStatus.APPLIED, "draft_reverted" if reverts else "draft_edited")
                return Edited(after, receipt)
            self._settle(receipt, MutationStatus.UNCERTAIN, "draft_uncertain")
        raise MutationUncertain

    def _attempt(self, receipt: Receipt) -> DraftState | None:
        """The draft as read back, or `None` after a failure that may have come after the write."""
        try:
            self._provider.write(receipt.declaration_id, receipt.field, receipt.after, receipt.from_version)
        except WriteRefused:
            self._settle(receipt, MutationStatus.NOT_APPLIED, "draft_edit_refused")
            raise
        except Exception:
            return None
        try:
            return self._provider.read(receipt.declaration_id)
        except Exception:
            return None

    def _settle(self, receipt: Receipt, status: MutationStatus, event: str) -> None:
        with self._store.writing_rows() as session:
            lock_returns(session, receipt.declaration_id)
            mutation = found(session, MutationRow, receipt.mutation_id)
            mutation.status = status
            if status != MutationStatus.UNCERTAIN:
                mutation.holds = None
            if status == MutationStatus.NOT_APPLIED:
                mutation.reverts = None
            self._store.audit.record(session, self._actor, event, mutation=mutation.id, field=receipt.field)


def _busy() -> BozzaError:
    return BozzaError("version_conflict", tr("Someone else is editing this draft. Look again, then retry."))
