"""Lines and rows set on A4 sheets, so that they are read, shown and cropped like any other paper."""

import io
import math
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, zip_longest

from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from bozza.documents import limits
from bozza.documents.flow import Block

_FONT, _SIZE, _LEADING = "Helvetica", 9, 13
_MARGIN, _GAP = 45, 22
_LINES = int((A4[1] - 2 * _MARGIN) // _LEADING)


def typeset(blocks: Sequence[Block]) -> bytes:
    """A PDF."""
    lines = list(islice(_lines(blocks), limits.PAGES * _LINES + 1))
    limits.check_pages(math.ceil(len(lines) / _LINES))
    # A table too wide for the sheet widens it, since what ran off the edge would be lost.
    right = max((left + _width(text) for line in lines for left, text in line), default=0)
    canvas = Canvas(pdf := io.BytesIO(), pagesize=(max(A4[0], right + _MARGIN), A4[1]), invariant=True)
    for first in range(0, len(lines), _LINES):
        canvas.setFont(_FONT, _SIZE)
        for row, line in enumerate(lines[first : first + _LINES], 1):
            for left, text in line:
                canvas.drawString(left, A4[1] - _MARGIN - row * _LEADING, text)
        canvas.showPage()
    canvas.save()
    return pdf.getvalue()


def _lines(blocks: Sequence[Block]) -> Iterator[list[tuple[float, str]]]:
    """Rows in a run with as many cells are one table."""
    for count, run in groupby(blocks, key=len):
        rows = list(run)
        if not count:
            yield []
            continue
        widths = _widths(rows)
        lefts = [_MARGIN + sum(widths[:column]) + _GAP * column for column in range(count)]
        for row in rows:
            wrapped = [simpleSplit(cell, _FONT, _SIZE, width + 1) for cell, width in zip(row, widths, strict=True)]
            for texts in zip_longest(*wrapped, fillvalue=""):
                yield list(zip(lefts, texts, strict=True))


def _widths(rows: Sequence[Block]) -> list[float]:
    """Narrow columns get all that they need, and wide ones share what is left."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    room = A4[0] - 2 * _MARGIN - _GAP * (len(widths) - 1)
    for place, column in enumerate(sorted(range(len(widths)), key=widths.__getitem__)):
        longest_word = max((_width(word) for row in rows for word in row[column].split()), default=0)
        share = room / (len(widths) - place)
        widths[column] = min(widths[column], share if len(widths) == 1 else max(share, longest_word))
        room -= widths[column]
    return widths


def _width(text: str) -> float:
    return max((stringWidth(line, _FONT, _SIZE) for line in text.splitlines()), default=0)
