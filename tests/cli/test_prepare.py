"""The main job, through the real command."""

import io
import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from reportlab.pdfgen.canvas import Canvas

from bozza.demo.specimens.cu import certificazione_unica
from bozza.demo.specimens.dossier import TAXPAYER, sample_dossier
from bozza.demo.specimens.expenses import fatturapa
from tests.support.office import EMPLOYER, TAX_CODE
from tests.support.pki import shared_pki
from tests.support.programs import run_bozza
from tests.support.signed import asic_xades, cades, pades, xades, zipped


@pytest.fixture
def papers(tmp_path):
    (tmp_path / "papers").mkdir()
    return tmp_path / "papers"


@pytest.fixture
def bozza(tmp_path):
    def run(*arguments):
        done = run_bozza(*arguments, "--json", cwd=tmp_path, BOZZA_HOME=tmp_path / "home", BOZZA_TIMEOUT=300)
        return done.returncode, json.loads(done.stdout)

    return run


def cu_of(tax_code):
    boxes = {1: "20000.00", 6: "365", 21: "2000.00"}
    return certificazione_unica(
        tax_code=tax_code, name="A B", employer_tax_code=EMPLOYER, employer="Alfa Srl", year=2025, boxes=boxes
    )


def locked_letter(password):
    canvas = Canvas(pdf := io.BytesIO(), encrypt=password)
    canvas.drawString(72, 700, "Gentile cliente, le inviamo i nostri migliori auguri per le prossime feste.")
    canvas.save()
    return pdf.getvalue()


def test_from_a_folder_to_a_final_draft(bozza, papers):
    for name, data in sample_dossier(photos=False).items():
        (papers / name).write_bytes(data)

    status, first = bozza("prepare", papers, "--year", 2025)
    assert (status, first["taxpayer"], first["final"]) == (0, TAXPAYER, True)
    assert sorted(paper["why"] for paper in first["documents"] if not paper["counts"]) == ["duplicate", "wrong year"]
    assert [difference["field"] for difference in first["differences"]] == ["E1.2"]
    assert {"code", "saving", "text", "changes"} <= first["suggestions"][0].keys()

    assert bozza("answer", "E21=1.000")[1]["lines"]["taxable_income"] == first["lines"]["taxable_income"] - 1000
    _, final = bozza("prepare", papers, "--year", 2025, "--taxpayer", TAXPAYER.lower())
    assert (final["questions"], final["provisional"], final["documents"]) == ([], [], first["documents"])
    assert final["lines"]["municipal_surtax"] == round(final["lines"]["taxable_income"] * 0.008)
    assert final["review"]["sha256"] in Path(final["review"]["report"]).read_text(encoding="utf-8")
    assert bozza("explain", "50")[1]["value"] == final["lines"]["net_tax"]


def test_bad_files_are_listed_and_stop_nothing(bozza, papers):
    (papers / "cu").write_bytes(cu_of(TAX_CODE))
    (papers / "empty.pdf").write_bytes(b"")
    (papers / "cut.pdf").write_bytes(cu_of(TAX_CODE)[:900])
    (papers / "own code.pdf").write_bytes(locked_letter(TAX_CODE))
    (papers / "locked.pdf").write_bytes(locked_letter("segreto"))

    def errors(result):
        return {paper["file"]: paper["error"]["code"] for paper in result["documents"] if paper["error"]}

    status, result = bozza("prepare", papers, "--year", 2025)
    assert (status, result["draft"]["C9.1"]) == (1, 2000)
    assert errors(result) == {"empty.pdf": "empty", "cut.pdf": "truncated", "locked.pdf": "locked"}

    (papers / "empty.pdf").unlink()
    (papers / "cut.pdf").unlink()
    status, result = bozza("prepare", papers, "--year", 2025, "--password", "segreto", "--drop-removed")
    assert (status, errors(result), len(result["documents"])) == (0, {}, 3)


