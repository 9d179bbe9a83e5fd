"""Signed files of every format, made under the test PKI."""

import asyncio
import base64
import hashlib
import io
import zipfile
from urllib.parse import quote, unquote

import xmlsec
from asn1crypto import cms
from lxml import etree
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import signers
from pyhanko.sign.fields import SigSeedSubFilter
from pyhanko.sign.timestamps import DummyTimeStamper
from pyhanko_certvalidator.registry import SimpleCertificateStore
from reportlab.pdfgen.canvas import Canvas

from tests.support.pki import days

DS = "http://www.w3.org/2000/09/xmldsig#"
XADES = "http://uri.etsi.org/01903/v1.3.2#"
SHA256 = "http://www.w3.org/2001/04/xmlenc#sha256"
RSA_SHA256 = "http://www.w3.org/2001/04/xmldsig-more#rsa-sha256"
C14N = "http://www.w3.org/TR/2001/REC-xml-c14n-20010315"
ENVELOPED = f'<ds:Transform Algorithm="{DS}enveloped-signature"/>'
DIGEST_METHOD = f'<ds:DigestMethod Algorithm="{SHA256}"/>'
INVOICE = b'<Invoice><Head Id="head">41</Head><Total>100.00</Total></Invoice>'


def b64(data):
    return base64.b64encode(data).decode()


def stamper(tsa, day=0):
    """A timestamp authority whose clock shows that many days from now."""
    return DummyTimeStamper(*tsa.asn1, fixed_dt=days(day))


def _signer(holder, **options):
    store = SimpleCertificateStore.from_certs(each.asn1[0] for each in holder.chain[1:])
    return signers.SimpleSigner(*holder.asn1, store, **options)


def cades(content, *holders, detached=False, stamps=None, digest="sha256", **options):
    """Several holders sign in parallel."""
    first, *others = (
        asyncio.run(_signer(holder, **options).async_sign_general_data(content, digest, detached, True, stamps))
        for holder in holders
    )
    for other in others:
        for part in ("signer_infos", "certificates"):
            first["content"][part] = [*first["content"][part], *other["content"][part]]
    return first.dump(force=bool(others))


def edit_cms(data, edit):
    """`edit` changes the signed data and its first signer in place."""
    message = cms.ContentInfo.load(data)
    edit(message["content"], message["content"]["signer_infos"][0])
    return message.dump()


def plain_pdf(text="Total 100.00", *, form=False, **options):
    output = io.BytesIO()
    canvas = Canvas(output, pageCompression=0, **options)
    canvas.drawString(72, 720, text)
    if form:
        canvas.acroForm.textfield(name="amount", value="100")
    canvas.save()
    return output.getvalue()


def pades(pdf, holder, *, field="Signature", stamps=None, **options):
    metadata = signers.PdfSignatureMetadata(field, subfilter=SigSeedSubFilter.PADES, **options)
    writer = IncrementalPdfFileWriter(io.BytesIO(pdf))
    return signers.sign_pdf(writer, metadata, _signer(holder), stamps).getvalue()


def stamp_pdf(pdf, stamps):
    return signers.PdfTimeStamper(stamps).timestamp_pdf(IncrementalPdfFileWriter(io.BytesIO(pdf)), "sha256").getvalue()


def revise_pdf(pdf, change):
    """Append a revision, in which `change` is made through a pyHanko writer."""
    writer, output = IncrementalPdfFileWriter(io.BytesIO(pdf)), io.BytesIO()
    change(writer)
    writer.write(output)
    return output.getvalue()


def reference(uri, transforms="", kind=""):
    steps = f"<ds:Transforms>{transforms}</ds:Transforms>" if transforms else ""
    return f'<ds:Reference URI="{uri}" {kind}>{steps}{DIGEST_METHOD}<ds:DigestValue/></ds:Reference>'


