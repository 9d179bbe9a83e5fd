import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from bozza.core.errors import BozzaError
from bozza.signatures.eu_lists import update_eu_lists
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.stores import read_eu_lists
from bozza.signatures.verifier import Verifier
from tests.support.pki import certify, days
from tests.support.signed import b64, cades, stamper, xades


def identity(holder):
    certificate = f"<X509Certificate>{b64(holder.der)}</X509Certificate>"
    return f"<ServiceDigitalIdentity><DigitalId>{certificate}</DigitalId></ServiceDigitalIdentity>"


def service(holder, kind="CA/QC", withdrawn_on=None):
    def state(tag, status, day):
        return (
            f"<{tag}><ServiceTypeIdentifier>http://uri.etsi.org/TrstSvc/Svctype/{kind}</ServiceTypeIdentifier>"
            f"{identity(holder)}<ServiceStatus>http://uri.etsi.org/TrstSvc/TrustedList/Svcstatus/{status}</ServiceStatus>"
            f"<StatusStartingTime>{days(day).isoformat()}</StatusStartingTime></{tag}>"
        )

    if withdrawn_on is None:
        return f"<TSPService>{state('ServiceInformation', 'granted', -1000)}</TSPService>"
    history = f"<ServiceHistory>{state('ServiceHistoryInstance', 'granted', -1000)}</ServiceHistory>"
    return f"<TSPService>{state('ServiceInformation', 'withdrawn', withdrawn_on)}{history}</TSPService>"


def trusted_list(territory, signer, *, sequence=5, due=100, scheme="", services=""):
    document = (
        '<TrustServiceStatusList xmlns="http://uri.etsi.org/02231/v2#"><SchemeInformation>'
        f"<TSLSequenceNumber>{sequence}</TSLSequenceNumber><SchemeTerritory>{territory}</SchemeTerritory>{scheme}"
        f"<ListIssueDateTime>{days(-9).isoformat()}</ListIssueDateTime>"
        f"<NextUpdate><dateTime>{days(due).isoformat()}</dateTime></NextUpdate></SchemeInformation>"
        f"<TrustServiceProviderList><TrustServiceProvider><TSPServices>{services}</TSPServices></TrustServiceProvider>"
        "</TrustServiceProviderList></TrustServiceStatusList>"
    )
    return xades(document.encode(), signer)


class Publisher:
    """The Commission and Italy's supervisor, on loopback."""

    def __init__(self, folder, address, pki):
        self.folder, self.address, self.pki = folder, address, pki
        self.settings = SignatureSettings(home=folder / "home", crl=pki.trust_files(folder)["crl"], timeout=600)
        self.commission, self.supervisor = certify("Commission"), certify("Supervisor")
        self.publish_top()
        self.publish_italy()

    def publish_top(self, name="lotl.xml", signer=None, successor=None, pivots=(), **options):
        pointers = "".join(
            f"<OtherTSLPointer><ServiceDigitalIdentities>{identity(holder)}</ServiceDigitalIdentities>"
            f"<TSLLocation>{self.address}/{file}</TSLLocation><AdditionalInformation><SchemeTerritory>{territory}"
            "</SchemeTerritory><MimeType>application/vnd.etsi.tsl+xml</MimeType></AdditionalInformation></OtherTSLPointer>"
            for territory, file, holder in (
                ("EU", "lotl.xml", successor or self.commission),
                ("IT", "it.xml", self.supervisor),
            )
        )
        addresses = "".join(f"<URI>{self.address}/{pivot}</URI>" for pivot in pivots)
        scheme = f"<SchemeInformationURI>{addresses}</SchemeInformationURI>"
        scheme += f"<PointersToOtherTSL>{pointers}</PointersToOtherTSL>"
        (self.folder / name).write_bytes(trusted_list("EU", signer or self.commission, scheme=scheme, **options))

    def publish_italy(self, signer=None, withdrawn_on=None, **options):
        services = service(self.pki.issuing, withdrawn_on=withdrawn_on) + service(self.pki.tsa, "TSA/QTST")
        (self.folder / "it.xml").write_bytes(
            trusted_list("IT", signer or self.supervisor, services=services, **options)
        )

    def update(self):
        return update_eu_lists(self.settings.eu_lists, f"{self.address}/lotl.xml", [self.commission.asn1[0]])[-1]

    def alter(self, name):
        (self.folder / name).write_bytes((self.folder / name).read_bytes().replace(b"Number>5", b"Number>6"))


@pytest.fixture
def publisher(tmp_path, pki, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Publisher(tmp_path, f"http://127.0.0.1:{server.server_port}", pki)
        server.shutdown()


def test_trust_follows_the_lists(publisher, pki):
    signed, stamped = cades(b"100", pki.good), cades(b"100", pki.good, stamps=stamper(pki.tsa, -50))
    with Verifier(publisher.settings) as verifier:
        assert "issuer_untrusted" in verifier.verify_bytes(signed).reasons
        assert publisher.update().authorities == 2
        [signature] = verifier.verify_bytes(signed).signatures
        assert (signature.indication, signature.issuer.listed) == ("VALID", True)

        publisher.publish_italy(due=-1)
        assert publisher.update().stale
        assert "trust_list_stale" in verifier.verify_bytes(signed).reasons

        publisher.publish_italy(withdrawn_on=-20)
        publisher.update()
        assert "issuer_untrusted" in verifier.verify_bytes(signed).reasons
        assert verifier.verify_bytes(stamped).indication == "VALID"


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (lambda it: it.alter("it.xml"), "list_not_authentic"),
        (lambda it: it.publish_italy(signer=it.commission), "list_not_authentic"),
        (lambda it: it.publish_italy(sequence=4), "list_rolled_back"),
        (lambda it: (it.folder / "it.xml").write_text("<html>Maintenance</html>"), "list_malformed"),
        (lambda it: (it.folder / "it.xml").unlink(), "download_failed"),
    ],
)
def test_a_faulty_national_list_leaves_the_last_good_one(publisher, fault, code):
    publisher.update()
    before = read_eu_lists(publisher.settings.eu_lists)
    fault(publisher)
    assert publisher.update().error.code == code
    assert read_eu_lists(publisher.settings.eu_lists) == before


@pytest.mark.parametrize("fault", [lambda it: it.alter("lotl.xml"), lambda it: it.publish_top(signer=it.supervisor)])
def test_a_forged_list_of_lists_is_refused(publisher, fault):
    fault(publisher)
    with pytest.raises(BozzaError, match="not signed by"):
        publisher.update()
    assert not publisher.settings.eu_lists.exists()


def test_a_new_signer_counts_only_if_the_old_one_announced_it(publisher):
    new = certify("Next Commission")
    publisher.publish_top(signer=new, successor=new, pivots=["pivot.xml"])
    publisher.publish_top("pivot.xml", signer=new, successor=new, sequence=4)
    with pytest.raises(BozzaError, match="not signed by"):
        publisher.update()
    publisher.publish_top("pivot.xml", successor=new, sequence=4)
    assert publisher.update().error is None
