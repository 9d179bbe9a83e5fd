"""Stored values as a person reads them: no key, code word or machine number."""

import re
from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from bozza.drafts.report.words import WORDS
from bozza.i18n import Language, Text
from bozza.i18n.formats import day, local_number
from bozza.rules.dossier import CellValue, Question
from bozza.rules.form import TaxForm

_YEARS = range(1950, 2101)
_AMOUNT = re.compile(r"-?\d+\.\d\d")
_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-\d\d")


def value_text(value: CellValue, language: Language) -> str:
    """For a value of no known kind. Thousands are grouped, except in what may be a year."""
    if isinstance(value, int):
        return str(value) if value in _YEARS else local_number(value, language)
    if _AMOUNT.fullmatch(value):
        return local_number(Decimal(value), language)
    if _DATE.fullmatch(value):
        try:
            return day(date.fromisoformat(value))
        except ValueError:
            return value
    return value.replace(".", ",") if language == "it" and re.fullmatch(r"\d+\.\d+", value) else value


def answer_text(value: str, question: Question | None, language: Language) -> str:
    """A canonical answer as people write it. Typed back in, it gives the same answer."""
    match question:
        case Question(type="yes_no") if value in ("yes", "no"):
            return WORDS[value].say(language).capitalize()
        case Question(type="choice"):
            return next((choice.label.say(language) for choice in question.choices if choice.value == value), value)
        case Question(type="money" | "date" | "percent"):
            return value_text(value, language)
    return value


def formula_text(formula: str, language: Language) -> str:
    """With a decimal comma, a function's arguments are parted by semicolons."""
    if language != "it":
        return formula
    return formula.replace(",", ";").replace(".", ",").replace("round(", "arrotonda(").replace("trunc4(", "tronca4(")


def sorted_checklist(form: TaxForm, checklist: Iterable[Text]) -> tuple[list[Text], list[Text]]:
    """What the interview has still to ask, and the reminders."""
    texts, asking = list(dict.fromkeys(checklist)), {each.reminder for each in form.sections}
    return [each for each in texts if each in asking], [each for each in texts if each not in asking]
