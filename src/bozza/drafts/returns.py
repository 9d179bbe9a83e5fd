"""A client's return for one year, kept in step with their papers and answers."""

from typing import NamedTuple

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError, UsageError
from bozza.core.hashing import new_id
from bozza.drafts.answers import canonical_answer
from bozza.drafts.local import LOCAL, LocalDrafts, outside_draft, set_cell
from bozza.drafts.merge import merge
from bozza.drafts.provider import DraftProvider, DraftState
from bozza.drafts.receipts import Receipt, hold_on, unsettled
from bozza.drafts.snapshot import Answer
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.intake.clients import touch
from bozza.intake.papers import PaperRecord, client_records
from bozza.rules.dossier import Dossier, Reconciliation
from bozza.rules.form import TaxForm
from bozza.store.columns import now
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.returns import AnswerRow, MutationRow, ReturnRow
from bozza.store.values import MutationStatus, Person

# The actor and the session of the mutations that follow from the papers.
PAPERS = "papers"

# Built once, since building a statement costs more than running it.
_EDIT_UNDER_WAY = select(MutationRow.id).filter_by(holds=bindparam("hold")).scalar_subquery()
_RETURN = select(ReturnRow, ClientRow, _EDIT_UNDER_WAY).join(ClientRow).where(ReturnRow.id == bindparam("id"))
_RETURN_LOCKED = _RETURN.with_for_update().execution_options(populate_existing=True)
_ANSWERS = select(AnswerRow.answer).filter_by(return_id=bindparam("id"))


class Answered(NamedTuple):
    answer: Answer
    view: ReturnView


class Refreshed(NamedTuple):
    """A view, with the person and the papers that it was reconciled from."""

    view: ReturnView
    person: Person
    papers: list[PaperRecord]


class _Stored(NamedTuple):
    """`unsettled` is the id of an edit of the workspace's draft whose outcome is open."""

    row: ReturnRow
    client: ClientRow
    unsettled: str | None


