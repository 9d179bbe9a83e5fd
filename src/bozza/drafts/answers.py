"""Finding the question that a key means, and keeping its answer under the right spouse, or under both."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.drafts.reconciling import filed_together
from bozza.drafts.snapshot import SPOUSE, Answer
from bozza.drafts.typed_answers import canonical_answer, relayed_answer
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.rules.dossier import Question
from bozza.store.columns import now
from bozza.store.tables.returns import AnswerRow


def answer_to(view: ReturnView, key: str, typed: str, *, confirmed: bool) -> tuple[list[str], Answer]:
    """The checked answer, and the ids of the returns that take it."""
    key, own, other = key.strip(), view, view.spouse
    if other and view.declarant and key.casefold().startswith(SPOUSE):
        key, own, other = key[len(SPOUSE) :], other, view
    question = _question(own, key)
    if other and not question and (theirs := _question(other, key)) and theirs.shared:
        question = theirs
    if question is None and not confirmed:
        raise BozzaError("unknown_question", tr("There is no such question."))
    key = question.key if question else key
    if question and (not confirmed or question.key != question.field or question.type != "code"):
        value = (canonical_answer if confirmed else relayed_answer)(question, typed)
    else:
        value = _cell_value(view, key, typed)
    return_ids = [own.id, other.id] if other and question and question.shared else [own.id]
    return return_ids, Answer(key=key, value=value, confirmed=confirmed, question=question)


def store_answer(session: Session, return_ids: Sequence[str], answer: Answer, actor: str, seen: str | None) -> None:
    _check_seen(session.get(AnswerRow, (return_ids[0], answer.key)), seen)
    for return_id in return_ids:
        row = session.get(AnswerRow, (return_id, answer.key))
        if row and not answer.confirmed and Answer.model_validate(row.answer).confirmed:
            raise BozzaError("already_answered", tr("A person has answered this question; only they can change it."))
        row = row or AnswerRow(return_id=return_id, key=answer.key)
        row.answer, row.given_by, row.given_at = answer.model_dump(mode="json"), actor, now()
        session.add(row)


def stored_answers(session: Session, return_id: str, key: str, seen: str | None) -> list[AnswerRow]:
    """The answer under this key, and its twin in the spouse's return if the question is shared."""
    pair = filed_together(session, return_id)
    if return_id != pair[-1] and key.startswith(SPOUSE):
        return_id, key = pair[-1], key.removeprefix(SPOUSE)
    _check_seen(row := session.get(AnswerRow, (return_id, key)), seen)
    if row is None:
        raise BozzaError("unknown_question", tr("No answer is stored under {key!r}.").format(key=key))
    question = Answer.model_validate(row.answer).question
    twins = (session.get(AnswerRow, (each, key)) for each in pair if each != return_id and question and question.shared)
    return [row, *filter(None, twins)]


def follow_ups(session: Session, return_id: str, item_id: str) -> list[AnswerRow]:
    """The answers to the questions that an item raised."""
    about = AnswerRow.key.startswith(f"{item_id}.", autoescape=True)
    return list(session.scalars(select(AnswerRow).filter_by(return_id=return_id).where(about)))


def _question(view: ReturnView, key: str) -> Question | None:
    earlier = [answer.question for answer in view.answers if answer.question and not answer.addition]
    asked = (*earlier, *view.reconciliation.settled, *view.questions)
    return {each.key.casefold(): each for each in asked}.get(key.casefold())


def _cell_value(view: ReturnView, cell: str, typed: str) -> str:
    if view.form.is_detail(cell):
        return view.form.parse_detail(cell, typed)
    try:
        view.form.label(cell)
    except BozzaError:
        message = tr("{cell!r} is neither a question nor a cell. `bozza answer` alone lists the questions.")
        raise BozzaError("unknown_question", message.format(cell=cell)) from None
    return str(view.form.parse_cell(cell, typed))


def _check_seen(row: AnswerRow | None, seen: str | None) -> None:
    if seen is not None and seen != (row.answer["value"] if row else ""):
        raise BozzaError("version_conflict", tr("That answer has changed. Look again, then retry."))
