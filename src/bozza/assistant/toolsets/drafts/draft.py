"""A draft, its results and its open questions."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, Self

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.documents.papers import Mention
from bozza.assistant.views import (
    DATE,
    FORM_CODE,
    NUMBER,
    PAGE_BYTES,
    WITHHELD,
    CellName,
    Code,
    Cursor,
    Id,
    ProviderName,
    View,
    page_of,
    shaped,
    shown,
)
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.drafts.provider import DraftState
from bozza.drafts.snapshot import total_outcome
from bozza.drafts.view import ReturnView
from bozza.intake.papers import PaperRecord
from bozza.rules import dossier
from bozza.rules.dossier import CellValue, Why
from bozza.tools.tool import Effect

_PAPERS_SHOWN = 5

Given = str | bool | int | float


class WhichDraft(Arguments):
    declaration_id: Id
    provider: ProviderName = "local"


class DraftPage(WhichDraft):
    cursor: Cursor = 0


class Reply(Arguments):
    declaration_id: Id
    key: str = Field(max_length=200)
    answer: Given = Field(description="yes, no, a choice's value, 1234.56, 2025-03-31 or a code")


class Draft(View):
    """The cells of a return at one version. `identity` is masked. Cells are named by row and column."""

    declaration_id: Id
    provider: Code
    version: int
    identity: str
    synthetic_data: bool
    cells: dict[CellName, CellValue | None]

    @classmethod
    def of(cls, state: DraftState, **more: Any) -> Self:
        return cls(
            declaration_id=state.declaration_id,
            provider=state.provider,
            version=state.version,
            identity=state.identity,
            synthetic_data=state.synthetic_data,
            cells={name: shown(value) for name, value in state.cells.items()},
            **more,
        )


class Cited(Mention):
    """A paper in question. `expense` and `amount` are what it gives the return meanwhile; `url` shows it."""

    expense: Code | None
    amount: str | None
    url: str | None


class Question(View):
    """Something that only the person can settle.

    `suggested` is what Bozza assumes meanwhile. It is not the person's answer.
    """

    key: str
    field: CellName
    text: str
    type: Code
    choices: dict[str, str]
    maximum: int | None
    suggested: str | None
    documents: list[Cited]


class Declaration(Draft):
    """A draft with its results and open questions.

    `lines` leaves out results that are a settled zero; null is unknown. `provisional` names those that an open
    question or an unconfirmed answer could change. `refusal` says why Bozza cannot compute this case. `left_out`
    counts the papers that do not count, by reason.
    """

    client_id: Id
    year: int
    spouse_declaration_id: Id | None = None
    joint_outcome: int | None = None
    final: bool
    reconciliation_required: bool
    refusal: str | None
    lines: dict[Code, int | None]
    provisional: list[Code]
    missing: list[str]
    left_out: dict[Why, int]
    checklist: list[str]
    unconfirmed_answers: list[str]
    open_questions: int
    questions: list[Question] = []
    next_cursor: int | None = None
    next: str


class Relayed(View):
    key: str
    confirmed: bool
    version: int
    outcome: int | None
    open_questions: int
    next_question: Question | None


@capability(Effect.READ, outside=True)
def get_declaration_draft(bench: Workbench, given: DraftPage) -> Declaration:
    """A declaration's cells, version and results, the papers that are missing, and a page of questions for
    the person. Line `outcome` is what they pay, or get back if negative.
    """
    view = bench.view(given.declaration_id, given.provider)
    declaration = _declaration(view)
    room = PAGE_BYTES - len(declaration.model_dump_json().encode())
    questions, next_cursor = page_of(asked(bench, view, view.questions), given.cursor, room)
    return declaration.model_copy(update={"questions": questions, "next_cursor": next_cursor})


@capability(Effect.DRAFT, replaces=True)
def answer_question(bench: Workbench, given: Reply) -> Relayed:
    """Relay the person's own answer to a question; never guess one. It stays unconfirmed, and what rests on it
    provisional, until they accept it on the desk.
    """
    returns = bench.office.returns
    answer, view = returns.answer(given.declaration_id, given.key, as_typed(given.answer), ACTOR, confirmed=False)
    return Relayed(
        key=answer.key,
        confirmed=answer.confirmed,
        version=view.draft.version,
        outcome=view.computation.lines["outcome"].value,
        open_questions=len(view.questions),
        next_question=next(iter(asked(bench, view, view.questions[:1])), None),
    )


def quoting(view: ReturnView) -> Callable[[str], str]:
    """A sentence of ours may quote a cell. This takes out of it the values that `shown` would withhold."""
    given = [each.value for each in view.reconciliation.evidence]
    values = {value for value in (*view.cells.values(), *given) if isinstance(value, str)}
    withheld = sorted((value for value in values if value and shown(value) != value), key=len, reverse=True)

    def without_them(sentence: str) -> str:
        for value in withheld:
            sentence = sentence.replace(value, WITHHELD)
        return sentence

    return without_them


def as_typed(given: Given) -> str:
    return f"{Decimal(str(given)):f}" if isinstance(given, float) else str(given)


def _declaration(view: ReturnView) -> Declaration:
    refusal = view.computation.refusal
    lines = {name: line.value for name, line in view.computation.lines.items() if line.value != 0 or name == "outcome"}
    return Declaration.of(
        view.draft,
        client_id=view.client_id,
        year=view.year,
        spouse_declaration_id=view.spouse.id if view.spouse else None,
        joint_outcome=total_outcome(view.halves) if view.spouse else None,
        final=view.final,
        reconciliation_required=view.unsettled is not None,
        refusal=refusal and quoting(view)(refusal.message),
        lines=lines,
        provisional=view.provisional,
        missing=[text.en for text in view.reconciliation.missing],
        left_out=Counter(each.why for each in view.reconciliation.usages.values() if each.why),
        checklist=[text.en for text in view.reconciliation.checklist],
        unconfirmed_answers=[answer.key for answer in view.answers if not answer.confirmed],
        open_questions=len(view.questions),
        next=_next_step(view),
    )


def _next_step(view: ReturnView) -> str:
    if view.unsettled:
        return "An edit is under way or uncertain. If this lasts, ask the person to settle it on the desk."
    tell = "Tell the person what is missing or left out, and the checklist. get_interview has more to ask."
    if view.spouse and view.spouse.questions and not view.questions:
        return f"{tell} Then call get_declaration_draft with spouse_declaration_id, which has questions."
    if view.questions:
        return f"{tell} Ask the questions, and call answer_question for each. prepare_review also works without."
    return f"{tell} Then call validate_declaration and prepare_review."


def asked(bench: Workbench, view: ReturnView, questions: Sequence[dossier.Question]) -> list[Question]:
    papers = {}
    if cited := {paper for question in questions for paper in question.papers[:_PAPERS_SHOWN]}:
        papers = {record.paper.id: _cited(bench, view, record) for record in bench.office.papers.with_ids(cited)}
    said = quoting(view)
    return [_question(question, said(question.text.en), papers) for question in questions]


def _cited(bench: Workbench, view: ReturnView, record: PaperRecord) -> Cited:
    paper = record.paper.id
    expense = next((each for each in view.reconciliation.expenses if paper in each.papers), None)
    amount = shaped(expense.amount, NUMBER) if expense else None
    return Cited.of(record, expense=expense and expense.type, amount=amount, url=bench.link(f"/papers/{paper}"))


def _question(question: dossier.Question, text: str, papers: Mapping[str, Cited]) -> Question:
    choices = {choice.value: choice.label.en for choice in question.choices}
    listed = question.suggested in (*choices, "yes", "no")
    return Question(
        key=question.key,
        field=question.field,
        text=text,
        type=question.type,
        choices=choices,
        maximum=question.maximum,
        suggested=question.suggested if listed else shaped(question.suggested, NUMBER, DATE, FORM_CODE),
        documents=[papers[each] for each in question.papers[:_PAPERS_SHOWN] if each in papers],
    )
