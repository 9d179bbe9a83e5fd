"""Checking an answer against its question."""

import re
from decimal import ROUND_HALF_UP, Decimal

from bozza.core.dates import parse_date
from bozza.core.errors import BozzaError
from bozza.core.money import CENT, money_text, parse_amount
from bozza.i18n import Text, tr
from bozza.rules.dossier import Question

_YES_NO = dict.fromkeys(("yes", "y", "sì", "si", "s", "true"), "yes") | dict.fromkeys(("no", "n", "false"), "no")


def canonical_answer(question: Question, typed: str) -> str:
    """Raises `bad_answer`, saying what would do."""
    typed = typed.strip()
    try:
        match question.type:
            case "yes_no":
                return _one_of(_YES_NO, typed, tr("yes or no"))
            case "choice":
                return _choice(question, typed)
            case "date":
                return parse_date(typed).isoformat()
            case "code":
                return _code(question, typed)
            case "money":
                return money_text(_within(question, parse_amount(typed)))
            case "integer":
                return str(_whole(_within(question, parse_amount(typed))))
            case "percent":
                return f"{_within(question, _percentage(typed, question.maximum or 100)).normalize():f}"
    except BozzaError as error:
        raise BozzaError("bad_answer", error.text) from None


def relayed_answer(question: Question, given: str) -> str:
    """A model's `83.333` is a decimal, where a person's would be thousands. Its `83,333` could be either."""
    given = given.strip()
    if question.type in ("money", "integer", "percent"):
        if re.fullmatch(r"-?[0-9]{1,15}\.[0-9]+", given):
            places = Decimal("0.0001") if question.type == "percent" else CENT
            given = f"{Decimal(given).quantize(places, ROUND_HALF_UP):f}"
        elif question.type != "percent" and re.search(r"(?<![0-9.,])[0-9]{1,3}[.,][0-9]{3}(?![0-9.,])", given):
            raise _refused(tr("a number such as 1234.56"))
    return canonical_answer(question, given)


def _refused(wanted: Text) -> BozzaError:
    return BozzaError("bad_answer", tr("Answer with {wanted}.").format(wanted=wanted))


def _one_of(meanings: dict[str, str], typed: str, wanted: Text) -> str:
    if typed.casefold() not in meanings:
        raise _refused(wanted)
    return meanings[typed.casefold()]


def _choice(question: Question, typed: str) -> str:
    by_label = {words.casefold(): each.value for each in question.choices for words in (each.label.it, each.label.en)}
    by_value = {each.value.casefold(): each.value for each in question.choices}
    return _one_of(by_label | by_value, typed, tr("one of: {choices}").format(choices=", ".join(by_value.values())))


def _code(question: Question, typed: str) -> str:
    code = "".join(typed.split()).upper()
    if not re.fullmatch(question.pattern or "[A-Z0-9]{1,16}", code):
        raise _refused(tr("a code of the form that the question describes"))
    return code


def _percentage(typed: str, most: int) -> Decimal:
    number = typed.removesuffix("%").strip().replace(",", ".")
    if not re.fullmatch(r"[0-9]{0,3}\.[0-9]{1,4}|[0-9]{1,3}", number) or Decimal(number) > most:
        raise _refused(tr("a percentage from 0 to {most}, such as 0,8").format(most=most))
    return Decimal(number)


def _whole(number: Decimal) -> int:
    if number % 1:
        raise _refused(tr("a whole number"))
    return int(number)


def _within(question: Question, number: Decimal) -> Decimal:
    if number < (least := question.minimum or 0):
        raise _refused(tr("{least} or more").format(least=least))
    if question.maximum is not None and number > question.maximum:
        raise _refused(tr("{most} or less").format(most=question.maximum))
    return number
