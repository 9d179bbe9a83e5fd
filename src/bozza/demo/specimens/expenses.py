"""Invented expense papers. Every issuer is fictitious, and the printed ones say FACSIMILE."""

from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from io import BytesIO
from typing import NamedTuple

import xlsxwriter
from lxml import etree
from lxml.builder import E
from reportlab.lib.pagesizes import A4
from reportlab.pdfgen.canvas import Canvas

from bozza.core.money import CENT, money_text
from bozza.i18n.formats import local_number

PHARMACY_VAT = "09990010150"
DOCTOR_VAT = "09990020159"
VET_VAT = "09990030158"
BANK_VAT = "09990040157"
SUPPLIER_VAT = "09990050156"

_STAMP_DUTY = Decimal("2.00")
_STAMP_DUTY_ABOVE = Decimal("77.47")
_VAT_RATE = Decimal("0.22")
_TILL_ROLL = (226.0, 480.0)

# Centred text, or a label on the left with a value on the right.
_Row = str | tuple[str, str]


class TsRow(NamedTuple):
    """A row of an invented Sistema TS list."""

    issuer_vat: str
    issuer_name: str
    day: date
    number: str
    type: str
    amount: Decimal
    traced: bool = True


def pharmacy_receipt(
    tax_code: str,
    day: date,
    lines: Sequence[tuple[str, Decimal]],
    *,
    cash: bool = False,
    number: str = "0042-0017",
    issuer_vat: str = PHARMACY_VAT,
) -> bytes:
    total, nothing = _euros(sum((amount for _, amount in lines), Decimal())), _euros(Decimal())
    rows: list[_Row] = [
        *("FARMACIA DELL'ESEMPIO", "VIA DELLE PROVE 1 - MILANO", f"P.IVA {issuer_vat}", ""),
        *("DOCUMENTO COMMERCIALE", "di vendita o prestazione", ""),
        ("DESCRIZIONE", "Prezzo(€)"),
        *((description, _euros(amount)) for description, amount in lines),
        "",
        ("TOTALE COMPLESSIVO", total),
        ("Pagamento contante", total if cash else nothing),
        ("Pagamento elettronico", nothing if cash else total),
        ("Importo pagato", total),
        *("", f"{day:%d-%m-%Y} 10:42", f"DOCUMENTO N. {number}", f"C.F. {tax_code}"),
    ]
    return _print(rows, (_TILL_ROLL[0], _TILL_ROLL[1] + 14 * len(lines)), "Courier", 9)


def medical_invoice(
    tax_code: str, day: date, fee: Decimal, *, cash: bool = False, number: str = "41", issuer_vat: str = DOCTOR_VAT
) -> bytes:
    duty = _STAMP_DUTY if fee > _STAMP_DUTY_ABOVE else Decimal()
    charges = [("Visita cardiologica", fee), *([("Imposta di bollo", duty)] if duty else [])]
    issuer = ["Dott.ssa Ada Esempio", "Medico chirurgo", f"Partita IVA {issuer_vat}"]
    return _invoice(issuer, f"Fattura n. {number}", day, f"Paziente: C.F. {tax_code}", charges, cash)


def vet_receipt(
    tax_code: str, day: date, total: Decimal, *, cash: bool = False, number: str = "18", issuer_vat: str = VET_VAT
) -> bytes:
    net = (total / (1 + _VAT_RATE)).quantize(CENT)
    charges = [("Visita e vaccinazione del gatto", net), ("IVA 22%", total - net)]
    issuer = ["Ambulatorio veterinario Esempio", f"Partita IVA {issuer_vat}"]
    return _invoice(issuer, f"Ricevuta n. {number}", day, f"Proprietario: C.F. {tax_code}", charges, cash)


