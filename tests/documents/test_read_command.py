from datetime import date
from decimal import Decimal

from bozza.demo.specimens.expenses import fatturapa
from tests.support.papers import pdf_of, rows_of, zip_of
from tests.support.programs import json_lines, run_bozza

CODE = "RSSMRA80A01H501U"
INVOICE = fatturapa(CODE, date(2025, 4, 3), Decimal(100), number="[red]7")


def test_one_line_per_document_in_order_and_nothing_stored(tmp_path):
    (tmp_path / "papers/sub").mkdir(parents=True)
    (tmp_path / "papers/sub/a.jpg").write_bytes(zip_of({"invoice": INVOICE}))
    (tmp_path / "papers/locked").write_bytes(pdf_of(rows_of(["Gentile cliente"]), password=CODE))
    (tmp_path / "papers/.DS_Store").write_bytes(b"\0\1")
    done = run_bozza(
        "read", "./gone", "papers", "--json", "--taxpayer", CODE, cwd=tmp_path, BOZZA_HOME=tmp_path / "home"
    )
    gone, unlocked, invoice = json_lines(done.stdout)
    assert (done.returncode, gone["file"], gone["error"]["code"]) == (1, "./gone", "file_not_found")
    assert (unlocked["kind"], unlocked["error"]) == ("unknown", None)
    assert (invoice["file"], invoice["member"], invoice["kind"]) == ("papers/sub/a.jpg", "invoice", "it.fatturapa")
    assert invoice["fields"]["date"] == {"value": "2025-04-03", "sure": True, "page": None, "box": None}
    assert not (tmp_path / "home").exists()


def test_people_get_a_table_in_which_text_stays_text(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of({"\x1b[2J.xml": INVOICE}))
    done = run_bozza("read", tmp_path / "a.zip")
    assert done.returncode == 0
    assert ["number", "[red]7"] in [line.split() for line in done.stdout.splitlines()]
    assert "\x1b" not in done.stdout


def test_nothing_is_sure_under_a_signature_that_does_not_hold(tmp_path):
    body, end, tail = INVOICE.rpartition(b"</")
    (tmp_path / "a.xml").write_bytes(body + b'<Signature xmlns="http://www.w3.org/2000/09/xmldsig#"/>' + end + tail)
    [line] = json_lines(run_bozza("read", tmp_path / "a.xml", "--json").stdout)
    assert line["warnings"] == ["signature_not_intact"]
    assert {field["sure"] for field in line["fields"].values()} == {False}
