"""A person's papers and answers, and what reconciling them yields."""

from typing import Literal

from pydantic import Field

from bozza.core.model import Value
from bozza.core.reading import Reading
from bozza.i18n import Text

# Whole euros, days or a code. Never a name or an identifier: cells reach the assistant.
CellValue = int | str
Cells = dict[str, CellValue]


class Paper(Value):
    """One document. `sha256` is of the innermost file that holds it; `file` and `taken_at` can order photos."""

    id: str
    sha256: str
    file: str
    taken_at: str | None = None
    reading: Reading


class Dossier(Value):
    """`answers` are canonical values by question key. A key that is a cell's name sets that cell."""

    taxpayer: str
    year: int
    papers: tuple[Paper, ...] = ()
    answers: dict[str, str] = {}


class Choice(Value):
    value: str
    label: Text


class Question(Value):
    """Something that only the person knows. `key` is short, stable between runs, and holds no identifier.

    `field` is the row or cell that it is about, `affects` the cells that the answer could change, and `papers`
    the ids of those to look at. Canonical answers: `yes` or `no`, a choice's value, `1234.56`, `365`,
    `2025-03-31`, a percentage as `0.8`, an upper-case code.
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


Why = Literal["duplicate", "wrong year", "other person", "replaced", "absorbed", "unreadable", "irrelevant"]


class Usage(Value):
    """Whether a paper counts. `related` is the paper that it repeats, continues, or gave way to."""

    counts: bool
    why: Why | None = None
    related: str | None = None


class Reconciliation(Value):
    """`questions` are still open; `settled` were answered, and are kept so that an answer can be changed.

    `missing` names papers that ought to exist. `checklist` holds reminders, which make nothing provisional.
    `prefilled` holds the cells of a pre-filled return among the papers.
    """

    evidence: tuple[Evidence, ...] = ()
    usages: dict[str, Usage] = Field({}, alias="standings")
    questions: tuple[Question, ...] = ()
    settled: tuple[Question, ...] = ()
    missing: tuple[Text, ...] = ()
    checklist: tuple[Text, ...] = ()
    prefilled: Cells | None = None