def mortgage_statement(
    holders: Sequence[tuple[str, str]], year: int, interest: Decimal, *, contract_date: date, capital: Decimal
) -> bytes:
    rows: list[_Row] = [
        *("Banca dell'Esempio S.p.A.", f"Partita IVA {BANK_VAT}", ""),
        *(f"Certificazione degli interessi passivi - anno {year}", ""),
        ("Mutuo ipotecario n. 7001234 per l'acquisto dell'abitazione principale", ""),
        ("Data di stipula", f"{contract_date:%d/%m/%Y}"),
        ("Importo originario", _euros(capital)),
        *((f"Intestatario: {name}", tax_code) for name, tax_code in holders),
        "",
        ("Interessi passivi pagati", _euros(interest)),
    ]
    return _print(rows, A4, "Helvetica", 11)


def ts_export(tax_code: str, rows: Sequence[TsRow]) -> bytes:
    out = BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True, "strings_to_formulas": False}) as book:
        # A fixed date keeps the bytes, and so the paper's identity, the same from run to run.
        book.set_properties({"created": datetime(2026, 1, 1)})
        sheet = book.add_worksheet("Spese")
        sheet.write(0, 0, f"Sistema Tessera Sanitaria - spese di {tax_code} (FACSIMILE)")
        headings = ("Partita IVA", "Erogatore", "Data pagamento", "Numero", "Tipo spesa", "Importo", "Tracciato")
        sheet.write_row(2, 0, headings)
        for index, row in enumerate(rows, start=3):
            day, traced = f"{row.day:%d/%m/%Y}", "SI" if row.traced else "NO"
            sheet.write_row(index, 0, (row.issuer_vat, row.issuer_name, day, row.number, row.type, row.amount, traced))
    return out.getvalue()


def fatturapa(tax_code: str, day: date, net: Decimal, *, number: str = "7") -> bytes:
    """Only the elements that are read: the exchange system would not accept it."""
    supplier = E.DatiAnagrafici(
        E.IdFiscaleIVA(E.IdPaese("IT"), E.IdCodice(SUPPLIER_VAT)), E.Anagrafica(E.Denominazione("Esempio S.r.l."))
    )
    general = E.DatiGeneraliDocumento(E.TipoDocumento("TD01"), E.Divisa("EUR"), E.Data(str(day)), E.Numero(number))
    root = E(
        "{http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2}FatturaElettronica",
        E.FatturaElettronicaHeader(
            E.CedentePrestatore(supplier), E.CessionarioCommittente(E.DatiAnagrafici(E.CodiceFiscale(tax_code)))
        ),
        E.FatturaElettronicaBody(
            E.DatiGenerali(general),
            E.DatiBeniServizi(
                E.DettaglioLinee(E.Descrizione("Manutenzione della caldaia"), E.PrezzoTotale(money_text(net))),
                E.DatiRiepilogo(E.ImponibileImporto(money_text(net)), E.Imposta(money_text(net * _VAT_RATE))),
            ),
            E.DatiPagamento(E.DettaglioPagamento(E.ModalitaPagamento("MP05"))),
        ),
    )
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _invoice(
    issuer: list[str], title: str, day: date, customer: str, charges: list[tuple[str, Decimal]], cash: bool
) -> bytes:
    rows: list[_Row] = [
        *issuer,
        "",
        (f"{title} del {day:%d/%m/%Y}", ""),
        (customer, ""),
        "",
        ("Descrizione", "Importo"),
        *((description, _euros(amount)) for description, amount in charges),
        ("Totale", _euros(sum((amount for _, amount in charges), Decimal()))),
        "",
        ("Pagato in contanti." if cash else "Pagato con carta di credito.", ""),
    ]
    return _print(rows, A4, "Helvetica", 11)


def _print(rows: list[_Row], size: tuple[float, float], font: str, points: int) -> bytes:
    out = BytesIO()
    canvas = Canvas(out, pagesize=size, invariant=True)
    canvas.setFont(font, points)
    width, height = size
    margin = width / 16
    for index, row in enumerate([*rows, "", "FACSIMILE"], start=2):
        y = height - margin - index * points * 1.6
        if isinstance(row, str):
            canvas.drawCentredString(width / 2, y, row)
        else:
            canvas.drawString(margin, y, row[0])
            canvas.drawRightString(width - margin, y, row[1])
    canvas.save()
    return out.getvalue()


def _euros(amount: Decimal) -> str:
    return local_number(amount.quantize(CENT), "it")