def xades(document, holder, references=None, *, files=None, inside="", named=None, method=RSA_SHA256, stamps=None):
    """Sign `document`, or with None make a signature that stands alone. `files` are what references may name."""
    label = f"properties-{holder.certificate.serial_number}"
    certificates = "".join(f"<ds:X509Certificate>{b64(each.der)}</ds:X509Certificate>" for each in holder.chain)
    signature = etree.fromstring(
        f'<ds:Signature xmlns:ds="{DS}"><ds:SignedInfo><ds:CanonicalizationMethod Algorithm="{C14N}"/>'
        f'<ds:SignatureMethod Algorithm="{method}"/>{references or reference("", ENVELOPED)}'
        + reference(f"#{label}", kind='Type="http://uri.etsi.org/01903#SignedProperties"')
        + f"</ds:SignedInfo><ds:SignatureValue/><ds:KeyInfo><ds:X509Data>{certificates}</ds:X509Data></ds:KeyInfo>"
        f'{inside}<ds:Object><x:QualifyingProperties xmlns:x="{XADES}"><x:SignedProperties Id="{label}">'
        "<x:SignedSignatureProperties><x:SigningCertificate><x:Cert><x:CertDigest>"
        f"{DIGEST_METHOD}<ds:DigestValue>{b64(hashlib.sha256((named or holder).der).digest())}"
        "</ds:DigestValue></x:CertDigest></x:Cert></x:SigningCertificate></x:SignedSignatureProperties>"
        "</x:SignedProperties></x:QualifyingProperties></ds:Object></ds:Signature>"
    )
    root = signature if document is None else etree.fromstring(document)
    if root is not signature:
        root.append(signature)
    sign_xml(root, signature, holder, files or {})
    if stamps:
        _stamp_xml(signature, stamps)
    return etree.tostring(root)


def sign_xml(root, signature, holder, files):
    xmlsec.tree.add_ids(root, ["Id"])
    context = xmlsec.SignatureContext()
    context.key = xmlsec.Key.from_memory(holder.key_der, xmlsec.constants.KeyDataFormatDer)
    context.enabled_reference_uris = xmlsec.constants.TransformUriTypeAny
    xmlsec.cleanup_callbacks()
    xmlsec.register_callbacks(
        lambda _: True, lambda uri: io.BytesIO(files[unquote(uri)]), io.BytesIO.readinto, io.BytesIO.close
    )
    context.sign(signature)


def _stamp_xml(signature, stamps):
    stamped = etree.tostring(signature.find(f"{{{DS}}}SignatureValue"), method="c14n")
    token = asyncio.run(stamps.async_timestamp(hashlib.sha256(stamped).digest(), "sha256"))
    parent = signature.find(f".//{{{XADES}}}QualifyingProperties")
    for name in ("UnsignedProperties", "UnsignedSignatureProperties", "SignatureTimeStamp", "EncapsulatedTimeStamp"):
        parent = etree.SubElement(parent, f"{{{XADES}}}{name}")
    parent.text = b64(token.dump())


def asic_xades(files, holder):
    """The members of a container; `zipped` packs them."""
    signature = xades(None, holder, "".join(reference(quote(name)) for name in files), files=files)
    return {**files, "META-INF/signatures0.xml": signature}


def asic_cades(files, holder):
    listed = "".join(
        f'<DataObjectReference URI="{quote(name)}">{DIGEST_METHOD}'
        f"<ds:DigestValue>{b64(hashlib.sha256(data).digest())}</ds:DigestValue></DataObjectReference>"
        for name, data in files.items()
    )
    manifest = (
        f'<ASiCManifest xmlns="http://uri.etsi.org/02918/v1.2.1#" xmlns:ds="{DS}">'
        f'<SigReference URI="META-INF/signature.p7s"/>{listed}</ASiCManifest>'
    ).encode()
    signature = cades(manifest, holder, detached=True)
    return {**files, "META-INF/ASiCManifest.xml": manifest, "META-INF/signature.p7s": signature}


def zipped(members, kind="e"):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name, data in {"mimetype": f"application/vnd.etsi.asic-{kind}+zip", **members}.items():
            archive.writestr(name, data)
    return output.getvalue()
