"""Spreadsheets and delimited text as rows of strings."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from itertools import islice, repeat

import lxml.html
import python_calamine as calamine
from lxml import etree

from bozza.core.errors import BozzaError
from bozza.documents import limits
from bozza.documents.source import Table
from bozza.documents.text import decode
from bozza.documents.xml import as_utf8, parse_xml
from bozza.i18n import tr

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

# In order of preference: commas also stand in amounts and names.
_SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_WIDE = 6
_WIDEST_SPAN = 1000
_HTML = re.compile(r"<(html|table|!doctype html)[\s>]", re.IGNORECASE)
_EXCEL_2003 = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{_EXCEL_2003}}}"


def read_tables(data: bytes) -> tuple[Table, ...]:
    """The sheets of an XLSX, XLS, ODS, CSV, TSV or HTML file. Empty rows are kept, so that row numbers hold."""
    limits.check_size(len(data))
    if data.startswith((ZIP, OLD_OFFICE)):
        return tuple(_workbook(data))
    if (text := decode(data)) is None:
        raise BozzaError("unsupported", tr("The file is not a table. Save it as XLSX or CSV."))
    return tables_in(text)


def is_table_markup(text: str) -> bool:
    """Web sites often hand out HTML, or Excel's old XML, under the name of a spreadsheet."""
    return bool(_HTML.search(text[:2000])) or _EXCEL_2003 in text[:2000]


def tables_in(text: str) -> tuple[Table, ...]:
    if not (text.lstrip().startswith("<") and is_table_markup(text)):
        return (_table("", _delimited(text)),)
    tables = tuple(_html(text) if _HTML.search(text[:2000]) else _excel_2003(text))
    if not tables:
        raise BozzaError("unsupported", tr("The file is a web page without a table. Print it to PDF."))
    return tables


def _check_cells(count: int) -> None:
    if count > limits.TABLE_CELLS:
        raise limits.too_large(tr("{count} cells in a sheet").format(count=limits.TABLE_CELLS))


def _table(name: str, rows: Iterable[Iterable[str]]) -> Table:
    """A rectangle of trimmed cells."""
    kept, width = [], 0
    for row in rows:
        kept.append(tuple(cell.strip() for cell in islice(row, limits.TABLE_CELLS + 1)))
        width = max(width, len(kept[-1]))
        _check_cells(len(kept) * max(width, 1))
    return Table(name=name, rows=tuple(row + ("",) * (width - len(row)) for row in kept))


def _workbook(data: bytes) -> Iterator[Table]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ == calamine.SheetTypeEnum.WorkSheet and about.visible == calamine.SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name)
                _check_cells((sheet.total_height + 1) * (sheet.total_width + 1))
                yield _table(about.name, (map(_canonical, row) for row in sheet.to_python(skip_empty_area=False)))
    except calamine.PasswordError:
        raise BozzaError("locked", tr("The spreadsheet has a password. Save a copy without one.")) from None
    except calamine.CalamineError:
        message = tr("The file is a damaged spreadsheet, or an Office file of another kind. Save it as XLSX or PDF.")
        raise BozzaError("unsupported", message) from None


def _canonical(cell: object) -> str:
    if isinstance(cell, float):
        # As the spreadsheet shows it: fifteen digits, so that 0.1 + 0.2 is 0.3.
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime) and cell.time() == time.min:
        return cell.date().isoformat()
    return str(cell)


def _delimited(text: str) -> Iterator[list[str]]:
    def rows(separator: str) -> Iterator[list[str]]:
        return csv.reader(
            io.StringIO(_requoted(text, separator), newline=""), delimiter=separator, skipinitialspace=True
        )

    def regularity(separator: str) -> int:
        """How many rows agree on a number of columns. csv.Sniffer is misled by titles and decimal commas."""
        widths = Counter(len(row) for row in islice(rows(separator), _SAMPLE_ROWS) if len(row) > 1)
        # Trailing empty cells may be missing, so wide rows need not agree.
        return max(*widths.values(), sum(count for width, count in widths.items() if width > _WIDE), 0)

    try:
        if declared := re.match(r'"?sep=(.)"?\s*[\r\n]', text, re.IGNORECASE):
            yield from islice(rows(declared[1]), 1, None)
        else:
            scores = {separator: regularity(separator) for separator in _SEPARATORS}
            yield from rows(next(each for each, score in scores.items() if score > 0.6 * max(scores.values()) - 0.1))
    except csv.Error:
        raise BozzaError(
            "unsupported", tr("The text is not a table, or a quotation mark in it is never closed.")
        ) from None


def _requoted(text: str, separator: str) -> str:
    """Some programs wrap text in single quotes, and leave the apostrophes in it as they are."""
    mark = re.escape(separator)
    if '"' + separator in text or separator + '"' in text:
        return text
    wrapped = re.compile(rf"(?<![^{mark}\n])'((?:(?!{mark}['{mark}])[^\r\n]){{0,200}}?)'(?![^{mark}\r\n])")
    return wrapped.sub(lambda cell: '"' + cell[1].replace('"', '""') + '"', text)


def _html(text: str) -> Iterator[Table]:
    """The whole page is one sheet, as Excel would open it: headings become title rows."""
    page = lxml.html.document_fromstring(as_utf8(text), lxml.html.HTMLParser(encoding="utf-8"))
    for line_break in page.iter("br"):
        line_break.tail = f" {line_break.tail or ''}"
    rows = page.xpath("//tr[not(.//tr)] | //caption | (//h1 | //h2 | //h3 | //p)[not(ancestor::table)]")
    if page.find(".//tr") is not None:
        yield _table("", map(_html_cells, rows))


def _html_cells(row: lxml.html.HtmlElement) -> Iterator[str]:
    for cell in row.xpath("td | th") if row.tag == "tr" else [row]:
        yield " ".join(cell.text_content().split())
        yield from repeat("", _number(cell.get("colspan")) - 1)


def _excel_2003(text: str) -> Iterator[Table]:
    for sheet in parse_xml(as_utf8(text)).iter(f"{_SS}Worksheet"):
        yield _table(sheet.get(f"{_SS}Name", ""), map(_excel_2003_cells, sheet.iter(f"{_SS}Row")))


def _excel_2003_cells(row: etree._Element) -> list[str]:
    cells: list[str] = []
    for cell in row.iter(f"{_SS}Cell"):
        cells += [""] * (_number(cell.get(f"{_SS}Index")) - 1 - len(cells))
        cells.append((cell.findtext(f"{_SS}Data") or "").removesuffix("T00:00:00.000"))
        cells += [""] * _number(cell.get(f"{_SS}MergeAcross"))
        _check_cells(len(cells))
    return cells


def _number(attribute: str | None) -> int:
    return min(int(attribute), _WIDEST_SPAN) if attribute and attribute.isdecimal() else 0
