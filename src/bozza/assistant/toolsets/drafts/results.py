"""Checking, explaining and comparing a draft."""

from typing import Literal

from pydantic import Field

from bozza.assistant.capability import capability
from bozza.assistant.toolsets.drafts.advice import YearOnYear
from bozza.assistant.toolsets.drafts.draft import DraftPage, WhichDraft, quoting
from bozza.assistant.views import CellName, Code, View, page_of, shown
from bozza.assistant.workbench import Workbench
from bozza.core.errors import BozzaError
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.rules.dossier import CellValue
from bozza.tools.tool import Effect


class WhichLine(WhichDraft):
    line: str = Field("outcome", description="A line's name, or its number on form 730-3")


class Against(DraftPage):
    against: Literal["prefilled", "last_year"] = "prefilled"


class FindingView(View):
    code: Code
    severity: Literal["error", "warning", "info"]
    field: CellName | None
    text: str


class Validation(View):
    """What checking a draft found. `valid`: no finding is an error. `final`: nothing is left to ask or to confirm."""

    version: int
    valid: bool
    final: bool
    open_questions: int
    findings: list[FindingView]
    next_cursor: int | None


class Operand(View):
    name: CellName
    label: str
    value: CellValue | None


class Explanation(View):
    name: Code
    label: str
    number: str | None
    value: int | None
    formula: str
    reason: str | None
    article: str
    uses: list[Operand]
    provisional_on: list[CellName]
    caveats: list[str]


class Difference(View):
    """A cell on which two returns disagree.

    `effect`: by how many euros our value raises the outcome; negative is a gain.
    """

    field: CellName
    label: str
    ours: CellValue | None
    prefilled: CellValue | None
    effect: int | None


class Comparison(View):
    """A draft set beside another return.

    Against last year, `consequence` sums up `last_year`, and there are no `differences`.
    """

    status: Literal["accepted", "changed"]
    consequence: str
    differences: list[Difference]
    last_year: YearOnYear | None = None
    next_cursor: int | None


@capability(Effect.READ, outside=True)
def validate_declaration(bench: Workbench, given: DraftPage) -> Validation:
    """Check a draft against the form's rules."""
    view = bench.view(given.declaration_id, given.provider)
    said = quoting(view)
    found = [FindingView(code=f.code, severity=f.severity, field=f.field, text=said(f.text.en)) for f in view.findings]
    findings, next_cursor = page_of(found, given.cursor)
    return Validation(
        version=view.draft.version,
        valid=all(finding.severity != "error" for finding in found),
        final=view.final,
        open_questions=len(view.questions),
        findings=findings,
        next_cursor=next_cursor,
    )


@capability(Effect.READ, outside=True)
def explain_line(bench: Workbench, given: WhichLine) -> Explanation:
    """Why a result is what it is: its formula, its article of law, and the lines and cells that went into it."""
    view, wanted = bench.view(given.declaration_id, given.provider), given.line.strip().lower()
    said = quoting(view)
    for line in view.computation.lines.values():
        if wanted in (line.name, *(line.number.split("/") if line.number else ())):
            return Explanation(
                name=line.name,
                label=line.label.en,
                number=line.number,
                value=line.value,
                formula=said(line.formula),
                reason=line.reason and said(line.reason.en),
                article=line.article,
                uses=[_operand(view, name) for name in line.uses],
                provisional_on=list(line.provisional_on),
                caveats=[said(caveat.en) for caveat in line.caveats],
            )
    raise BozzaError("unknown_line", tr("There is no such line."))


@capability(Effect.READ, outside=True)
def compare_declarations(bench: Workbench, given: Against) -> Comparison:
    """Where a draft differs from the pre-filled return or from last year's, and what that does to the outcome."""
    view = bench.view(given.declaration_id, given.provider)
    if given.against == "last_year":
        return _with_last_year(view)
    if (comparison := view.comparison) is None:
        raise BozzaError("no_prefilled_return", tr("No pre-filled return is among the papers."))
    found = [
        Difference(
            field=each.field,
            label=view.form.label(each.field).en,
            ours=shown(each.ours),
            prefilled=shown(each.prefilled),
            effect=each.effect,
        )
        for each in comparison.differences
    ]
    differences, next_cursor = page_of(found, given.cursor)
    return Comparison(
        status=comparison.status,
        consequence=comparison.consequence.en,
        differences=differences,
        next_cursor=next_cursor,
    )


def _with_last_year(view: ReturnView) -> Comparison:
    # Here, since the report's package is slow to import.
    from bozza.drafts.report.change import change_text

    if (change := view.year_on_year) is None:
        raise BozzaError(
            "no_last_year",
            tr("There is no return of last year to compare with."),
        )
    said = change_text(change).en
    return Comparison(
        status="changed", consequence=said, differences=[], last_year=YearOnYear.of(change), next_cursor=None
    )


def _operand(view: ReturnView, name: str) -> Operand:
    if line := view.computation.lines.get(name):
        return Operand(name=name, label=line.label.en, value=line.value)
    return Operand(name=name, label=view.form.label(name).en, value=shown(view.cells.get(name)))
