"""What a stored return becomes with today's papers and answers. Working that out writes nothing; `keep` stores it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from sqlalchemy import bindparam, or_, select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.drafts.local import LOCAL, local_state
from bozza.drafts.merge import Merged, merge
from bozza.drafts.receipts import Receipt, hold_on
from bozza.drafts.snapshot import Answer
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.intake.papers import PaperRecord, client_records, dossier_papers, held_by_others, waiting_files
from bozza.rules.dossier import Addition, Dossier
from bozza.rules.form import TaxForm
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.returns import AnswerRow, CoupleRow, MutationRow, ReturnRow
from bozza.store.values import MutationStatus

# The actor and the session of the mutations that follow from the papers.
PAPERS = "papers"
# What the summary's columns hold on PostgreSQL. Only a slip gives more, such as a VAT number typed as an amount.
_LARGEST_LISTED = 2**31 - 1

# Built once, since building a statement costs more than running it.
_EDIT_UNDER_WAY = select(MutationRow.id).filter_by(holds=bindparam("hold")).scalar_subquery()
_RETURN = select(ReturnRow, ClientRow, _EDIT_UNDER_WAY).join(ClientRow).where(ReturnRow.id == bindparam("id"))
_RETURN_LOCKED = _RETURN.with_for_update(key_share=True).execution_options(populate_existing=True)
_ANSWERS = select(AnswerRow.answer).filter_by(return_id=bindparam("id"))
_EARLIER_ANSWERS = (
    select(AnswerRow.answer)
    .join(ReturnRow, ReturnRow.id == AnswerRow.return_id)
    .where(ReturnRow.client_id == bindparam("client"), ReturnRow.year == bindparam("year"))
)
_CELLS_OF_YEAR = select(ReturnRow.cells).filter_by(client_id=bindparam("client"), year=bindparam("year"))
_COUPLE = select(CoupleRow.return_id, CoupleRow.spouse_return_id).where(
    or_(CoupleRow.return_id == bindparam("id"), CoupleRow.spouse_return_id == bindparam("id"))
)


class Stored(NamedTuple):
    """One person's return. `unsettled` is the id of an edit of the workspace's draft whose outcome is open."""

    row: ReturnRow
    client: ClientRow
    unsettled: str | None
    answers: tuple[Answer, ...]

    @property
    def stale(self) -> bool:
        return self.row.revision != self.client.revision


class Reconciled(NamedTuple):
    """`merged` is what the papers change in the draft, unless an unsettled edit holds it still."""

    stored: Stored
    view: ReturnView
    merged: Merged | None = None


def filed_together(session: Session, return_id: str) -> tuple[str, ...]:
    """The ids of a joint return's two halves, the declarant's first, or else this one alone."""
    return tuple(session.execute(_COUPLE, {"id": return_id}).first() or (return_id,))


def load(session: Session, return_id: str, *, lock: bool = False) -> list[Stored]:
    return [_stored(session, each, lock=lock) for each in filed_together(session, return_id)]


def papers_of(session: Session, people: Sequence[Stored]) -> list[PaperRecord]:
    return client_records(session, *(person.client.id for person in people))


def as_stored(form: TaxForm, person: Stored, *, synthetic: bool) -> Reconciled:
    row = person.row
    draft = local_state(row, person.client, synthetic=synthetic)
    view = ReturnView(form, row.client_id, row.year, draft, row.reconciliation, person.answers, person.unsettled)
    return Reconciled(person, view)


def reconcile(
    session: Session, form: TaxForm, people: Sequence[Stored], records: Sequence[PaperRecord], *, synthetic: bool
) -> list[Reconciled]:
    """Each spouse's return is made from the papers of both."""
    papers, results = dossier_papers(session, records, people[0].row.year), []
    clients = [person.client.id for person in people]
    waiting, shared = waiting_files(session, clients), held_by_others(session, records, clients)
    for person in people:
        row, view = person.row, as_stored(form, person, synthetic=synthetic).view
        dossier = Dossier(
            taxpayer=person.client.person.tax_code or "",
            year=row.year,
            papers=papers,
            answers=_answers(person, people),
            added=_additions(person, people),
            spouse=next((other.client.person.tax_code for other in people if other is not person), None),
            waiting=waiting,
            held_by_others=shared,
            declarant=person is people[0],
            earlier=_last_years_answers(session, row),
            by_hand={cell: value for cell, value in row.cells.items() if cell not in row.baseline},
        )
        # Also while an edit is unsettled, so that an answer which the form cannot take is still refused.
        found = form.reconcile(dossier)
        if person.unsettled:
            results.append(Reconciled(person, view))
            continue
        # Settling a conflict cannot be taken back, so a relayed answer only stops it from being asked again.
        accepted = {answer.key: answer.value for answer in person.answers if answer.confirmed}
        relayed = {answer.key for answer in person.answers if not answer.confirmed}
        merged = merge(row.cells, row.baseline, {each.field: each.value for each in found.evidence}, accepted)
        cells = {cell: value for cell, value in (row.cells | merged.changes).items() if value is not None}
        draft = view.draft.model_copy(update={"cells": cells, "version": _version_after(person, merged)})
        conflicts = [conflict for conflict in merged.conflicts if conflict.key not in relayed]
        last_year = found.last_year or session.scalar(_CELLS_OF_YEAR, {"client": row.client_id, "year": row.year - 1})
        found = found.model_copy(update={"questions": (*found.questions, *conflicts), "last_year": last_year or None})
        results.append(Reconciled(person, replace(view, draft=draft, reconciliation=found), merged))
    return results


