import base64
import re
from io import BytesIO

import pytest
from lxml import html
from PIL import Image, ImageDraw

from bozza.core.reading import Box
from bozza.countries.it.form import Form730
from bozza.documents.source import Picture
from bozza.drafts.provider import DraftState
from bozza.drafts.report import render_report
from bozza.drafts.snapshot import Answer, Cell, ListedPaper, Snapshot
from bozza.i18n import Text
from tests.support import dossiers as d
from tests.support.browser import chromium

FORM = Form730([])
HOSTILE = '"><script>alert(1)</script>' + "x" * 200
WITHHELD = Box(300, 200, 340, 210)


def snapshot_of(*papers, answers=None):
    form, result = FORM, d.reconciled(*papers, answers=answers or {})
    cells = d.cells(result)
    computation = form.compute(2025, cells, [cell for question in result.questions for cell in question.affects])
    return Snapshot(
        form=form.name,
        return_id="r",
        year=2025,
        taxpayer=d.ME,
        draft=DraftState(declaration_id="r", provider="workspace", version=1, cells=cells, identity=""),
        cells=[
            Cell(label=form.label(each.field), on_form=form.on_form(each.field), **dict(each))
            for each in result.evidence
        ],
        papers=[ListedPaper(label=Text(it="Carta", en="Paper"), usage=result.usages[p.id], **dict(p)) for p in papers],
        computation=computation,
        questions=(*result.questions, *computation.questions),
        comparison=form.compare(2025, cells, result.prefilled) if result.prefilled else None,
    )


def placed(paper, name, box):
    fields = paper.reading.fields | {name: paper.reading.fields[name].model_copy(update={"page": 2, "box": box})}
    return paper.model_copy(update={"reading": paper.reading.model_copy(update={"fields": fields})})


def page_with_a_blue_value(paper, number, part):
    assert (paper, number) == ("cu", 2)
    image, out = Image.new("RGB", (1190, 1684), "white"), BytesIO()
    ImageDraw.Draw(image).rectangle([2 * edge for edge in WITHHELD], fill="blue")
    image.save(out, "JPEG")
    return Picture(out.getvalue(), Box(0, 0, 595, 842))


def section(snapshot, name, language="en"):
    page = html.fromstring(render_report(FORM, snapshot, language, lambda *place: None))
    return " ".join(page.get_element_by_id(name).text_content().split())


@pytest.mark.parametrize(("language", "expected"), [("en", "Refund €{:,} Final"), ("it", "Rimborso {:_} € Definitivo")])
def test_it_opens_with_the_result(language, expected):
    snapshot = snapshot_of(d.cu(box_21="7000.00"))
    refund = -snapshot.computation.lines["outcome"].value
    assert section(snapshot, "outcome", language).startswith(expected.format(refund).replace("_", "."))


def test_an_open_question_makes_it_provisional():
    snapshot = snapshot_of(d.cu(box_21="4500.50?"))
    assert "Provisional" in section(snapshot, "outcome")
    assert snapshot.questions[0].text.en in section(snapshot, "questions")
    assert "to be confirmed" in section(snapshot, "cell-C9.1")


def test_without_a_municipal_rate_the_income_tax_is_still_shown():
    snapshot = snapshot_of(d.cu(), answers={"domicile.town": "Z999"})
    assert f"€{abs(snapshot.computation.lines['irpef_settled'].value)} IRPEF alone" in section(snapshot, "outcome")


def test_a_refused_case_shows_no_figure():
    said = section(snapshot_of(d.cu(), answers={"scope.business": "yes"}), "outcome")
    assert ("Redditi PF" in said, "€" in said, "Final" in said) == (True, False, False)


def test_every_line_has_its_formula_and_article():
    snapshot = snapshot_of(d.cu())
    said = section(snapshot, "lines")
    assert all(line.article in said for line in snapshot.computation.lines.values())
    assert snapshot.computation.lines["gross_tax"].formula in section(snapshot, "line-gross_tax")


