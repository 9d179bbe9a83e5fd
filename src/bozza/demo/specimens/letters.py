"""Any invented paper, from its text. A line with ` | ` is a row of a table, and any other is a paragraph."""

from bozza.documents.typesetting import typeset


def printed(text: str) -> bytes:
    """A PDF that says FACSIMILE at its foot."""
    lines = [line.strip() for line in (*text.strip().splitlines(), "", "FACSIMILE")]
    return typeset([tuple(cell.strip() for cell in line.split("|")) if line else () for line in lines])
