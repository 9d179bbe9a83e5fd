"""A client's return for one year, kept in step with their papers and answers."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError, UsageError
from bozza.core.hashing import new_id
from bozza.drafts import reconciling
from bozza.drafts.ahead import Ahead, Refreshed, basis, with_answers
from bozza.drafts.answers import answer_to, follow_ups, store_answer, stored_answers
from bozza.drafts.conflicts import reopen_conflict
from bozza.drafts.local import LOCAL, LocalDrafts, outside_draft
from bozza.drafts.locks import lock_returns
from bozza.drafts.provider import DraftProvider, DraftState
from bozza.drafts.receipts import unsettled
from bozza.drafts.snapshot import Answer
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.rules.form import TaxForm
from bozza.store.clock import OVERLAP, SecondsAgo
from bozza.store.columns import now
from bozza.store.locks import store_touches, touch
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.returns import CoupleRow, ReturnRow

_PAUSE_AFTER_FAULT = timedelta(minutes=1)
_OWN_SPOUSE = tr("A joint return is of two people. Give the other spouse's tax code.")
_TAKEN = tr("One of the two is already in a joint return with someone else. Separate that one first.")


class Answered(NamedTuple):
    """An answer, and the return as it then stands."""

    answer: Answer
    view: ReturnView


class Returns:
    """In a joint return each spouse has a return with an id of its own, and the two are always reconciled together."""

    def __init__(self, store: Store, form: TaxForm) -> None:
        self._store = store
        self.form = form
        self.local = LocalDrafts(store)
        self._all_fresh_at: datetime | None = None
        self._put_off: dict[str, datetime] = {}

    def check_year(self, year: int) -> None:
        if year not in self.form.years:
            known = ", ".join(map(str, self.form.years))
            message = tr(
                "Bozza knows the tax years {known}. Give the year of the income, not the year of filing."
            ).format(known=known)
            raise UsageError("unsupported_year", message)

    def open(self, client_id: str, year: int, actor: str = reconciling.PAPERS) -> str:
        """The id of this client's return, begun if there is none."""
        self.check_year(year)
        with self._store.writing_rows() as session:
            if not found(session, ClientRow, client_id, lock=True).person.tax_code:
                raise BozzaError("tax_code_needed", tr("A return needs the client's tax code. Add it first."))
            row = session.scalar(select(ReturnRow).filter_by(client_id=client_id, year=year))
            if row is None:
                session.add(row := ReturnRow(id=new_id("re"), client_id=client_id, year=year, form=self.form.name))
                self._store.audit.record(session, actor, "return_opened", declaration=row.id, year=year)
        return row.id

    def join(self, return_id: str, spouse_client_id: str, actor: str) -> str:
        """Make this the declarant's half of a joint return. Returns the id of the spouse's half."""
        with self._store.reading() as session:
            row = found(session, ReturnRow, return_id)
            client_id, year = row.client_id, row.year
        if spouse_client_id == client_id:
            raise UsageError("bad_spouse", _OWN_SPOUSE)
        pair = return_id, self.open(spouse_client_id, year, actor)
        with self.changing(*pair) as session:
            touch(session, client_id, spouse_client_id)
            present = {reconciling.filed_together(session, each) for each in pair}
            if any(not set(ids) <= set(pair) for ids in present):
                raise UsageError("bad_spouse", _TAKEN)
            if present != {pair}:
                session.execute(delete(CoupleRow).where(CoupleRow.return_id.in_(pair)))
                session.add(CoupleRow(return_id=pair[0], spouse_return_id=pair[1]))
                self._store.audit.record(session, actor, "returns_joined", declaration=pair[0], spouse=pair[1])
            self.refresh_in(session, return_id)
        return pair[1]

    def separate(self, return_id: str, actor: str) -> None:
        """Each spouse files alone again, from the papers that are under their own name."""
        with self.changing(return_id) as session:
            if len(pair := reconciling.filed_together(session, return_id)) > 1:
                session.execute(delete(CoupleRow).filter_by(return_id=pair[0]))
                self._store.audit.record(session, actor, "returns_separated", declaration=pair[0], spouse=pair[1])
                for each in pair:
                    found(session, ReturnRow, each).revision = -1
                    self.refresh_in(session, each)

    def of_client(self, client_id: str) -> list[ReturnRow]:
        with self._store.reading() as session:
            return list(session.scalars(select(ReturnRow).filter_by(client_id=client_id).order_by(ReturnRow.year)))

    def view(self, return_id: str, provider: DraftProvider | None = None) -> ReturnView:
        """Up to date with the papers, and it writes nothing. With a provider, the cells are those of its draft."""
        draft = outside_draft(return_id, provider)
        with self._store.reading() as session:
            people = reconciling.load(session, return_id)
            if any(person.stale for person in people):
                return self._reconciled(session, return_id, people, draft)[0].view
            results = [reconciling.as_stored(self.form, each, synthetic=self._store.synthetic) for each in people]
            return _with_draft(session, reconciling.view_of(results, return_id), draft)

    def afresh_in(self, session: Session, return_id: str, draft: DraftState | None = None) -> Refreshed:
        """What `refresh_in` would give, without storing it."""
        return self._reconciled(session, return_id, reconciling.load(session, return_id), draft)[0]

    @contextmanager
    def changing(self, *return_ids: str) -> Iterator[Session]:
        """A transaction in which no one else changes these returns, or their clients' papers."""
        with self._store.writing_rows() as session:
            lock_returns(session, *return_ids)
            yield session

    def work_out(self, return_id: str, answers: Sequence[tuple[Sequence[str], Answer]] = ()) -> Ahead:
        """Reconcile before writing, so that no one waits for it. `answers` are about to be given, to those returns."""
        with self._store.reading() as session:
            people = [with_answers(person, answers) for person in reconciling.load(session, return_id)]
            refreshed, results = self._reconciled(session, return_id, people, None)
        return Ahead(basis(people, touched=bool(answers)), refreshed, results, refreshed.view.final)

    def refresh_in(
        self, session: Session, return_id: str, draft: DraftState | None = None, ahead: Ahead | None = None
    ) -> Refreshed:
        """Within `changing`. What was worked out `ahead` is kept if nothing beneath it has changed since."""
        store_touches(session)
        people = reconciling.load(session, return_id, lock=True)
        if ahead and ahead.basis == basis(people):
            refreshed, final = ahead.refreshed, ahead.final
            results = [result._replace(stored=person) for result, person in zip(ahead.results, people, strict=True)]
        else:
            refreshed, results = self._reconciled(session, return_id, people, None)
            final = refreshed.view.final
        reconciling.keep(session, results, final)
        return refreshed._replace(view=_with_draft(session, refreshed.view, draft)) if draft else refreshed

    def refresh(self, return_id: str) -> None:
        """Reconcile again even if no paper changed, since the rules or the rates may have."""
        ahead = self.work_out(return_id)
        with self.changing(return_id) as session:
            self.refresh_in(session, return_id, ahead=ahead)

    def catch_up(self, return_id: str) -> None:
        """Store the draft that a view shows, as an edit of it requires."""
        with self._store.reading() as session:
            stale = any(person.stale for person in reconciling.load(session, return_id))
        if stale:
            self.refresh(return_id)

    def refresh_stale(self, most: int = 20) -> int:
        """Bring the summaries that lists show up to date. Returns how many it did."""
        for return_id in (ids := self.stale(most)):
            try:
                self.catch_up(return_id)
            except Exception:
                # So that it neither holds up the others nor is tried every second.
                self._put_off[return_id] = now() + _PAUSE_AFTER_FAULT
                raise
        return len(ids)

    def stale(self, most: int = 20) -> list[str]:
        """Some of the returns whose papers or answers have changed since they were stored."""
        stale = select(ReturnRow.id).join(ClientRow).where(ReturnRow.revision != ClientRow.revision)
        # Once none is stale, only what has changed since can be, which spares reading every return each second.
        since, resting = self._all_fresh_at, {each for each, until in self._put_off.copy().items() if until > now()}
        looks = (
            [stale.where(each.changed_at > since - OVERLAP) for each in (ClientRow, ReturnRow)] if since else [stale]
        )
        with self._store.reading() as session:
            began = session.scalar(select(SecondsAgo(0)))
            behind = {each for look in looks for each in session.scalars(look.limit(most + len(resting)))}
            ids = [each for each in behind - resting if not unsettled(session, LOCAL, each)][:most]
        self._all_fresh_at = since if behind else began
        return ids

    def answer(
        self, return_id: str, key: str, typed: str, actor: str, *, confirmed: bool = True, seen: str | None = None
    ) -> Answered:
        """Answer a question, or change an answer. A person may also give a cell's value under the cell's name.

        `seen` is the answer that a page showed, empty for none. If another is stored by now, nothing changes.
        """
        return self.answer_all(return_id, [key], typed, actor, confirmed=confirmed, seen=seen)[0]

    def answer_all(
        self,
        return_id: str,
        keys: Iterable[str],
        typed: str,
        actor: str,
        *,
        confirmed: bool = True,
        seen: str | None = None,
    ) -> list[Answered]:
        """One answer to several questions: all are stored, or none."""
        view = self.view(return_id)
        answers = [answer_to(view, key, typed, confirmed=confirmed) for key in keys]
        ahead = self.work_out(return_id, answers)
        with self.changing(return_id) as session:
            touch(session, *ahead.refreshed.people)
            for return_ids, answer in answers:
                store_answer(session, return_ids, answer, actor, seen)
                self._store.audit.record(session, actor, "answered", declaration=return_ids[0], confirmed=confirmed)
            # Inside the transaction, so that an answer which the form cannot take is not kept.
            view = self.refresh_in(session, return_id, ahead=ahead).view
        return [Answered(answer, view) for _, answer in answers]

    def state(
        self,
        return_id: str,
        answers: Sequence[Answer],
        actor: str,
        seen: str | None = None,
        keeping: Collection[str] = (),
    ) -> ReturnView:
        """Keep what was said unasked, such as an item.

        One that takes another's place drops the answers about that, but for those whose keys are in `keeping`.
        """
        with self.changing(return_id) as session:
            pair = reconciling.filed_together(session, return_id)
            touch(session, *(found(session, ReturnRow, each).client_id for each in pair))
            for answer in answers:
                shared = answer.question and answer.question.shared
                store_answer(session, pair if shared else [return_id], answer, actor, seen)
                for row in follow_ups(session, return_id, answer.key) if answer.addition else ():
                    if row.key not in keeping:
                        session.delete(row)
                self._store.audit.record(session, actor, "answered", declaration=return_id, confirmed=answer.confirmed)
            return self.refresh_in(session, return_id).view

    def supposing(self, return_id: str, more: Sequence[Answer] = (), without: Collection[str] = ()) -> ReturnView:
        """The return as it would be with `more` answers, and `without` those of these keys. It writes nothing."""

        def changed(person: reconciling.Stored) -> reconciling.Stored:
            kept = (each for each in person.answers if each.key not in without)
            return person._replace(answers=(*kept, *more), unsettled=None) if person.row.id == return_id else person

        with self._store.reading() as session:
            people = [changed(person) for person in reconciling.load(session, return_id)]
            return self._reconciled(session, return_id, people, None)[0].view

    def accept_answer(self, return_id: str, key: str, seen: str, actor: str) -> None:
        """For people only: accept an answer that the assistant relayed, if it is still the one that they saw."""
        with self.changing(return_id) as session:
            for row in stored_answers(session, return_id, key, seen):
                row.answer, row.given_by, row.given_at = row.answer | {"confirmed": True}, actor, now()
                touch(session, found(session, ReturnRow, row.return_id).client_id)
            self._store.audit.record(session, actor, "answered", declaration=return_id, confirmed=True)
            self.refresh_in(session, return_id)

    def forget(self, return_id: str, key: str, actor: str, seen: str | None = None) -> None:
        """Take an answer back, so that its question is open again. An item goes with the answers about it."""
        with self.changing(return_id) as session:
            for row in stored_answers(session, return_id, key, seen):
                touch(session, found(session, ReturnRow, row.return_id).client_id)
                reopen_conflict(session, row, actor, self.local)
                for each in (row, *(follow_ups(session, row.return_id, row.key) if row.answer.get("addition") else ())):
                    session.delete(each)
            self._store.audit.record(session, actor, "answer_withdrawn", declaration=return_id)
            self.refresh_in(session, return_id)

    def _reconciled(
        self, session: Session, return_id: str, people: Sequence[reconciling.Stored], draft: DraftState | None
    ) -> tuple[Refreshed, list[reconciling.Reconciled]]:
        records = reconciling.papers_of(session, people)
        results = reconciling.reconcile(session, self.form, people, records, synthetic=self._store.synthetic)
        view = _with_draft(session, reconciling.view_of(results, return_id), draft)
        return Refreshed(view, {each.client.id: each.client.person for each in people}, records), results


def _with_draft(session: Session, view: ReturnView, draft: DraftState | None) -> ReturnView:
    """The same return as another provider holds it."""
    if draft is None:
        return view
    held = unsettled(session, draft.provider, view.id)
    return replace(view, draft=draft, unsettled=held.id if held else None)
