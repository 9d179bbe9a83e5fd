import re
from datetime import date
from decimal import Decimal

import pytest

from bozza.demo.specimens.expenses import SUPPLIER_VAT, fatturapa
from tests.support.typed import read_file, shown

CODE = "RSSMRA80A01H501U"
XML = fatturapa(CODE, date(2025, 3, 4), Decimal(100)).decode()


def read(xml):
    return read_file(xml.encode())


def test_without_a_stated_total_the_vat_summary_gives_it():
    (reading,) = read(XML)
    found = shown(reading.fields, "supplier_vat", "number", "date", "total", "tax_code", "document_type", "payment")
    assert found == (f"IT{SUPPLIER_VAT}", "7", "2025-03-04", "122.00", CODE, "TD01", "traceable")
    assert shown(reading.items[0]) == {"role": "line", "description": "Manutenzione della caldaia", "amount": "100.00"}


def test_a_stated_total_wins_and_a_difference_is_reported():
    (reading,) = read(XML.replace("</Numero>", "</Numero><ImportoTotaleDocumento>\n 102.5 </ImportoTotaleDocumento>"))
    assert (reading.value("total"), reading.warnings) == ("102.50", ("total_mismatch",))


def test_a_cash_credit_note():
    (reading,) = read(XML.replace("TD01", "TD04").replace("MP05", "MP01"))
    assert (reading.value("payment"), reading.warnings) == ("cash", ("refund",))


@pytest.mark.parametrize(("old", "new"), [("22.00", "22,00"), ("2025-03-04", "04/03/2025"), ("<Numero>7", "<Numero>")])
def test_a_bad_invoice_in_a_batch_does_not_hide_the_good_one(old, new):
    body = re.search("<FatturaElettronicaBody>.*</FatturaElettronicaBody>", XML, re.DOTALL)[0]
    bad, good = read(XML.replace(body, body.replace(old, new) + body))
    assert (bad.error.code, good.value("total")) == ("bad_invoice", "122.00")


def test_a_simplified_invoice_in_a_default_namespace():
    (reading,) = read(f"""<FatturaElettronicaSemplificata xmlns="urn:x"><FatturaElettronicaHeader>
        <CedentePrestatore><IdFiscaleIVA><IdPaese>IT</IdPaese><IdCodice>{SUPPLIER_VAT}</IdCodice></IdFiscaleIVA>
        <Nome>Ada</Nome><Cognome>Neri</Cognome></CedentePrestatore>
        <CessionarioCommittente><IdentificativiFiscali><CodiceFiscale>{CODE}</CodiceFiscale></IdentificativiFiscali>
        </CessionarioCommittente></FatturaElettronicaHeader><FatturaElettronicaBody><DatiGenerali>
        <DatiGeneraliDocumento><Data>2025-03-04</Data><Numero>02</Numero></DatiGeneraliDocumento></DatiGenerali>
        <DatiBeniServizi><Importo>25.00</Importo></DatiBeniServizi><DatiBeniServizi><Importo>5</Importo>
        </DatiBeniServizi></FatturaElettronicaBody></FatturaElettronicaSemplificata>""")
    assert shown(reading.fields, "issuer_name", "tax_code", "number", "total") == ("Ada Neri", CODE, "02", "30.00")


def test_a_notice_from_the_exchange_system_is_no_invoice():
    assert read("<NotificaEsito><Numero>7</Numero></NotificaEsito>")[0].kind == "unknown"


def test_care_billed_to_a_person_is_told_apart():
    (reading,) = read(XML.replace("Manutenzione della caldaia", "Visita veterinaria"))
    assert (reading.value("care"), reading.items[0]["class"].value) == ("animal", "vet_service")
    assert read(XML)[0].value("care") is None


@pytest.mark.parametrize(
    ("element", "total"),
    [
        ("<Arrotondamento>-0.50</Arrotondamento>", "121.50"),
        ("<ScontoMaggiorazione><Tipo>SC</Tipo><Importo>20.00</Importo></ScontoMaggiorazione>", "102.00"),
        ("<ScontoMaggiorazione><Tipo>SC</Tipo><Percentuale>50.00</Percentuale></ScontoMaggiorazione>", "61.00"),
        ("<ScontoMaggiorazione><Tipo>MG</Tipo><Importo>3.00</Importo></ScontoMaggiorazione>", "125.00"),
        ("<DatiRitenuta><ImportoRitenuta>20.00</ImportoRitenuta></DatiRitenuta>", "102.00"),
        ("<DatiRitenuta><ImportoRitenuta>20.00</ImportoRitenuta></DatiRitenuta>", "122.00"),
        ("<DatiBollo><ImportoBollo>2.00</ImportoBollo></DatiBollo>", "124.00"),
    ],
)
def test_what_the_invoice_explains_is_no_mismatch(element, total):
    def warnings(stated):
        tail = f"</Numero>{element}<ImportoTotaleDocumento>{stated}</ImportoTotaleDocumento>"
        return read(XML.replace("</Numero>", tail))[0].warnings

    assert (warnings(total), warnings("99.00")) == ((), ("total_mismatch",))


def test_a_line_bears_its_vat():
    (reading,) = read(XML.replace("</PrezzoTotale>", "</PrezzoTotale><AliquotaIVA>22.00</AliquotaIVA>"))
    assert reading.items[0]["amount"].value == "122.00"
