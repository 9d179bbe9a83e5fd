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


def test_a_joint_return_names_the_spouse_and_keeps_their_rows_out():
    theirs = sheet(SPOUSE, above="Coniuge dichiarante X", rows="E1.2  Spese sanitarie  900,00")
    (reading,) = read_typed(sheet(above="Dichiarazione congiunta X"), theirs)
    assert shown(reading.fields, "tax_code", "spouse_tax_code") == (ME, SPOUSE)
    assert (cells(reading), reading.warnings) == ({"E8.1": "29", "E8.2": "300"}, ("730_joint",))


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
