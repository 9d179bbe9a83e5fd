"""The practice portal's addresses and field names, in two editions: the real ones change every year."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple


class Naming(NamedTuple):
    """One edition of the practice portal's names.

    `verb` is the member of the body that says which action a request to `api` is.

    In a `careful` edition a save needs a ticked box and a confirming dialog.
    """

    pages: str
    api: str
    verb: str
    save: str
    ids: str
    field: Callable[[str], str]
    careful: bool = False


def row_and_column(cell: str) -> tuple[str, int]:
    row, _, column = cell.partition(".")
    return row, int(column or 1)


def _positional(cell: str) -> str:
    row, column = row_and_column(cell)
    return f"R{row[0]}{int(row[1:]):03}{column:03}"


def _opaque(cell: str) -> str:
    return f"campo_{hashlib.sha256(cell.encode()).hexdigest()[:6]}"


USUAL = Naming("/PrecomWeb/compila/730", "/PrecomWeb/api/dichiarazione", "azione", "salva", "btn", _positional)
RENAMED = Naming("/Precompilata/modello", "/servizi/v2/bozza", "operazione", "memorizza", "cmd", _opaque, careful=True)
