import io

import pytest
from PIL import Image

from bozza.documents.opening import open_file
from bozza.intake.sources import fetch, picture_of, stow
from bozza.store.keys import Keys
from bozza.store.vault import MemoryVault
from tests.support.papers import pdf_of, rows_of, zip_of

PDF = pdf_of(rows_of(["Fattura n. 7"]), rows_of(["Totale 1.234,50"], top=400))


@pytest.mark.parametrize(("data", "blobs"), [(PDF, 2), (zip_of({"a.pdf": PDF}), 3)], ids=["alone", "in an archive"])
def test_a_text_page_is_kept_without_a_picture_and_drawn_when_asked(data, blobs):
    vault = MemoryVault(Keys.generate())
    vault.put(data)
    [source] = open_file(data)
    row = stow(vault, "fi_1", source, None)
    assert len(list(vault.blobs())) == blobs
    assert fetch(vault, row, images=True).pages == source.pages
    image = Image.open(io.BytesIO(picture_of(vault, row.pages[1]).jpeg)).convert("L")
    ink = image.point(lambda grey: grey < 128).getbbox()
    assert ink[3] * row.pages[1].width / image.width == pytest.approx(400, abs=3)
