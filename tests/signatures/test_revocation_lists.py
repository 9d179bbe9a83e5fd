"""From an unchecked signer to a verdict, through a server of revocation lists on loopback (RFC 5280, 4.2.1.13)."""

import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from cryptography.hazmat.primitives.serialization import Encoding
from typer.testing import CliRunner

from bozza.cli.commands.update import app
from bozza.signatures import revocation_lists
from bozza.signatures.firmauy.batch import batch_result, row_of
from bozza.signatures.revocation_cache import RevocationCache
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verifier import Verifier
from tests.support.pki import SIGNER_NAME, authority, rsa_key
from tests.support.signed import cades


class Repository(BaseHTTPRequestHandler):
    """Each list is one DER file. As at Uruguay's ministry, the address in the certificate redirects."""

    def do_GET(self):
        name = self.path.removeprefix("/moved")
        body = self.server.lists.get(name, b"") if name != self.path else b""
        self.send_response(302 if name == self.path else 200 if body else 404)
        self.send_header("Location", f"/moved{name}")
        self.send_header("Content-Type", "application/pkix-crl")
        self.end_headers()
        self.wfile.write(body)


@pytest.fixture(scope="module")
def running(pki, tmp_path_factory):
    folder = tmp_path_factory.mktemp("revocation")
    settings = SignatureSettings(home=folder, signer_ca=pki.trust_files(folder)["signer_ca"], timeout=600)
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as server, Verifier(settings) as verifier:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield settings, server, verifier
        server.shutdown()


class World:
    def __init__(self, settings, server, verifier):
        self.settings, self.server, self.verifier = settings, server, verifier
        server.lists = {}
        for path in settings.revocation_cache.glob("*"):
            path.unlink()

    def at(self, *names):
        return [f"http://127.0.0.1:{self.server.server_port}/{name}" for name in names]

    def publish(self, name, crl):
        self.server.lists[f"/{name}"] = crl if isinstance(crl, bytes) else crl.public_bytes(Encoding.DER)

    def verify(self, holder):
        return self.verifier.verify_bytes(cades(b"100", holder))

    def update(self):
        outcomes = revocation_lists.update_revocation_lists(self.settings.revocation_cache, [])
        return [each.error and each.error.code for each in outcomes]


@pytest.fixture
def world(running, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return World(*running)


def test_nobody_is_valid_until_one_command_has_fetched_the_list(world, pki, monkeypatch):
    good, revoked = (pki.issuing.signer(lists=["ldap://directory.invalid", *world.at("gone", "a")]) for _ in range(2))
    world.publish("a", pki.issuing.crl(revoked))
    before = world.verify(revoked)
    assert (before.indication, before.reasons) == ("INDETERMINATE", ("revocation_not_checked",))
    assert (before.intact, before.signatures[0].trusted) == (True, True)
    assert (before.tainted, before.needs_attention) == (False, False)
    [note] = RevocationCache(world.settings.revocation_cache).noted()
    assert SIGNER_NAME.encode() not in note.authority

    monkeypatch.setenv("BOZZA_HOME", str(world.settings.home))
    monkeypatch.setattr(revocation_lists, "uruguayan_sources", list)
    done = CliRunner().invoke(app, ["--only", "revocation"])
    assert (done.exit_code, done.stdout) == (0, "Revocation list of Test Issuing CA: updated\n")
    assert world.verify(good).indication == "VALID"
    assert world.verify(revoked).reasons == ("certificate_revoked",)


def test_a_batch_keeps_what_waits_for_an_update_apart(world, pki):
    holders = {"waits": pki.good, "expired": pki.expired}
    rows = [row_of(name, world.verify(holder), allow_pii=False) for name, holder in holders.items()]
    [group] = batch_result(rows).by_issuer
    assert (group.attention, group.needs_update) == (("expired",), ("waits",))


def test_a_forged_older_or_missing_list_replaces_nothing(world, pki):
    holder = pki.issuing.signer(lists=world.at("a"))
    world.verify(holder)
    world.publish("a", pki.issuing.crl(holder))
    assert world.update() == [None]
    for served, code in [
        (replace(pki.issuing, key=rsa_key("people")).crl(), "list_not_authentic"),
        (b"<html>Sign in to the hotel's network</html>", "list_not_authentic"),
        (pki.issuing.crl(issued=-20), "list_rolled_back"),
        (b"", "download_failed"),
    ]:
        world.publish("a", served)
        assert (world.update(), world.verify(holder).reasons) == ([code], ("certificate_revoked",))


def test_an_address_that_no_trusted_authority_signed_is_never_noted(world, pki):
    forger = replace(pki.issuing, key=rsa_key("people"))
    for issuer in (authority("Unknown CA"), forger):
        for valid in ((-400, 400), (-400, -100)):
            world.verify(issuer.signer(lists=world.at("a"), valid=valid))
    assert world.update() == []


def test_an_authority_that_only_the_file_carries_needs_a_list_too(world, pki):
    branch = authority("Branch CA", pki.root, lists=world.at("root"))
    holder = branch.signer(lists=world.at("branch"))
    world.verify(holder)
    world.publish("branch", branch.crl())
    assert set(world.update()) == {None, "download_failed"}
    assert world.verify(holder).reasons == ("revocation_not_checked",)
    world.publish("root", pki.root.crl())
    world.update()
    assert world.verify(holder).indication == "VALID"


def test_uruguays_lists_are_wanted_before_any_signature_is_seen():
    root, ministry = revocation_lists.uruguayan_sources()
    assert (root.certificate.self_issued, root.urls[-1]) == (True, "http://www.uce.gub.uy/acrn/acrn.crl")
    assert "Ministerio del Interior" in ministry.certificate.subject.native["common_name"]
