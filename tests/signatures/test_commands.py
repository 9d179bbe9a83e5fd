import sqlite3
from contextlib import closing

from bozza.settings import Settings
from bozza.signatures.handles import Handles
from tests.support.pki import SIGNER_NAME
from tests.support.programs import json_lines, run_bozza
from tests.support.signed import cades


def test_verify_prints_a_line_per_file_and_carries_on_past_bad_ones(pki, tmp_path):
    (tmp_path / "a.txt").write_bytes(b"100")
    (tmp_path / "a.txt.p7s").write_bytes(cades(b"100", pki.good, detached=True))
    done = run_bozza("verify", "absent.pdf", "a.txt.p7s", "--json", cwd=tmp_path, **pki.environment(tmp_path))
    absent, sound = json_lines(done.stdout)
    assert (done.returncode, absent["error"]["code"]) == (1, "file_not_found")
    assert [sound[key] for key in ("file", "format", "indication", "intact")] == [
        "a.txt.p7s",
        "cades-detached",
        "VALID",
        True,
    ]
    assert SIGNER_NAME not in done.stdout + done.stderr


def test_the_table_puts_trouble_first_and_says_what_a_verdict_is(pki, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.p7m").write_bytes(cades(b"100", pki.good))
    (tmp_path / "in/[b].p7m").write_bytes(cades(b"100", pki.revoked))
    table = run_bozza("verify", "in", cwd=tmp_path, COLUMNS=200, **pki.environment(tmp_path)).stdout
    assert table.index("[b].p7m") < table.index("revoked") < table.index("a.p7m")
    assert "technical, not legal" in table


def test_a_person_resolves_a_handle(tmp_path):
    [handle] = Handles(Settings(home=tmp_path)).name([tmp_path / "rossi.pdf"])
    assert run_bozza("resolve", handle, BOZZA_HOME=tmp_path).stdout.strip() == str(tmp_path / "rossi.pdf")


def test_no_path_is_kept_in_clear_not_even_an_earlier_releases(tmp_path):
    file, old = tmp_path / "handles.sqlite3", "file_0123456789abcdef"
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("CREATE TABLE handles (handle TEXT PRIMARY KEY, path BLOB UNIQUE)")
        database.execute("INSERT INTO handles VALUES (?, ?)", [old, bytes(tmp_path / "rossi.pdf")])
    handles = Handles(Settings(home=tmp_path))
    kept, new = handles.name([tmp_path / "rossi.pdf", tmp_path / "bianchi.pdf"])
    assert (kept, handles.resolve(new)) == (old, tmp_path / "bianchi.pdf")
    assert [name for name in (b"rossi", b"bianchi") if name in file.read_bytes()] == []


def test_check_id_fails_on_a_wrong_check_digit():
    done = run_bozza("check-id", "1.234.567", "3", "--json")
    assert (done.returncode, json_lines(done.stdout)) == (1, [{"type": "cedula", "number": "12345673", "valid": False}])


def test_doctor_creates_no_workspace_and_reports_a_damaged_one(tmp_path):
    def workspace_check():
        done = run_bozza("doctor", "--json", BOZZA_HOME=tmp_path, BOZZA_TIMEOUT=600)
        [check] = [each for each in json_lines(done.stdout)[0]["checks"] if each["name"] == "workspace"]
        assert str(tmp_path) not in done.stdout
        return check["status"], done.returncode

    assert workspace_check() == ("WARN", 0)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "workspace.json").write_text("{")
    assert workspace_check() == ("FAIL", 1)


def test_doctor_speaks_italian_and_fails_when_a_page_cannot_be_read(tmp_path):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed')")
    done = run_bozza("doctor", PYTHONPATH=tmp_path, LANGUAGE="it", BOZZA_TIMEOUT=600)
    assert done.returncode == 1
    assert "FAIL  OCR: Non è riuscito a leggere una pagina di prova" in done.stdout
