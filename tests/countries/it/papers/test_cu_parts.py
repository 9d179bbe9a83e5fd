"""The Agenzia's own print of a CU, and the parts beyond the employee's boxes."""

import pytest

from bozza.demo.specimens.boxed import FormBox, FormPage, Look
from tests.support.dossiers import EMPLOYER, ME, OTHER_EMPLOYER
from tests.support.typed import read_file, read_typed, shown

FRONT = f"""
    CERTIFICAZIONE UNICA 2026 RELATIVA ALL'ANNO 2025
    DATI ANAGRAFICI
    Datore di lavoro {EMPLOYER}
    Dati del dipendente {ME}
"""


def stamp(sheet):
    sheet.write(30, 16, f"Soggetto: SEMPIO MARIO ( {ME} )", 7)
    sheet.write(30, 26, f"Identificativo dichiarazione: {OTHER_EMPLOYER} - 0000012 del 9/3/2026", 7)


def agency_print(heading, *rows):
    """A first page of bare values, and a second whose values are level with their boxes' numbers."""
    sheet = FormPage(Look(box_height=11, number_size=5))
    stamp(sheet)
    values = ((110, 160, EMPLOYER), (250, 160, "DITTA SRL"), (110, 305, ME), (110, 380, "MILANO"))
    for left, top, value in (*values, (420, 380, "MI"), (470, 380, "F205")):
        sheet.write(left, top, value, 9, "Courier")
    sheet.turn_page()
    stamp(sheet)
    sheet.top = 40
    sheet.title(heading, 9)
    sheet.section("DATI FISCALI", [[FormBox(*box) for box in row] for row in rows])
    (reading,) = read_file(sheet.pdf())
    return reading


@pytest.mark.parametrize("number", [536, 537])
def test_the_agencys_print(number):
    reading = agency_print(
        "CERTIFICAZIONE LAVORO DIPENDENTE, ASSIMILATI ED ASSISTENZA FISCALE",
        [(1, "Redditi di lavoro dipendente", "28.540,37"), (3, "Redditi di pensione"), (6, "Lavoro dipendente", "365")],
        [(21, "Ritenute Irpef", "4.312,18"), (26, "Acconto 2025", "68,40"), (27, "Saldo 2025", "159,92")],
        [(531, "Totale", "900,00"), (number, "Codice fiscale", OTHER_EMPLOYER), (671, "Mai visto", "40,00")],
    )
    head = ("tax_code", "employer_tax_code", "tax_year", "signed_on", "municipality_start", "province_start")
    assert shown(reading.fields, *head) == (ME, EMPLOYER, "2025", "2026-03-09", "F205", "MI")
    assert shown(reading.fields, "box_1", "box_6", "box_27", "box_671") == ("28540.37", "365", "159.92", "40.00")
    assert [shown(item) for item in reading.items] == [{"item": "absorbed", "employer_tax_code": OTHER_EMPLOYER}]


def test_self_employment():
    reading = agency_print(
        "CERTIFICAZIONE LAVORO AUTONOMO, PROVVIGIONI E REDDITI DIVERSI",
        [(1, "Causale", "M"), (2, "Anno"), (3, "Anticipazione"), (4, "Ammontare lordo corrisposto", "1.500,00")],
        [(7, "Altre somme"), (8, "Imponibile", "1.500,00"), (9, "Ritenute a titolo d'acconto", "300,00")],
    )
    paid = {"item": "self_employment", "box_1": "M", "box_4": "1500.00", "box_8": "1500.00", "box_9": "300.00"}
    assert ([shown(item) for item in reading.items], reading.value("box_4"), reading.warnings) == ([paid], None, ())


def test_short_lets():
    reading = agency_print(
        "CERTIFICAZIONE REDDITI - LOCAZIONI BREVI",
        [(1, "N. contratti", "3"), (4, "Anno", "2025"), (5, "Durata del contratto", "12")],
        [(19, "Importo corrispettivo", "900,00"), (20, "Ritenuta operata", "189,00"), (21, "Non proprietario")],
        [(119, "Importo corrispettivo", "100,00"), (120, "Ritenuta operata"), (121, "Non proprietario", "X")],
    )
    assert [shown(item, "box_4", "box_19", "box_20", "box_21") for item in reading.items] == [
        ("2025", "900.00", "189.00", None),
        (None, "100.00", None, "X"),
    ]


def test_notes_have_their_amounts():
    notes = """
        ANNOTAZIONI
        AI - Reddito di lavoro dipendente a tempo indeterminato
        CQ - Lavoratori impatriati, abbattimento del 70,00% non operato:
             quota non imponibile euro 21.000,00
    """
    (reading,) = read_typed(FRONT + "DATI FISCALI\n1  Redditi di lavoro dipendente   30.000,00", notes)
    assert [shown(item, "code", "amount") for item in reading.items] == [("AI", None), ("CQ", "21000.00")]


def test_a_page_that_the_numbering_shows_to_be_missing():
    (reading,) = read_typed(FRONT + "Pagina 1 di 3", "DATI FISCALI\n1  Redditi di lavoro   30.000,00\nPagina 2 di 3")
    assert "cu_page_missing" in reading.warnings


def test_a_blank_form_has_no_values():
    blank = "CERTIFICAZIONE UNICA 2026 RELATIVA ALL'ANNO\nDATI ANAGRAFICI del sostituto\nData di nascita\n"
    (reading,) = read_typed(blank + "DOMICILIO FISCALE ALL'1/1/2025")
    assert (reading.fields, reading.warnings) == ({}, ("cu_blank",))


def test_a_paper_that_speaks_of_the_cu_is_not_one():
    text = f"""
        Fondo Alfa {EMPLOYER}    Certificazione dei contributi 2025    Aderente {ME}
        Quelli versati tramite il datore di lavoro, come sostituto, figurano nella
        Certificazione Unica 2026.
    """
    assert "it.cu" not in [reading.kind for reading in read_typed(text)]
