"""One PDF page: text layer, OCR, or both."""

import unicodedata
from collections.abc import Sequence

import pypdfium2 as pdfium

from bozza.documents.pdf.survey import part_to_draw
from bozza.documents.pdf.text import field_words, form_fields, text_layer
from bozza.documents.source import Page, Word

_GARBAGE_SHARE = 0.2

# The words of each picture already read in this file: a payroll prints every employee on the same blank form.
Backgrounds = dict[object, list[Word]]


def read_page(page: pdfium.PdfPage, number: int, backgrounds: Backgrounds) -> Page:
    layer, frame = text_layer(page)
    fields = tuple(form_fields(page, frame))
    typed = [word for field in fields for word in field_words(field)]
    sheet = frame.sheet
    stated = Page(number=number, width=sheet.width, height=sheet.height, words=(*layer, *typed), form_fields=fields)
    legible = typed or (layer and not _is_garbage(layer))
    if (part := part_to_draw(page, frame) if legible else sheet) is None:
        return stated
    # OpenCV takes longer to import than fifty pages of text take to read.
    from bozza.documents.pdf.ink import as_seen, scanned

    return as_seen(page, frame, stated, part, backgrounds) if legible else scanned(page, frame, number)


def _is_garbage(words: Sequence[Word]) -> bool:
    """A font without a map to Unicode gives control codes, private symbols or punctuation in place of letters."""
    text = "".join(word.text for word in words)
    unprintable = sum(letter == "�" or unicodedata.category(letter)[0] == "C" for letter in text)
    telling = [letter for letter in text if letter not in "._-=*|…─"]
    plain = sum(letter.isascii() and letter.isalnum() for letter in telling)
    return unprintable > _GARBAGE_SHARE * len(text) or plain < 0.5 * len(telling)
