"""PDF files: their text layer and form fields where these serve, and OCR where they do not."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bozza.core.errors import BozzaError
from bozza.core.reading import Box
from bozza.documents import limits
from bozza.documents.pdf.drawing import SHOWN_PIXELS, draw
from bozza.documents.pdf.page import Backgrounds, read_page
from bozza.documents.pdf.text import frame_of
from bozza.documents.protocol import Share
from bozza.documents.source import Page, Picture
from bozza.i18n import tr


class Contents(NamedTuple):
    """The pages of an opened PDF, and whether it is signed.

    `pdf` is the file without its lock, if a page has no image and will be drawn from it.
    """

    pages: tuple[Page, ...]
    signed: bool
    pdf: bytes | None


def is_pdf(data: bytes) -> bool:
    """A download may put text before the header. Anything else there is a container that holds a PDF."""
    start = data.find(b"%PDF-", 0, 1024)
    return start >= 0 and not re.search(rb"[\0-\x08\x0e-\x1f]", data[:start].strip(b"\0"))


def read_pdf(data: bytes, passwords: Sequence[str], share: Share) -> Contents:
    with opened_pdf(data, passwords) as pdf:
        _show_fields(pdf)
        pages = []
        backgrounds: Backgrounds = {}
        for index in share.indexes(len(pdf)):
            with closing(pdf[index]) as page:
                pages.append(read_page(page, index + 1, backgrounds))
        # pdfium overlooks a signature whose field lies inside another.
        signed = _is_signed(pdf) or b"/ByteRange" in data
        drawable = None if all(page.image for page in pages) else data
        if drawable and raw.FPDF_GetSecurityHandlerRevision(pdf) >= 0:
            drawable = _without_password(data, passwords)
        return Contents(tuple(pages), signed, drawable)


def draw_pdf(data: bytes, number: int, part: Box | None) -> Picture:
    with opened_pdf(data, ()) as pdf:
        _show_fields(pdf)
        with closing(pdf[number - 1]) as page:
            drawn = draw(page, frame_of(page), SHOWN_PIXELS, part)
            return Picture(drawn.jpeg(), drawn.area)


def _show_fields(pdf: pdfium.PdfDocument) -> None:
    pdf.init_forms()
    if pdf.formenv:
        raw.FPDF_SetFormFieldHighlightAlpha(pdf.formenv, 0)


def _without_password(data: bytes, passwords: Sequence[str]) -> bytes:
    """So that its pages can still be shown when the password is forgotten, or erased with its owner."""
    # Opened afresh, because reading has touched its pages.
    with opened_pdf(data, passwords) as pdf:
        pdf.save(copy := io.BytesIO(), flags=raw.FPDF_REMOVE_SECURITY)
    return copy.getvalue()


def count_pdf_pages(data: bytes, passwords: Sequence[str]) -> int:
    with opened_pdf(data, passwords) as pdf:
        return len(pdf)


@contextmanager
def opened_pdf(data: bytes, passwords: Sequence[str]) -> Iterator[pdfium.PdfDocument]:
    try:
        with closing(_unlock(data, passwords)) as pdf:
            limits.check_pages(len(pdf))
            # PDFium rebuilds what it can of a download cut short, and the lost part would pass for blank.
            cut_short = data.rfind(b"%%EOF") <= data.rfind(b"endobj")
            if cut_short and not raw.FPDF_DocumentHasValidCrossReferenceTable(pdf):
                raise pdfium.PdfiumError("no end")
            yield pdf
    except pdfium.PdfiumError:
        raise BozzaError("truncated", tr("The PDF is cut short or damaged. Download or save it again.")) from None


def _unlock(data: bytes, passwords: Sequence[str]) -> pdfium.PdfDocument:
    for password in (None, *passwords):
        try:
            return pdfium.PdfDocument(data, password=password)
        except pdfium.PdfiumError as error:
            if error.err_code not in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise
    cause = tr("none of the passwords tried opens it") if passwords else tr("often it is the holder's codice fiscale")
    raise BozzaError(
        "locked",
        tr("The PDF needs a password ({cause}). Give it with --password, or save an unlocked copy.").format(
            cause=cause
        ),
    )


def _is_signed(pdf: pdfium.PdfDocument) -> bool:
    """An empty signature field does not count."""
    fields = (raw.FPDF_GetSignatureObject(pdf, index) for index in range(raw.FPDF_GetSignatureCount(pdf)))
    return any(raw.FPDFSignatureObj_GetContents(field, None, 0) for field in fields)
