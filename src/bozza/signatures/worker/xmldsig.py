"""XML signatures' digests and values, checked by xmlsec, which can read nothing but what it is handed."""

import base64
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO
from urllib.parse import unquote

import xmlsec
from asn1crypto import x509
from lxml import etree
from xmlsec import constants

from bozza.core.errors import BozzaError
from bozza.documents import xml
from bozza.i18n import tr
from bozza.signatures.worker.examination import Content, UnsupportedAlgorithmError

Element = etree._Element
Resolver = Callable[[str], Content | None]

DS = "{http://www.w3.org/2000/09/xmldsig#}"
XPATH = constants.TransformXPath.href
FILTER_2 = constants.TransformXPath2.href
BASE64 = f"{DS[1:-1]}base64"

_CANONICAL_FORMS = {
    transform.href for name, transform in vars(constants).items() if re.match("Transform(Incl|Excl)C14N", name)
}
# XSLT is left out: it is a program, and what it signs need not resemble the document.
_TRANSFORMS = {*_CANONICAL_FORMS, XPATH, FILTER_2, constants.TransformEnveloped.href, BASE64}
_SIGNATURE_METHODS = {
    transform.href: transform
    for name, transform in vars(constants).items()
    if re.match("Transform(Rsa|Dsa|Ecdsa)(Sha|Md5|Ripemd)", name)
}
_NEWER_METHODS = re.compile(r"#(sha[\d-]+-rsa-MGF1|ecdsa-sha3-\d+|ecdsa-ripemd160|dsa-sha256|eddsa-ed\d+)$")
_ID_NAMES = ("Id", "ID", "id", "{http://www.w3.org/XML/1998/namespace}id")


def parse_xml(data: bytes) -> Element:
    """Raises `truncated` or `unsupported`."""
    root = xml.parse_xml(data, whole=True)
    if root.getroottree().docinfo.doctype:
        raise BozzaError("unsupported", tr("The XML has a DOCTYPE, which can alter its meaning. Ask for one without."))
    return root


def decoded(element: Element | None) -> bytes:
    if element is None:
        raise ValueError("a required element is missing")
    return base64.b64decode("".join(element.itertext()))


def algorithm_of(parent: Element, child: str) -> str:
    element = parent.find(DS + child)
    return "" if element is None else element.get("Algorithm", "")


def hash_name(algorithm: str) -> str:
    """hashlib's name for the hash in a digest or signature method's URI."""
    found = re.search(r"sha3-\d+|sha\d+|md5|ripemd160", algorithm.partition("#")[2])
    return found[0].replace("-", "_") if found else ""


def states_digest_of(reference: Element, content: Content) -> bool:
    digest = content.digest(hash_name(algorithm_of(reference, "DigestMethod")))
    return digest == decoded(reference.find(f"{DS}DigestValue"))


def canonical(element: Element, method: Element | None) -> bytes:
    return canonical_tree(alone(element), method)


def alone(element: Element) -> "etree._ElementTree[Element]":
    """lxml misplaces default namespaces when it canonicalises part of a tree, so the element is made a root first."""
    return parse_xml(etree.tostring(element, with_tail=False)).getroottree()


def canonical_tree(tree: "etree._ElementTree[Element]", method: Element | None, *, comments: bool = True) -> bytes:
    algorithm = "" if method is None else method.get("Algorithm", "")
    listed = None if method is None else method.find("{*}InclusiveNamespaces")
    return etree.tostring(
        tree,
        method="c14n",
        exclusive="exc-c14n" in algorithm,
        with_comments=comments and algorithm.endswith("WithComments"),
        inclusive_ns_prefixes=None if listed is None else listed.get("PrefixList", "").split(),
    )


def external_name(reference: Element) -> str | None:
    """The file that a reference names. A reference without a URI means a file known to the reader."""
    uri = reference.get("URI")
    return None if uri == "" or (uri or "").startswith("#") else unquote(uri or "")


