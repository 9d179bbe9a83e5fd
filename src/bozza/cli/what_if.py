"""`bozza calc`: figures in, a result out, for scripts and for people."""

import json
import sys
from datetime import date
from typing import Any

from bozza.app.tax_form import Form730, tax_form
from bozza.cli.explanation import find_line, print_explanation, shown
from bozza.cli.language import spoken
from bozza.cli.output import print_json
from bozza.core.errors import BozzaError, UsageError
from bozza.core.model import Problem
from bozza.i18n import Language, Text, tr
from bozza.rules.dossier import Cells
from bozza.rules.result import Computation, Finding, Payment
from bozza.settings import Settings

_ALWAYS_SHOWN = ("total_income", "taxable_income", "gross_tax", "net_tax", "outcome")
_PAYMENTS = tr("Only without an employer who settles the return, pay by F24:")
_OWN_PAYMENTS = tr("To pay by F24 in any case:")
_QUESTIONS = tr("For the unknown or provisional lines:")
_NOTES = tr("Caveats:")


def answer_lines(default_year: int | None) -> bool:
    """Answer each JSON line of standard input; False if any failed."""
    form, done = tax_form(Settings()), True
    for text in filter(bytes.strip, sys.stdin.buffer):
        case: dict[str, Any] = {}
        try:
            case = _case(text)
            year = _year(case.get("tax_year", default_year))
            cells = form.parse_inputs(year, _typed(case.get("inputs")))
            answer = _as_json(form.compute(year, cells), form.validate(year, cells))
        except BozzaError as error:
            answer = {"lines": None, "error": Problem.of(error).as_json(spoken())}
        print_json({"id": case.get("id"), **answer})
        done &= answer["error"] is None
    return done


def answer_arguments(
    year: int | None, arguments: list[str], explain: list[str], language: Language, *, as_json: bool
) -> bool:
    form = tax_form(Settings())
    if year is None:
        raise UsageError(
            "no_year", tr("Say which year the income is from, like --year {years}.").format(years=form.years[-2])
        )
    try:
        cells = form.parse_inputs(year, _pairs(arguments))
        result = form.compute(year, cells)
    except BozzaError as error:
        raise UsageError(error.code, error.text) from error
    explained = [find_line(result.lines, name) for name in explain]
    if as_json:
        explanations = {"explanations": [line.model_dump(mode="json") for line in explained]} if explained else {}
        print_json({"id": None, **_as_json(result, form.validate(year, cells)), **explanations})
    elif result.refusal:
        raise BozzaError(result.refusal.code, result.refusal.text)
    elif explained:
        for line in explained:
            print_explanation(line, result.lines, cells, form.label, language)
    else:
        _print_result(form, year, cells, result, language)
    return result.refusal is None


def _pairs(arguments: list[str]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = map(str.strip, argument.partition("="))
        if not equals or name.lower() in map(str.lower, pairs):
            raise UsageError(
                "bad_input",
                tr("{argument!r}: give each input once, like employment_income=30000.").format(argument=argument),
            )
        pairs[name] = value
    return pairs


def _case(text: bytes) -> dict[str, Any]:
    try:
        case = json.loads(text)
    except (ValueError, RecursionError):
        case = None
    if not isinstance(case, dict):
        raise BozzaError(
            "bad_input", tr('Each line must be one JSON object: {"id": ..., "tax_year": ..., "inputs": ...}.')
        )
    return case


def _year(given: object) -> int:
    text = _number(given) if isinstance(given, float) else str(given).strip()
    if not (len(text) == 4 and text.isdecimal()):
        raise BozzaError("no_year", tr("tax_year must be the year of the income, like 2025."))
    return int(text)


def _typed(inputs: object) -> dict[str, str]:
    """JSON values as a person would type them. A null is absent."""
    if not isinstance(inputs, dict):
        raise BozzaError("bad_input", tr('inputs must be an object, like {"employment_income": 30000}.'))
    return {
        name: _number(value) if isinstance(value, float) else str(value)
        for name, value in inputs.items()
        if value is not None
    }


def _number(value: float) -> str:
    """Always four decimals, since typed text takes 1.234 for thousands."""
    return str(int(value)) if value.is_integer() else f"{value:.4f}"


def _as_json(result: Computation, findings: list[Finding]) -> dict[str, Any]:
    return {
        "lines": {name: line.value for name, line in result.lines.items()},
        "error": result.refusal and result.refusal.as_json(spoken()),
        "questions": [{"field": each.field, "text": each.text.say(spoken())} for each in result.questions],
        "caveats": [caveat.say(spoken()) for caveat in _caveats(result)],
        "checks": [
            {"code": each.code, "severity": each.severity, "field": each.field, "text": each.text.say(spoken())}
            for each in findings
        ],
        "payments": [each.model_dump(mode="json", exclude={"label"}) for each in result.payments],
    }


def _caveats(result: Computation) -> list[Text]:
    return list(dict.fromkeys(caveat for line in result.lines.values() for caveat in line.caveats))


def _payment(payment: Payment, language: Language) -> str:
    fields = f"{payment.due}  {payment.code}  {payment.place or '':<4}  {payment.instalment or '':<4}  {payment.year}"
    return f"{fields} {shown(payment.amount, language):>9}  {payment.label.say(language)}"


def _print_result(form: Form730, year: int, cells: Cells, result: Computation, language: Language) -> None:
    lines = [line for line in result.lines.values() if line.value != 0 or line.name in _ALWAYS_SHOWN]
    width = max(len(line.label.say(language)) for line in lines)
    for line in lines:
        print(f"{line.label.say(language):<{width}} {shown(line.value, language):>11}  {line.name}")
    # A what-if is not filed, so it is told only of a form that is not published.
    unpublished = form.notice(year, min(date.today(), form.deadline(year)))
    notes = [*filter(None, [unpublished]), *_caveats(result), *(finding.text for finding in form.validate(year, cells))]
    sections = {
        _PAYMENTS: [_payment(each, language) for each in result.payments if not each.always],
        _OWN_PAYMENTS: [_payment(each, language) for each in result.payments if each.always],
        _QUESTIONS: [f"{each.key}=?  {each.text.say(language)}" for each in result.questions],
        _NOTES: [note.say(language) for note in notes],
    }
    for heading, entries in sections.items():
        if entries:
            print(f"\n{heading.say(language)}", *entries, sep="\n  ")
