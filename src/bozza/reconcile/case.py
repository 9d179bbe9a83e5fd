"""One reconciliation: which papers count, and what was asked about them.

One rule ties it to the ledger: a cell is sure unless an open question affects it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bozza.i18n import Text, tr
from bozza.reconcile.accounts import Accounts, FilledPart
from bozza.reconcile.document import Document, Excerpt
from bozza.reconcile.facts import Fact, as_read
from bozza.reconcile.ledger import Ledger, row_of
from bozza.rules.dossier import (
    WHAT,
    Cells,
    Choice,
    Dossier,
    Evidence,
    Provenance,
    Question,
    Reconciliation,
    Usage,
    Why,
)

AnswerType = Literal["yes_no", "choice", "money", "integer", "percent", "date", "code"]

_CONFIRM = tr("I am not sure that I read {what} correctly. What does the paper say?")
_CHECKED = Choice(value="continue", label=tr("I have checked: go on"))


@dataclass(frozen=True)
class Layout:
    """What reconciling needs to know of a form: the order of its cells, its like rows, and its largest amount."""

    order: Callable[[str], Any]
    row_names: Callable[[str], Iterable[str]]
    most_money: int


class Case:
    """A return while it is being put together from a dossier."""

    def __init__(self, dossier: Dossier, layout: Layout) -> None:
        self._layout = layout
        self.taxpayer = dossier.taxpayer
        self.spouse = dossier.spouse
        self.declarant = dossier.declarant
        self.year = dossier.year
        self.answers = dossier.answers
        self.earlier = dossier.earlier
        self.by_hand = dossier.by_hand
        self.held_by_others = frozenset(dossier.held_by_others)
        self.usages = {paper.id: Usage(counts=True) for paper in dossier.papers}
        self.missing: list[Text] = []
        self.checklist: list[Text] = []
        self.left_out: dict[str, Text] = {}
        self.details: dict[str, str] = {}
        self.last_year: Cells | None = None
        self.ledger = Ledger(layout.row_names)
        self._answered_tags = {key.partition(".")[0] for key in dossier.answers}
        self._questions: dict[str, Question] = {}
        self._about_whole_papers: set[str] = set()
        self._accounts = Accounts()

    def set_aside(
        self, document: Document, why: Why, related: Document | None = None, reason: Text | None = None
    ) -> None:
        """Only for a reason that is sure, or that a question stands behind."""
        self._accounts.claim_papers(document.ids)
        for paper in document.ids:
            self.usages[paper] = Usage(counts=False, why=why, related=related.id if related else None, reason=reason)

    def use(self, *parts: Document | Excerpt | Provenance) -> None:
        """For a paper or a value that shaped the draft, though no cell cites it."""
        for part in parts:
            if isinstance(part, Document):
                self._accounts.claim_papers(part.ids)
            else:
                self._accounts.claim([part.source if isinstance(part, Excerpt) else part])

    def follow(self, document: Document, excerpts: Iterable[Excerpt], name: Text, cells: Sequence[str]) -> None:
        """A filled box, or the values of a row, that must reach a cell, be used or be left: else it is asked about."""
        self._accounts.follow(document, FilledPart(tuple(excerpts), name, tuple(cells)))

    def leave(self, excerpt: Excerpt, reason: Text) -> None:
        """A box or row that surely stays out of the draft. The report gives the reason."""
        self.use(excerpt)
        for paper in excerpt.papers:
            usage = self.usages[paper]
            self.usages[paper] = usage.model_copy(update={"remarks": tuple(dict.fromkeys((*usage.remarks, reason)))})

    def said_to_be(self, document: Document) -> str | None:
        """The answer to "what is this?". The step that deals with such papers then takes it up."""
        return self.answers.get(f"{document.tag}.{WHAT}")

    def best_first(self, documents: Iterable[Document]) -> list[Document]:
        """The order in which copies are kept: a corrected one, then one already answered about, then the surer."""

        def rank(document: Document) -> tuple[bool, bool, int, str, int, str, str]:
            file = document.papers[0].file
            return (
                not document.corrected,
                document.tag not in self._answered_tags,
                -document.sure_values,
                document.tag,
                len(file),
                file,
                document.id,
            )

        return sorted(documents, key=rank)

    def ask(
        self,
        key: str,
        text: Text,
        cells: Sequence[str],
        papers: Sequence[str] = (),
        *,
        type: AnswerType = "yes_no",
        suggested: str | None = None,
        choices: Sequence[Choice] = (),
        maximum: int | None = None,
        pattern: str | None = None,
        shared: bool = False,
    ) -> Fact:
        """The answer, or the suggestion while there is none. A `shared` one is put once to a couple."""
        earlier = self._questions[key].affects if key in self._questions else ()
        affects = tuple(dict.fromkeys((*earlier, *cells)))
        refund = type == "money" and (suggested or "").startswith("-")
        self._questions[key] = Question(
            key=key,
            field=affects[0],
            text=text,
            type=type,
            choices=tuple(choices),
            minimum=-self._layout.most_money if refund else None if maximum is None else 0,
            maximum=maximum,
            pattern=pattern,
            suggested=suggested,
            affects=affects,
            papers=tuple(papers),
            shared=shared and self.spouse is not None,
        )
        if key in self.answers:
            return Fact(self.answers[key], (Provenance(answer=key),))
        return Fact(suggested or "")

    def ask_to_check(
        self, key: str, text: Text, cells: Sequence[str], papers: Sequence[str] = (), *, shared: bool = False
    ) -> None:
        """For what no answer can supply: the cells stay open until a paper is added or the person has looked."""
        self.ask(key, text, cells, papers, type="choice", choices=[_CHECKED], shared=shared)

    def ask_about(
        self, document: Document, topic: str, text: Text, cells: Sequence[str], *, likely: bool, shared: bool = False
    ) -> bool:
        """A yes or no on which the whole paper hangs: until then, nothing that it gives is sure."""
        key = f"{document.tag}.{topic}"
        self._about_whole_papers.add(key)
        return self.ask(key, text, cells, document.ids, suggested="yes" if likely else "no", shared=shared).yes

    def read(
        self, excerpt: Excerpt, what: Text, cells: Sequence[str], type: AnswerType = "money", maximum: int | None = None
    ) -> Fact:
        """The value on the paper, put to the person if it is not sure."""
        if self._is_settled(excerpt):
            return as_read(excerpt)
        text = _CONFIRM.format(what=what)
        answer = self.ask(
            excerpt.key, text, cells, excerpt.papers, type=type, suggested=excerpt.value, maximum=maximum, shared=True
        )
        return Fact(answer.value, (excerpt.source, *answer.sources))

    def read_code(self, excerpt: Excerpt, what: Text, cells: Sequence[str], codes: Sequence[object]) -> Fact:
        """As `read`, for a box that can hold only one of `codes`."""
        allowed = [str(code) for code in codes]
        if self._is_settled(excerpt) and excerpt.value in allowed:
            return as_read(excerpt)
        choices = [Choice(value=code, label=Text.verbatim(code)) for code in allowed]
        suggested = excerpt.value if excerpt.value in allowed else allowed[0]
        text = _CONFIRM.format(what=what)
        answer = self.ask(
            excerpt.key, text, cells, excerpt.papers, type="choice", choices=choices, suggested=suggested, shared=True
        )
        return Fact(answer.value, (excerpt.source, *answer.sources))

    def _is_settled(self, excerpt: Excerpt) -> bool:
        """An answer outranks a later reading, however sure; a correction outranks both."""
        return excerpt.corrected or (excerpt.sure and excerpt.key not in self.answers)

    def closed_accounts(self) -> Accounts:
        """With what the cells cite and the questions name. To say that a paper is in order is not yet to use it."""
        self._accounts.claim(source for sources in self.ledger.sources.values() for source in sources)
        for key, question in self._questions.items():
            if not (key in self._about_whole_papers and self.answers.get(key) == "yes"):
                self._accounts.claim_papers(question.papers)
        for page, usage in self.usages.items():
            if usage.counts and usage.related:
                self._accounts.claim_papers((page, usage.related))
        return self._accounts

    def result(self, prefilled: Cells | None) -> Reconciliation:
        cells = self.ledger.cells()
        questions = self._asked(cells)
        unanswered = [question for question in questions if question.key not in self.answers]
        still_open = [question for question in unanswered if not self.ledger.set_by_answer.issuperset(question.affects)]
        doubted = {cell for question in still_open for cell in question.affects}
        evidence = [
            Evidence(
                field=cell,
                value=cells[cell],
                sure=cell in self.ledger.set_by_answer or doubted.isdisjoint((cell, row_of(cell))),
                sources=tuple(self.ledger.sources[cell]),
            )
            for cell in sorted(cells, key=self._layout.order)
        ]
        return Reconciliation(
            evidence=tuple(evidence),
            usages=dict(sorted(self.usages.items())),
            questions=tuple(still_open),
            settled=tuple(question for question in questions if question.key in self.answers),
            missing=tuple(dict.fromkeys(self.missing)),
            checklist=tuple(dict.fromkeys(self.checklist)),
            prefilled=prefilled,
            last_year=self.last_year,
            left_out=self.left_out,
            details=dict(sorted(self.details.items())),
        )

    def _asked(self, cells: Cells) -> list[Question]:
        """In the form's order. A question about a whole paper also affects every cell that the paper feeds."""
        fed_by: dict[str | None, dict[str, None]] = defaultdict(dict)
        for cell in sorted(cells):
            for source in self.ledger.sources[cell]:
                fed_by[source.paper][cell] = None
        questions = dict(self._questions)
        for key in self._about_whole_papers:
            question = questions[key]
            fed = (cell for paper in question.papers for cell in fed_by[paper] if row_of(cell) not in question.affects)
            questions[key] = question.model_copy(update={"affects": tuple(dict.fromkeys((*question.affects, *fed)))})
        return sorted(questions.values(), key=lambda question: self._layout.order(question.field))
