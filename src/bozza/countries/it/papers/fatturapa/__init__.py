"""FatturaPA, the electronic invoice: ordinary or simplified, one or several to a file."""

from collections.abc import Sequence

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers import medical_invoice
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.fatturapa.charges import Charge, adjustments, lines, summary_total
from bozza.countries.it.papers.fatturapa.elements import (
    DOCUMENT,
    Element,
    amount,
    children,
    day,
    fields,
    lacking,
    text,
    texts,
)
from bozza.countries.it.papers.health.care import Care, care_on
from bozza.countries.it.papers.health.goods import is_conditional, is_shop, nature_on_invoice
from bozza.countries.it.papers.health.paper import is_public
from bozza.documents.kind import FieldSpec, Kind, resemblance
from bozza.documents.labelled.words import plain
from bozza.documents.source import Source
from bozza.documents.xml import parse_xml
from bozza.i18n import tr

_NAME = "it.fatturapa"
_ROOTS = ("FatturaElettronica", "FatturaElettronicaSemplificata")
_CREDIT_NOTES = ("TD04", "TD08")
_PAYMENT = "DatiPagamento/DettaglioPagamento"
_CASH = {"MP01", "MP04"}
# Cash and cards change hands on the spot. Any other means only says how the invoice is to be paid.
_ON_THE_SPOT = {"MP01", "MP08"}
# A levy names the pension fund of the issuer's profession.
_PROFESSIONS = {"TC01": "avvocato", "TC09": "medico", "TC10": "veterinario", "TC20": "infermiere", "TC21": "psicologo"}
_FULL_VAT = 22


def _recognise(source: Source) -> float:
    return float(source.xml is not None and parse_xml(source.xml).xpath("local-name()") in _ROOTS)


def _extract(source: Source) -> list[Reading]:
    root = parse_xml(source.xml or b"")
    bodies = children(root, "FatturaElettronicaBody")
    if not bodies:
        raise lacking("FatturaElettronicaBody")
    return [_invoice_or_problem(root, body) for body in bodies]


def _invoice_or_problem(root: Element, body: Element) -> Reading:
    try:
        return _invoice(root, body)
    except BozzaError as error:
        return Reading(kind=_NAME, error=Problem.of(error))


def _invoice(root: Element, body: Element) -> Reading:
    stated, summed = amount(body, f"{DOCUMENT}/ImportoTotaleDocumento"), summary_total(body)
    total = summed if stated is None else stated
    if total is None:
        raise lacking("ImportoTotaleDocumento, DatiRiepilogo")
    parties, document_type = _parties(root), text(body, f"{DOCUMENT}/TipoDocumento")
    values = (
        parties
        | _payment(body)
        | {
            "sort": "credit_note" if document_type in _CREDIT_NOTES else "invoice",
            "number": text(body, f"{DOCUMENT}/Numero"),
            "date": day(body, f"{DOCUMENT}/Data"),
            "total": money_text(total),
            "currency": text(body, f"{DOCUMENT}/Divisa"),
            "document_type": document_type,
            "reference": text(body, "DatiGenerali/DatiFattureCollegate/IdDocumento")
            or text(body, "DatiGenerali/DatiFatturaRettificata/NumeroFR"),
        }
    )
    for name, element in (("supplier_vat", "IdFiscaleIVA"), ("number", "Numero"), ("date", "Data")):
        if not values[name]:
            raise lacking(element)
    extra = [] if summed is None else adjustments(body, summed, total)
    charged = [*lines(body), *(extra or ())]
    notes = texts(body, f"{DOCUMENT}/Causale")
    # A buyer with a VAT number but no personal tax code is a business.
    personal = not parties["buyer_vat"] or len(parties["tax_code"]) == 16
    care = _care(parties["issuer_name"], charged, notes) if personal else None
    items = [_item(line) for line in charged]
    warnings = {
        "refund": values["sort"] == "credit_note",
        "total_mismatch": extra is None,
        resemblance(medical_invoice.KIND.name): care == "perhaps",
    }
    found = fields(**{name: value for name, value in values.items() if name != "customer"})
    if care in ("human", "animal"):
        issuer = plain(parties["issuer_name"])
        found |= fields(care=care) | {"public_provider": is_public([issuer])}
        items = [item | _class(line, care, issuer) for item, line in zip(items, charged, strict=True)]
        warnings["unpaid"] = any(
            due[:4] > values["date"][:4] for due in texts(body, f"{_PAYMENT}/DataScadenzaPagamento")
        )
        services = [line for item, line in zip(items, charged, strict=True) if _is_service(item)]
        warnings["conditional_expense"] = any(
            line.rate == _FULL_VAT or is_conditional(plain(line.description)) for line in services
        )
    items += [fields(role="note", description=note) for note in notes]
    items.append(fields(role="party", party="customer", tax_code=parties["tax_code"], name=parties["customer"]))
    codes = tuple(code for code, raised in warnings.items() if raised)
    return Reading(kind=_NAME, fields=found, items=tuple(items), warnings=codes)


