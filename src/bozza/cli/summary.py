"""A prepared draft, for a person at a terminal and as JSON."""

import shutil
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import typer

from bozza.cli.explanation import shown
from bozza.cli.output import printable
from bozza.core.model import Problem
from bozza.core.reading import Reading
from bozza.documents.reader import reading_json
from bozza.drafts.report.words import WORDS
from bozza.drafts.reviews import Review
from bozza.drafts.snapshot import ListedPaper
from bozza.drafts.view import ReturnView
from bozza.i18n import Language, tr
from bozza.i18n.formats import euros_text
from bozza.rules.dossier import Question

_WORDS = {
    "removed": tr("no longer in the folder: see --drop-removed"),
    "how": tr("Answer with: bozza answer KEY=VALUE", "summary"),
    "report": tr("Report"),
}


@dataclass(frozen=True)
class Prepared:
    """`refused` are the files that never became papers; `removed` the papers whose file has left the folder."""

    review: Review
    view: ReturnView
    report: Path
    refused: Mapping[str, Problem]
    removed: set[str]

    @property
    def files(self) -> dict[str, str]:
        return {paper.id: paper.file for paper in self.review.snapshot.papers}


def result_json(view: ReturnView, files: Mapping[str, str], language: Language) -> dict[str, Any]:
    computation = view.computation
    return {
        "tax_year": view.year,
        "final": view.final,
        "error": computation.refusal and computation.refusal.as_json(language),
        "draft": {cell: view.draft.cells[cell] for cell in view.form.in_order(view.draft.cells)},
        "lines": {name: line.value for name, line in computation.lines.items()},
        "provisional": view.provisional,
        "questions": [
            {
                "field": field,
                "text": question.text.say(language),
                "key": question.key,
                "type": question.type,
                "choices": [choice.value for choice in question.choices],
                "suggested": question.suggested,
                "files": [files[paper] for paper in question.papers if paper in files],
            }
            for question in view.questions
            for field in _rows_in_doubt(question, view)
        ],
    }


def prepared_json(prepared: Prepared, language: Language) -> dict[str, Any]:
    snapshot, comparison = prepared.review.snapshot, prepared.review.snapshot.comparison
    documents = [
        reading_json(paper.file, paper.reading, language)
        | {"counts": paper.usage.counts, "why": paper.usage.why, "signature": paper.signature}
        for paper in snapshot.papers
    ]
    documents += [
        reading_json(name, Reading(error=problem), language) | {"counts": False, "why": "unreadable", "signature": None}
        for name, problem in prepared.refused.items()
    ]
    caveats = dict.fromkeys(caveat for line in snapshot.computation.lines.values() for caveat in line.caveats)
    return {
        "taxpayer": snapshot.taxpayer,
        "documents": documents,
        **result_json(prepared.view, prepared.files, language),
        "missing": [text.say(language) for text in snapshot.missing],
        "checklist": [text.say(language) for text in snapshot.checklist],
        "caveats": [text.say(language) for text in caveats],
        "validations": [each.model_dump() | {"text": each.text.say(language)} for each in snapshot.findings],
        "differences": [each.model_dump() for each in comparison.differences] if comparison else [],
        "comparison": comparison and comparison.status,
        "payments": [each.model_dump(mode="json", exclude={"label"}) for each in snapshot.computation.payments],
        "review": {"id": prepared.review.id, "sha256": prepared.review.sha256, "report": str(prepared.report)},
    }


def _rows_in_doubt(question: Question, view: ReturnView) -> list[str]:
    """A question is listed under each filled row that it could change, so that no such row looks settled."""
    filled = {cell.split(".")[0] for cell in view.draft.cells} - {question.field.split(".")[0]}
    return [question.field, *dict.fromkeys(row for name in question.affects if (row := name.split(".")[0]) in filled)]


