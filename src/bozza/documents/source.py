"""What opening a file yields: its contents as pages, tables or XML, before anyone knows what they mean."""

from collections.abc import Container
from typing import Literal, NamedTuple

from bozza.core.model import Problem, Value
from bozza.core.reading import Box

Origin = Literal["text", "form", "ocr"]


class Word(NamedTuple):
    """The smallest piece of a page's text, and where it stands.

    Text without spaces. Words from a text layer or a form field are exact; those from OCR may be misread.
    """

    text: str
    box: Box
    origin: Origin = "text"
    confidence: float = 1.0


class Barcode(NamedTuple):
    """What a barcode or a QR code on a page says, and where it stands."""

    format: str
    text: str
    box: Box


class FormField(NamedTuple):
    """A filled field of a PDF form, under the name that the form gives it."""

    name: str
    value: str
    box: Box


class Picture(NamedTuple):
    """A JPEG made by us, and what it covers of its page."""

    jpeg: bytes
    area: Box


class Page(Value):
    """An upright, straightened page. `words` are in no reliable order, and include the values of `form_fields`.

    `image` is a JPEG of the same area, made by us, for crops and for a second look at a region. Only a page
    that went through OCR has one: any other is drawn from its source's `pdf` when someone wants to see it.
    """

    number: int
    width: float
    height: float
    words: tuple[Word, ...] = ()
    form_fields: tuple[FormField, ...] = ()
    barcodes: tuple[Barcode, ...] = ()
    image: bytes = b""

    def __hash__(self) -> int:
        """Pages are the keys of many caches, and hashing every word would cost more than some of those save."""
        return hash((self.number, len(self.words), self.words[-1:]))


class Table(Value):
    """One sheet. Typed cells are canonical (ISO dates, `12.5`); text cells are as written."""

    name: str = ""
    rows: tuple[tuple[str, ...], ...]


class Segment(Value):
    """A run of a source's pages that belongs to one kind. Tables and XML have one segment, without pages.

    `error` is a failure of ours that kept its kind from being told.
    """

    kind: str
    pages: tuple[int, ...]
    score: float
    error: Problem | None = None


class Source(Value):
    """One innermost file, with one of `pages`, `tables`, `xml` or `error`.

    `sha256` is that of its own bytes, whatever wrapped them. `signed` holds the outermost signed file that
    it is or lies in. `taken_at` is a photo's own ISO time. `signs` are the digests in a detached signature.
    """

    member: str | None = None
    sha256: str
    pages: tuple[Page, ...] = ()
    tables: tuple[Table, ...] = ()
    xml: bytes | None = None
    pdf: bytes | None = None
    signed: bytes | None = None
    taken_at: str | None = None
    warnings: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()
    error: Problem | None = None

    def only(self, numbers: Container[int]) -> "Source":
        """The same source with just these pages."""
        return self.model_copy(update={"pages": tuple(page for page in self.pages if page.number in numbers)})
