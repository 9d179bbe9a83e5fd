"""The exact text of a PDF page: its text layer, form fields and typed notes."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bozza.core.reading import Box
from bozza.documents.source import FormField, Word

_TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_TYPED_BOXES = (raw.FPDF_FORMFIELD_TEXTFIELD, raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_HIDDEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
_HYPHEN_AT_LINE_END = 2
_FIELD_TEXT_HEIGHT = 11.0

# A box's four numbers, bare and unrounded: a page has thousands of letters.
Edges = tuple[float, float, float, float]


class Frame(NamedTuple):
    """The visible part of a page in PDF space, and the clockwise turn in degrees that makes its text upright."""

    bounds: tuple[float, float, float, float]
    turn: int

    @property
    def sheet(self) -> Box:
        return self.placed(*self.bounds)

    def box(self, rect: raw.FS_RECTF) -> Box:
        return self.placed(rect.left, rect.bottom, rect.right, rect.top)

    def placed(self, x: float, y: float, other_x: float, other_y: float) -> Box:
        """The box between two opposite corners in PDF space."""
        return _rounded(*self.edges(x, y, other_x, other_y))

    def edges(self, x: float, y: float, other_x: float, other_y: float) -> Edges:
        x0, y0, x1, y1 = self.bounds
        left, right = (x - x0, other_x - x0) if x < other_x else (other_x - x0, x - x0)
        top, bottom = (y1 - y, y1 - other_y) if y > other_y else (y1 - other_y, y1 - y)
        width, height = x1 - x0, y1 - y0
        for _ in range(self.turn // 90):
            left, top, right, bottom = height - bottom, left, height - top, right
            width, height = height, width
        return left, top, right, bottom


def _rounded(left: float, top: float, right: float, bottom: float) -> Box:
    return Box(round(left, 2), round(top, 2), round(right, 2), round(bottom, 2))


def text_layer(page: pdfium.PdfPage) -> tuple[list[Word], Frame]:
    with closing(page.get_textpage()) as text:
        frame = _frame(page, text)
        return list(dict.fromkeys(_words(text, frame))), frame


def frame_of(page: pdfium.PdfPage) -> Frame:
    with closing(page.get_textpage()) as text:
        return _frame(page, text)


def _frame(page: pdfium.PdfPage, text: pdfium.PdfTextPage) -> Frame:
    return Frame(page.get_bbox(), _turn_of(text, page.get_rotation()))


def _turn_of(text: pdfium.PdfTextPage, declared: int) -> int:
    count, handle = text.count_chars(), text.raw
    sample = [index for index in range(0, count, count // 200 + 1) if not raw.FPDFText_IsGenerated(handle, index)]
    turns = Counter(-round(math.degrees(raw.FPDFText_GetCharAngle(handle, index)) / 90) % 4 * 90 for index in sample)
    return turns.most_common(1)[0][0] if turns else declared


def _words(text: pdfium.PdfTextPage, frame: Frame) -> Iterator[Word]:
    letters: list[str] = []
    boxes: list[Edges] = []
    for letter, box in _letters(text, frame):
        if letters and not (box and _adjoins(boxes[-1], box)):
            yield Word(unicodedata.normalize("NFKC", "".join(letters)).replace(" ", ""), _rounded(*Box.around(boxes)))
            letters, boxes = [], []
        if box:
            letters.append(letter)
            boxes.append(box)


def _letters(text: pdfium.PdfTextPage, frame: Frame) -> Iterator[tuple[str, Edges | None]]:
    """White space has no box, and there is always some at the end."""
    rect, handle = raw.FS_RECTF(), text.raw
    for index in range(text.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        letter = "-" if code == _HYPHEN_AT_LINE_END else chr(code) if code < 0xD800 or 0xDFFF < code < 0xFFFE else "�"
        placed = not letter.isspace() and raw.FPDFText_GetLooseCharBox(handle, index, rect)
        yield letter, frame.edges(rect.left, rect.bottom, rect.right, rect.top) if placed else None
    yield " ", None


def _adjoins(last: Edges, following: Edges) -> bool:
    (last_left, last_top, last_right, last_bottom), (left, top, _, bottom) = last, following
    size = max(last_bottom - last_top, bottom - top)
    if abs(top + bottom - last_top - last_bottom) < 0.5 * size:
        return last_left - 0.1 * size <= left < last_right + 0.3 * size
    # Text that runs up or down a margin.
    return abs(left - last_left) < 0.1 and min(abs(top - last_bottom), abs(last_top - bottom)) < 0.5


def form_fields(page: pdfium.PdfPage, frame: Frame) -> Iterator[FormField]:
    """The filled fields, and the notes that a viewer's typewriter tool leaves. A tick reads as `X`."""
    rect = raw.FS_RECTF()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        note = raw.FPDFPage_GetAnnot(page, index)
        name, value = _name_and_value(page, note)
        if value.strip() and not raw.FPDFAnnot_GetFlags(note) & _HIDDEN and raw.FPDFAnnot_GetRect(note, rect):
            yield FormField(name, value.strip(), frame.box(rect))
        raw.FPDFPage_CloseAnnot(note)


def _name_and_value(page: pdfium.PdfPage, note: object) -> tuple[str, str]:
    subtype, form = raw.FPDFAnnot_GetSubtype(note), page.formenv
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return "", _string(raw.FPDFAnnot_GetStringValue, note, b"Contents")
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return "", ""
    name, kind = _string(raw.FPDFAnnot_GetFormFieldName, form, note), raw.FPDFAnnot_GetFormFieldType(form, note)
    if kind in _TICK_BOXES:
        return name, "X" if raw.FPDFAnnot_IsChecked(form, note) else ""
    return name, _string(raw.FPDFAnnot_GetFormFieldValue, form, note) if kind in _TYPED_BOXES else ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace")


def field_words(field: FormField) -> Iterator[Word]:
    """A field does not say where its words fall, so each line's are spread over its width."""
    rows = field.value.splitlines()
    pitch = field.box.height / len(rows)
    half = min(pitch, _FIELD_TEXT_HEIGHT) / 2
    for index, row in enumerate(rows):
        middle = field.box.top + (index + 0.5) * pitch
        words = list(re.finditer(r"\S+", row))
        step = field.box.width / max(len(row), 1)
        step = min(step, 1.2 * half) if len(words) > 1 else step
        for word in words:
            left, right = (field.box.left + step * place for place in word.span())
            yield Word(word[0], Box(left, middle - half, right, middle + half), "form")
