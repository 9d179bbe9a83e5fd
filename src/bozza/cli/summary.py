"""A prepared draft, for a person at a terminal and as JSON."""

import shutil
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from typing import Any

import typer

from bozza.app.prepare import Prepared
from bozza.cli.explanation import shown
from bozza.cli.output import printable
from bozza.documents.reader import reading_json
from bozza.drafts.report.change import absent_text, change_text
from bozza.drafts.report.readable import answer_text, sorted_checklist
from bozza.drafts.report.words import WORDS
from bozza.drafts.snapshot import SPOUSE, ListedPaper, Snapshot, all_questions, couple_key, total_outcome
from bozza.drafts.view import ReturnView
from bozza.i18n import Language, Text, tr
from bozza.i18n.formats import euros_text
from bozza.rules.advice import Suggestion, YearOnYear
from bozza.rules.dossier import WHAT, Question

_WORDS = {
    "all_at_once": tr("If none of the unknown files matters: bozza answer all.what=nothing"),
    "how": tr("Answer with: bozza answer KEY=VALUE", "summary"),
    "details": tr("To fill in on the form, with no effect on the tax (bozza answer NAME=VALUE)"),
    "report": tr("Report"),
}


def couple_json(view: ReturnView, files: Mapping[str, str], language: Language) -> dict[str, Any]:
    """One person's result, and in the declarant's half of a joint return also the spouse's and the couple's."""
    result = result_json(view, files, language)
    if view.spouse and view.declarant:
        spouse = result_json(view.spouse, files, language)
        keys = {question.key: couple_key(question.key, question) for question in view.spouse.questions}
        spouse["questions"] = [each | {"key": keys[each["key"]]} for each in spouse["questions"]]
        result |= {"spouse": spouse, "joint_outcome": total_outcome(view.halves)}
    return result


