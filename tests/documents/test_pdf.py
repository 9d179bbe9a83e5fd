import io

import pypdfium2 as pdfium
import pytest
from PIL import Image
from reportlab.graphics.barcode import code128

from bozza.core.reading import Box
from bozza.documents.layout import find, page_text
from bozza.documents.ocr import models
from bozza.documents.opening import open_file
from bozza.documents.pdf import draw_pdf
from tests.support.papers import pdf_of, picture_of, rows_of

SIZE = (300, 200)
TEXT = ["Fattura n. 7 del 03/04/2025", "Totale 1.234,50"]
LABELS = [
    "Redditi di lavoro dipendente",
    "Ritenute operate dal sostituto",
    "Addizionale regionale dovuta",
    "Addizionale comunale a saldo",
    "Trattamento erogato durante anno",
    "Numero di giorni con detrazione",
]


@pytest.fixture
def no_ocr(monkeypatch):
    monkeypatch.setattr(models, "session", lambda model: pytest.fail("OCR was used"))


def only_page(data, passwords=()):
    [source] = open_file(data, passwords)
    [page] = source.pages
    return page


def edited(data, change):
    out = io.BytesIO()
    with pdfium.PdfDocument(data) as document:
        change(document[0])
        document.save(out)
    return out.getvalue()


def origins(page):
    return {word.origin for word in page.words}


@pytest.mark.usefixtures("no_ocr")
class TestWithoutOcr:
    def test_words_have_their_place(self):
        page = only_page(pdf_of(rows_of(TEXT), size=SIZE))
        assert page_text(page).splitlines() == TEXT
        assert page.words[0].box == pytest.approx((60, 70, 95, 82), abs=2)
        assert not page.image

    @pytest.mark.parametrize("degrees", [90, 180, 270])
    def test_a_page_saved_turned_is_read_upright(self, degrees):
        upright = pdf_of(rows_of(TEXT), size=SIZE)
        turned = edited(upright, lambda page: page.set_rotation(degrees))
        assert set(only_page(turned).words) == set(only_page(upright).words)

    @pytest.mark.parametrize("degrees", [90, 180, 270])
    def test_text_drawn_sideways_is_read_upright(self, degrees):
        def turn(canvas):
            canvas.transform(1, 0, 0, 1, 150, 150)
            canvas.rotate(degrees)
            canvas.translate(-150, -150)

        page = only_page(pdf_of(rows_of(TEXT), size=(300, 300), draw=turn))
        assert page_text(page).splitlines() == TEXT
        assert page.words[0].box.left == pytest.approx(60, abs=1)

    def test_what_is_cropped_away_or_white_is_not_read(self):
        def unseen(canvas):
            canvas.drawString(5, 5, "999,00")
            canvas.setFillGray(1)
            canvas.drawString(60, 60, "888,00")
            canvas.setFillGray(0)

        data = pdf_of(rows_of(TEXT), size=SIZE, draw=unseen)
        page = only_page(edited(data, lambda page: page.set_cropbox(50, 50, 300, 200)))
        assert page_text(page).splitlines() == TEXT
        assert page.words[0].box.left == pytest.approx(10, abs=1)

    def test_text_among_rules_and_tints_is_not_drawn(self, monkeypatch):
        def table(canvas):
            canvas.setFillGray(0.9)
            canvas.rect(50, 90, 200, 50, fill=True)
            canvas.line(50, 115, 250, 115)
            canvas.setFillGray(0)

        monkeypatch.setattr(pdfium.PdfPage, "render", lambda *_, **__: pytest.fail("the page was drawn"))
        assert page_text(only_page(pdf_of(rows_of(TEXT), size=SIZE, draw=table))).splitlines() == TEXT

    @pytest.mark.parametrize("way", ["covered", "on black", "under a picture", "clipped", "clear", "unpainted"])
    def test_dark_text_that_does_not_show_is_not_read(self, way):
        def hidden(canvas):
            canvas.saveState()
            if way == "on black":
                canvas.rect(50, 50, 100, 30, fill=True)
            elif way == "clipped":
                (window := canvas.beginPath()).rect(0, 0, 20, 20)
                canvas.clipPath(window, stroke=False)
            elif way == "clear":
                canvas.setFillAlpha(0)
            canvas.drawString(60, 60, "888,00", mode=3 if way == "unpainted" else None)
            if way == "covered":
                canvas.setFillGray(1)
                canvas.rect(50, 50, 100, 30, stroke=False, fill=True)
            elif way == "under a picture":
                canvas.drawInlineImage(Image.new("RGB", (4, 4), "white"), 50, 50, 100, 30)
            canvas.restoreState()

        assert page_text(only_page(pdf_of(rows_of(TEXT), size=SIZE, draw=hidden))).splitlines() == TEXT

    def test_white_text_on_a_dark_band_is_read(self):
        def band(canvas):
            canvas.rect(50, 50, 100, 30, fill=True)
            canvas.setFillGray(1)
            canvas.drawString(60, 60, "Pagato")
            canvas.setFillGray(0)

        assert page_text(only_page(pdf_of(rows_of(TEXT), size=SIZE, draw=band))).splitlines() == [*TEXT, "Pagato"]

    @pytest.mark.parametrize(("degrees", "password"), [(0, None), (90, None), (0, "segreto")])
    def test_a_words_place_is_drawn_later_upright_and_without_the_password(self, degrees, password):
        data = pdf_of(rows_of(TEXT), size=SIZE, password=password)
        [source] = open_file(edited(data, lambda page: page.set_rotation(degrees)) if degrees else data, ["segreto"])

        def darkest(part):
            picture = draw_pdf(source.pdf, 1, part)
            assert picture.area == pytest.approx(part, abs=0.5)
            return Image.open(io.BytesIO(picture.jpeg)).convert("L").getextrema()[0]

        assert darkest(source.pages[0].words[0].box) < 50
        assert darkest(Box(0, 0, 300, 60)) > 240

    def test_a_letterhead_picture_needs_none(self):
        letterhead = picture_of(pdf_of(rows_of(["STUDIO MEDICO"], top=30), size=SIZE))
        assert page_text(only_page(pdf_of(rows_of(TEXT), size=SIZE, background=letterhead))).splitlines() == TEXT

    def test_form_fields_are_words(self):
        def fields(canvas):
            canvas.acroForm.textfield("28.500,00", name="box_1", x=150, y=115, width=80, height=14)
            canvas.acroForm.textfield(name="box_2", x=150, y=95, width=80, height=14)
            canvas.acroForm.checkbox(name="on", checked=True, x=20, y=20, size=10)
            canvas.acroForm.checkbox(name="off", x=40, y=20, size=10)

        page = only_page(pdf_of(rows_of(["Reddito"]), size=SIZE, draw=fields))
        assert [(field.name, field.value) for field in page.form_fields] == [("box_1", "28.500,00"), ("on", "X")]
        assert page_text(page).splitlines() == ["Reddito 28.500,00", "X"]

    def test_barcodes(self):
        barcode = code128.Code128("RSSMRA80A01H501U", barWidth=1, barHeight=30)
        page = only_page(pdf_of(rows_of(TEXT), size=SIZE, draw=lambda canvas: barcode.drawOn(canvas, 20, 20)))
        assert [(code.format, code.text) for code in page.barcodes] == [("Code128", "RSSMRA80A01H501U")]

    def test_passwords(self):
        locked = pdf_of(rows_of(TEXT), size=SIZE, password="RSSMRA80A01H501U")
        assert open_file(locked, ["other"])[0].error.code == "locked"
        assert page_text(only_page(locked, ["other", "rssmra80a01h501u"])).splitlines() == TEXT

    def test_a_file_that_lost_its_end_is_refused_though_it_could_be_drawn(self):
        whole = pdf_of(rows_of(TEXT), size=SIZE)
        assert open_file(whole[: whole.rindex(b"startxref")])[0].error.code == "truncated"
        assert page_text(only_page(whole + bytes(100_000))).splitlines() == TEXT

    def test_a_blank_page(self):
        assert only_page(pdf_of([], size=SIZE)).words == ()


