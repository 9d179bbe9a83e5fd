import base64
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bozza.documents.opening import open_file
from tests.support.papers import envelope_of, mail_of, pdf_of, photo_of, rows_of, zip_of
from tests.support.programs import need

XML = b"<Fattura><Totale>12.50</Totale></Fattura>"
ENVELOPE = envelope_of(XML)


def listed(data, passwords=()):
    return [(source.member, source.error and source.error.code) for source in open_file(data, passwords)]


def chunked_ber(content):
    chunks = b"".join(b"\x04" + bytes([len(content[at : at + 7])]) + content[at : at + 7] for at in range(0, 99, 7))
    inside = bytes.fromhex("3080 06092a864886f70d010701 a080 2480") + chunks + bytes(6)
    return bytes.fromhex("3080 06092a864886f70d010702 a080 3080 020101 3100") + inside + b"\x31\x00" + bytes(6)


@pytest.mark.parametrize(
    "data",
    [
        ENVELOPE,
        chunked_ber(XML),
        envelope_of(ENVELOPE),
        base64.b64encode(ENVELOPE),
        base64.encodebytes(ENVELOPE).replace(b"\n", b"\r\n"),
        b"-----BEGIN PKCS7-----\n" + base64.encodebytes(ENVELOPE) + b"-----END PKCS7-----\n",
    ],
    ids=["der", "ber", "nested", "base64", "base64 in lines", "pem"],
)
def test_an_envelope_gives_its_file_and_is_kept_for_the_verifier(data):
    [source] = open_file(data)
    assert (source.xml, source.signed, source.sha256) == (XML, data, open_file(XML)[0].sha256)


def test_an_archive_gives_its_papers_and_one_bad_member_stops_nothing():
    inner = zip_of({"a.p7m": ENVELOPE})
    junk = {"__MACOSX/._a.xml": b"\0\5", "x/Thumbs.db": b"\0\6", "x/": b""}
    archive = zip_of({"broken.pdf": b"%PDF-1.7 cut", "x/inner.zip": inner, "nothing.txt": b"", **junk})
    assert listed(archive) == [("broken.pdf", "truncated"), ("x/inner.zip/a.p7m", None), ("nothing.txt", "empty")]


def test_a_locked_archive_opens_with_its_password(tmp_path):
    (tmp_path / "a.xml").write_bytes(XML)
    subprocess.run([need("zip"), "-qP", "SEGRETO", "a.zip", "a.xml"], cwd=tmp_path, check=True)
    archive = (tmp_path / "a.zip").read_bytes()
    assert listed(archive, ["wrong"]) == [("a.xml", "locked")]
    assert listed(archive, ["wrong", "segreto"]) == [("a.xml", None)]


def test_a_pec_gives_each_attachment_once_and_nothing_of_its_transport():
    inner = mail_of({"fattura.xml.p7m": ENVELOPE, "x_MT_001.xml": b'<ns2:FileMetadati xmlns:ns2="urn:x"/>'})
    inner.add_attachment(photo_of(Image.new("RGB", (200, 60))), maintype="image", subtype="jpeg", cid="<logo>")
    parts = {"daticert.xml": b"<postacert tipo='x'/>", "postacert.eml": inner, "again.p7m": ENVELOPE}
    assert listed(bytes(mail_of({**parts, "smime.p7s": envelope_of(None)}))) == [("fattura.xml.p7m", None)]


def test_a_photo_pasted_into_a_message_is_a_paper():
    message = mail_of({})
    message.add_attachment(photo_of(Image.new("RGB", (600, 800), "white")), maintype="image", subtype="jpeg", cid="<a>")
    assert listed(bytes(message)) == [("attachment 1", None)]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty"),
        (b" \r\n", "empty"),
        (bytes(4096), "empty"),
        (zip_of({}), "empty"),
        (bytes(mail_of({})), "empty"),
        (envelope_of(None), "empty"),
        (ENVELOPE[:-20], "truncated"),
        (XML[:-5], "truncated"),
        (zip_of({"a.xml": XML})[:-30], "truncated"),
        (pdf_of(rows_of(["Fattura"]))[:400], "truncated"),
        (photo_of(Image.effect_noise((200, 200), 50))[:3000], "truncated"),
        (zip_of({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}), "empty"),
        (zip_of({"[Content_Types].xml": "<a/>", "ppt/presentation.xml": "<a/>"}), "unsupported"),
        (b"Rar!\x1a\x07\x00" + bytes(range(256)), "unsupported"),
        (b"<html><body>Sessione scaduta</body></html>", "unsupported"),
        (b'<!DOCTYPE a [<!ENTITY e "1">]><a>&e;000</a>', "unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_listed_with_its_cause(data, code):
    assert listed(data) == [(None, code)]


@given(st.sampled_from([ENVELOPE, zip_of({"a.xml": XML}), bytes(mail_of({"a.xml": XML}))]), st.data())
def test_damage_anywhere_never_raises(whole, data):
    at = data.draw(st.integers(0, len(whole) - 1))
    for source in open_file(whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + 1 :]):
        assert source.error or source.xml or source.tables


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_xml_is_read_whatever_encoding_it_claims(encoding):
    [source] = open_file('\n<?xml version="1.0" encoding="UTF-8"?><a xmlns:x="a b">Forlì 5 €</a>'.encode(encoding))
    assert source.xml == '<a xmlns:x="a b">Forlì 5 €</a>'.encode()


def test_only_xml_with_a_signature_is_signed():
    signed = b'<a><Signature xmlns="http://www.w3.org/2000/09/xmldsig#"/></a>'
    assert [open_file(data)[0].signed for data in (signed, XML)] == [signed, None]
