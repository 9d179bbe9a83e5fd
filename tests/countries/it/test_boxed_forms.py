import io

import pypdfium2
import pytest
from PIL import ImageFilter
from reportlab.pdfgen.canvas import Canvas
from stdnum.it import codicefiscale

from bozza.countries.it.papers import cu, f24, form730
from bozza.demo.specimens import f24 as f24_specimen
from bozza.demo.specimens.boxed import Look
from bozza.demo.specimens.cu import Dependant, certificazione_unica
from bozza.demo.specimens.form730 import form_730
from bozza.documents.opening import open_file
from bozza.documents.sorting import Sorter

MARIO, ANNA, FIRM = "RSSMRA80A01F205X", "BNCNNA85M41F205A", "00743110157"
BOXES = {1: "28500.00", 6: "365", 8: "2020-01-01", 21: "4700.10", 22: "410.55", 27: "160.20"}
BOXES |= {361: "6615.00", 367: "1914.90", 374: "1914.90", 375: "4700.10", 390: "2", 718: "1", 721: "365"}


def read(data):
    return Sorter([cu.KIND, form730.KIND, f24.KIND]).read(open_file(data)[0])


def a_cu(**changes):
    usual = {"tax_code": MARIO, "name": "ROSSI MARIO", "employer_tax_code": FIRM, "employer": "PROVA SRL"}
    return certificazione_unica(**usual | {"year": 2025, "boxes": BOXES} | changes)


def an_f24(**changes):
    rows = [f24_specimen.Row("4033", 2025, "1245.00"), f24_specimen.Row("3843", 2025, credit="56.00", entity="F205")]
    return f24_specimen.f24(tax_code=MARIO, name="ROSSI MARIO", rows=rows, **changes)


def sure(fields):
    return {name: field.value for name, field in fields.items() if field.sure}


def sure_boxes(reading):
    return {int(name[4:]): value for name, value in sure(reading.fields).items() if name.startswith("box_")}


def bound(*pdfs, pages=None):
    whole, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for pdf in pdfs:
        whole.import_pages(pypdfium2.PdfDocument(pdf), pages)
    whole.save(file)
    return file.getvalue()


def typed(*rows):
    """A plain table: each row has up to three columns."""
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.setFont("Times-Roman", 10)
    for index, row in enumerate(rows):
        for left, text in zip((40, 90, 430), row.split("|"), strict=False):
            canvas.drawString(left, 800 - 18 * index, text)
    canvas.save()
    return file.getvalue()


@pytest.mark.parametrize(
    "look",
    [
        Look(),
        Look(font="Times-Roman", gutter=0, margin=45, amounts_left=True),
        Look(font="Helvetica", value_size=7, number_size=5.5, row_height=36, box_height=18),
    ],
)
def test_a_cu_reads_the_same_in_any_issuers_print(look):
    (reading,) = read(a_cu(look=look))
    assert sure_boxes(reading) == BOXES
    expected = {"tax_code": MARIO, "employer_tax_code": FIRM, "tax_year": "2025", "municipality_start": "F205"}
    assert expected.items() <= sure(reading.fields).items()
    assert reading.warnings == ()


def test_a_cu_as_a_list_keeps_social_security_boxes_out():
    (reading,) = read(
        typed(
            "CERTIFICAZIONE UNICA 2026 relativa all'anno 2025",
            f"Datore di lavoro||{FIRM}",
            f"Percipiente||{MARIO}",
            "DATI FISCALI",
            "1|Reddito tempo indeterminato|28.500,00",
            "2|Reddito tempo determinato|0,00",
            "6|Giorni di detrazione|365",
            "8|Inizio del rapporto|01/01/2020",
            "21|Irpef trattenuta|4.700,10",
            "390|Codice|2",
            "DATI PREVIDENZIALI",
            "4|Imponibile previdenziale|31.000,00",
        )
    )
    assert sure_boxes(reading) == {number: BOXES[number] for number in (1, 6, 8, 21, 390)}


def test_copies_count_once_and_a_reissue_apart():
    other = a_cu(boxes={3: "9000.00"}, reissue=True)
    first, second = read(bound(a_cu(), a_cu(), other))
    assert (sure_boxes(first), sure_boxes(second), second.value("reissue")) == (BOXES, {3: "9000.00"}, "X")


