"""A PDF page, or a part of one, as a picture."""

import io
import math
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bozza.core.reading import Box
from bozza.documents.pdf.text import Frame

# An A4 sheet at about 150 and 240 dpi.
SHOWN_PIXELS = 2_200_000
OCR_PIXELS = 5_600_000
_LONGEST_SIDE = 20_000
_JPEG_QUALITY = 85


class Drawn(NamedTuple):
    """A bitmap of a PDF page, with what is needed to place its pixels on the page.

    `points` is the size of a pixel, and `area` what the bitmap covers of the upright page.
    """

    bitmap: pdfium.PdfBitmap
    points: float
    area: Box

    def jpeg(self) -> bytes:
        out = io.BytesIO()
        self.bitmap.to_pil().save(out, "JPEG", quality=_JPEG_QUALITY)
        return out.getvalue()


def draw(page: pdfium.PdfPage, frame: Frame, pixels: int, part: Box | None = None, *, notes: bool = True) -> Drawn:
    """At the scale that gives the whole page so many `pixels`. What of `part` lies off the page is left out."""
    sheet = frame.sheet
    scale = min(math.sqrt(pixels / (sheet.width * sheet.height)), _LONGEST_SIDE / max(sheet.width, sheet.height))
    columns, rows = math.ceil(sheet.width * scale), math.ceil(sheet.height * scale)
    wanted = part or sheet
    left, right = _between(wanted.left * scale, wanted.right * scale, columns)
    top, bottom = _between(wanted.top * scale, wanted.bottom * scale, rows)
    # The margins are rounded up to whole pixels.
    crop = [max(margin - 0.5, 0) / scale for margin in (left, rows - bottom, columns - right, top)]
    turn = (frame.turn - page.get_rotation()) % 360
    bitmap = page.render(
        scale, turn, crop, may_draw_forms=notes, draw_annots=notes, force_bitmap_format=raw.FPDFBitmap_BGR
    )
    return Drawn(bitmap, 1 / scale, Box(left / scale, top / scale, right / scale, bottom / scale))


def draw_without_text(page: pdfium.PdfPage, frame: Frame, pixels: int, part: Box | None = None) -> Drawn:
    texts = list(page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, False)
    drawn = draw(page, frame, pixels, part, notes=False)
    for text in texts:
        raw.FPDFPageObj_SetIsActive(text, True)
    return drawn


def _between(start: float, end: float, count: int) -> tuple[int, int]:
    """At least one pixel."""
    first = math.floor(min(max(start, 0), count - 1))
    return first, math.ceil(min(max(end, first + 1), count))