def print_prepared(prepared: Prepared, language: Language) -> None:
    snapshot, words = prepared.review.snapshot, _words(language)
    papers = [_paper_line(paper, paper.id in prepared.removed, language) for paper in snapshot.papers]
    _section(
        words["papers"],
        [*papers, *(f"✗ {name}: {problem.text.say(language)}" for name, problem in prepared.refused.items())],
    )
    _section(words["missing"], (text.say(language) for text in snapshot.missing))
    _section(words["findings"], (f"{words[each.severity]}: {each.text.say(language)}" for each in snapshot.findings))
    if snapshot.comparison:
        differences = [
            f"{each.field}: {words['ours']} {shown(each.ours or 0, language)}, "
            f"{words['prefilled']} {shown(each.prefilled or 0, language)}{_effect(each.effect, language)}"
            for each in snapshot.comparison.differences
        ]
        _section(words["differences"], [*differences, snapshot.comparison.consequence.say(language)])
    _section(words["checklist"], (text.say(language) for text in snapshot.checklist))
    if snapshot.questions:
        typer.secho(f"\n{words['questions']}. {words['how']}", bold=True)
        for question in snapshot.questions:
            print_question(question, prepared.files, language)
    print_result(prepared.view, language)
    print(f"{words['report']}: {prepared.report}")


def print_result(view: ReturnView, language: Language) -> None:
    words, lines = _words(language), view.computation.lines
    if view.computation.refusal:
        why = view.computation.refusal.text.say(language)
        typer.secho(f"\n{words['refused']}. {why}", fg="red")
        return
    whole = lines["outcome"].value is not None
    amount = lines["outcome" if whole else "irpef_settled"].value
    if amount is None:
        headline = words["unknown_outcome"]
    elif amount:
        headline = f"{words['refund' if amount < 0 else 'debit']}: {euros_text(abs(amount), language)}"
    else:
        headline = words["even"]
    state = words["final" if view.final else "provisional"].lower()
    typer.secho(f"\n{headline} ({state})", bold=True, fg="green" if view.final else "yellow")
    print(*([] if whole or amount is None else [words["main_tax_only"]]), words["not_filed"])


def print_question(question: Question, files: Mapping[str, str], language: Language) -> None:
    words = _words(language)
    typer.secho(f"\n  {question.key}", fg="cyan")
    hints = [f"{choice.value}: {choice.label.say(language)}" for choice in question.choices]
    hints += [f"{words['yes']} / {words['no']}"] if question.type == "yes_no" else []
    hints += [f"{words['suggested']}: {question.suggested}"] if question.suggested else []
    hints += dict.fromkeys(f"→ {files[paper]}" for paper in question.papers if paper in files)
    _entries([question.text.say(language), *hints], "    ")


def _paper_line(paper: ListedPaper, removed: bool, language: Language) -> str:
    words, usage = _words(language), paper.usage
    name = f"{paper.file} > {paper.reading.member}" if paper.reading.member else paper.file
    notes = [paper.reading.error.text.say(language) if paper.reading.error else paper.label.say(language)]
    notes += [words[usage.why].lower()] if usage.why and not paper.reading.error else []
    notes += [f"{words['signature'].lower()} {paper.signature}"] if paper.signature else []
    notes += [words["removed"]] if removed else []
    return f"{'✓' if usage.counts else '✗'} {name}: {'; '.join(notes)}"


def _effect(effect: int | None, language: Language) -> str:
    if not effect:
        return ""
    return (
        f" ({euros_text(abs(effect), language)} {_words(language)['against_you' if effect > 0 else 'in_your_favour']})"
    )


def _section(heading: str, entries: Iterable[str]) -> None:
    if listed := list(entries):
        typer.secho(f"\n{heading}", bold=True)
        _entries(listed, "  ")


def _entries(entries: Iterable[str], indent: str) -> None:
    width = min(shutil.get_terminal_size((110, 24)).columns, 110)
    for entry in entries:
        print(textwrap.fill(printable(entry), width, initial_indent=indent, subsequent_indent=f"{indent}  "))


def _words(language: Language) -> dict[str, str]:
    return {name: text.say(language) for name, text in (WORDS | _WORDS).items()}
