import pypdfium2
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ImageFilter

from bozza.demo.specimens.form730 import form_730
from tests.support.dossiers import CHILD, ME, SPOUSE
from tests.support.papers import photo_of
from tests.support.typed import read_file, read_typed, shown


def sheet(code=ME, number=1, above="", rows="E8.1  Codice   29\nE8.2  Importo  300,00"):
    return (
        f"MODELLO 730/2025  Redditi 2024        Codice fiscale {code}   Mod. N. {number}\n"
        f"Domicilio fiscale al 01/01/2024 MILANO MI F205\n{above}\nQUADRO E - Oneri e spese\n{rows}"
    )


def cells(reading):
    return {name: value for name, value in shown(reading.fields).items() if name[0].isupper()}


def test_a_second_sheet_belongs_to_the_same_return():
    (reading,) = read_typed(sheet(), sheet(number=2, rows="E8.1  Codice   12\nE8.2  Importo  80,00"))
    assert cells(reading) == {"E8.1": "29", "E8.2": "300", "E8/2.1": "12", "E8/2.2": "80"}


def test_each_spouse_of_a_joint_return_has_their_own_rows_and_lines():
    theirs = sheet(SPOUSE, above="Coniuge dichiarante X", rows="E1.2  Spese sanitarie  900,00")
    settled = """
        MODELLO 730-3 PROSPETTO DI LIQUIDAZIONE        Dichiarante        Coniuge
        50  Imposta netta                                 4.000,00        1.500,00
        94  Prima rata di acconto                           200,00
        114 Prima rata di acconto                            70,00
    """
    mine, hers = read_typed(sheet(above="Dichiarazione congiunta X"), theirs, settled)
    assert shown(mine.fields, "tax_code", "spouse_tax_code", "line_50", "line_94") == (ME, SPOUSE, "4000", "200")
    assert shown(hers.fields, "tax_code", "tax_year", "line_50", "line_94") == (SPOUSE, "2024", "1500", "70")
    assert (cells(mine), cells(hers), mine.warnings) == ({"E8.1": "29", "E8.2": "300"}, {"E1.2": "900"}, ())


TEXTUAL = f"""
    730 2025
    Modello N. 1
    Codice fiscale del dichiarante: {ME}
    Dati anagrafici
    Codice catastale del comune: F205
    Dati del sostituto
    Codice catastale del comune: H501
    Campo #12 del record B: 7
    Quadro C - Redditi di lavoro dipendente
    Quadro C, Rigo 1, colonna 1 - Tipo: 2
    Quadro C, Rigo 1, colonna 3 – Reddito: 39043 €
    Quadro C, Rigo 10, colonna 1 - Ritenute: addizionale regionale: 610 €
    Quadro B, Rigo 1, colonna 4 - Percentuale: 33,33
    Quadro E, Rigo 1, colonna 2 - Spese sanitarie comprensive della franchigia di
    Pagina 1
"""


def test_the_return_as_text_with_lines_wrapped_over_a_page():
    rest = """
        euro 129,11:
        1.812 €
        Modello N. 2
        Quadro E, Rigo 8, colonna 1 - Codice spesa: 29 - Spese veterinarie
        Quadro E, Rigo 8, colonna 2 - Importo: 300 €
        Prospetto di Liquidazione
        PL, Rigo 50, colonna 1 - Imposta netta: 9005 €
    """
    (reading,) = read_typed(TEXTUAL, rest)
    expected = {"C1.1": "2", "C1.3": "39043", "C10": "610", "B1.4": "33.33", "E1.2": "1812", "E8/2.1": "29"}
    assert (cells(reading), reading.warnings) == (expected | {"E8/2.2": "300"}, ())
    head = shown(reading.fields, "tax_code", "tax_year", "municipality_start", "line_50")
    assert head == (
        ME,
        "2024",
        "F205",
        "9005",
    )


def test_a_joint_return_as_text():
    theirs = f"""
        Codice fiscale del coniuge dichiarante: {SPOUSE}
        Quadro E, Rigo 1, colonna 2 - Spese sanitarie: 77 €
        PL, Rigo 50, colonna 2 - Imposta netta: 1200 €
    """
    mine, hers = read_typed(TEXTUAL, theirs)
    assert shown(hers.fields, "tax_code", "tax_year", "E1.2", "line_50") == (SPOUSE, "2024", "77", "1200")
    # The declarant's last line was cut off before its amount.
    assert (mine.value("E1.2"), mine.warnings) == (None, ("730_unplaced_value",))


def test_dependants():
    family = f"FAMILIARI A CARICO\n2  F1 Primo figlio   {CHILD}    12     50"
    (reading,) = read_typed(sheet(above=family))
    assert [shown(item, "relation", "tax_code", "months", "percent") for item in reading.items] == [
        ("F1", CHILD, "12", "50")
    ]


def test_a_list_in_whole_euros():
    rows = (
        "C1  col. 3  Reddito   28.500\nC1  col. 1  Tipo   2\nC10  Regionale    410\nE1  col. 2  Spese sanitarie   812"
    )
    (reading,) = read_typed(sheet(rows=rows))
    assert cells(reading) == {"C1.1": "2", "C1.3": "28500", "C10": "410", "E1.2": "812"}


def test_an_amount_without_its_code_is_pointed_out():
    (reading,) = read_typed(sheet(rows="E8.2  Importo  300,00"))
    assert reading.warnings == ("730_unplaced_value",)


def test_a_scan_keeps_its_one_digit_codes():
    filled = {"C1.1": 2, "C1.2": 1, "C1.3": 28500, "C14.1": 1, "C14.2": 1200, "C14.5": 1, "C14.6": 28500, "C14.9": 2}
    page = pypdfium2.PdfDocument(form_730(tax_code=ME, name="SEMPIO MARIO", year=2025, cells=filled))[1]
    picture = page.render(2.4).to_pil().convert("RGB").crop((0, 0, 1428, 700)).filter(ImageFilter.GaussianBlur(0.6))
    (reading,) = read_file(photo_of(picture, turn=1, quality=65))
    assert {name: int(value.rstrip("?")) for name, value in cells(reading).items()} == filled


@settings(max_examples=6)
@given(
    st.dictionaries(
        st.sampled_from(["C9.1", "C10", "C12", "E1.2", "F1.1", "F1.2"]), st.integers(1, 999_999), min_size=3
    )
)
def test_any_amounts_come_back_in_their_own_cells(filled):
    (reading,) = read_file(form_730(tax_code=ME, name="SEMPIO MARIO", year=2025, cells=filled))
    assert cells(reading) == {name: str(amount) for name, amount in filled.items()}
