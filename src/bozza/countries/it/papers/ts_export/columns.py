"""What the columns of a Sistema TS export mean. Its copies come in many layouts, so headings are matched
loosely, and a column whose heading says nothing may still be known by what it holds."""

import re
from collections.abc import Callable, Sequence

from bozza.core.identifiers import valid_number
from bozza.documents.layout import fold

Row = tuple[str, ...]
Columns = dict[str, int]

YES = ("si", "s", "yes", "y", "true", "vero", "1", "x")
NO = ("no", "n", "false", "falso", "0")

# The first pattern that fits a folded heading gives its role, so the narrow ones come first.
_HEADINGS = (
    ("", r"oppos|anticip|aliquota|natura(?:iva)?$|^(?:importo)?iva$|invio|trasmiss|dispositivo|protocollo|^anno"),
    ("deductible", r"^(?:spesa|voce)detraibile"),
    ("all_deductible", r"^(?:flag)?detraibil"),
    ("refund_type", r"^tipo.*rimbors"),
    ("refund_amount", r"^(?:import|somma|ammontare).*rimbors"),
    ("", r"annull|cancell|storn|detraibil|imponibil|^(?:di)?cui|nascita|^datarimb"),
    ("traced", r"traccia|^(?:modalita|metodo|mezzo|tipo|modo|forma)(?:di)?pag|^(?:modalita|pagamento)$"),
    ("cash", r"contant"),
    ("payment_date", r"^(?:data|dt|giorno).*(?:pag|spesa)|^pagat[oa](?:il|indata)"),
    ("date", r"^(?:data|dt|giorno)|^emess[oa]il|^emissione|^del$"),
    ("refund", r"rimbors|^(?:tipo)?operazione"),
    ("issuer_vat", r"p(?:art|artita)?iva|^pi$|^(?:cf|cod(?:ice)?fisc).*(?:erog|emitt|struttura|fornit)"),
    ("tax_code", r"^cf|cod(?:ice)?fisc"),
    ("", r"^(?:tipo|tipologia|cod|codice)(?:di)?(?:erog|struttura|soggetto|regione|asl)"),
    ("amount", r"^importo(?:della)?(?:spesa|voce|riga)?(?:in)?(?:euro?)?$"),
    ("total", r"^(?:importototale|totaledocumento)"),
    ("amount", r"import|ammontare|^euro?$|^totale|^costo|^prezzo|^valore|^somma|^pagato|^spesa(?:euro?|sostenuta)"),
    ("amount", r"^imp?(?:pag|spesa|tot|$)|^quanto|^corrispettivo|^versato"),
    ("document_type", r"^tipo(?:logia)?(?:di)?doc"),
    ("number", r"^(?:n|no|nr|nro|num|numero|id|identificativo|rif)(?:del|di)?(?:doc|fatt|scontr|ricev)|^documento"),
    ("number", r"^(?:n|no|nr|nro|num|numero|doc)$"),
    ("type", r"^tip|tipospesa|categoria|^cod|voce|^natura|^sigla"),
    ("issuer_name", r"denominaz|ragionesoc"),
    (
        "issuer_name",
        r"erogat|struttura|fornitore|emittente|emess[oa]da|haemesso|esercente|soggetto",
    ),
    ("description", r"descri|prestazion|^spesa$|dettaglio|causale"),
)
_TYPE_WORDING = {
    "FV": r"(?:farmac|medicinal).*veterinar",
    "SV": r"veterinar",
    "AA": r"^altr[eo](?:spese)?$|^altrespese|parafarmac|nondetraibil",
    "TK": r"ticket",
    "AD": r"dispositiv",
    "AS": r"\becg|holter|spirometr|serviz.*farmaci",
    "FC": r"farmac|medicinal",
    "CT": r"termal",
    "PI": r"protesic",
    "SR": r"specialistic|visit[ae]",
    "IC": r"estetic",
    "SP": r"prestazion[ei]sanitari",
}
_TYPE_CODE = re.compile(rf"^({'|'.join(_TYPE_WORDING)})\b|[(\[]({'|'.join(_TYPE_WORDING)})[)\]]")


def type_code(text: str) -> str | None:
    match = _TYPE_CODE.search(text.strip().upper())
    return match and (match[1] or match[2])


def expense_type(text: str) -> str | None:
    """The two-letter code, whether the cell gives it or its wording."""
    return type_code(text) or next(
        (code for code, words in _TYPE_WORDING.items() if re.search(words, fold(text))), None
    )


def headings(row: Row) -> Columns | None:
    """The columns, if this is a header row. A summary by type of expense is not one: it names no document."""
    columns: Columns = {}
    unnamed = {index: fold(cell.replace("€", "euro")) for index, cell in enumerate(row)}
    for role, pattern in _HEADINGS:
        fitting = [index for index, heading in unnamed.items() if re.search(pattern, heading)]
        if fitting and role:
            columns.setdefault(role, fitting[0])
        unnamed = {index: heading for index, heading in unnamed.items() if index not in fitting}
    if "total" in columns and "amount" not in columns:
        columns["amount"] = columns.pop("total")
    dated = "date" in columns or "payment_date" in columns
    return columns if "amount" in columns and dated and len(columns) > 2 else None


_CONTENTS: dict[str, Callable[[str], object]] = {
    "type": type_code,
    "tax_code": lambda cell: valid_number(cell, "codice_fiscale"),
    "issuer_vat": lambda cell: valid_number(cell, "partita_iva"),
}


def completed(columns: Columns, rows: Sequence[Row]) -> Columns:
    """Give a role that no heading named to the spare column whose cells mostly fit it."""
    columns = dict(columns)
    for role, fits in _CONTENTS.items():
        for index in range(max(map(len, rows), default=0)):
            cells = [row[index] for row in rows[:50] if index < len(row) and row[index].strip()]
            spare = index not in columns.values() and (role == "type" or role not in columns)
            if spare and 2 * sum(bool(fits(cell)) for cell in cells) > len(cells):
                if role in columns:
                    columns.setdefault("description", columns[role])
                columns[role] = index
    return columns
