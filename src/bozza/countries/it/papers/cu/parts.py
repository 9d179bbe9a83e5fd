"""The parts of a CU on a page. Each numbers its boxes from 1, so a number means nothing outside its part."""

import re
from enum import Enum, auto
from typing import NamedTuple

from bozza.documents.layout import find, fold, phrases
from bozza.documents.source import Page


class Part(Enum):
    """A part of a CU."""

    PERSONAL = auto()
    FISCAL = auto()
    FAMILY = auto()
    SELF_EMPLOYMENT = auto()
    SHORT_LETS = auto()
    NOTES = auto()
    OTHER = auto()


OTHER_INCOME = (Part.SELF_EMPLOYMENT, Part.SHORT_LETS)


class Heading(NamedTuple):
    """Where on a page a part begins."""

    top: float
    part: Part


_HEADINGS = {
    Part.PERSONAL: ("dati anagrafici",),
    Part.FISCAL: ("dati fiscali", "certificazione lavoro dipendente"),
    Part.FAMILY: ("coniuge e ai familiari", "coniuge e familiari", "dati relativi al coniuge", "familiari a carico"),
    Part.SELF_EMPLOYMENT: ("certificazione lavoro autonomo", "lavoro autonomo provvigioni"),
    Part.SHORT_LETS: ("locazioni brevi", "redditi locazioni brevi"),
    Part.NOTES: ("annotazioni",),
    Part.OTHER: (
        "dati previdenziali",
        "dati assicurativi",
        "trattamento di fine",
        "sezione 1 inps",
        "istruzioni per il contribuente",
        "scheda per la scelta",
    ),
}
_MOST_WORDS_BEFORE = 3


def headings(page: Page) -> list[Heading]:
    """Top to bottom. The same words inside a label or a sentence are no heading."""
    runs = phrases(page.words)
    found = []
    for part, wordings in _HEADINGS.items():
        for span in find(page.words, *wordings):
            run = next(run for run in runs if span.words[0] in run.words)
            before = run.words[: run.words.index(span.words[0])]
            opening = " ".join(word.text for word in before)
            if not before:
                is_heading = span.text[0].isupper() or span.text[0].isdigit()
            else:
                is_heading = (
                    opening.isupper() and len(before) <= _MOST_WORDS_BEFORE and "contributi" not in fold(opening)
                )
            if is_heading or re.fullmatch(r"Descrizione|Dati relativi a\w*", opening):
                found.append(Heading(span.box.top, part))
    found.sort(key=lambda heading: heading.top)
    # The self-employment page has its own DATI FISCALI.
    own_page = next((index for index, each in enumerate(found) if each.part in OTHER_INCOME), len(found))
    return found[: own_page + 1] + [each for each in found[own_page + 1 :] if each.part in (Part.NOTES, *OTHER_INCOME)]


def part_at(found: list[Heading], height: float) -> Part | None:
    return next((heading.part for heading in reversed(found) if heading.top <= height), None)
