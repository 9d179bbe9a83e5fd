"""A paper's pages as passages: the rows of its tables, each cell under its heading, and the sentences of its prose."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from bozza.countries.it.papers.expense_paper.abbreviations import spelled_out
from bozza.countries.it.papers.expense_paper.cells import cells_of
from bozza.countries.it.papers.expense_paper.columns import columns_apart
from bozza.countries.it.papers.expense_paper.headings import is_heading_row, under_headings, with_whole_euros
from bozza.countries.it.papers.expense_paper.numerals import as_money
from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.countries.it.papers.expense_paper.wrapping import continued, sentences
from bozza.documents.labelled.words import Labels
from bozza.documents.layout import lines
from bozza.documents.source import Page, Word


def without_small_print(page: Page, keep: Labels | None = None) -> Page:
    """For readers that go line by line. Sentences with the words to `keep` stay."""
    dropped = (each for each in _on(page) if each.is_small_print and not (keep and keep.search(each.plain)))
    boxes = {word.box for each in dropped for word in each.span.words}
    return page.model_copy(update={"words": tuple(word for word in page.words if word.box not in boxes)})


def passages(pages: Sequence[Page]) -> list[Passage]:
    return [passage for page in pages for passage in _on(page)]


@lru_cache(maxsize=8)
def _on(page: Page) -> tuple[Passage, ...]:
    body, *asides = columns_apart(as_money(spelled_out(_printed(page.words))))
    apart = (replace(each, is_aside=True) for words in asides for each in _read(page, words))
    return (*_read(page, body), *apart)


def _read(page: Page, words: Sequence[Word]) -> tuple[Passage, ...]:
    rows = list(with_whole_euros([Passage(page, cells) for line in lines(words) if (cells := cells_of(line))]))
    margin = max((row.span.box.right for row in rows), default=0)
    joined: list[Passage] = []
    last: Passage | None = None
    for row in rows:
        if last and (longer := continued(joined[-1], last, row, margin)):
            joined[-1] = longer
        else:
            joined.append(replace(row, is_heading=is_heading_row(row)))
        last = row
    return tuple(part for passage in under_headings(joined) for part in sentences(passage))


def _printed(words: Sequence[Word]) -> list[Word]:
    """A postal slip's `€*500,00*` and a stamp's `***` only keep a pen away, and dashes rule a line."""
    return [word._replace(text=text) for word in words if (text := re.sub(r"\*|-{4,}", "", word.text).strip("_"))]
