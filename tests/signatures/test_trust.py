import itertools
import os
from dataclasses import replace

import pytest
from cryptography import x509

from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verifier import Verifier
from tests.support.pki import authority, certify, days, rsa_key
from tests.support.signed import cades, edit_cms, stamper

TEXT = b"Total 100.00"


@pytest.fixture(scope="module")
def under_lists(pki, tmp_path_factory):
    """Verify under other revocation lists. One worker serves throughout, so this also shows that it reloads them."""
    folder, seconds = tmp_path_factory.mktemp("lists"), itertools.count(1)
    with Verifier(SignatureSettings(**pki.trust_files(folder), timeout=600)) as verifier:

        def run(data, *crls):
            os.utime(pki.trust_files(folder, *crls)["crl"], (0, next(seconds)))
            return verifier.verify_bytes(data).signatures[0]

        yield run


def test_issuer_untrusted(verify, pki):
    for holder in (pki.stranger, certify("SELF SIGNED"), pki.tsa_root.signer()):
        found = verify(cades(TEXT, holder))
        assert (found.reasons, found.intact) == (("issuer_untrusted",), True)


def test_chain_invalid(verify, pki):
    forger = replace(pki.issuing, key=rsa_key("people"))
    for holder in (forger.signer(), pki.good.signer("ISSUED BY A PERSON")):
        [signature] = verify(cades(TEXT, holder)).signatures
        assert (signature.reasons[0], signature.trusted, signature.issuer.listed) == ("chain_invalid", False, False)


def test_certificate_expired(verify, pki):
    assert verify(cades(TEXT, pki.expired)).reasons == ("certificate_expired",)


def test_certificate_not_yet_valid(verify, pki):
    assert verify(cades(TEXT, pki.issuing.signer(valid=(5, 50)))).reasons == ("certificate_not_yet_valid",)


def test_certificate_not_for_signing(verify, pki):
    holder = pki.issuing.signer(usages=["key_encipherment"])
    assert verify(cades(TEXT, holder)).reasons == ("certificate_not_for_signing",)


def test_certificate_revoked(verify, pki):
    [signature] = verify(cades(TEXT, pki.revoked)).signatures
    assert (signature.indication, signature.revocation, signature.trusted) == ("INDETERMINATE", "revoked", False)


def test_a_revoked_authority_revokes_its_signers(under_lists, pki):
    assert under_lists(cades(TEXT, pki.good), pki.root.crl(pki.issuing)).revocation == "revoked"


def test_a_stale_list_can_condemn_but_not_clear(under_lists, pki):
    stale = pki.issuing.crl(pki.revoked, issued=-9, due=-2)
    assert under_lists(cades(TEXT, pki.revoked), stale).revocation == "revoked"
    assert under_lists(cades(TEXT, pki.good), stale).reasons == ("revocation_not_checked",)


def test_a_forged_or_partial_list_clears_nobody(under_lists, pki):
    forged = replace(pki.issuing, key=rsa_key("people")).crl()
    elsewhere = [x509.UniformResourceIdentifier("http://crl.invalid/part2")]
    part = pki.issuing.crl(extension=x509.IssuingDistributionPoint(elsewhere, None, False, False, None, False, False))
    delta = pki.issuing.crl(extension=x509.DeltaCRLIndicator(1))
    assert under_lists(cades(TEXT, pki.good), forged, part, delta).revocation == "not_checked"


def test_a_trusted_timestamp_moves_the_check_to_its_time(verify, pki):
    [signature] = verify(cades(TEXT, pki.expired, stamps=stamper(pki.tsa, -200))).signatures
    assert (signature.indication, signature.timestamp.gen_time) == ("VALID", days(-200))
    assert "certificate_expired" in verify(cades(TEXT, pki.expired, stamps=stamper(pki.tsa, -50))).reasons


def test_a_list_made_after_a_certificate_expired_clears_it_only_if_it_keeps_such_entries(under_lists, pki):
    signed = cades(TEXT, pki.expired, stamps=stamper(pki.tsa, -200))
    assert under_lists(signed, pki.issuing.crl()).reasons == ("revocation_not_checked",)
    assert under_lists(signed, pki.issuing.crl(keeps_expired=True)).indication == "VALID"


def test_a_timestamp_outlives_a_later_revocation_unless_the_key_was_stolen(under_lists, pki):
    early, late = (cades(TEXT, pki.revoked, stamps=stamper(pki.tsa, day)) for day in (-20, -5))
    assert under_lists(early, pki.issuing.crl(pki.revoked)).indication == "VALID"
    assert under_lists(late, pki.issuing.crl(pki.revoked)).revocation == "revoked"
    assert (
        under_lists(early, pki.issuing.crl(pki.revoked, cause=x509.ReasonFlags.key_compromise)).revocation == "revoked"
    )


def test_timestamp_untrusted(verify, pki):
    for tsa in (authority("Unknown CA").stamper(), pki.root.stamper(), pki.tsa_root.signer()):
        found = verify(cades(TEXT, pki.expired, stamps=stamper(tsa, -200)))
        assert {"certificate_expired", "timestamp_untrusted"} <= set(found.reasons)
        assert found.signatures[0].timestamp.trusted is False


def test_timestamp_broken(verify, pki):
    stamped = cades(TEXT, pki.good, stamps=stamper(pki.tsa))
    borrowed = []
    edit_cms(stamped, lambda _, signer: borrowed.append(signer["unsigned_attrs"]))
    moved = edit_cms(cades(b"other", pki.good), lambda _, signer: signer.__setitem__("unsigned_attrs", borrowed[0]))
    token = borrowed[0][0]["values"][0].dump()
    garbled = stamped.replace(token, token[:4] + b"\xff" * (len(token) - 4))
    for data, valid in ((moved, True), (garbled, False)):
        [signature] = verify(data).signatures
        assert (signature.reasons, signature.intact) == (("timestamp_broken",), True)
        assert (signature.timestamp.intact, signature.timestamp.valid) == (False, valid)


def test_without_authorities_a_timestamp_is_neither_trusted_nor_held_against_the_signature(pki, trust):
    with Verifier(SignatureSettings(signer_ca=trust["signer_ca"], crl=trust["crl"], timeout=600)) as verifier:
        [signature] = verifier.verify_bytes(cades(TEXT, pki.good, stamps=stamper(pki.tsa))).signatures
    assert (signature.indication, signature.timestamp.trusted) == ("VALID", None)
    assert signature.reasons == ("timestamp_not_relied_on",)