def test_differences_papers_and_cents_are_explained():
    prefilled = d.printed_return("prefilled", 2025, d.cells(d.reconciled(d.cu())) | {"E1.2": 200}, prefilled="X")
    snapshot = snapshot_of(
        d.cu(), d.cu("old", tax_year=2024), d.export(d.row("200.00")), d.invoice(amount="100.00"), prefilled
    )
    assert "300 200 €19 in your favour" in section(snapshot, "differences")
    assert "Of another year" in section(snapshot, "paper-2")
    assert "+€100.00" in section(snapshot, "cell-E1.2")


def test_a_cell_stands_beside_the_box_it_came_from():
    page = html.fromstring(
        render_report(FORM, snapshot_of(placed(d.cu(), "box_21", WITHHELD)), "it", page_with_a_blue_value)
    )
    [address] = page.xpath("//*[@id='cell-C9.1']//img/@src")
    crop = Image.open(BytesIO(base64.b64decode(address.partition(",")[2])))
    blue = sum(count for count, (red, _, blue) in crop.getcolors(10**6) if blue > 200 and red < 60)
    assert blue == pytest.approx(80 * 20, rel=0.2)


def test_a_box_off_the_page_gives_no_crop():
    snapshot = snapshot_of(placed(d.cu(), "box_21", Box(900, 900, 940, 910)))
    assert "<img" not in render_report(FORM, snapshot, "it", page_with_a_blue_value)


def test_on_a_phone_it_fits_fetches_nothing_and_keeps_text_as_text():
    papers = d.copy_of(d.cu(), HOSTILE), d.export(d.row(issuer_name=HOSTILE)), d.mortgage()
    with chromium() as browser:
        page, requests = browser.new_page(viewport={"width": 360, "height": 700}), []
        page.on("request", requests.append)
        page.set_content(render_report(FORM, snapshot_of(*papers), "it", lambda *place: None))
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert (page.locator("script").count(), requests) == (0, [])
        assert HOSTILE in page.inner_text("#papers")


def test_the_italian_report_shows_no_key_and_no_machine_number():
    papers = d.cu(box_21="60000.50?"), d.export(d.row("200.00"))
    answers = {"domicile.town": "Z999", "domicile.region": "08", "E71.1": "2", "E21": "60000"}
    snapshot = snapshot_of(*papers, answers=answers)
    given = (Answer(key=key, value=value) for key, value in answers.items())
    snapshot = snapshot.model_copy(update={"answers": tuple(given)})
    page = html.fromstring(render_report(FORM, snapshot, "it", lambda *place: None)).find(".//main")
    said = " ".join(page.text_content().split())
    assert ("60.000,50" in said, "Lazio" in said) == (True, True)
    assert re.findall(r"[a-z]+_[a-z0-9]+|domicile|\d{4,}\.\d\d\b|\d{4}-\d\d-\d\d|trunc4", said) == []
    assert not any(question.key in said for question in snapshot.questions if question.key != question.field)


def test_the_sheet_to_type_is_complete():
    snapshot = snapshot_of(d.cu(), answers={"FAM2.1": "F1", "FAM3.1": "F", "E8/2.1": "29", "E8/2.2": "1300"})
    snapshot = snapshot.model_copy(update={"name": "ROSSI MARIO", "details": {"FAM2.4": "RSSMRA15A01F205X"}})
    said = section(snapshot, "portal", "it")
    for part in ("ROSSI MARIO", d.ME, "Milano (MI), F205", "RSSMRA15A01F205X", "codice fiscale da completare"):
        assert part in said
    assert "Quadro E · Mod. N. 2 E8 col. 1" in said


def test_the_change_from_last_year_is_told_and_drawn():
    snapshot = snapshot_of(d.cu())
    last_year = {cell: value for cell, value in snapshot.draft.cells.items() if not cell.startswith("C14")}
    snapshot = snapshot.model_copy(update={"last_year": last_year | {"E8.1": 29, "E8.2": 429}})
    said = section(snapshot, "change")
    assert "Other costs that earn a credit €57against you" in said
    assert "Vet: it saved 57 euro last year, and is absent now." in said
