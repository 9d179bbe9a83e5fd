"""The coded notes at the end of a CU, each with the first amount in its text."""

import re
from collections.abc import Iterator

from bozza.core.money import money_text
from bozza.core.reading import Box, Field
from bozza.countries.it.papers.boxed.entries import amount_in
from bozza.countries.it.papers.cu.parts import Part, headings
from bozza.documents.layout import lines, phrases, within
from bozza.documents.source import Page

_CODE = re.compile(r"(?:[Cc]od(?:ice|\.) ?)?\(?([A-Z]{2})(?:\)| ?[-–:])")
_AMOUNT = re.compile(r"(?<![\d.,])\d[\d.]*,\d\d(?![\d%])")


def notes(page: Page) -> Iterator[dict[str, Field]]:
    top = next((heading.top for heading in headings(page) if heading.part is Part.NOTES), page.height)
    runs = [run for run in phrases(page.words) if run.box.bottom > top - 15]
    opened = [
        (run, match)
        for run in runs
        # In a table the code has a column of its own.
        if (match := _CODE.match(run.text) or (re.fullmatch("([A-Z]{2})", run.text) if run.box.top > top else None))
    ]
    for index, (run, match) in enumerate(opened):
        end = opened[index + 1][0].box.top if index + 1 < len(opened) else page.height
        note = {"item": Field(value="note", sure=True), "code": run.part(*match.span()).field(page, match[1])}
        amounts = [
            line.part(*found.span()).field(page, money_text(amount))
            for line in lines(within(page.words, Box(0, run.box.top, page.width, end)))
            for found in _AMOUNT.finditer(line.text)
            if (amount := amount_in(found[0]))
        ]
        if amounts:
            note["amount"] = amounts[0] if len(amounts) == 1 else amounts[0].doubted()
        yield note
