"""The files attached to a PDF. A portfolio is a PDF that is nothing else, behind a cover."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from bozza.documents.containers.archive import Entries
from bozza.documents.covering_notes import amounts_in
from bozza.documents.limits import Budget
from bozza.documents.pdf import is_pdf, opened_pdf

# What the programs that made a PDF attach about themselves.
_RECORDS = (".joboptions", ".c2pa", "content credentials")


class AttachedFiles(NamedTuple):
    """The files inside a PDF, and whether the PDF itself is more than their cover."""

    attachments: Entries
    only_a_cover: bool
    signed: bool


def opened(data: bytes, passwords: Sequence[str], budget: Budget) -> AttachedFiles | None:
    """None unless this is a PDF with files in it."""
    if not (is_pdf(data) and any(mark in data for mark in (b"/EmbeddedFile", b"/FileAttachment", b"/ObjStm"))):
        return None
    with opened_pdf(data, passwords) as pdf:
        files: Entries = []
        for attachment in _attachments(pdf):
            if not (name := attachment.get_name()).casefold().endswith(_RECORDS):
                files.append((name, content := bytes(attachment.get_data())))
                budget.spend(len(content))
        if not files:
            return None
        text = pdf[0].get_textpage().get_text_bounded() if len(pdf) == 1 else ""
    cover = bool(text.strip()) and (b"/Collection" in data or "portfolio" in text.casefold()) and not amounts_in(text)
    return AttachedFiles(files, cover, b"/ByteRange" in data)


def _attachments(pdf: pdfium.PdfDocument) -> Iterator[pdfium.PdfAttachment]:
    """The document's own, and those pinned to a page."""
    yield from map(pdf.get_attachment, range(pdf.count_attachments()))
    for page in pdf:
        for index in range(raw.FPDFPage_GetAnnotCount(page)):
            note = raw.FPDFPage_GetAnnot(page, index)
            if pinned := raw.FPDFAnnot_GetFileAttachment(note):
                yield pdfium.PdfAttachment(pinned, pdf)
            raw.FPDFPage_CloseAnnot(note)
        page.close()
