"""Text that has no pages of its own (an e-mail's, Word's, OpenDocument's), as lines and rows of a table."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import lxml.html
from lxml import etree

from bozza.documents.xml import as_utf8

# The cells of one row. A line of prose has one, and an empty line none.
Block = tuple[str, ...]


class Markup(NamedTuple):
    """What the local names of a format's elements mean. `loose`: white space in the source is mere layout."""

    lines: tuple[str, ...]
    row: str
    cells: tuple[str, ...]
    signs: dict[str, str]
    unseen: tuple[str, ...]
    loose: bool = False


WORD = Markup(
    lines=("p",),
    row="tr",
    cells=("tc",),
    signs={"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"},
    unseen=("pPr", "del", "moveFrom", "instrText", "Fallback", "positionH", "positionV", "sizeRelH", "sizeRelV"),
)
OPEN_DOCUMENT = Markup(
    lines=("p", "h"),
    row="table-row",
    cells=("table-cell",),
    signs={"tab": "\t", "s": " ", "line-break": "\n"},
    unseen=("tracked-changes", "annotation", "automatic-styles", "styles"),
)
_HTML = Markup(
    lines=("p", "div", "li", "dt", "dd", "h1", "h2", "h3", "h4", "h5", "h6", "blockquote", "pre", "table", "caption"),
    row="tr",
    cells=("td", "th"),
    signs={"br": "\n"},
    unseen=("head", "style", "script"),
    loose=True,
)


def text_blocks(text: str) -> list[Block]:
    """A tab, or a wide gap, parts the cells of a line."""
    lines = (line.strip() for line in text.encode(errors="replace").decode().splitlines())
    return [tuple(re.split(r"\s*\t\s*|\s{3,}", line)) if line else () for line in lines] if text.strip() else []


def html_blocks(text: str) -> list[Block]:
    page = lxml.html.document_fromstring(as_utf8(f"{text}<p></p>"), lxml.html.HTMLParser(encoding="utf-8"))
    return marked_up_blocks(page, _HTML)


def marked_up_blocks(root: etree._Element, markup: Markup) -> list[Block]:
    blocks: list[Block] = []
    line = ""
    for piece in (*_pieces(root, markup), None):
        if isinstance(piece, str):
            line += piece
        else:
            blocks += [*text_blocks(line.strip()), *filter(None, [piece])]
            line = ""
    return blocks


def _pieces(element: etree._Element, markup: Markup) -> Iterator[str | Block | None]:
    """Runs of text, whole rows, and `None` where a line ends."""
    name = _name(element)
    if name is None or name in markup.unseen:
        return
    cells = [cell for cell in element.iterdescendants() if _name(cell) in markup.cells] if name == markup.row else []
    # A row that holds tables, or has one cell, only lays out the page.
    if len(cells) > 1 and not any(_name(inner) == markup.row for inner in element.iterdescendants()):
        row = tuple("\n".join(map(" ".join, marked_up_blocks(cell, markup))) for cell in cells)
        yield row if any(row) else None
        return
    ends = [None] if name in (*markup.lines, *markup.cells) else []
    yield from (*ends, markup.signs.get(name, ""), _spaced(element.text, markup))
    for child in element:
        yield from _pieces(child, markup)
        yield _spaced(child.tail, markup)
    yield from ends


def _name(element: etree._Element) -> str | None:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else None


def _spaced(text: str | None, markup: Markup) -> str:
    return re.sub(r"\s+", " ", text or "") if markup.loose else text or ""
