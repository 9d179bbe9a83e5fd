"""Proofs of an F24's payment, which each bank and the Agenzia lay out in their own way."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.demo.specimens.boxed import printed_amount
from tests.support.dossiers import ME
from tests.support.typed import read_typed, shown

AGENCY = f"""
    QUIETANZA DI VERSAMENTO
    Soggetto: SEMPIO MARIO ( {ME} )
    PROTOCOLLO TELEMATICO   25063012345678901   000001                        Saldo delega
                                                                              857 ,,0 0
    DATA DEL VERSAMENTO    3 0  0 6   2 0 2 5          ABI 03069   CAB 01600
    Sezione      Codice   Tributo/    Estremi          Periodo di      Importo    Importo
                 ente     causale     identificativi   riferimento     a debito   a credito
    ERARIO                4001                         01/01 2024        612,00        0,00
    ERARIO                4033                         01/01 2025        245,00        0,00
"""
BANK = f"""
    Banca Alfa - Ricevuta pagamento F24
    Codice fiscale {ME}
    Data esecuzione 30/06/2025    Stato: Eseguito
    Cod. tributo    Rateazione   Anno rif.     Debito      Credito
    4001            0101         2024          612,00
    4033            0101         2025          245,00
    Totale addebito   € 857,00
"""
ONE_COLUMN = f"""
    Quietanza modello F24
    Codice fiscale {ME}
    Data di addebito: 30 giugno 2025
    Tributo   Descrizione                Anno      Importo
    4001      IRPEF saldo                2024      612,00
    4033      IRPEF acconto prima rata   2025      245,00
    Totale pagato                                  857,00
"""


@pytest.mark.parametrize("text", [AGENCY, BANK, ONE_COLUMN])
def test_layouts(text):
    (reading,) = read_typed(text)
    assert shown(reading.fields) == {"tax_code": ME, "total": "857.00", "date": "2025-06-30", "paid": "X"}
    rows = [shown(row, "tribute", "year", "debit") for row in reading.items]
    assert rows == [("4001", "2024", "612.00"), ("4033", "2025", "245.00")]


def test_a_debit_notice_without_rows_resembles_one():
    (reading,) = read_typed("Addebito F24 del 30/06/2025\nImporto addebitato 857,00")
    assert "resembles_it.f24" in reading.warnings


@settings(max_examples=25)
@given(st.lists(st.decimals("0.01", "99999.99", places=2), min_size=1, max_size=5))
def test_any_debits_add_up(debits):
    head = f"Quietanza F24 {ME}\nCodice tributo    Anno    Importi a debito    Importi a credito\n"
    rows = "".join(f"4033              2025    {printed_amount(debit):>16}\n" for debit in debits)
    (reading,) = read_typed(f"{head}{rows}Saldo finale   {printed_amount(sum(debits))}")
    assert [shown(row, "debit") for row in reading.items] == [(f"{debit:.2f}",) for debit in debits]


def rows_on(text):
    (reading,) = read_typed(text)
    assert reading.warnings == ()
    return [shown(row, "tribute", "year", "entity", "debit") for row in reading.items]


def test_a_month_is_no_entity():
    spaced = AGENCY.replace("01/01 2024", "00 06 2024")
    spaced = spaced.replace("ERARIO                4033", "REGIONI      10       3801")
    assert rows_on(spaced) == [("4001", "2024", None, "612.00"), ("3801", "2025", "10", "245.00")]


def test_the_form_with_identifying_elements():
    text = f"""
        Mod. F24 Versamenti con elementi identificativi
        CODICE FISCALE {ME}
        SEZIONE ERARIO ED ALTRO
        tipo   elementi identificativi    codice    anno di riferimento    importi a debito versati
        F      TGX23T006239000KC          1501      2025                                     156,00
        SALDO FINALE                                                                 EURO    156,00
    """
    assert rows_on(text) == [("1501", "2025", None, "156.00")]


def test_the_excise_section_has_debits_alone():
    text = f"""
        Mod. F24 Accise
        CODICE FISCALE {ME}
        SEZIONE ERARIO
        codice tributo    anno di riferimento    importi a debito versati    importi a credito compensati
        4033              2025                                     100,00
        SEZIONE ACCISE/MONOPOLI E ALTRI VERSAMENTI NON AMMESSI IN COMPENSAZIONE
        ente  prov.  codice tributo   codice identificativo   mese   anno    importi a debito versati
        D     MI     2813             MIE00123X               12     2025                       23,24
        SALDO FINALE                                                                 EURO      123,24
    """
    assert rows_on(text) == [("4033", "2025", None, "100.00"), ("2813", "2025", None, "23.24")]


def test_a_return_that_speaks_of_the_f24_is_not_one():
    text = """
        REDDITI PERSONE FISICHE 2025
        QUADRO RR - Contributi previdenziali
        codice tributo     Importi a debito     Importi a credito compensati nel Mod. F24
        RR2   4033         17,00                18,00
    """
    assert [reading.kind for reading in read_typed(text)] == ["unknown"]