@pytest.fixture(scope="module")
def scan():
    return picture_of(pdf_of(rows_of(LABELS, left=20, top=50, size=10), size=SIZE), dpi=200)


def test_a_form_that_is_a_picture_keeps_its_exact_values(scan):
    page = only_page(pdf_of([("28.500,00", 220, 50, 10)], size=SIZE, background=scan))
    assert page_text(page).splitlines()[0] == "Redditi di lavoro dipendente 28.500,00"
    assert [word.text for word in page.words if word.origin == "text"] == ["28.500,00"]


def test_one_value_on_a_sparse_picture_still_gets_its_label():
    picture = picture_of(pdf_of([("Totale da pagare", 20, 50, 10)], size=SIZE), dpi=200)
    page = only_page(pdf_of([("12,50", 220, 50, 10)], size=SIZE, background=picture))
    assert page_text(page) == "Totale da pagare 12,50"


def test_a_scanners_invisible_text_is_not_trusted(scan):
    def invisible(canvas):
        text = canvas.beginText(20, 150)
        text.setTextRenderMode(3)
        text.textLine("Redditi di lavoro 999,99")
        canvas.drawText(text)

    page = only_page(pdf_of([], size=SIZE, background=scan, draw=invisible))
    assert (origins(page), page_text(page).splitlines()) == ({"ocr"}, LABELS)


def test_a_scanning_apps_stamp_does_not_stop_the_page_being_turned(scan):
    page = only_page(pdf_of([("Scanned with an app", 200, 196, 6)], size=SIZE, background=scan.rotate(180)))
    assert find(page.words, LABELS[0])[0].box.top < find(page.words, LABELS[1])[0].box.top


def test_a_text_layer_of_garbage_is_read_by_ocr():
    data = pdf_of(rows_of(TEXT), size=SIZE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pdfium.raw, "FPDFText_GetUnicode", lambda text, index: 0xE000 + index)
        page = only_page(data)
    assert (origins(page), page_text(page).splitlines()) == ({"ocr"}, TEXT)
