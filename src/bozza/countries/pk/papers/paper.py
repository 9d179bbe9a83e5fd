"""What the readers of Pakistani statements, certificates, slips and receipts share."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

from bozza.core.reading import Field, Reading
from bozza.countries.pk.papers.holder import unconfirmed
from bozza.countries.pk.rupees import figures, in_words, looks_like_money
from bozza.documents.labelled.grid import Grid, Phrase, has_words
from bozza.documents.labelled.runs import each_paper
from bozza.documents.labelled.values import Printed, agreed, in_cells
from bozza.documents.labelled.words import Labels, any_of
from bozza.documents.source import Page, Source, Table

_PAKISTANI = re.compile(
    r"\b(?:PKR|Rs\b|rupees|C?NIC\b|NTN|FBR|EOBI|Pakistan|Raast|IBFT|Karachi|Lahore|Islamabad|Rawalpindi|Peshawar|Quetta)"
    r"|\bPK ?\d\d ?[A-Z]{4}|\d{5}-\d{7}-\d|Board of Revenue|Ordinance,? 2001",
    re.IGNORECASE,
)
_NEIGHBOUR = re.compile(r"\b(?:IFSC|INR|GSTIN|PAN|LKR|NPR|Aadhaar)\b")
_CURRENCY = re.compile(r"\b(?:USD|EUR|GBP|AED|SAR)\b")
_CURRENCY_LABEL = any_of(r"currency|\bccy\b|balance")
_TITLE_WORDS = 14
_HEAD_ROWS = 40


def first_look(source: Source) -> Grid:
    """One page, or the top of a spreadsheet, laid out once for all the kinds that look at it."""
    tables = tuple(Table(rows=table.rows[:_HEAD_ROWS]) for table in source.tables)
    return _sheet(source.pages, tables)


@lru_cache(maxsize=1)
def _sheet(pages: tuple[Page, ...], tables: tuple[Table, ...]) -> Grid:
    return Grid(pages, tables)


@lru_cache(maxsize=1)
def is_pakistani(grid: Grid) -> bool:
    return bool(_PAKISTANI.search(grid.text)) and not _NEIGHBOUR.search(grid.text)


def is_titled(grid: Grid, title: Labels) -> bool:
    return any(len(cell.span.words) <= _TITLE_WORDS and title.search(cell.plain) for cell in grid.cells)


def papers(source: Source, read: Callable[[Grid], Reading], *keys: str) -> list[Reading]:
    if source.tables:
        return [read(Grid(tables=source.tables))]
    return each_paper(source.pages, lambda pages: read(Grid(pages)), *keys)


def reading(kind: str, fields: Mapping[str, Field], *warnings: str) -> Reading:
    return Reading(kind=kind, fields=dict(fields), warnings=(*warnings, *unconfirmed(fields)))


def amounts(cells: Sequence[Phrase]) -> list[Printed]:
    """Bare digits count only where they end a short cell, as they do after a label or in a column."""
    money = in_cells(cells, lambda text: (each for each in figures(text) if _may_be_money(text, *each[1:])))
    return [each for each in money if looks_like_money(each.spelling) or _stands_alone(each)]


def _stands_alone(found: Printed) -> bool:
    """In `Income tax 149` with an amount beside it, the number is part of the label."""
    labels_next = found.start > 0 and any(not has_words(cell.text) for cell in found.cell.to_right[:1])
    return len(found.cell.span.words) <= 6 and not (labels_next and has_words(found.cell.text))


def _may_be_money(text: str, start: int, end: int) -> bool:
    return looks_like_money(text[start:end]) or end == len(text)


def number(found: Printed | Field) -> Decimal:
    return Decimal(found.value)


def unsigned(found: Printed) -> Printed:
    """Deductions are printed with a minus, in brackets or plainly."""
    return Printed(found.value.lstrip("-"), found.cell, found.start, found.end, found.since)


def amount_of(candidates: Sequence[Printed], *, confirmed: bool = False, spelled: bool = False) -> Field | None:
    """With `spelled`, it is the amount that the paper would also give in words, which must then agree."""
    if not candidates:
        return None
    words = in_words(candidates[0].cell.grid.text)
    said = abs(number(candidates[0])) in words
    field = agreed(candidates, confirmed=confirmed or said)
    rounded = any(abs(abs(number(candidates[0])) - each) < 1 for each in words)
    return field.doubted() if field and spelled and words and not rounded else field


def foreign_currency(cells: Sequence[Phrase]) -> Field | None:
    found = in_cells(cells, lambda text: ((match[0], *match.span()) for match in _CURRENCY.finditer(text)))
    return agreed([each for each in found if each.is_labelled(_CURRENCY_LABEL) and "equivalent" not in each.lead])
