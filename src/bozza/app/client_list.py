"""Reading a list of clients from a spreadsheet, whichever program it came from."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, TypeVar

from bozza.app import client_details as details
from bozza.app.roll import folded
from bozza.core.dates import parse_cell_date
from bozza.core.errors import BozzaError
from bozza.documents.source import Table
from bozza.i18n import Text, tr
from bozza.store.values import Person

MOST_ROWS = 20_000

T = TypeVar("T")

_HEADINGS = {
    "surname": "cognome surname lastname familyname",
    "given_name": "nome name firstname givenname forename",
    "name": "cognomeenome cognomenome nomeecognome nomecognome nomecompleto nominativo denominazione ragionesociale "
    "cliente nomecliente contribuente client clientname fullname taxpayer",
    "tax_code": "codicefiscale codfiscale codfisc codicefisc cf cfiscale cfpiva taxcode fiscalcode taxid",
    "household": "nucleo nucleofamiliare famiglia household family",
    "contacts": "telefono tel cellulare cell whatsapp email mail indirizzoemail pec contatti recapiti "
    "recapito telefonico telefoni cel "
    "phone phonenumber telephone mobile emailaddress contacts",
    "identifiers": "iban partitaiva piva cnic ntn cedula altrinumeri vatnumber othernumbers",
    "delegation": "delega scadenzadelega delegascadenza delegafinoal finedelega delegauntil delegation delegationuntil",
}
_MEANINGS = {heading: meaning for meaning, headings in _HEADINGS.items() for heading in headings.split()}
_FILLERS = {
    *("n", "nr", "no", "num", "numero", "numeri", "di", "del", "e", "o", "indirizzo", "codice", "fisso", "casa"),
    *("lavoro", "ufficio", "principale", "personale", "number", "address", "home", "work"),
}
_ENDING = {"scadenza", "scad", "fine", "fino", "termine", "valida", "until", "expiry", "expires", "end"}
_NAMING = {"surname", "given_name", "name", "tax_code"}
_TOTAL = re.compile(r"(grand |sub)?total[ei]?\b", re.IGNORECASE)
_TITLE_ROWS = 30
# The years 2015 to 2049, as a spreadsheet counts days.
_DAY_COUNTS = range(42_005, 54_789)
_NOTHING = {"", "no", "na", "nd", "null", "none"}


class Listed(NamedTuple):
    """A client as one row of the list gives them."""

    line: str
    person: Person
    delegation_until: date | None


class Remark(NamedTuple):
    """What was wrong with a row. `skipped` is for a whole row. Otherwise the client is taken without that one value."""

    line: str
    who: str
    why: Text
    skipped: bool


@dataclass
class ClientList:
    """A spreadsheet of clients, once read.

    `rows` counts those below the headings: each gives a client, or is skipped with a remark.
    """

    rows: int = 0
    clients: list[Listed] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    ignored_columns: list[str] = field(default_factory=list)


def read_client_list(tables: Sequence[Table]) -> ClientList:
    sheets = [(table, top) for table in tables if (top := _heading_row(table)) is not None]
    if not sheets:
        raise BozzaError(
            "no_headings",
            tr("The file has no heading row with Surname, Name, Client or Tax code. Add one and try again."),
        )
    if sum(any(row) for table, top in sheets for row in table.rows[top + 1 :]) > MOST_ROWS:
        raise BozzaError("too_many_rows", tr("The file has more than {most} rows. Split it.").format(most=MOST_ROWS))
    found = ClientList()
    for table, top in sheets:
        headings, meanings = table.rows[top], list(map(_meaning, table.rows[top]))
        found.ignored_columns += [each for each in headings if each and not _meaning(each)]
        for number, row in enumerate(table.rows[top + 1 :], top + 2):
            cells: dict[str, list[str]] = {meaning: [] for meaning in meanings if meaning}
            for meaning, cell in zip(meanings, row, strict=True):
                if meaning and folded(cell).strip() not in _NOTHING:
                    cells[meaning].append(_as_typed(cell))
            if any(each.strip() for each in row) and row != headings:
                _read_row(found, f"{table.name} {number}" if len(sheets) > 1 else str(number), cells)
    if not (found.clients or found.remarks):
        raise BozzaError("no_rows", tr("There are no clients below the headings."))
    return found


def _as_typed(cell: str) -> str:
    """Without the apostrophe that keeps a cell from being a formula, or the decimals that a phone number gained."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", re.sub(r"^'(?=[-+=@\d])", "", cell))