def test_with_two_holders_it_asks_and_then_keeps_them_apart(bozza, papers):
    (papers / "a.pdf").write_bytes(cu_of(TAX_CODE))
    (papers / "b.pdf").write_bytes(cu_of(TAXPAYER))
    status, refusal = bozza("prepare", papers, "--year", 2025)
    assert (status, refusal["error"]["code"]) == (2, "taxpayer_needed")

    for code, own in ((TAX_CODE, "a.pdf"), (TAXPAYER, "b.pdf")):
        documents = bozza("prepare", papers, "--year", 2025, "--taxpayer", code)[1]["documents"]
        assert (len(documents), [paper["file"] for paper in documents if paper["counts"]]) == (2, [own])
    assert bozza("answer", "E1.2=100")[1]["error"]["code"] == "several_returns"


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("nowhere", "--year", 2025), "folder_not_found"),
        (("papers", "--year", 2019), "unsupported_year"),
        (("papers", "--year", 2025, "--taxpayer", "RSSMRA80A01F205Y"), "bad_tax_code"),
    ],
)
def test_wrong_usage(bozza, papers, arguments, code):
    (papers / "a.txt").write_text("a")
    status, refusal = bozza("prepare", *arguments)
    assert (status, refusal["error"]["code"]) == (2, code)


def test_a_broken_or_changed_paper_is_shown_flagged_and_never_sure(bozza, papers):
    signer = shared_pki().good

    def invoice(day):
        return fatturapa(TAX_CODE, date(2025, 3, day), Decimal(100 + day), number=str(day))

    def forged(data):
        return data.replace(b"Esempio S.r.l.", b"Esempio S.p.A.")

    files = {
        "cu.pdf": pades(cu_of(TAX_CODE), signer, field="modulo.firma") + b"\n99 0 obj (900,00) endobj\n",
        "forged.p7m": forged(cades(invoice(1), signer)),
        "forged.xml": forged(xades(invoice(2), signer)),
        "forged.asice": zipped(asic_xades({"a.xml": invoice(3)}, signer) | {"a.xml": forged(invoice(3))}),
        "sound.p7m": cades(invoice(4), signer),
        "sound.asice": zipped(asic_xades({"a.xml": invoice(5)}, signer)),
    }
    for name, data in files.items():
        (papers / name).write_bytes(data)
    status, result = bozza("prepare", papers, "--year", 2025, "--taxpayer", TAX_CODE)
    read = {
        paper["file"]: (paper["signature"], paper["warnings"], {field["sure"] for field in paper["fields"].values()})
        for paper in result["documents"]
    }
    assert read == {
        "cu.pdf": ("INDETERMINATE", ["signature_not_intact"], {False}),
        **{f"forged.{kind}": ("INVALID", ["signature_not_intact"], {False}) for kind in ("p7m", "xml", "asice")},
        **{f"sound.{kind}": ("INDETERMINATE", [], {True}) for kind in ("p7m", "asice")},
    }
    assert (status, len(result["documents"]), result["final"]) == (0, len(files), False)
    assert any(question["key"].endswith(".genuine") for question in result["questions"])


def test_a_joint_return_stays_joint_and_unknown_files_are_answered_at_once(bozza, papers):
    for name, data in {"a.pdf": cu_of(TAX_CODE), "b.pdf": cu_of(TAXPAYER), "c.txt": b"uno", "d.txt": b"due"}.items():
        (papers / name).write_bytes(data)

    def unknown(result):
        return {
            each["key"] for half in (result, result["spouse"]) for each in half["questions"] if "what" in each["key"]
        }

    _, first = bozza("prepare", papers, "--year", 2025, "--spouse", TAXPAYER)
    assert (first["taxpayer"], first["spouse"]["taxpayer"], len(unknown(first))) == (TAX_CODE, TAXPAYER, 2)
    assert [paper["counts"] for paper in first["documents"]] == [True, True, False, False]
    assert TAX_CODE not in first["review"]["report"]

    bozza("answer", "all.what=nothing", "spouse.E21=500")
    (papers / "b.pdf").unlink()
    _, again = bozza("prepare", papers, "--year", 2025, "--drop-removed")
    assert (unknown(again), "E21" in again["draft"], again["spouse"]["draft"]["E21"]) == (set(), False, 500)
    assert [paper["file"] for paper in again["documents"]] == ["a.pdf", "c.txt", "d.txt"]


def test_the_report_is_written_again_only_if_it_is_out_of_date_or_was_changed(bozza, papers):
    def report():
        return Path(bozza("prepare", papers, "--year", "2025")[1]["review"]["report"])

    (papers / "cu.pdf").write_bytes(cu_of(TAX_CODE))
    first = report()
    page, written = first.read_bytes(), first.stat().st_mtime_ns
    assert b"data:image/jpeg" in page
    assert report().stat().st_mtime_ns == written
    first.write_bytes(page.replace(b"20", b"90"))
    assert report().read_bytes() == page