class Returns:
    def __init__(self, store: Store, form: TaxForm) -> None:
        self._store = store
        self.form = form
        self.local = LocalDrafts(store)

    def check_year(self, year: int) -> None:
        if year not in self.form.years:
            known = ", ".join(map(str, self.form.years))
            message = tr(
                "Bozza knows the tax years {known}. Give the year of the income, not the year of filing."
            ).format(known=known)
            raise UsageError("unsupported_year", message)

    def open(self, client_id: str, year: int) -> str:
        """The id of this client's return, begun if there is none."""
        self.check_year(year)
        with self._store.writing() as session:
            if not found(session, ClientRow, client_id, lock=True).person.tax_code:
                raise BozzaError("tax_code_needed", tr("A return needs the client's tax code. Add it first."))
            row = session.scalar(select(ReturnRow).filter_by(client_id=client_id, year=year))
            if row is None:
                session.add(row := ReturnRow(id=new_id("re"), client_id=client_id, year=year, form=self.form.name))
        return row.id

    def of_client(self, client_id: str) -> list[ReturnRow]:
        with self._store.reading() as session:
            return list(session.scalars(select(ReturnRow).filter_by(client_id=client_id).order_by(ReturnRow.year)))

    def view(self, return_id: str, provider: DraftProvider | None = None) -> ReturnView:
        """Up to date with the papers. With a provider, the cells are those of its draft."""
        draft = outside_draft(return_id, provider)
        with self._store.reading() as session:
            stored = _stored(session, return_id)
            if stored.row.revision == stored.client.revision or stored.unsettled:
                return self._view(session, stored, _answers(session, return_id), draft)
        with self._store.writing() as session:
            return self.refresh_in(session, return_id, draft).view

    def refresh(self, return_id: str) -> None:
        """Reconcile again even if no paper changed, since the rules or the rates may have."""
        with self._store.writing() as session:
            self.refresh_in(session, return_id)

    def refresh_stale(self, most: int = 20) -> int:
        """Bring the summaries that lists show up to date. Returns how many it did."""
        stale = select(ReturnRow.id).join(ClientRow).where(ReturnRow.revision != ClientRow.revision)
        with self._store.reading() as session:
            ids = [each for each in session.scalars(stale.limit(most)) if not unsettled(session, LOCAL, each)]
        for return_id in ids:
            self.refresh(return_id)
        return len(ids)

    def answer(
        self, return_id: str, key: str, typed: str, actor: str, *, confirmed: bool = True, seen: str | None = None
    ) -> Answered:
        """Answer a question, or change an answer. A person may also give a cell's value under the cell's name.

        `seen` is the answer that a page showed, empty for none. If another is stored by now, nothing changes.
        """
        view = self.view(return_id)
        earlier = [answer.question for answer in view.answers if answer.question]
        asked = (*earlier, *view.reconciliation.settled, *view.questions)
        question = {each.key.casefold(): each for each in asked}.get(key.strip().casefold())
        if question is None and not confirmed:
            raise BozzaError("unknown_question", tr("There is no such question."))
        if question and (not confirmed or question.key != question.field or question.type != "code"):
            value = canonical_answer(question, typed)
        else:
            value = self._cell_value(question.key if question else key, typed)
        answer = Answer(key=question.key if question else key, value=value, confirmed=confirmed, question=question)
        with self._store.writing() as session:
            touch(session, view.client_id)
            row = session.get(AnswerRow, (return_id, answer.key))
            _check_seen(row, seen)
            if row and not confirmed and Answer.model_validate(row.answer).confirmed:
                raise BozzaError(
                    "already_answered", tr("A person has answered this question; only they can change it.")
                )
            row = row or AnswerRow(return_id=return_id, key=answer.key)
            row.answer, row.given_by, row.given_at = answer.model_dump(mode="json"), actor, now()
            session.add(row)
            # Inside the transaction, so that an answer which the form cannot take is not kept.
            view = self.refresh_in(session, return_id).view
            self._store.audit.record(session, actor, "answered", declaration=return_id, confirmed=confirmed)
        return Answered(answer, view)

    def accept_answer(self, return_id: str, key: str, seen: str, actor: str) -> None:
        """For people only: accept an answer that the assistant relayed, if it is still the one that they saw."""
        with self._store.writing() as session:
            _check_seen(row := session.get(AnswerRow, (return_id, key)), seen)
            if row is None:
                raise BozzaError("unknown_question", tr("No answer is stored under {key!r}.").format(key=key))
            row.answer, row.given_by, row.given_at = row.answer | {"confirmed": True}, actor, now()
            touch(session, found(session, ReturnRow, return_id).client_id)
            self._store.audit.record(session, actor, "answered", declaration=return_id, confirmed=True)

    def forget(self, return_id: str, key: str, actor: str, seen: str | None = None) -> None:
        """Take an answer back, so that its question is open again."""
        with self._store.writing() as session:
            _check_seen(row := session.get(AnswerRow, (return_id, key)), seen)
            if row is None:
                raise BozzaError("unknown_question", tr("No answer is stored under {key!r}.").format(key=key))
            session.delete(row)
            touch(session, found(session, ReturnRow, return_id).client_id)
            self._store.audit.record(session, actor, "answer_withdrawn", declaration=return_id)

    def refresh_in(self, session: Session, return_id: str, draft: DraftState | None = None) -> Refreshed:
        """While an edit is unsettled the draft must stay as it is, but a bad answer is still refused."""
        row, client, _ = stored = _stored(session, return_id, lock=True)
        answers, records = _answers(session, return_id), client_records(session, client.id)
        dossier = Dossier(
            taxpayer=client.person.tax_code or "",
            year=row.year,
            papers=tuple(record.for_dossier() for record in records),
            answers={answer.key: answer.value for answer in answers},
        )
        reconciled = self.form.reconcile(dossier)
        if stored.unsettled:
            return Refreshed(self._view(session, stored, answers, draft), client.person, records)
        self._merge(session, row, reconciled, answers)
        view = self._view(session, stored, answers)
        row.revision, row.outcome = client.revision, view.computation.lines["outcome"].value
        row.provisional = not view.final
        row.open_questions, row.missing_papers = len(view.questions), len(reconciled.missing)
        return Refreshed(self._view(session, stored, answers, draft) if draft else view, client.person, records)

    def _merge(self, session: Session, row: ReturnRow, reconciled: Reconciliation, answers: tuple[Answer, ...]) -> None:
        # Settling a conflict cannot be taken back, so a relayed answer only stops it from being asked again.
        accepted = {answer.key: answer.value for answer in answers if answer.confirmed}
        relayed = {answer.key for answer in answers if not answer.confirmed}
        merged = merge(row.cells, row.baseline, {each.field: each.value for each in reconciled.evidence}, accepted)
        for field, value in merged.changes.items():
            receipt = Receipt.of(self.local.state(session, row), field, value, PAPERS)
            session.add(receipt.row(PAPERS, MutationStatus.APPLIED))
            set_cell(row, field, value)
        conflicts = [conflict for conflict in merged.conflicts if conflict.key not in relayed]
        row.baseline = merged.baseline
        row.reconciliation = reconciled.model_copy(update={"questions": (*reconciled.questions, *conflicts)})

    def _view(
        self, session: Session, stored: _Stored, answers: tuple[Answer, ...], draft: DraftState | None = None
    ) -> ReturnView:
        row, edit_id = stored.row, stored.unsettled
        if draft:
            edit_id = held.id if (held := unsettled(session, draft.provider, row.id)) else None
        draft = draft or self.local.state(session, row)
        return ReturnView(self.form, row.client_id, row.year, draft, row.reconciliation, answers, edit_id)

    def _cell_value(self, cell: str, typed: str) -> str:
        try:
            self.form.label(cell)
        except BozzaError:
            message = tr("{cell!r} is neither a question nor a cell. `bozza answer` alone lists the questions.").format(
                cell=cell
            )
            raise BozzaError("unknown_question", message) from None
        return str(self.form.parse_cell(cell, typed))


def _check_seen(row: AnswerRow | None, seen: str | None) -> None:
    if seen is not None and seen != (row.answer["value"] if row else ""):
        raise BozzaError("version_conflict", tr("That answer has changed. Look again, then retry."))


def _stored(session: Session, return_id: str, *, lock: bool = False) -> _Stored:
    which = {"id": return_id, "hold": hold_on(LOCAL, return_id)}
    if (rows := session.execute(_RETURN_LOCKED if lock else _RETURN, which).first()) is None:
        raise BozzaError(
            "not_found", tr("There is no {return_id!r} among the workspace's returns.").format(return_id=return_id)
        )
    return _Stored(*rows)


def _answers(session: Session, return_id: str) -> tuple[Answer, ...]:
    stored = session.scalars(_ANSWERS, {"id": return_id})
    return tuple(sorted(map(Answer.model_validate, stored), key=lambda answer: answer.key))
