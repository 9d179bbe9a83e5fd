"""Which part of a PDF page has to be drawn to be understood, told from the list of what it paints.

Dark text over white or a pale tint, with rules around it, is all that it says. Anything else may hide a word, or hold
letters or a barcode of its own.
"""

import ctypes
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from bozza.core.reading import Box
from bozza.documents.pdf.text import Frame

# Brightness, of 255, of ink and of a tint that cannot be mistaken for each other.
_DARK, _PALE = 130, 190
# In points.
_RULE = 1.5
_SMALLEST_TEXT = 3.0
_LETTER = 20.0
_LONGEST_BAR = 100.0
# A closed rectangle has five points, and one with round corners up to this many.
_RECTANGLE, _FRAME = 5, 20
_FEWEST_BARS = 12
_PAINTED = (raw.FPDF_TEXTRENDERMODE_FILL, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)

# What one painting operator of the page leaves, as PDFium's handle.
Item = Any


def part_to_draw(page: pdfium.PdfPage, frame: Frame) -> Box | None:
    boxes = [*_doubtful_paint(page, frame), *_notes(page, frame)]
    return Box.around(boxes) if boxes else None


def _doubtful_paint(page: pdfium.PdfPage, frame: Frame) -> Iterator[Box]:
    sheet, handle = frame.sheet, page.raw
    texts: list[Box] = []
    abreast: dict[tuple[float, float], list[Box]] = defaultdict(list)
    edges = [ctypes.c_float() for _ in range(4)]
    for index in range(raw.FPDFPage_CountObjects(handle)):
        item = raw.FPDFPage_GetObject(handle, index)
        placed = raw.FPDFPageObj_GetBounds(item, *edges)
        box = frame.placed(*(edge.value for edge in edges)) if placed else sheet
        kind = raw.FPDFPageObj_GetType(item)
        if kind == raw.FPDF_PAGEOBJ_TEXT:
            texts.append(box)
            if not (placed and holds(sheet, box) and _is_plain_text(item, box, frame)):
                yield box
        elif kind != raw.FPDF_PAGEOBJ_PATH or not _is_rule_or_tint(item, box, texts):
            yield box
        elif max(box.width, box.height) < _LONGEST_BAR:
            abreast[(box.top, box.bottom) if box.height > box.width else (box.left, box.right)].append(box)
    for bars in abreast.values():
        if len(bars) >= _FEWEST_BARS:
            yield from bars


def _is_plain_text(item: Item, box: Box, frame: Frame) -> bool:
    size, matrix = ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFTextObj_GetFontSize(item, size)
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return (
        abs(matrix.a * matrix.d - matrix.b * matrix.c) * size.value**2 >= _SMALLEST_TEXT**2
        and min(box.width, box.height) > 0
        and raw.FPDFTextObj_GetTextRenderMode(item) in _PAINTED
        and _brightness(item) <= _DARK
        and not raw.FPDFPageObj_HasTransparency(item)
        and not _is_optional(item)
        and all(clip and holds(clip, box) for clip in _clips(item, frame))
    )


def _is_rule_or_tint(item: Item, box: Box, earlier_texts: list[Box]) -> bool:
    filled, stroked, thickness, matrix = ctypes.c_int(), ctypes.c_int(), ctypes.c_float(), raw.FS_MATRIX()
    raw.FPDFPath_GetDrawMode(item, filled, stroked)
    small = max(box.width, box.height) < _LETTER
    if raw.FPDFPath_CountSegments(item) > (_RECTANGLE if small else _FRAME):
        return False
    if stroked.value:
        raw.FPDFPageObj_GetStrokeWidth(item, thickness)
        raw.FPDFPageObj_GetMatrix(item, matrix)
        if thickness.value * max(map(abs, (matrix.a, matrix.b, matrix.c, matrix.d))) > 2 * _RULE:
            return False
    if not filled.value or min(box.width, box.height) <= _RULE:
        return True
    tint = _brightness(item) >= _PALE and not raw.FPDFPageObj_HasTransparency(item)
    return tint and not any(overlap(box, text) for text in earlier_texts)


def _brightness(item: Item) -> float:
    """Neither dark nor pale if it has no one colour."""
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    known = raw.FPDFPageObj_GetFillColor(item, red, green, blue, alpha)
    # PDFium gives this grey for a pattern.
    if not known or red.value == green.value == blue.value == 0xBF:
        return (_DARK + _PALE) / 2
    return 0.3 * red.value + 0.59 * green.value + 0.11 * blue.value


def _is_optional(item: Item) -> bool:
    """Whether it lies in a layer, which may be switched off."""
    for index in range(raw.FPDFPageObj_CountMarks(item)):
        name, length = (raw.FPDF_WCHAR * 3)(), ctypes.c_ulong()
        raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(item, index), name, ctypes.sizeof(name), length)
        if bytes(name) == "OC\0".encode("utf-16-le"):
            return True
    return False


def _clips(item: Item, frame: Frame) -> Iterator[Box | None]:
    """None for one that is not a rectangle."""
    clip, x, y = raw.FPDFPageObj_GetClipPath(item), ctypes.c_float(), ctypes.c_float()
    for path in range(raw.FPDFClipPath_CountPaths(clip) if clip else 0):
        corners = set()
        for index in range(min(raw.FPDFClipPath_CountPathSegments(clip, path), _FRAME)):
            raw.FPDFPathSegment_GetPoint(raw.FPDFClipPath_GetPathSegment(clip, path, index), x, y)
            corners.add((x.value, y.value))
        xs, ys = {corner[0] for corner in corners}, {corner[1] for corner in corners}
        square = (len(corners), len(xs), len(ys)) == (4, 2, 2)
        yield frame.placed(min(xs), min(ys), max(xs), max(ys)) if square else None


def _notes(page: pdfium.PdfPage, frame: Frame) -> Iterator[Box]:
    rect = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        if raw.FPDFAnnot_GetSubtype(note) != raw.FPDF_ANNOT_LINK:
            yield frame.box(rect) if raw.FPDFAnnot_GetRect(note, rect) else frame.sheet
        raw.FPDFPage_CloseAnnot(note)


def holds(outer: Box, inner: Box) -> bool:
    across = outer.left <= inner.left and inner.right <= outer.right
    return across and outer.top <= inner.top and inner.bottom <= outer.bottom


def overlap(one: Box, other: Box) -> bool:
    return one.left <= other.right and other.left <= one.right and one.top <= other.bottom and other.top <= one.bottom