def target_of(reference: Element) -> Element | None:
    """The element of this document that a reference names. Two with one Id is how signatures get wrapped."""
    root = reference.getroottree().getroot()
    uri = reference.get("URI", "")
    if uri in ("", "#xpointer(/)"):
        return root
    pointer = re.fullmatch(r"#xpointer\(id\(['\"](.+)['\"]\)\)", uri)
    name = pointer[1] if pointer else uri[1:]
    found: list[Element] = root.xpath("//*[@Id=$name or @ID=$name or @id=$name or @xml:id=$name]", name=name)
    if len(found) > 1:
        raise ValueError("an Id is used twice")
    return found[0] if found else None


def check_algorithms(signature: Element) -> None:
    method = algorithm_of(signature, f"SignedInfo/{DS}SignatureMethod")
    transforms = {
        each.get("Algorithm") for each in signature.iterfind(f".//{DS}Reference/{DS}Transforms/{DS}Transform")
    }
    digests = signature.iterfind(f"{DS}SignedInfo/{DS}Reference/{DS}DigestMethod")
    if not (
        (method in _SIGNATURE_METHODS or _NEWER_METHODS.search(method))
        and algorithm_of(signature, f"SignedInfo/{DS}CanonicalizationMethod") in _CANONICAL_FORMS
        and transforms <= _TRANSFORMS
        and all(hash_name(each.get("Algorithm", "")) for each in digests)
    ):
        raise UnsupportedAlgorithmError


def has_canonical_form(signature: Element) -> bool:
    """libxml2 gives none to a document with a malformed namespace name, though other software signs such invoices."""
    try:
        etree.tostring(signature.getroottree(), method="c14n")
    except etree.C14NError:
        return False
    return True


def verifies(signature: Element, certificate: x509.Certificate, resolve: Resolver) -> bool:
    """Whether every digest and the signature value hold."""
    context = _context(certificate)
    context.enabled_reference_uris = constants.TransformUriTypeAny
    for reference in signature.iter(f"{DS}Reference"):
        if external_name(reference) is None and (target := target_of(reference)) is not None:
            for name in _ID_NAMES[:-1]:
                if name in target.attrib:
                    context.register_id(target, name)
    try:
        with _serving(resolve):
            context.verify(signature)
    except xmlsec.VerificationError:
        return False
    except xmlsec.Error:
        if algorithm_of(signature, f"SignedInfo/{DS}SignatureMethod") not in _SIGNATURE_METHODS:
            raise UnsupportedAlgorithmError from None
        return False
    return True


def value_holds(signature: Element, certificate: x509.Certificate) -> bool | None:
    """The signature value alone, since xmlsec does not say what failed. None if it cannot be checked alone."""
    signed_info = next(signature.iterfind(f"{DS}SignedInfo"))
    method = _SIGNATURE_METHODS.get(algorithm_of(signed_info, "SignatureMethod"))
    if method is None:
        return None
    data = canonical(signed_info, signed_info.find(f"{DS}CanonicalizationMethod"))
    try:
        _context(certificate).verify_binary(data, method, decoded(signature.find(f"{DS}SignatureValue")))
    except xmlsec.Error:
        return False
    return True


def _context(certificate: x509.Certificate) -> xmlsec.SignatureContext:
    """With its key given, xmlsec ignores KeyInfo and whatever that points to."""
    context = xmlsec.SignatureContext()
    try:
        context.key = xmlsec.Key.from_memory(certificate.dump(), constants.KeyDataFormatCertDer)
    except xmlsec.Error:
        raise UnsupportedAlgorithmError from None
    return context


@contextmanager
def _serving(resolve: Resolver) -> Iterator[None]:
    """Replace xmlsec's file and network access, which is process-wide. Unknown names read as empty."""

    def open_named(uri: bytes) -> IO[bytes]:
        # xmlsec also follows manifests that nobody signed, so being opened here must not count as being covered.
        return (resolve(unquote(uri)) or Content.of(b"")).opener()

    def read(stream: IO[bytes], buffer: memoryview) -> int:
        piece = stream.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    xmlsec.cleanup_callbacks()
    xmlsec.register_callbacks(lambda _: True, open_named, read, lambda stream: stream.close())
    try:
        yield
    finally:
        xmlsec.cleanup_callbacks()
