"""Word and OpenDocument text files: their text, and the pictures and files that were pasted into them."""

import re

from bozza.core.errors import BozzaError
from bozza.documents.containers.archive import Entries
from bozza.documents.containers.mail import is_logo
from bozza.documents.flow import OPEN_DOCUMENT, WORD, Block, marked_up_blocks
from bozza.documents.xml import parse_xml

_PARTS = {"[Content_Types].xml", "content.xml"}
# In the order of the page: a letterhead, the text, and what stands below it.
_WORD_TEXT = (r"word/header\d*\.xml", r"word/document\d*\.xml", r"word/footnotes\.xml", r"word/footer\d*\.xml")
_PASTED = re.compile(r"(word/media|Pictures)/.*\.(jpe?g|png|gif|tiff?|bmp|webp|pdf)|word/embeddings/.*", re.IGNORECASE)


def is_office_file(parts: Entries) -> bool:
    """A ZIP, but one document."""
    return not _PARTS.isdisjoint(name for name, _ in parts)


def text_of(parts: Entries) -> list[Block] | None:
    """None if it is no text file, such as a spreadsheet."""
    named = dict(parts)
    names: list[str]
    if named.get("mimetype") == b"application/vnd.oasis.opendocument.text":
        names, markup = [name for name in ("styles.xml", "content.xml") if name in named], OPEN_DOCUMENT
    elif not (names := [name for part in _WORD_TEXT for name in sorted(named) if re.fullmatch(part, name)]):
        return None
    else:
        markup = WORD
    blocks = []
    for content in map(named.__getitem__, names):
        if isinstance(content, BozzaError):
            raise content
        blocks += marked_up_blocks(parse_xml(content), markup)
    return blocks


def pasted(parts: Entries) -> Entries:
    found = ((name, content) for name, content in parts if _PASTED.fullmatch(name))
    return [(name.rpartition("/")[2], each) for name, each in found if not (isinstance(each, bytes) and is_logo(each))]