def _parties(root: Element) -> dict[str, str]:
    supplier, buyer = "FatturaElettronicaHeader/CedentePrestatore", "FatturaElettronicaHeader/CessionarioCommittente"

    def detail(party: str, *paths: str) -> list[str]:
        """The simplified invoice leaves out, or renames, the element that wraps these."""
        wrappers = (
            "DatiAnagrafici/",
            "DatiAnagrafici/Anagrafica/",
            "IdentificativiFiscali/",
            "AltriDatiIdentificativi/",
            "",
        )
        return [found for path in paths for wrapper in wrappers if (found := text(root, f"{party}/{wrapper}{path}"))]

    vat, name = ("IdFiscaleIVA/IdPaese", "IdFiscaleIVA/IdCodice"), ("Denominazione", "Nome", "Cognome")
    supplier_vat = "".join(detail(supplier, *vat))
    return {
        "supplier_vat": supplier_vat,
        "issuer_vat": supplier_vat[2:] if supplier_vat.startswith("IT") else "",
        "issuer_name": " ".join(detail(supplier, *name)),
        "buyer_vat": "".join(detail(buyer, *vat)),
        "tax_code": "".join(detail(buyer, "CodiceFiscale")).upper(),
        "customer": " ".join(detail(buyer, *name)),
    }


def _payment(body: Element) -> dict[str, str]:
    methods, issued = set(texts(body, f"{_PAYMENT}/ModalitaPagamento")), text(body, f"{DOCUMENT}/Data")[:10]
    means = "cash" if methods and methods <= _CASH else "traceable" if methods and not methods & _CASH else "unknown"
    at_once = all(due[:10] <= issued for due in texts(body, f"{_PAYMENT}/DataScadenzaPagamento"))
    return {"payment": means, "paid": "yes" if methods and methods <= _ON_THE_SPOT and at_once else ""}


def _item(line: Charge) -> dict[str, Field]:
    role = "note" if line.role == "line" and not line.amount else line.role
    return fields(role=role, description=line.description, amount=money_text(line.amount))


def _care(issuer: str, charged: Sequence[Charge], notes: Sequence[str]) -> Care | None:
    professions = [_PROFESSIONS.get(line.description, "") for line in charged if line.role == "tax"]
    described = [(plain(line.description), line.amount) for line in charged if line.role == "line"]
    return care_on([plain(issuer), *professions], described, [plain(note) for note in notes])


def _class(line: Charge, care: Care, issuer: str) -> dict[str, Field]:
    nature, sure = "tax", True
    if line.role == "line" and line.amount:
        nature, sure = nature_on_invoice(plain(line.description), animal=care == "animal", shop=is_shop(issuer))
    return {"class": Field(value=nature, sure=sure)}


def _is_service(item: dict[str, Field]) -> bool:
    return item["class"].value == "service"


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
        "sort": FieldSpec(tr("Sort of paper"), "code"),
        "care": FieldSpec(tr("Care of"), "code"),
        "paid": FieldSpec(tr("Paid"), "code"),
        **specs("tax_code", "issuer_name", "issuer_vat", "number", "reference", "date", "total"),
        **specs("payment", "payment_date", "public_provider"),
    },
    holder=("tax_code", "buyer_vat"),
)
