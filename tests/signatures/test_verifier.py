import os
import subprocess
import sys

import pytest
from asn1crypto import pem

from bozza.core.errors import UsageError
from bozza.documents import limits
from bozza.signatures import verifier as client
from bozza.signatures.firmauy.settings import tool_settings
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.stores import read_revocation_lists
from tests.support.signed import INVOICE, asic_cades, cades, pades, plain_pdf, xades, zipped


@pytest.mark.parametrize(
    ("make", "code"),
    [
        (lambda who: b"", "empty"),
        (lambda who: b"just some words", "unsupported"),
        (lambda who: b'<!DOCTYPE a [<!ENTITY e "1">]><a>&e;</a>', "unsupported"),
        (lambda who: plain_pdf(encrypt="secret"), "locked"),
        (lambda who: pades(plain_pdf(), who)[:-3000], "truncated"),
        (lambda who: cades(b"100", who)[:-100], "truncated"),
        (lambda who: xades(INVOICE, who)[:-100], "truncated"),
        (lambda who: zipped(asic_cades({"a": b"100"}, who))[:-100], "truncated"),
    ],
)
def test_bad_input_has_its_own_error(verify, pki, make, code):
    found = verify(make(pki.good))
    assert (found.error.code, found.indication, found.tainted) == (code, "INDETERMINATE", True)


def test_an_oversized_file_is_refused(verifier, tmp_path):
    with (tmp_path / "huge.pdf").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    assert verifier.verify_path(tmp_path / "huge.pdf").error.code == "too_large"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_hung_worker_is_killed_and_replaced(tmp_path):
    os.mkfifo(tmp_path / "never")
    with client.Verifier(SignatureSettings(timeout=0.2)) as verifier:
        assert verifier.verify_path(tmp_path / "never").error.code == "timeout"
        assert verifier.pool.pids == []
        verifier.pool.timeout = 600
        assert verifier.verify_bytes(INVOICE).reasons == ("not_signed",)


def test_a_worker_of_another_version_is_refused(monkeypatch):
    monkeypatch.setattr(client, "PROTOCOL", "bozza-verify/0")
    with client.Verifier(SignatureSettings()) as verifier:
        assert verifier.verify_bytes(INVOICE).error.code == "worker_version"


def test_the_tools_load_nothing_that_can_sign():
    script = "import sys, bozza.signatures.firmauy.tools; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "bozza.signatures.verifier" in loaded
    assert not [name for name in loaded if name.startswith(("pyhanko", "xmlsec", "signxml", "bozza.signatures.worker"))]


@pytest.mark.parametrize("setting", ["signer_ca", "tsa_ca", "crl"])
def test_a_missing_or_wrong_trust_file_stops_start_up(setting, tmp_path, trust):
    (tmp_path / "empty.pem").touch()
    other_kind = trust["signer_ca" if setting == "crl" else "crl"]
    for path in (tmp_path / "absent.pem", tmp_path / "empty.pem", other_kind):
        with pytest.raises(UsageError, match=f"BOZZA_{setting.upper()}"):
            SignatureSettings(**{setting: path})


def test_firmauy_settings_apply_to_the_tools_alone_and_yield_to_ours(monkeypatch, caplog):
    for name, value in {
        "ALLOW_PII": "yes",
        "ALLOWED_EXTENSIONS": "PDF, .xml",
        "TIMEOUT": "soon",
        "MAX_WORKERS": "7",
    }.items():
        monkeypatch.setenv(f"FIRMAUY_MCP_{name}", value)
    monkeypatch.setenv("BOZZA_MAX_WORKERS", "3")
    settings = tool_settings()
    assert (settings.allow_pii, settings.allowed_extensions) == (True, (".pdf", ".xml"))
    assert (settings.timeout, settings.max_workers) == (60, 3)
    assert "timeout setting is malformed" in caplog.text
    assert not SignatureSettings().allow_pii


@pytest.mark.parametrize(
    "saved",
    [
        lambda block: b"\xef\xbb\xbf" + block.replace(b"\n", b"\r\n"),
        bytes.strip,
        lambda block: b"subject=CN=Prueba\n" + block.replace(b"\n", b" \n  "),
    ],
    ids=["by Notepad", "without a last line break", "pasted from a page"],
)
def test_no_list_is_lost_when_pem_files_are_joined(saved, trust, tmp_path):
    lists = [each.dump() for each in read_revocation_lists(trust["crl"])] * 2
    joined = b"".join(saved(pem.armor("X509 CRL", der)) for der in lists)
    (path := tmp_path / "joined.pem").write_bytes(joined)
    assert [each.dump() for each in read_revocation_lists(path)] == lists
    path.write_bytes(joined[:-100])
    with pytest.raises(UsageError, match="not a whole PEM"):
        SignatureSettings(crl=path)


def test_a_fault_of_the_verifier_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    (tmp_path / "xmlsec.py").write_text("raise ImportError('lxml & xmlsec libxml2 library version mismatch')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with client.Verifier(SignatureSettings(timeout=600)) as verifier:
        error = verifier.verify_bytes(INVOICE).error
    assert (error.code, "ImportError" in error.message, "libxml2" in error.message) == ("verifier_fault", True, False)


def test_a_worker_starts_without_the_readers_or_pyhankos_pdf_code():
    script = "import sys, bozza.signatures.worker.__main__; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert {"cv2", "numpy", "pypdfium2", "aiohttp", "pyhanko.sign", "xmlsec"} & set(loaded) == set()
