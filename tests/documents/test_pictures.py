import io
import subprocess

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from bozza.core.reading import Box
from bozza.documents.labelled.dates import dates_on, issue_date
from bozza.documents.layout import find, page_text
from bozza.documents.ocr import digits_hold, second_look
from bozza.documents.opening import open_file
from bozza.documents.source import Page, Word
from tests.support.papers import form_rows, pdf_of, photo_of, picture_of, rows_of
from tests.support.programs import need

TEXT = ["FARMACIA CENTRALE", "Totale complessivo 1.111,50", "Pagamento elettronico"]


@pytest.fixture(scope="module")
def receipt():
    return picture_of(pdf_of(rows_of(TEXT, left=15, top=25), size=(180, 85)), dpi=170)


def lines_in(data):
    [source] = open_file(data)
    assert source.error is None
    return [page_text(page).splitlines() for page in source.pages]


@pytest.mark.parametrize("turn", [0, 90, 180, 270, 8, 165])
def test_any_way_up(receipt, turn):
    assert lines_in(photo_of(receipt, turn)) == [TEXT]


@pytest.mark.parametrize(("format", "mode"), [("WEBP", "RGB"), ("PNG", "P"), ("JPEG", "CMYK"), ("BMP", "L")])
def test_formats(receipt, format, mode):
    assert lines_in(photo_of(receipt.convert(mode, dither=Image.Dither.NONE), format=format)) == [TEXT]


def test_heic(receipt):
    command = [need("magick", "convert"), "png:-", "heic:-"]
    made = subprocess.run(command, input=photo_of(receipt, format="PNG"), capture_output=True, check=False).stdout
    if b"ftyp" not in made[:12]:
        pytest.skip("ImageMagick cannot write HEIC here")
    assert lines_in(made) == [TEXT]


def test_transparency_is_paper(receipt):
    ink, out = Image.new("RGBA", receipt.size), io.BytesIO()
    ink.putalpha(receipt.convert("L").point(lambda grey: 255 - grey))
    ink.save(out, "PNG")
    assert lines_in(out.getvalue()) == [TEXT]


def test_a_tiff_has_pages_and_a_blank_one_has_no_words(receipt):
    blank = Image.new("1", (300, 300), 1)
    assert lines_in(photo_of(receipt, format="TIFF", save_all=True, append_images=[blank])) == [TEXT, []]


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (40, 2000)])
def test_odd_shapes(size):
    assert lines_in(photo_of(Image.effect_noise(size, 60), format="PNG")) == [[]]


def test_the_cameras_turn_and_time():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2026:04:12 18:15:03"
    [source] = open_file(photo_of(Image.new("RGB", (200, 100), "white"), exif=exif))
    assert source.taken_at == "2026-04-12T18:15:03"
    assert source.pages[0].height == pytest.approx(2 * source.pages[0].width)


def test_a_second_look_reads_the_pixels_and_not_the_words(receipt):
    [page] = open_file(photo_of(receipt, 5))[0].pages
    [amount] = find(page.words, "1.111,50")
    [word] = second_look(page.model_copy(update={"words": ()}), amount.box)
    assert word.text == "1.111,50"
    assert word.box == pytest.approx(amount.box, abs=amount.box.height / 2)


def printed_date(text, faded=False):
    """A page on which OCR has read 13/07/2025, whatever is printed there."""
    pixels = np.array(picture_of(pdf_of([(text, 10, 20, 12)], size=(80, 30)), dpi=216))
    if faded:
        side = np.s_[:, 48:58]
        pixels[side] = 255 - (255 - pixels[side]) // 7
    image = cv2.imencode(".jpg", pixels)[1].tobytes()
    word = Word("13/07/2025", Box(10, 10, 70, 22), "ocr", 0.99)
    return Page(number=1, width=80, height=30, words=(word,), image=image), word


def test_an_8_whose_side_has_faded_is_not_confirmed_as_a_3():
    page, word = printed_date("18/07/2025", faded=True)
    assert [again.text for again in second_look(page, word.box)] == [word.text]
    assert not digits_hold(page, word)
    assert not issue_date(list(dates_on([page]))).sure


@pytest.mark.parametrize("faded", [False, True])
def test_a_real_3_is_confirmed(faded):
    page, _ = printed_date("13/07/2025", faded)
    assert issue_date(list(dates_on([page]))).sure


def test_a_tilted_photo_of_a_form_comes_out_square_with_its_small_numbers():
    def boxes(canvas):
        canvas.setStrokeGray(0.6)
        for _, left, baseline, _ in form_rows(4)[1::3]:
            canvas.rect(left - 3, 842 - baseline - 14, 115, 21)

    flat = np.asarray(picture_of(pdf_of(form_rows(4), size=(595, 842), draw=boxes), dpi=200))[:800]
    corners = np.float32([(0, 0), (1650, 0), (1650, 800), (0, 800)])
    tilt = cv2.getPerspectiveTransform(corners, np.float32([(70, 20), (1600, 70), (1660, 800), (10, 840)]))
    photo = cv2.warpPerspective(flat, tilt, (1700, 860), borderValue=(255, 255, 255))
    [page] = open_file(photo_of(Image.fromarray(photo)))[0].pages
    place = {word.text: word.box for word in page.words}
    assert set(place) >= {text for text, *_ in form_rows(4) if " " not in text}
    assert place["1.100,10"].top == pytest.approx(place["1.103,13"].top, abs=3)
    assert place["1.100,10"].left == pytest.approx(place["1.112,22"].left, abs=3)
