"""What a row's spare cells say against it: that it was voided, or something that we cannot interpret."""

import re
from collections.abc import Sequence

from bozza.core.reading import Field
from bozza.countries.it.papers.ts_export.columns import NO, YES, Columns, Row
from bozza.documents.layout import fold

_VOID = re.compile(r"annull|cancell|stornat|storno|eliminat|revocat|scartat|invalid|nonvalid|sostituit|void")
_STANDING = re.compile(
    r"(?:valid|attiv|confermat|inserit|pagat|saldat|accolt|accettat|acquisit|inviat|trasmess|elaborat|emess|definitiv"
    r"|original|registrat|corrett)[oae]|ok|regolare|fattura|ricevuta|scontrino|inserimento|spesa|acquisto|vendita|rimborso"
)
_IN_FORCE = re.compile(r"^(?:valid|attiv|confermat)[oa]$")
_OF_STATE = re.compile(r"stato|status|esito|operazione|flag|variazion|rettific|escl|ritirat")
_HARMLESS = re.compile(
    r"oppos|anticip|iva|aliquota|invio|trasmiss|dispositivo|protocollo|^anno$|^mese|imponibil|cui|nascita|^data|import"
    r"|nome|nomin|assistit|cittadin|comune|citta|provincia|regione|indirizzo|sede|^cap$|asl|erogat|struttura|soggetto"
    r"|emesso|descri|tipo|pagamento|valuta|divisa|^(?:n|nr|id|riga|progr\w*)$|quantit|detraibil|rimbors"
)


def marks(header: Row, columns: Columns, rows: Sequence[Row]) -> list[dict[str, Field]]:
    """For each row, `void`, or the `mark` that may void it: its column's number, and which of its values it has."""
    found: list[dict[str, Field]] = [{} for _ in rows]
    listed = [index for index, row in enumerate(rows) if any(map(str.isdigit, "".join(row)))]
    named = {index for role, index in columns.items() if role not in ("refund", "document_type", "description")}
    for column, heading in enumerate(map(fold, header)):
        values = {index: fold(rows[index][column]) for index in listed} if column not in named else {}
        distinct = sorted(set(values.values()))
        # What is the same on every row, or differs on each, does not pick rows out.
        telling = 1 < len(distinct) <= 4 or ("" in distinct and len(distinct) > 1)
        telling = telling and not all(value.isdigit() and len(value) > 1 for value in distinct)
        unknown = _OF_STATE.search(heading) or (telling and not _HARMLESS.search(heading))
        for index, value in values.items():
            if (void := _is_void(heading, value)) is not None:
                if void:
                    plainly = len(rows[index][column].split()) <= 2 or bool(_VOID.search(heading))
                    found[index]["void"] = Field(value="yes", sure=plainly)
            elif unknown and value and not _STANDING.fullmatch(value) and column != columns.get("description"):
                group = distinct.index(value) if len(distinct) <= 4 else 0
                found[index].setdefault("mark", Field(value=f"{column + 1}-{group}", sure=True))
    return found


def _is_void(heading: str, value: str) -> bool | None:
    if _VOID.search(heading):
        return bool(value) and value not in NO
    if _IN_FORCE.search(heading) and value in (*YES, *NO):
        return value in NO
    if value.startswith("nonannull") or ("rimbors" in heading and value in (*YES, *NO)):
        return False
    return True if _VOID.search(value) else None
