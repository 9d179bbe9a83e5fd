"""What only drawing a PDF page can tell: which words show, and the letters and barcodes in its pictures."""

import hashlib
from collections.abc import Sequence

import cv2
import numpy as np
import pypdfium2 as pdfium

from bozza.core.reading import Box
from bozza.documents.layout import within
from bozza.documents.ocr.models import Pixels
from bozza.documents.ocr.page import read_in_place, read_picture
from bozza.documents.pdf.drawing import OCR_PIXELS, SHOWN_PIXELS, Drawn, draw, draw_without_text
from bozza.documents.pdf.survey import overlap
from bozza.documents.pdf.text import Frame
from bozza.documents.pictures import INK_CONTRAST, find_barcodes, ink_marks
from bozza.documents.source import Page, Word

# Fewer drawn letters than this are a logo or a stamp.
_FEW_LETTERS = 30
# In points: a barcode needs clear paper around it.
_MARGIN = 20


def scanned(page: pdfium.PdfPage, frame: Frame, number: int) -> Page:
    drawn = draw(page, frame, OCR_PIXELS)
    return read_picture(_pixels(drawn), number, drawn.points)


def as_seen(page: pdfium.PdfPage, frame: Frame, stated: Page, part: Box, backgrounds: dict[object, list[Word]]) -> Page:
    """The page that the file states, after a look at `part`. Only if OCR has read some of it does it have an image."""
    touched = {word for word in stated.words if word.origin == "text" and overlap(word.box, part)}
    left, top, right, bottom = Box.around([part, *(word.box for word in touched)])
    part = Box(left - _MARGIN, top - _MARGIN, right + _MARGIN, bottom + _MARGIN)
    drawn = draw(page, frame, SHOWN_PIXELS, part)
    shown, bare = _pixels(drawn), _pixels(draw_without_text(page, frame, SHOWN_PIXELS, part))
    # A scanner's hidden OCR is not exact, and text that nobody can see is not on the paper.
    ink = cv2.absdiff(_grey(shown), _grey(bare)) > INK_CONTRAST
    words = [word for word in stated.words if word not in touched or ink[_area(word.box, drawn)].any()]
    if not words:
        return scanned(page, frame, stated.number)
    image = b""
    if _drawn_letters(bare, drawn.points) > min(_FEW_LETTERS, sum(len(word.text) for word in words)):
        if not stated.form_fields and _only_stamped(words, frame.sheet):
            return scanned(page, frame, stated.number)
        look = hashlib.sha256(bare.data).digest(), drawn.points, drawn.area
        if look not in backgrounds:
            background = draw_without_text(page, frame, OCR_PIXELS)
            backgrounds[look] = read_in_place(_pixels(background), background.points)
        words += [word for word in backgrounds[look] if not _repeats(word, words)]
        image = draw(page, frame, SHOWN_PIXELS).jpeg()
    barcodes = find_barcodes(shown, drawn.points, (drawn.area.left, drawn.area.top))
    return stated.model_copy(update={"words": tuple(words), "barcodes": barcodes, "image": image})


def _pixels(drawn: Drawn) -> Pixels:
    return np.array(drawn.bitmap.to_numpy())


def _grey(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)


def _area(box: Box, drawn: Drawn) -> tuple[slice, slice]:
    origin = drawn.area[:2] * 2
    left, top, right, bottom = (max(round((e - start) / drawn.points), 0) for e, start in zip(box, origin, strict=True))
    return slice(top, bottom), slice(left, right)


def _drawn_letters(bare: Pixels, points: float) -> int:
    """About how many letters the page's pictures and outlines hold: marks of a letter's size and shape."""
    _, _, width, height, area = ink_marks(bare).T
    sized = (height * points > 2) & (height * points < 16) & (width > 0.4 * height) & (width < 6 * height)
    # Solid marks are bars and dots; hollow ones are tick boxes and the corners of cells.
    return int(np.sum(sized & (area > 0.35 * width * height) & (area < 0.9 * width * height)))


def _only_stamped(words: Sequence[Word], sheet: Box) -> bool:
    """Whether the text is only what a scanning app or a registry adds in a margin. The scan may then be askew."""
    return not within(words, Box(0.06 * sheet.width, 0.06 * sheet.height, 0.94 * sheet.width, 0.94 * sheet.height))


def _repeats(drawn: Word, exact: Sequence[Word]) -> bool:
    return any(word.text == drawn.text for word in within(exact, drawn.box))
