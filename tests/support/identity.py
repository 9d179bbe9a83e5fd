"""Invented identity cards, drawn and photographed. Their layouts come from descriptions, not from real cards."""

import re
from functools import cache
from textwrap import dedent

import numpy as np
import zxingcpp
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth

from bozza.app.kinds import KIND_PACKAGES
from bozza.core.reading import Box
from bozza.documents.identity.mrz import check_digit
from bozza.documents.kind import kinds_in
from bozza.documents.opening import open_file
from bozza.documents.sorting import Sorter
from bozza.documents.source import Barcode, Source
from tests.support.papers import pdf_of, photo_of, picture_of
from tests.support.typed import typed_page

CARD = (243, 153)
CNIC = "61101-4829173-5"
NAME = "Bilal Ahmed Qureshi"


def card_of(rows, barcode=None, font="Helvetica", size=CARD, dpi=280):
    """`rows` are those of `pdf_of`. `barcode` is its content, its format, and its left, top, width and height."""

    def draw(canvas):
        canvas.setFillColorRGB(0.85, 0.92, 0.84)
        canvas.rect(0, 0, *size, stroke=0, fill=1)
        canvas.setFillColorRGB(0, 0, 0)
        if barcode:
            content, format, left, top, width, height = barcode
            code = zxingcpp.create_barcode(content, getattr(zxingcpp.BarcodeFormat, format))
            bars = Image.fromarray(np.asarray(zxingcpp.write_barcode_to_image(code, scale=6)))
            canvas.drawImage(ImageReader(bars), left, size[1] - top - height, width, height)

    return picture_of(pdf_of(rows, size=size, font=font, draw=draw), dpi)


def photographed(*cards, turn=0, blur=0.0, shrink=1.0, quality=85):
    """A JPEG of cards lying one under the other on a table."""
    margin = 40
    width, height = max(card.width for card in cards), sum(card.height + margin for card in cards)
    table = Image.new("RGB", (width + 2 * margin, height + margin), (120, 90, 60))
    top = margin
    for card in cards:
        table.paste(card, (margin, top))
        top += card.height + margin
    table = table.resize((round(table.width * shrink), round(table.height * shrink)), Image.Resampling.LANCZOS)
    return photo_of(table.filter(ImageFilter.GaussianBlur(blur)), turn, quality=quality)


def cnic_front(cnic=CNIC, name=NAME, father="Naveed Ahmed Qureshi"):
    gender = "M" if int(cnic[-1]) % 2 else "F"
    rows = [("PAKISTAN", 40, 18, 11), ("National Identity Card", 120, 17, 8)]
    rows.append(("ISLAMIC REPUBLIC OF PAKISTAN", 40, 26, 5))
    for label, value, left, top in [
        ("Name", name, 62, 40),
        ("Father Name", father, 62, 64),
        ("Gender", gender, 62, 88),
        ("Country of Stay", "Pakistan", 98, 88),
        ("Identity Number", cnic, 62, 110),
        ("Date of Birth", "23.08.1985", 140, 110),
        ("Date of Issue", "11.01.2021", 62, 132),
        ("Date of Expiry", "11.01.2031", 140, 132),
    ]:
        rows += [(label, left, top, 5), (value, left, top + 10, 7.5)]
    return card_of(rows)


def cnic_back(cnic=CNIC, encoded=None):
    """`encoded` puts another number in the QR code than the printed one."""
    content = f"100238471956{(encoded or cnic).replace('-', '')}2"
    rows = [(cnic, 165, 18, 7.5), ("Registrar General of Pakistan", 20, 128, 6)]
    return card_of(rows, (content, "QRCode", 168, 26, 58, 58))


def cnic_photo(cnic=CNIC, name=NAME, *, back=True, **photo):
    """A smart card as JPEG bytes. With its back, the QR code makes the number sure; the front alone leaves a doubt."""
    return photographed(cnic_front(cnic, name), *([cnic_back(cnic)] if back else []), **photo)


def typeset(text, font="Helvetica", size=9):
    """A typed paper as a PDF in a proportional font: phrases keep their columns, and numbers their right edges."""
    rows, pitch = [], 0.62 * size
    for row, line in enumerate(dedent(text).splitlines()):
        for phrase in re.finditer(r"\S+(?: \S+)*", line):
            left = pitch * phrase.start()
            if re.fullmatch(r"[-(]?[\d,]+(?:\.\d\d)?\)?(?: [CD]r)?", phrase[0]) and "," in phrase[0]:
                left = pitch * phrase.end() - stringWidth(phrase[0], font, size)
            rows.append((phrase[0], 30 + left, 50 + 1.6 * size * row, size))
    return pdf_of(rows, size=(640, 100 + 1.6 * size * len(text.splitlines())), font=font)


def zone_lines(format, number="XK4472916", birth="830517", state="NLD", optional="", name="DE<LUCA<<ANNA<SOFIA"):
    """A machine-readable zone with true check digits."""
    number, birth, expiry = (text + check_digit(text) for text in (number.ljust(9, "<"), birth, "310228"))
    if format == "TD1":
        optional = optional.ljust(15, "<")
        whole = check_digit(number + optional + birth + expiry)
        return [f"I<{state}{number}{optional}", f"{birth}F{expiry}{state}{'<' * 11}{whole}", name.ljust(30, "<")]
    code, width = ("P", 44) if format == "TD3" else ("I", 36)
    optional = optional.ljust(14, "<") + check_digit(optional) if format == "TD3" else optional.ljust(7, "<")
    whole = check_digit(number + birth + expiry + optional)
    return [f"{code}<{state}{name}".ljust(width, "<"), f"{number}{state}{birth}F{expiry}{optional}{whole}"]


@cache
def _sorter():
    return Sorter(kinds_in(KIND_PACKAGES))


def read_pages(*texts, origin="text", barcode=None):
    """Typed pages, read with the kinds of every country. `barcode` is a format and a text, on the last page."""
    pages = [typed_page(text, number, origin) for number, text in enumerate(texts, start=1)]
    if barcode:
        pages[-1] = pages[-1].model_copy(update={"barcodes": (Barcode(*barcode, Box(0, 0, 9, 9)),)})
    return _sorter().read(Source(sha256="", pages=tuple(pages)))


def read_bytes(data):
    return [reading for source in open_file(data) for reading in _sorter().read(source)]
