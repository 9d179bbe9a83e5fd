"""What was filled into a box, as a canonical value, and whether OCR can be believed."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal

from bozza.core.dates import find_dates
from bozza.core.errors import BozzaError
from bozza.core.money import parse_amount
from bozza.core.reading import Field
from bozza.countries.it.identifiers import tax_codes, vat_numbers
from bozza.documents.layout import SURE_CONFIDENCE, Span, lines
from bozza.documents.source import Page, Word

TICK = "X"

_TICKS = re.compile(r"[xX×✓✔✗✘☒]")
# Day, month and year may be in three runs, or one digit to a cell.
_DATE = re.compile(r"(?<!\d)(\d ?\d|\d(?=[/.-]))[ /.-]*(\d ?\d|\d(?=[/.-]))[ /.-]*((?:1 ?9|2 ?0) ?\d ?\d)(?!\d)")


def is_tick(text: str) -> bool:
    return bool(_TICKS.fullmatch(text))


def amount_in(text: str) -> Decimal | None:
    """Cents may stand apart after a pre-printed comma, and OCR may take a comma for a point."""
    if match := re.fullmatch(r"([-−]?\d[\d., ]*?)(?: ?[.,] ?| )(\d\d)", text):
        whole = match[1].replace(" ", "")
        if re.fullmatch(r"[-−]?(\d+|\d{1,3}([.,]\d{3})+)", whole):
            text = f"{re.sub('[.,]', '', whole)},{match[2]}"
    with suppress(BozzaError):
        return parse_amount(text)
    return None


def dates_in(page: Page, line: Span) -> list[Field]:
    found = []
    for match in _DATE.finditer(line.text):
        day, month, year = (int(part.replace(" ", "")) for part in match.groups())
        with suppress(ValueError):
            found.append(line.part(*match.span()).field(page, date(year, month, day).isoformat()))
    spelled = () if found else find_dates(line.text)
    return found + [line.part(each.start, each.end).field(page, each.date.isoformat()) for each in spelled]


def codes_in(page: Page, words: Iterable[Word], *, firms: bool = False) -> list[Field]:
    """The codici fiscali among some words, top to bottom; with `firms`, those of 11 digits too."""
    finders = (tax_codes, vat_numbers) if firms else (tax_codes,)
    return [code for line in lines(words) for finder in finders for code in finder(line.words, page.number)]


def reads_true(page: Page, words: Sequence[Word]) -> bool:
    """Exact text does. OCR must be confident, and give the same characters at a second look and in other views."""
    scanned = [word for word in words if word.origin == "ocr"]
    if not scanned:
        return True
    from bozza.documents.ocr import digits_hold, second_look

    def holds(word: Word) -> bool:
        room = max(0.15 * word.box.height, 0) if word not in page.words else 0
        box = word.box._replace(top=word.box.top - room, bottom=word.box.bottom + room)
        again = "".join(each.text for each in second_look(page, box))
        return _characters(again) == _characters(word.text) and digits_hold(page, word._replace(box=box))

    return all(word.confidence >= SURE_CONFIDENCE and holds(word) for word in scanned)


def _characters(text: str) -> str:
    return re.sub(r"\W", "", text).upper()
