"""A person's papers and answers, and what reconciling them yields."""

from typing import Literal

from pydantic import Field

from bozza.core.model import Value
from bozza.core.reading import Reading
from bozza.i18n import Text

# Whole euros, days or a code. Never a name or an identifier: cells reach the assistant.
CellValue = int | str
Cells = dict[str, CellValue]

# The last part of the keys of two questions that can be answered for many papers at once, and an answer to the first.
WHAT, REMOVED = "what", "removed"
NOTHING = "nothing"


class Paper(Value):
    """One document. `sha256` is of the innermost file that holds it; `file` and `taken_at` can order photos.

    `corrected` names the fields that a person changed. `removed`: its file has left the folder that it came from.
    """

    id: str
    sha256: str
    file: str
    taken_at: str | None = None
    reading: Reading
    corrected: tuple[str, ...] = ()
    removed: bool = False


class Addition(Value):
    """Something that a person added without a paper. `topic` is an expense type, or another topic of the form.

    `id` starts the keys of the questions about it, and `facts` are canonical values by name. `number` is its
    place among a return's additions. In a joint return, it is the `spouses` if the other spouse made it.
    """

    id: str
    topic: str
    facts: dict[str, str] = {}
    number: int = 0
    spouses: bool = False


class Dossier(Value):
    """All that reconciling starts from: a person's papers and answers for one year.

    `answers` are canonical values by question key. A key that is a cell's name sets that cell.

    A joint return is two dossiers with the same papers. In each, `spouse` is the other's tax code; `declarant` is
    true in the one that is filed. `earlier` are last year's answers, to suggest those that last.
    `waiting` are the ids of files that were handed in and have given no paper yet. `by_hand` are the cells
    that a person filled in the draft where the papers gave nothing. `held_by_others` are the ids of the papers that
    someone who files apart has handed in too.
    """

    taxpayer: str
    year: int
    papers: tuple[Paper, ...] = ()
    answers: dict[str, str] = {}
    spouse: str | None = None
    declarant: bool = True
    added: tuple[Addition, ...] = ()
    earlier: dict[str, str] = {}
    by_hand: Cells = {}
    waiting: tuple[str, ...] = ()
    held_by_others: tuple[str, ...] = ()


class Choice(Value):
    """One of the answers that a question offers."""

    value: str
    label: Text


class Question(Value):
    """Something that only the person knows. `key` is short, stable between runs, and holds no identifier.

    `field` is the row or cell that it is about, `affects` the cells that the answer could change, and `papers`
    the ids of those to look at. Canonical answers: `yes` or `no`, a choice's value, `1234.56`, `365`,
    `2025-03-31`, a percentage as `0.8`, an upper-case code.

    A `shared` question has one answer for both spouses of a joint return.
    """

    key: str
    field: str
    text: Text
    type: Literal["yes_no", "choice", "money", "integer", "percent", "date", "code"]
    choices: tuple[Choice, ...] = ()
    minimum: int | None = None
    maximum: int | None = None
    pattern: str | None = None
    suggested: str | None = None
    affects: tuple[str, ...] = ()
    papers: tuple[str, ...] = ()
    shared: bool = False

    @property
    def topic(self) -> str:
        return self.key.rpartition(".")[2]


class Provenance(Value):
    """One thing that a cell rests on: a paper's field (in `reading.items[item]` if set), an answer, or a rule.

    `amount` is what it contributes, and `note` says why where that is not plain.
    """

    paper: str | None = None
    field: str | None = None
    item: int | None = None
    answer: str | None = None
    article: str | None = None
    amount: str | None = None
    note: Text | None = None


class Evidence(Value):
    """The value that the papers and answers give to one cell."""

    field: str
    value: CellValue
    sure: bool
    sources: tuple[Provenance, ...]


Why = Literal["duplicate", "wrong year", "other person", "replaced", "absorbed", "unreadable", "irrelevant", "removed"]


class Usage(Value):
    """Whether a paper counts. `related` is the paper that it repeats, continues, or gave way to.

    `reason` says in a sentence why it does not count; `remarks`, why a box or row of it was left out.
    """

    counts: bool
    why: Why | None = None
    related: str | None = None
    reason: Text | None = None
    remarks: tuple[Text, ...] = ()


class ListedExpense(Value):
    """One of the year's costs in the return. `amount` is the part that qualifies, before franchise and cap.

    `papers` are ids, `row` is where it went, and `dependant` the row of the relative whom it is for.
    `whom` is that person's name, and is restricted.
    """

    type: str
    label: Text
    amount: str
    sure: bool
    papers: tuple[str, ...] = ()
    row: str
    dependant: str | None = None
    whom: str = ""

    @property
    def title(self) -> Text:
        """Restricted."""
        return Text.joined([self.label, Text.verbatim(self.whom)]) if self.whom else self.label


class Member(Value):
    """Someone for whom a cost can be added. `key` and `label` identify nobody; `name` is restricted."""

    key: str
    label: Text
    row: str | None = None
    child: bool = False
    age: int | None = None
    name: str = ""


class Reconciliation(Value):
    """What reconciling yields: the cells' evidence, the use of each paper, and the questions.

    `questions` are still open; `settled` were answered, and are kept so that an answer can be changed.

    `missing` names papers that ought to exist. `checklist` holds reminders, which make nothing provisional.
    `prefilled` holds the cells of a pre-filled return among the papers, and `last_year` those of the year before.
    `details` are the columns that identify a person or a property, by name. They are restricted.
    `left_out` says, by its id, why an addition does not count.
    """

    evidence: tuple[Evidence, ...] = ()
    usages: dict[str, Usage] = Field({}, alias="standings")
    questions: tuple[Question, ...] = ()
    settled: tuple[Question, ...] = ()
    missing: tuple[Text, ...] = ()
    checklist: tuple[Text, ...] = ()
    expenses: tuple[ListedExpense, ...] = ()
    prefilled: Cells | None = None
    last_year: Cells | None = None
    members: tuple[Member, ...] = ()
    left_out: dict[str, Text] = {}
    details: dict[str, str] = {}