def result_json(view: ReturnView, files: Mapping[str, str], language: Language) -> dict[str, Any]:
    computation = view.computation
    return {
        "tax_year": view.year,
        "final": view.final,
        "error": computation.refusal and computation.refusal.as_json(language),
        "draft": {cell: view.draft.cells[cell] for cell in view.form.in_order(view.draft.cells)},
        "lines": {name: line.value for name, line in computation.lines.items()},
        "provisional": view.provisional,
        "notice": (notice := view.form.notice(view.year, date.today())) and notice.say(language),
        "suggestions": [
            {"id": each.id, **each.model_dump(), "text": each.text.say(language)} for each in view.suggestions
        ],
        "year_on_year": view.year_on_year and _change_json(view.year_on_year, language),
        "expenses": [
            {
                "type": each.type,
                "label": each.label.say(language),
                "amount": each.amount,
                "sure": each.sure,
                "row": each.row,
                "files": list(dict.fromkeys(files[paper] for paper in each.papers if paper in files)),
            }
            for each in view.reconciliation.expenses
        ],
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


def _change_json(change: YearOnYear, language: Language) -> dict[str, Any]:
    return change.model_dump() | {
        "text": change_text(change).say(language),
        "causes": [each.model_dump() | {"label": each.label.say(language)} for each in change.causes],
        "absent": [each.model_dump() | {"label": each.label.say(language)} for each in change.absent],
    }


def prepared_json(prepared: Prepared, language: Language) -> dict[str, Any]:
    snapshot = prepared.review.snapshot
    result = couple_json(prepared.view, _files(snapshot), language)
    if snapshot.spouse:
        result["spouse"] = _remarks_json(snapshot.spouse, language) | result["spouse"]
    return {
        **_remarks_json(snapshot, language),
        "documents": [_paper_json(paper, language) for paper in snapshot.papers],
        **result,
        "review": {"id": prepared.review.id, "sha256": prepared.review.sha256, "report": str(prepared.report)},
    }


def _paper_json(paper: ListedPaper, language: Language) -> dict[str, Any]:
    usage = paper.usage
    return reading_json(paper.file, paper.reading, language) | {
        "counts": usage.counts,
        "why": usage.why,
        "reason": usage.reason and usage.reason.say(language),
        "signature": paper.signature,
    }


def _remarks_json(snapshot: Snapshot, language: Language) -> dict[str, Any]:
    comparison = snapshot.comparison
    caveats = dict.fromkeys(caveat for line in snapshot.computation.lines.values() for caveat in line.caveats)
    return {
        "taxpayer": snapshot.taxpayer,
        "missing": [text.say(language) for text in snapshot.missing],
        "checklist": [text.say(language) for text in snapshot.checklist],
        "caveats": [text.say(language) for text in caveats],
        "validations": [each.model_dump() | {"text": each.text.say(language)} for each in snapshot.findings],
        "differences": [each.model_dump() for each in comparison.differences] if comparison else [],
        "comparison": comparison and comparison.status,
        "payments": [each.model_dump(mode="json", exclude={"label"}) for each in snapshot.computation.payments],
    }


def _files(snapshot: Snapshot) -> dict[str, str]:
    return {paper.id: paper.file for paper in snapshot.papers}


def _rows_in_doubt(question: Question, view: ReturnView) -> list[str]:
    """A question is listed under each filled row that it could change, so that no such row looks settled."""
    filled = {cell.split(".")[0] for cell in view.draft.cells} - {question.field.split(".")[0]}
    return [question.field, *dict.fromkeys(row for name in question.affects if (row := name.split(".")[0]) in filled)]


def print_prepared(prepared: Prepared, language: Language) -> None:
    snapshot, words = prepared.review.snapshot, _words(language)
    _section(words["papers"], (_paper_line(paper, language) for paper in snapshot.papers))
    for half in snapshot.halves:
        if snapshot.spouse:
            typer.secho(f"\n{words['declarant' if half is snapshot else 'spouse']}: {half.taxpayer}", underline=True)
        _print_remarks(half, language)
        _print_advice(next(each for each in prepared.view.halves if each.id == half.return_id), language)
    to_ask, reminders = sorted_checklist(
        prepared.view.form, (text for half in snapshot.halves for text in half.checklist)
    )
    if to_ask:
        _section(words["interview"], [words["interview_hint"], *(text.say(language) for text in to_ask)])
    _section(words["reminders"], (text.say(language) for text in reminders))
    if questions := all_questions(*snapshot.halves):
        typer.secho(f"\n{words['questions']}. {words['how']}", bold=True)
        print_questions(questions, _files(snapshot), language)
    print_result(prepared.view, prepared.filed, language)
    print(f"{words['report']}: {prepared.report}")


def _print_remarks(snapshot: Snapshot, language: Language) -> None:
    words = _words(language)
    _section(words["missing"], (text.say(language) for text in snapshot.missing))
    _section(words["findings"], (f"{words[each.severity]}: {each.text.say(language)}" for each in snapshot.findings))
    if snapshot.comparison:
        names = {cell.field: f" ({cell.label.say(language)})" for cell in snapshot.cells}
        differences = [
            f"{each.field}{names.get(each.field, '')}: {words['ours']} {shown(each.ours or 0, language)}, "
            f"{words['prefilled']} {shown(each.prefilled or 0, language)}{_effect(each.effect, language)}"
            for each in snapshot.comparison.differences
        ]
        _section(words["differences"], [*differences, snapshot.comparison.consequence.say(language)])


def _print_advice(view: ReturnView, language: Language) -> None:
    words = _words(language)

    def line(each: Suggestion) -> str:
        if not (saved := each.saving + each.later):
            return each.text.say(language)
        kind = words[f"saving_{'later' if each.later else each.kind}"]
        return f"{euros_text(saved, language)} {kind}. {each.text.say(language)}"

    _section(words["suggestions"], map(line, view.suggestions))
    if change := view.year_on_year:
        _section(
            words["change"], (text.say(language) for text in (change_text(change), *map(absent_text, change.absent)))
        )
    missing = [each for each in view.form.to_type(view.year, view.cells, view.details) if each.value is None]
    prefix = "" if view.declarant else SPOUSE
    _section(words["details"], (f"{prefix}{each.field}: {each.label.say(language)}" for each in missing))


def print_result(view: ReturnView, filed: Text, language: Language) -> None:
    words, halves = _words(language), view.halves
    if refusal := next(filter(None, (half.computation.refusal for half in halves)), None):
        typer.secho(f"\n{words['refused']}. {refusal.text.say(language)}", fg="red")
        return
    whole = total_outcome(halves) is not None
    amounts = [half.computation.lines["outcome" if whole else "irpef_settled"].value for half in halves]
    amount = None if None in amounts else sum(filter(None, amounts))
    state = words["final" if view.final else "provisional"].lower()
    typer.secho(f"\n{_headline(amount, language)} ({state})", bold=True, fg="green" if view.final else "yellow")
    for role, own in zip(("declarant", "spouse"), amounts, strict=True) if view.spouse else ():
        print(f"  {words[role]}. {_headline(own, language)}")
    print(*([] if whole or amount is None else [words["main_tax_only"]]), filed.say(language))
    if notice := view.form.notice(view.year, date.today()):
        _entries([notice.say(language)], "")


def _headline(amount: int | None, language: Language) -> str:
    words = _words(language)
    if not amount:
        return words["unknown_outcome" if amount is None else "even"]
    return f"{words['refund' if amount < 0 else 'debit']}: {euros_text(abs(amount), language)}"


def print_questions(questions: Sequence[Question], files: Mapping[str, str], language: Language) -> None:
    """Where several papers are unknown, the choices are listed once."""
    unknown = [question for question in questions if question.topic == WHAT]
    for question in questions:
        print_question(
            question.model_copy(update={"choices": ()}) if question in unknown[1:] else question, files, language
        )
    if len(unknown) > 1:
        print(f"\n  {_words(language)['all_at_once']}")


def print_question(question: Question, files: Mapping[str, str], language: Language) -> None:
    words = _words(language)
    whose = f" ({words['spouse'].lower()})" if question.key.startswith(SPOUSE) else ""
    typer.secho(f"\n  {question.key}{whose}", fg="cyan")
    hints = [f"{choice.value}: {choice.label.say(language)}" for choice in question.choices]
    hints += [f"{words['yes']} / {words['no']}"] if question.type == "yes_no" else []
    if question.suggested:
        hints.append(f"{words['suggested']}: {answer_text(question.suggested, question, language)}")
    hints += dict.fromkeys(f"→ {files[paper]}" for paper in question.papers if paper in files)
    _entries([question.text.say(language), *hints], "    ")


def _paper_line(paper: ListedPaper, language: Language) -> str:
    words, usage = _words(language), paper.usage
    name = f"{paper.file} > {paper.reading.member}" if paper.reading.member else paper.file
    notes = [paper.reading.error.text.say(language) if paper.reading.error else paper.label.say(language)]
    notes += [words[usage.why].lower()] if usage.why and usage.why != "unreadable" else []
    notes += [usage.reason.say(language)] if usage.reason else []
    notes += [f"{words['signature'].lower()} {words[f'signature_{paper.signature}']}"] if paper.signature else []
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
