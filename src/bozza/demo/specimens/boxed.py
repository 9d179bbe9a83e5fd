"""Drawing a boxed tax form: sections of numbered boxes, each under its label."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

from bozza.i18n.formats import local_number

WIDTH, HEIGHT = A4
PLAIN, BOLD = "Helvetica", "Helvetica-Bold"


@dataclass(frozen=True)
class Look:
    """What differs from one issuer's print to another's. Lengths are in points."""

    ink: str = "#14527a"
    tint: str = "#dceaf3"
    font: str = "Courier"
    value_size: float = 9
    label_size: float = 5.2
    number_size: float = 4.8
    margin: float = 28
    gutter: float = 84
    box_height: float = 15
    row_height: float = 31
    amounts_left: bool = False


class FormBox(NamedTuple):
    """One box to draw. `width` is a share of the row. A cell that is not `boxed` is the name of a row, such as `C1`."""

    number: int | str
    label: str = ""
    value: str = ""
    width: float = 1
    boxed: bool = True


def printed_amount(amount: Decimal | str | int) -> str:
    return local_number(Decimal(amount).quantize(Decimal("0.01")), "it")


def printed_date(iso: str) -> str:
    return date.fromisoformat(iso).strftime("%d  %m  %Y")


class FormPage:
    """A PDF written from the top down. The same calls give the same bytes."""

    def __init__(self, look: Look, running_head: Sequence[FormBox] = ()) -> None:
        self.look = look
        self.top = 30.0
        self._running_head = running_head
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, pagesize=A4, invariant=True)

    def write(
        self, left: float, baseline: float, text: str, size: float, font: str = PLAIN, ink: str = "#000000"
    ) -> None:
        self._canvas.setFillColor(HexColor(ink))
        self._canvas.setFont(font, size)
        self._canvas.drawString(left, HEIGHT - baseline, text)

    def title(self, text: str, size: float) -> None:
        self.write(self.look.margin, self.top + size, text, size, BOLD, self.look.ink)
        self.top += size * 1.5

    def section(self, heading: str, rows: Sequence[Sequence[FormBox]]) -> None:
        """With a gutter the heading stands in it; without one, above the rows."""
        look = self.look
        height = len(rows) * look.row_height + 5
        if self.top + height > HEIGHT - 50:
            self.turn_page()
        if look.gutter:
            for index, line in enumerate(simpleSplit(heading, BOLD, 6, look.gutter - 8)):
                self.write(look.margin, self.top + 8 + 7 * index, line, 6, BOLD, look.ink)
        else:
            self.title(heading, 7.5)
        self._rectangle(look.margin + look.gutter, self.top, WIDTH - 2 * look.margin - look.gutter, height, look.tint)
        for row in rows:
            self.row(row)
        self.top += 9

    def row(self, cells: Sequence[FormBox]) -> None:
        look = self.look
        self.top += look.row_height
        left = look.margin + look.gutter + 3
        unit = (WIDTH - look.margin - left) / sum(cell.width for cell in cells)
        for cell in cells:
            if cell.boxed:
                self._box(cell, left, cell.width * unit - 3)
            else:
                self.write(left, self.top - 4, str(cell.number), 7.5, BOLD)
            left += cell.width * unit

    def turn_page(self) -> None:
        self._finish_page()
        self.top = 10
        if self._running_head:
            self.row(self._running_head)
        self.top += 12

    def pdf(self) -> bytes:
        self._finish_page()
        self._canvas.save()
        return self._file.getvalue()

    def _box(self, cell: FormBox, left: float, width: float) -> None:
        look = self.look
        top = self.top - look.box_height
        self._rectangle(left, top, width, look.box_height, "#ffffff", outlined=True)
        for index, line in enumerate(reversed(simpleSplit(cell.label, PLAIN, look.label_size, width - 4))):
            indent = (width - self._canvas.stringWidth(line, PLAIN, look.label_size)) / 2
            self.write(left + indent, top - 2 - index * (look.label_size + 0.4), line, look.label_size)
        self.write(left + 1.2, top + look.number_size + 0.3, str(cell.number), look.number_size)
        room = width - self._canvas.stringWidth(cell.value, look.font, look.value_size)
        to_the_right = "," in cell.value and not look.amounts_left
        self.write(
            left + (room - 3 if to_the_right else min(14, room - 1)),
            self.top - 3,
            cell.value,
            look.value_size,
            look.font,
        )

    def _rectangle(
        self, left: float, top: float, width: float, height: float, fill: str, outlined: bool = False
    ) -> None:
        self._canvas.setFillColor(HexColor(fill))
        self._canvas.setStrokeColor(HexColor(self.look.ink))
        self._canvas.setLineWidth(0.3)
        self._canvas.rect(left, HEIGHT - top - height, width, height, stroke=outlined, fill=True)

    def _finish_page(self) -> None:
        self.write(
            self.look.margin, HEIGHT - 20, "FACSIMILE - dati inventati, senza valore fiscale", 8, BOLD, "#b3261e"
        )
        self._canvas.showPage()