def test_dependants_and_absorbed_employers_are_items():
    (reading,) = read(a_cu(boxes=BOXES | {537: FIRM}, dependants=[Dependant("F1", ANNA, 7, 50)]))
    assert [{name: field.value for name, field in item.items()} for item in reading.items] == [
        {"item": "absorbed", "employer_tax_code": FIRM},
        {"item": "dependant", "tax_code": ANNA, "relation": "F1", "months": "7", "percent": "50"},
    ]


def test_sums_that_disagree_raise_a_doubt():
    (reading,) = read(a_cu(boxes=BOXES | {361: "6815.00"}))
    assert "cu_arithmetic" in reading.warnings
    assert not reading.fields["box_361"].sure


def test_a_front_page_alone_says_what_it_lacks():
    (reading,) = read(bound(a_cu(), pages=[0]))
    assert (reading.value("tax_code"), reading.warnings) == (MARIO, ("cu_no_fiscal_page",))


def test_a_skewed_blurred_scan_of_the_fiscal_page_is_right_or_doubted():
    picture = pypdfium2.PdfDocument(a_cu())[1].render(2.8).to_pil().convert("RGB").crop((0, 0, 1666, 1330))
    file = io.BytesIO()
    picture.rotate(1.5, 3, fillcolor="white").filter(ImageFilter.GaussianBlur(0.6)).save(file, "JPEG", quality=60)
    (reading,) = read(file.getvalue())
    assert sure_boxes(reading).items() <= BOXES.items()
    assert {1, 21, 22} <= sure_boxes(reading).keys()
    assert {"cu_no_front_page", "cu_page_missing"} <= set(reading.warnings)


def test_a_730_gives_its_cells_and_results():
    cells = {"C1.1": 2, "C1.3": 28500, "C5.1": 365, "C10": 446, "C14.10": 727, "E8.1": 29, "E8.2": 310}
    (reading,) = read(form_730(tax_code=MARIO, name="ROSSI MARIO", year=2025, cells=cells, lines={60: -21}))
    found = sure(reading.fields)
    assert {name: int(value) for name, value in found.items() if name[0].isupper()} == cells
    assert (found["tax_year"], found["prefilled"], found["line_60"]) == ("2025", "X", "-21")


def test_a_letter_that_names_the_730_is_not_one():
    (reading,) = read(typed("Oggetto: modello 730", "Gli interessi vanno nel quadro E, rigo E7 del modello 730."))
    assert reading.kind == "unknown"


def test_an_f24_gives_its_rows_and_its_payment():
    (reading,) = read(an_f24(paid_on="2025-06-30"))
    assert sure(reading.fields) == {"tax_code": MARIO, "total": "1189.00", "date": "2025-06-30", "paid": "X"}
    assert [sure(row) for row in reading.items] == [
        {"section": "erario", "tribute": "4033", "year": "2025", "debit": "1245.00"},
        {"section": "locali", "tribute": "3843", "year": "2025", "entity": "F205", "credit": "56.00"},
    ]


def test_equal_f24s_without_a_copys_caption_are_two_unpaid_forms():
    assert [reading.value("paid") for reading in read(bound(an_f24(), an_f24()))] == [None, None]


def test_a_payroll_file_gives_one_cu_for_each_person():
    anna = ANNA[:15] + codicefiscale.calc_check_digit(ANNA[:15])
    readings = read(bound(a_cu(), a_cu(tax_code=anna, boxes={2: "9000.00"})))
    assert [(each.value("tax_code"), sure_boxes(each)) for each in readings] == [(MARIO, BOXES), (anna, {2: "9000.00"})]


def test_a_730_as_a_list_is_read_by_column_number_or_label():
    (reading,) = read(
        typed(
            "Modello 730/2026 - Redditi 2025",
            f"Codice fiscale del contribuente||{MARIO}",
            "QUADRO C",
            "C1|col. 3 Reddito|28.500,00",
            "C5|Lavoro dipendente|365",
            "C10|Addizionale regionale|446,00",
            "QUADRO E",
            "E1|Spese sanitarie|239,00",
        )
    )
    cells = {name: value for name, value in sure(reading.fields).items() if name[0].isupper()}
    assert cells == {"C1.3": "28500", "C5.1": "365", "C10": "446", "E1.2": "239"}


def test_a_file_that_lost_its_last_page_says_so():
    (reading,) = read(bound(a_cu(), pages=[0, 1]))
    assert "cu_page_missing" in reading.warnings
