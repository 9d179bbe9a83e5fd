"""The review package: everything that a person sees before approving, under one hash."""

import hashlib
from typing import Any, NamedTuple

from pydantic import Field

from bozza.core.hashing import canonical_plain
from bozza.core.model import Value
from bozza.drafts.provider import DraftState
from bozza.i18n import Text
from bozza.rules.dossier import CellValue, Paper, Provenance, Question, Usage
from bozza.rules.result import Comparison, Computation, Finding

PACKAGE_FORMAT = 2


class PageImage(NamedTuple):
    """A JPEG of one page, and the page's size in the points that boxes use."""

    jpeg: bytes
    width: float
    height: float


class Cell(Value):
    """`on_form` is false for a cell that only informs the calculation. `edited`: not what the papers give."""

    field: str
    label: Text
    value: CellValue
    sure: bool
    on_form: bool = True
    edited: bool = False
    sources: tuple[Provenance, ...] = ()


class ListedPaper(Paper):
    """`label` names its kind. `signature` is the verdict on a signed paper."""

    label: Text
    usage: Usage = Field(alias="standing")
    signature: str | None = None


class Answer(Value):
    """`confirmed` is false while only the assistant has relayed it."""

    key: str
    value: str
    confirmed: bool = True
    question: Question | None = None


class Snapshot(Value):
    """A return with its evidence and results. Restricted. It holds no time, so it always has the same hash.

    From `format` 2 on the hash covers codes and values but not our wording, which a release may improve.
    """

    format: int = 1
    form: str
    return_id: str
    year: int
    taxpayer: str
    name: str = ""
    draft: DraftState
    cells: tuple[Cell, ...] = ()
    papers: tuple[ListedPaper, ...] = ()
    answers: tuple[Answer, ...] = ()
    computation: Computation
    questions: tuple[Question, ...] = ()
    missing: tuple[Text, ...] = ()
    checklist: tuple[Text, ...] = ()
    findings: tuple[Finding, ...] = ()
    comparison: Comparison | None = None

    @property
    def beneath(self) -> list[ListedPaper]:
        """The papers that the result rests on."""
        cited = {source.paper for cell in self.cells for source in cell.sources}
        return [paper for paper in self.papers if paper.usage.counts or paper.id in cited]

    @property
    def outcome(self) -> int | None:
        line = self.computation.lines.get("outcome")
        return line.value if line else None

    @property
    def final(self) -> bool:
        faulty = any(finding.severity == "error" for finding in self.findings)
        relayed = any(not answer.confirmed for answer in self.answers)
        return self.outcome is not None and not (self.questions or faulty or relayed)

    @property
    def hashed(self) -> dict[str, Any]:
        # Defaults are left out so that a field added in a later release does not change a stored package's hash.
        whole = self.model_dump(mode="json", exclude_defaults=True)
        return whole if self.format == 1 else _without_wording(whole)

    @property
    def sha256(self) -> str:
        return hashlib.sha256(canonical_plain(self.hashed)).hexdigest()


def _without_wording(part: Any) -> Any:
    if isinstance(part, list):
        return [_without_wording(each) for each in part]
    if not isinstance(part, dict):
        return part
    if part.keys() == {"it", "en"}:
        return None
    if part.keys() - {"italian"} == {"code", "message"}:
        return {"code": part["code"]}
    return {name: _without_wording(each) for name, each in part.items()}