def _version_after(person: Stored, merged: Merged) -> int:
    """It rises with each change of papers or answers, stored or not, so that two drafts never show the same one."""
    behind = max(person.client.revision - person.row.revision, 1)
    return person.row.version + (behind if merged.changes else 0)


def _additions(person: Stored, people: Sequence[Stored]) -> tuple[Addition, ...]:
    added = (
        answer.addition.model_copy(update={"spouses": each is not person})
        for each in people
        for answer in each.answers
        if answer.addition
    )
    return tuple(sorted(added, key=lambda addition: (addition.number, addition.id)))


def _answers(person: Stored, people: Sequence[Stored]) -> dict[str, str]:
    """With those about the spouse's additions, so that both returns see an addition alike."""
    given = [answer for each in people for answer in each.answers]
    items = {answer.key for answer in given if answer.addition}
    about_items = (answer for answer in given if answer.key.partition(".")[0] in items)
    return {answer.key: answer.value for answer in (*about_items, *person.answers)}


def _last_years_answers(session: Session, row: ReturnRow) -> dict[str, str]:
    given = map(
        Answer.model_validate, session.scalars(_EARLIER_ANSWERS, {"client": row.client_id, "year": row.year - 1})
    )
    return {answer.key: answer.value for answer in given if answer.confirmed}


def view_of(results: Sequence[Reconciled], return_id: str) -> ReturnView:
    first, *rest = (each.view for each in results)
    if not rest:
        return first
    second = replace(rest[0], declarant=False)
    return replace(first, spouse=second) if return_id == first.id else replace(second, spouse=first)


def keep(session: Session, results: Sequence[Reconciled], final: bool) -> None:
    """Each change of a cell is a mutation with its receipt. The rows must be locked."""
    for stored, view, merged in results:
        if merged is None:
            continue
        row = stored.row
        before = local_state(row, stored.client, synthetic=view.draft.synthetic_data)
        for field, value in merged.changes.items():
            receipt = Receipt.of(before, field, value, PAPERS).model_copy(update={"to_version": view.draft.version})
            session.add(receipt.row(PAPERS, MutationStatus.APPLIED))
        row.cells, row.version = view.draft.cells, view.draft.version
        row.baseline, row.reconciliation, row.revision = merged.baseline, view.reconciliation, stored.client.revision
        figures = [view.computation.lines[name].value for name in ("outcome", "irpef_settled")]
        fit = all(abs(each or 0) <= _LARGEST_LISTED for each in figures)
        row.outcome, row.main_tax = figures if fit else (None, None)
        row.provisional = not (final and fit)
        row.open_questions, row.missing_papers = len(view.questions), len(view.reconciliation.missing)


def _stored(session: Session, return_id: str, *, lock: bool) -> Stored:
    which = {"id": return_id, "hold": hold_on(LOCAL, return_id)}
    if (rows := session.execute(_RETURN_LOCKED if lock else _RETURN, which).first()) is None:
        raise BozzaError(
            "not_found", tr("There is no {return_id!r} among the workspace's returns.").format(return_id=return_id)
        )
    answers = map(Answer.model_validate, session.scalars(_ANSWERS, {"id": return_id}))
    return Stored(rows[0], rows[1], rows[2], tuple(sorted(answers, key=lambda answer: answer.key)))
