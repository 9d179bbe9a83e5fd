"""The taxpayer's own data, which the CU and the 730 print alike: birth, domicile and dependants."""

import re
from collections.abc import Iterator, Sequence

from bozza.core.reading import Box, Field
from bozza.countries.it.papers.boxed.entries import codes_in, dates_in, is_tick, reads_true
from bozza.countries.it.papers.boxed.numbers import is_scanned
from bozza.countries.it.papers.boxed.slots import Slot
from bozza.documents.layout import Span, find, lines, same_row, within
from bozza.documents.source import Page, Word

_NEW_YEARS_DAY = re.compile(r"(?<!\d)0?1\s?(?:[/.-]\s?0?1\s?[/.-]|°?\s?gennaio)\s?(20\d\d)", re.IGNORECASE)
_NEW_YEARS_HEADING = re.compile(r"domicilio ?fiscale ?al", re.IGNORECASE)
_CADASTRAL_CODE = re.compile(r"\d{0,2}([A-M]\d{3})")
_PROVINCE = re.compile(r"\d{0,2}\(?([A-Z]{2})\)?")
# In points: from a heading down to the row of boxes that it covers.
_ROW_REACH = 45
_RELATIONS = ("C", "F1", "F", "A", "D", "G", "P")


def running_head(page: Page) -> Field | None:
    """The taxpayer's code, which inner pages repeat above everything else."""
    top = min((word.box.top for word in page.words), default=0)
    return next(iter(codes_in(page, within(page.words, Box(0, 0, page.width, top + _ROW_REACH)))), None)


def date_by(page: Page, *labels: str, leftwards: float = 30, downwards: float = 28) -> Field | None:
    """The date beside or beneath a label, within so many points of it."""
    for label in find(page.words, *labels):
        box = label.box
        area = Box(box.left - leftwards, box.top - 3, box.right + 200, box.bottom + downwards)
        for line in lines(within(page.words, area)):
            if not _NEW_YEARS_HEADING.search(line.text) and (dates := dates_in(page, line)):
                return dates[0]
    return None


def domicile(page: Page, tax_year: int) -> dict[str, Field]:
    """The municipality and province on 1 January of the tax year and of the next."""
    headings = [
        (line.box.top, int(match[1])) for line in lines(page.words) for match in _NEW_YEARS_DAY.finditer(line.text)
    ]
    found: dict[str, Field] = {}
    for word in sorted(page.words, key=lambda word: word.box.top):
        code = _CADASTRAL_CODE.fullmatch(word.text)
        years = [year for top, year in headings if 0 < word.box.bottom - top < _ROW_REACH]
        when = {tax_year: "start", tax_year + 1: "next"}.get(years[-1]) if years else None
        if code and when and f"municipality_{when}" not in found:
            found[f"municipality_{when}"] = Span((word,)).field(page, code[1], sure=reads_true(page, [word]))
            if province := _province_beside(page, word):
                found[f"province_{when}"] = province
    return found


def unlabelled_domicile(page: Page) -> dict[str, Field]:
    """Where there are no headings, the first municipality is the tax year's, and a second the next year's."""
    codes = [word for line in lines(page.words) for word in line.words if re.fullmatch(r"[A-M]\d{3}", word.text)]
    found: dict[str, Field] = {}
    for when, word in zip(("start", "next"), codes, strict=False):
        if province := _province_beside(page, word):
            found |= {f"municipality_{when}": Span((word,)).field(page), f"province_{when}": province}
    return found


def _province_beside(page: Page, code: Word) -> Field | None:
    row = [word for word in page.words if same_row(word.box, code.box) and _PROVINCE.fullmatch(word.text)]
    nearest = min(row, key=lambda word: abs(word.box.right - code.box.left), default=None)
    return nearest and Span((nearest,)).field(page, re.sub("[^A-Z]", "", nearest.text))


def dependants(table: Page, slots: Sequence[Slot], holder: str | None) -> Iterator[dict[str, Field]]:
    """One item for each row with a codice fiscale, on a page cut down to the table of relatives."""
    filled = sorted((word for slot in slots for word in slot.words), key=lambda word: word.box.left)
    for code in codes_in(table, table.words):
        if code.box and code.value != holder:
            before = [
                word for word in table.words if same_row(word.box, code.box) and word.box.right < code.box.left + 2
            ]
            after = [word for word in filled if same_row(word.box, code.box) and word.box.left > code.box.right - 2]
            item = {"item": Field(value="dependant", sure=True), "tax_code": code}
            yield (
                item
                | _relation(table, sorted(before, key=lambda word: word.box.left))
                | _months_and_share(table, after)
            )


def _relation(page: Page, words: Sequence[Word]) -> dict[str, Field]:
    """Where the letters are pre-printed, the one that counts is beside the tick; D counts only with its own."""
    letters = [word for word in words if word.text in _RELATIONS]
    ticks = [word for word in words if is_tick(word.text)]
    if not letters:
        named = [(word, word.text[0].upper()) for word in words if word.text.lower() in ("coniuge", "figlio", "figlia")]
        return {"relation": Span((named[0][0],)).field(page, named[0][1])} if named else {}
    if not ticks:
        return {"relation": Span((letters[0],)).field(page, sure=len(letters) == 1 and not is_scanned(page))}
    ticked = min(letters, key=lambda letter: abs(letter.box.middle_x - ticks[-1].box.middle_x))
    return {"relation": Span((ticked,)).field(page)}


def _months_and_share(page: Page, words: Sequence[Word]) -> dict[str, Field]:
    found: dict[str, Field] = {}
    for word in words:
        text = re.sub(r"(,00)?%?$", "", word.text).lstrip("0") or "0"
        if re.fullmatch(r"\d{1,3}|C", text):
            name = "months" if not found and text.isdigit() and int(text) <= 12 else "percent"
            if name not in found and (name == "months" or text in ("0", "50", "100", "C")):
                found[name] = Span((word,)).field(page, text, sure=reads_true(page, [word]))
    return found
