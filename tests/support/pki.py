"""A throwaway public-key infrastructure, generated on each run. Its people are invented."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache

from asn1crypto import core, keys
from asn1crypto import x509 as asn1_x509
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509 import ocsp
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

NOW = datetime.now(UTC).replace(microsecond=0)
SIGNER_NAME, SIGNER_NUMBER, SIGNER_FIRM = "ANA PRUEBA", "DNI12345672", "ESTUDIO PRUEBA"

_USAGES = (
    *("digital_signature", "content_commitment", "key_encipherment", "data_encipherment", "key_agreement"),
    *("key_cert_sign", "crl_sign", "encipher_only", "decipher_only"),
)


def days(count):
    """A time that many days from now."""
    return NOW + timedelta(days=count)


@cache
def rsa_key(label, bits=2048):
    """Making a key is slow, so holders with one label share one."""
    return rsa.generate_private_key(65537, bits)


@dataclass(frozen=True)
class Holder:
    certificate: x509.Certificate
    key: object
    issuer: "Holder | None" = None

    @property
    def der(self):
        return self.certificate.public_bytes(Encoding.DER)

    @property
    def pem(self):
        return self.certificate.public_bytes(Encoding.PEM)

    @property
    def key_der(self):
        return self.key.private_bytes(Encoding.DER, PrivateFormat.PKCS8, NoEncryption())

    @property
    def asn1(self):
        return asn1_x509.Certificate.load(self.der), keys.PrivateKeyInfo.load(self.key_der)

    @property
    def chain(self):
        return [self, *(self.issuer.chain if self.issuer else [])]

    def signer(self, name=SIGNER_NAME, **options):
        return certify(name, self, **options)

    def stamper(self, name="Test Timestamps", **options):
        return certify(name, self, purposes=[ExtendedKeyUsageOID.TIME_STAMPING], **options)

    def crl(
        self,
        *revoked,
        on=-10,
        cause=x509.ReasonFlags.superseded,
        issued=-1,
        due=30,
        extension=None,
        keeps_expired=False,
    ):
        builder = x509.CertificateRevocationListBuilder().issuer_name(self.certificate.subject)
        builder = builder.last_update(days(issued)).next_update(days(due))
        for holder in revoked:
            entry = x509.RevokedCertificateBuilder().serial_number(holder.certificate.serial_number)
            entry = entry.revocation_date(days(on)).add_extension(x509.CRLReason(cause), critical=False)
            builder = builder.add_revoked_certificate(entry.build())
        if keeps_expired:
            since = core.GeneralizedTime(days(-4000)).dump()
            kept = x509.UnrecognizedExtension(x509.ObjectIdentifier("2.5.29.60"), since)
            builder = builder.add_extension(kept, critical=False)
        if extension:
            builder = builder.add_extension(extension, critical=True)
        return builder.sign(self.key, hashes.SHA256())

    def ocsp(self, holder, *, revoked_on=None):
        status = ocsp.OCSPCertStatus.GOOD if revoked_on is None else ocsp.OCSPCertStatus.REVOKED
        builder = ocsp.OCSPResponseBuilder().add_response(
            holder.certificate,
            holder.issuer.certificate,
            hashes.SHA1(),
            status,
            days(-1),
            days(1),
            revoked_on and days(revoked_on),
            None,
        )
        builder = builder.responder_id(ocsp.OCSPResponderEncoding.NAME, self.certificate)
        return builder.sign(self.key, hashes.SHA256()).public_bytes(Encoding.DER)


def certify(
    name, issuer=None, *, key=None, ca=False, valid=(-400, 400), usages=None, purposes=None, country="UY", lists=()
):
    key = key or rsa_key(name if ca else "people")
    parts = {NameOID.COUNTRY_NAME: country, NameOID.COMMON_NAME: name}
    if not (ca or purposes):
        parts |= {NameOID.SERIAL_NUMBER: SIGNER_NUMBER, NameOID.ORGANIZATION_NAME: SIGNER_FIRM}
    subject = x509.Name([x509.NameAttribute(oid, value) for oid, value in parts.items()])
    usages = usages or (("key_cert_sign", "crl_sign") if ca else ("digital_signature", "content_commitment"))
    signing_key = issuer.key if issuer else key
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.certificate.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(days(valid[0]))
        .not_valid_after(days(valid[1]))
        .add_extension(x509.BasicConstraints(ca, None), critical=True)
        .add_extension(x509.KeyUsage(**{usage: usage in usages for usage in _USAGES}), critical=True)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(
            x509.AuthorityKeyIdentifier.from_issuer_public_key(
                issuer.certificate.public_key() if issuer else key.public_key()
            ),
            critical=False,
        )
    )
    if lists:
        points = [x509.DistributionPoint([x509.UniformResourceIdentifier(url)], None, None, None) for url in lists]
        builder = builder.add_extension(x509.CRLDistributionPoints(points), critical=False)
    if purposes:
        builder = builder.add_extension(x509.ExtendedKeyUsage(purposes), critical=True)
    return Holder(builder.sign(signing_key, hashes.SHA256()), key, issuer)


def authority(name, issuer=None, **options):
    return certify(name, issuer, ca=True, **{"valid": (-4000, 4000)} | options)


class Pki:
    """A root, an issuing authority, a timestamp authority, and signers in each state."""

    def __init__(self):
        self.root = authority("Test Root")
        self.issuing = authority("Test Issuing CA", self.root)
        self.tsa_root = authority("Test Timestamp Root")
        self.tsa = self.tsa_root.stamper(valid=(-4000, 4000))
        self.good = self.issuing.signer()
        self.expired = self.issuing.signer(valid=(-400, -100))
        self.revoked = self.issuing.signer()
        self.stranger = authority("Unknown CA").signer()

    def trust_files(self, folder, *crls):
        """The settings that trust this PKI. Without `crls`, one list revokes `revoked`."""
        usual = [self.issuing.crl(self.revoked, keeps_expired=True)]
        files = {
            "signer_ca": self.root.pem + self.issuing.pem,
            "tsa_ca": self.tsa_root.pem,
            "crl": b"".join(crl.public_bytes(Encoding.PEM) for crl in crls or usual),
        }
        for name, data in files.items():
            (folder / f"{name}.pem").write_bytes(data)
        return {name: folder / f"{name}.pem" for name in files}

    def environment(self, folder):
        return {f"BOZZA_{name.upper()}": str(path) for name, path in self.trust_files(folder).items()}


@cache
def shared_pki():
    return Pki()
