"""FatturaPA, the electronic invoice: ordinary or simplified, one or several to a file."""

import re
from datetime import date
from decimal import Decimal

from lxml import etree

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers import medical_invoice, vet_receipt
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.health.care import ANIMAL, HUMAN, speaks_of
from bozza.documents.kind import FieldSpec, Kind, resemblance
from bozza.documents.labelled.words import plain
from bozza.documents.source import Source
from bozza.documents.xml import parse_xml
from bozza.i18n import tr

_NAME = "it.fatturapa"
_ROOTS = ("FatturaElettronica", "FatturaElettronicaSemplificata")
_CREDIT_NOTES = ("TD04", "TD08")
_CASH = {"MP01", "MP04"}
_DECIMAL = re.compile(r"[-+]?\d{1,15}(?:\.\d+)?", re.ASCII)
_DOCUMENT = "DatiGenerali/DatiGeneraliDocumento"

_Element = etree._Element


def _recognise(source: Source) -> float:
    return float(source.xml is not None and parse_xml(source.xml).xpath("local-name()") in _ROOTS)


def _extract(source: Source) -> list[Reading]:
    root = parse_xml(source.xml or b"")
    bodies = _all(root, "FatturaElettronicaBody")
    if not bodies:
        raise _malformed("has no FatturaElettronicaBody")
    return [_invoice_or_problem(root, body) for body in bodies]


def _invoice_or_problem(root: _Element, body: _Element) -> Reading:
    try:
        return _invoice(root, body)
    except BozzaError as error:
        return Reading(kind=_NAME, error=Problem.of(error))


def _invoice(root: _Element, body: _Element) -> Reading:
    stated, summed = _sum(body, f"{_DOCUMENT}/ImportoTotaleDocumento"), _summary_total(body)
    total = summed if stated is None else stated
    if total is None:
        raise _malformed("has neither a total nor a VAT summary")
    values = _parties(root) | {
        "number": _text(body, f"{_DOCUMENT}/Numero"),
        "date": _date(body, f"{_DOCUMENT}/Data"),
        "total": money_text(total),
        "currency": _text(body, f"{_DOCUMENT}/Divisa"),
        "document_type": _text(body, f"{_DOCUMENT}/TipoDocumento"),
        "payment": _payment(body),
    }
    if missing := [name for name in ("supplier_vat", "number", "date") if not values[name]]:
        raise _malformed(f"lacks its {missing[0].replace('_', ' ')}")
    warnings = {"refund": values["document_type"] in _CREDIT_NOTES, "total_mismatch": summed not in (None, total)}
    lines = _all(body, "DatiBeniServizi/DettaglioLinee") or _all(body, "DatiBeniServizi")
    words = [plain(text) for text in (values["issuer_name"], *(_text(line, "Descrizione") for line in lines))]
    for kind, care in ((vet_receipt.KIND, ANIMAL), (medical_invoice.KIND, HUMAN)):
        warnings[resemblance(kind.name)] = not values["buyer_vat"] and speaks_of(care, words)
    return Reading(
        kind=_NAME,
        fields=_fields(values),
        items=tuple(map(_item, lines)),
        warnings=tuple(code for code, raised in warnings.items() if raised),
    )


def _parties(root: _Element) -> dict[str, str]:
    supplier, buyer = "FatturaElettronicaHeader/CedentePrestatore", "FatturaElettronicaHeader/CessionarioCommittente"

    def detail(party: str, *paths: str) -> list[str]:
        """The simplified invoice leaves out, or renames, the element that wraps these."""
        wrappers = ("DatiAnagrafici/", "DatiAnagrafici/Anagrafica/", "IdentificativiFiscali/", "")
        return [text for path in paths for wrapper in wrappers if (text := _text(root, f"{party}/{wrapper}{path}"))]

    vat = ("IdFiscaleIVA/IdPaese", "IdFiscaleIVA/IdCodice")
    return {
        "supplier_vat": "".join(detail(supplier, *vat)),
        "issuer_name": " ".join(detail(supplier, "Denominazione", "Nome", "Cognome")),
        "buyer_vat": "".join(detail(buyer, *vat)),
        "tax_code": "".join(detail(buyer, "CodiceFiscale")).upper(),
    }


def _summary_total(body: _Element) -> Decimal | None:
    paths = ("DatiRiepilogo/ImponibileImporto", "DatiRiepilogo/Imposta", "Importo")
    sums = [part for path in paths if (part := _sum(body, f"DatiBeniServizi/{path}")) is not None]
    return sum(sums, Decimal()) if sums else None


def _payment(body: _Element) -> str:
    methods = {_content(method) for method in _all(body, "DatiPagamento/DettaglioPagamento/ModalitaPagamento")}
    if methods and methods <= _CASH:
        return "cash"
    return "traceable" if methods and not methods & _CASH else "unknown"


def _item(line: _Element) -> dict[str, Field]:
    amount = _sum(line, "PrezzoTotale") or _sum(line, "Importo") or Decimal()
    return _fields({"description": _text(line, "Descrizione"), "amount": money_text(amount)})


def _fields(values: dict[str, str]) -> dict[str, Field]:
    return {name: Field(value=value, sure=True) for name, value in values.items() if value}


def _all(parent: _Element, path: str) -> list[_Element]:
    return parent.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def _content(element: _Element) -> str:
    return " ".join(str(element.xpath("string()")).split())


def _text(parent: _Element, path: str) -> str:
    return next(map(_content, _all(parent, path)), "")


def _sum(parent: _Element, path: str) -> Decimal | None:
    texts = [text for text in map(_content, _all(parent, path)) if text]
    if wrong := [text for text in texts if not _DECIMAL.fullmatch(text)]:
        raise _malformed(f"has {wrong[0][:40]!r} in {path}, where an amount like 1234.56 belongs")
    return sum(map(Decimal, texts), Decimal()) if texts else None


def _date(parent: _Element, path: str) -> str:
    text = _text(parent, path)
    try:
        # An XML date may end in a time zone.
        return text and date.fromisoformat(text[:10]).isoformat()
    except ValueError:
        raise _malformed(f"has {text[:40]!r} in {path}, where a date like 2025-03-31 belongs") from None


def _malformed(fault: str) -> BozzaError:
    return BozzaError(
        "bad_invoice",
        tr("This electronic invoice {fault}. Ask the supplier for the original file.").format(fault=fault),
    )


KIND = Kind(
    name=_NAME,
    label=tr("Electronic invoice"),
    recognise=_recognise,
    extract=_extract,
    fields={
        "supplier_vat": FieldSpec(tr("Supplier's VAT number"), "text"),
        "buyer_vat": FieldSpec(tr("Buyer's VAT number"), "text"),
        "document_type": FieldSpec(tr("Document type"), "code"),
        "currency": FieldSpec(tr("Currency"), "code"),
        **specs("tax_code", "issuer_name", "number", "date", "total", "payment"),
    },
    holder=("tax_code", "buyer_vat"),
)