def _meaning(heading: str) -> str | None:
    """`Telefono 2`, `N. cellulare` and `E-mail (lavoro)` are contacts too."""
    words = folded(re.sub(r"\(.*\)|[\d./_°º]", " ", heading)).split()
    if whole := _MEANINGS.get("".join(words)):
        return whole
    if {"delega", "delegation"} & set(words):
        # `Data delega` is the day on which it was signed.
        return "delegation" if _ENDING & set(words) else None
    meanings = {_MEANINGS.get(word) for word in words if word not in _FILLERS}
    return meanings.pop() if meanings in ({"contacts"}, {"identifiers"}) else None


def _heading_row(table: Table) -> int | None:
    known = [set(filter(None, map(_meaning, row))) for row in table.rows[:_TITLE_ROWS]]
    rows = [number for number, meanings in enumerate(known) if meanings & _NAMING]
    return max(rows, key=lambda number: len(known[number]), default=None)


def _read_row(found: ClientList, line: str, cells: dict[str, list[str]]) -> None:
    found.rows += 1

    def first(meaning: str) -> str:
        return next(iter(cells.get(meaning, ())), "")

    def each(meaning: str, read: Callable[[str], T]) -> list[T]:
        values = []
        for cell in cells.get(meaning, ()):
            try:
                values.append(read(cell))
            except BozzaError as error:
                found.remarks.append(Remark(line, who, error.text, skipped=False))
        return values

    _refuse_month_first(line, first("delegation"))
    parts = f"{first('surname')} {first('given_name')}"
    who = (parts if first("surname") else first("name") or parts).strip()
    try:
        name, code = details.plain(who, "name"), details.tax_code(first("tax_code"))
        # A name alone, where the others have a tax code, is as likely a total or a footnote.
        alone = "tax_code" in cells and not (first("contacts") or first("identifiers"))
        if not code and (alone or not name or _TOTAL.match(name)):
            raise BozzaError("no_tax_code", tr("The tax code is missing. If this is a client, add them by hand."))
    except BozzaError as mistake:
        found.remarks.append(Remark(line, who[:80], mistake.text, skipped=True))
        return
    person = Person(
        name=name,
        tax_code=code,
        household=next(iter(each("household", lambda cell: details.plain(cell, "household"))), ""),
        contacts=tuple(dict.fromkeys(sum(each("contacts", details.contacts), ()))),
        identifiers=tuple(dict.fromkeys(sum(each("identifiers", details.identifiers), ()))),
    )
    found.clients.append(Listed(line, person, max(each("delegation", _delegation), default=None)))


def _delegation(cell: str) -> date:
    with suppress(BozzaError):
        return parse_cell_date(cell, _DAY_COUNTS)
    raise BozzaError(
        "bad_delegation",
        tr("The delega needs its last day, such as 31/12/2026: “{value}” is not one.").format(value=cell[:40]),
    )


def _refuse_month_first(line: str, cell: str) -> None:
    """One date such as 12/31/2026 shows that 01/02/2026, elsewhere in the file, would be misread."""
    match = re.match(r"(\d\d?)[/.-](\d\d?)[/.-]\d\d", cell)
    if match and int(match[1]) <= 12 < int(match[2]):
        raise BozzaError(
            "month_first",
            tr(
                "Row {line}: “{value}” has the month first. Nothing was imported: write dates like 31/12/2026 or "
                "2026-12-31."
            ).format(line=line, value=cell),
        )
