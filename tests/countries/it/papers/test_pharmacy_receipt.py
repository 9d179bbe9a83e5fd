from datetime import date
from decimal import Decimal
from io import BytesIO

import pypdfium2
import pytest

from bozza.demo.specimens.expenses import PHARMACY_VAT, pharmacy_receipt
from tests.support.typed import read_file, read_typed, shown

CODE = "RSSMRA80A01H501U"


def till(items, total, payment=None, title="di vendita o prestazione"):
    payment = payment or f"Pagamento contante 0,00|Pagamento elettronico {total}"
    return (
        f"FARMACIA COMUNALE 3|di Bianchi dr. Luca|C.F. BNCLCU70A01F205X|P.I. {PHARMACY_VAT}|DOCUMENTO COMMERCIALE|"
        f"{title}|DESCRIZIONE IVA EURO|{items}|TOTALE COMPLESSIVO {total}|di cui IVA 0,00|{payment}|"
        f"Non riscosso 0,00|03/04/25 09:12 DOC.N. 0007-0031|C.F./P.IVA CLIENTE {CODE}|RT 99MEY000001"
    ).replace("|", "\n")


def read(*arguments, **options):
    (reading,) = read_typed(till(*arguments, **options), origin="ocr")
    assert reading.kind == "it.pharmacy_receipt"
    return reading


def test_the_customer_is_not_the_pharmacist():
    fields = read("FARMACO 10% 5,00", "5,00").fields
    assert shown(fields, "tax_code", "issuer_vat", "number", "payment") == (
        CODE,
        PHARMACY_VAT,
        "0007-0031",
        "traceable",
    )
    assert fields["date"].value == "2025-04-03"


@pytest.mark.parametrize(
    ("items", "total", "deductible"),
    [
        ("PARAFARMACO 22% 7,00|F.CO C 10% 5,00|MED.LE SOP 3,00", "15,00", "8.00"),
        (
            "A012745093 10% 5,00|MEDICINALE|930021387 22% 9,00|DISPOSITIVO MEDICO|900000011 4,00|COSMETICO",
            "18,00",
            "14.00",
        ),
        ("FARMACO|AIC 012745093 10% 5,00|INTEGRATORE|COD. 930748156 10% 9,00", "14,00", "5.00"),
        ("FARMACO 10% 9,00|3 x 3,00|SHOPPER 22% 0,10", "9,10", "9.00"),
        ("FARMACO 10% 9,00|n.3 pz x 3,00 EUR|SHOPPER 22% 0,10", "9,10", "9.00"),
        ("FARMACO 2 x 4,50 10% 9,00|SCONTO 10% 0,90-|COSMETICO 22% 5,00", "13,10", "8.10"),
        ("FARMACO 9,00|COSMETICO 5,00|Sconto su farmaco -1,00", "13,00", "8.00"),
        ("OTC 6,00|D.M. CE 4,00|SUBTOTALE 10,00|SCONTO -1,00", "9,00", "9.00"),
        ("TICKET SSN 2,00|IVD TEST 8,00|FARMACO 4,00|STORNO -4,00", "10,00", "10.00"),
        ("PARAFARMACO 22% 7,00", "7,00", "0.00"),
        # A discount over a mixed basket, a product of no stated nature, and a misread price.
        ("OTC 6,00|COSMETICO 4,00|SUBTOTALE 10,00|SCONTO -1,00", "9,00", "5.40?"),
        ("FARMACO 5,00|ZEFIRAL 20 CPR 7,00", "12,00", "5.00?"),
        ("FARMACO 5,00|PAPAFARMACO 7,00", "12,00", "5.00?"),
        ("FARMACO 8,00|COSMETICO 7,00", "10,00", "8.00?"),
    ],
)
def test_only_health_goods_are_deductible(items, total, deductible):
    assert shown(read(items, total).fields, "total", "deductible") == (total.replace(",", "."), deductible)


def test_medicines_may_be_paid_in_cash_and_the_cash_may_be_rounded():
    reading = read("FARMACO 5,02", "5,02", "Pagamento contante 10,00|Sconto a pagare 0,02|Resto 5,00")
    assert shown(reading.fields, "total", "deductible", "payment") == ("5.02", "5.02", "cash")


def test_veterinary_medicines_are_kept_apart():
    fields = read("FARMACO 5,00|FARMACO 20,00|USO VETERINARIO", "25,00").fields
    assert shown(fields, "deductible", "vet_deductible") == ("5.00", "20.00")


def test_a_return_is_negative():
    reading = read("FARMACO 5,00", "5,00", title="emesso per RESO")
    assert shown(reading.fields, "total", "deductible") == ("-5.00", "-5.00")
    assert "refund" in reading.warnings


def test_two_receipts_on_one_sheet_are_not_trusted():
    (reading,) = read_typed(till("FARMACO 5,00", "5,00") + "\n" + till("FARMACO 7,00", "7,00"))
    assert "several_receipts" in reading.warnings
    assert not any(field.sure for field in reading.fields.values())


def test_a_scan_reads_like_its_pdf():
    lines = [("FARMACO AIC 012745093", Decimal("12.40")), ("PARAFARMACO", Decimal("6.00"))]
    pdf, scan = pharmacy_receipt(CODE, date(2025, 3, 6), lines, cash=True), BytesIO()
    pypdfium2.PdfDocument(pdf)[0].render(scale=3).to_pil().rotate(2, fillcolor="white").save(scan, "JPEG")
    for data in (pdf, scan.getvalue()):
        (reading,) = read_file(data)
        found = shown(reading.fields, "tax_code", "issuer_vat", "date", "total", "deductible", "payment")
        assert found == (CODE, PHARMACY_VAT, "2025-03-06", "18.40", "12.40", "cash")


@pytest.mark.parametrize(
    "items",
    [
        "012745093 FARMACO|TACHIPIRINA 10% 5,90|902085986 PARAFARMACO|MAGNESIO 10% 18,00|N. PEZZI 2",
        "A012745093 10% 5,90|COSMETICO 22% 18,00",
        "FARMACO 10% 5,90|ARTICOLO NON DISPOSITIVO MEDICO 22% 18,00",
        "DISPOSITIVO MEDICO|AEROSOL 22% 5,90|COD 912745093|PARAFARMACO|MAGNESIO 22% 18,00|COD 902085986",
        "FARMACO SOP 10% 5,90|Q.tà 2 Prezzo unit. 2,95|INT. ALIM. 10% 18,00",
    ],
)
def test_other_tills(items):
    assert shown(read(items, "23,90").fields, "deductible") == ("5.90",)


def test_the_terms_of_return_do_not_make_a_refund():
    reading = read("FARMACO 10% 5,00", "5,00", payment="Pagamento elettronico 5,00|Reso merce entro 8 giorni")
    assert shown(reading.fields, "total", "deductible") == ("5.00", "5.00")
