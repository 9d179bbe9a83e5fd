"""XAdES on top of XMLDSig: whose certificate signed, what is covered, and the timestamps."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from asn1crypto import x509

from bozza.signatures.reasons import Reason
from bozza.signatures.worker import xmldsig
from bozza.signatures.worker.examination import (
    MALFORMED,
    Content,
    Examination,
    Material,
    Stamp,
    UnsupportedAlgorithmError,
)
from bozza.signatures.worker.xades_archive import archived
from bozza.signatures.worker.xml_coverage import covered_by, has_unsigned_content, is_within
from bozza.signatures.worker.xmldsig import DS, Element, Resolver, decoded, external_name

# XAdES has had several namespaces, with the same element names.
_PROPERTIES = f"{DS}Object/{{*}}QualifyingProperties"
_UNSIGNED = f"{_PROPERTIES}/{{*}}UnsignedProperties/*"


def examine_xml_file(data: bytes, original: Content | None) -> list[Examination]:
    """The original stands for the one file that the signatures name. Were there several, it could be any of them."""
    root = xmldsig.parse_xml(data)
    names = set(map(external_name, root.iter(f"{DS}Reference"))) - {None}
    if original and len(names) > 1:
        original.used = True
    return examine_xml(root, lambda _: original if len(names) == 1 else None)


def examine_xml(root: Element, resolve: Resolver) -> list[Examination]:
    """One examination per signature, countersignatures apart. `resolve` gives the files that references may name."""
    examinations = []
    covered: set[Element] = set()
    for signature in root.iter(f"{DS}Signature"):
        if next(signature.iterancestors("{*}CounterSignature"), None) is not None:
            continue
        try:
            examinations.append(_examine(signature, resolve, covered))
        except (*MALFORMED, StopIteration):
            examinations.append(Examination.malformed("xml"))
    if examinations and has_unsigned_content(root, covered):
        for examination in examinations:
            examination.leaves_out()
    return examinations


def _examine(signature: Element, resolve: Resolver, covered: set[Element]) -> Examination:
    references = signature.findall(f"{DS}SignedInfo/{DS}Reference")
    if not references:
        return Examination.malformed("xml")
    examination = Examination("xml", material=_material(signature), stamps=_stamps(signature))
    methods = signature.iterfind(f"{DS}SignedInfo//*[@Algorithm]")
    examination.hashes = {xmldsig.hash_name(method.get("Algorithm", "")) for method in methods}
    files = [each for each in references if external_name(each) is not None]
    for reference in files:
        # A filter could leave out any part of the file.
        if (content := resolve(external_name(reference) or "")) and reference.find(".//{*}XPath") is None:
            content.used = True
    with _noting_unsupported(examination):
        xmldsig.check_algorithms(signature)
        _check_integrity(examination, signature, references, resolve)
    # Only now are the Ids registered, which a filter's id() needs.
    signed = _signed_elements(references)
    covered.update(signed)
    properties = signature.findall(f"{_PROPERTIES}/{{*}}SignedProperties")
    signs_content = any(not is_within(each, properties) and each.tag != f"{DS}KeyInfo" for each in signed)
    # An enveloped reference leaves out the signature itself, and with it these properties.
    inside = [each for each in signed if is_within(each, [signature])]
    if not ((signs_content or files) and all(is_within(each, inside) for each in properties)):
        examination.leaves_out()
    with _noting_unsupported(examination):
        _check_manifests(examination, inside, resolve)
    if examination.digests_match:
        with _noting_unsupported(examination):
            for stamp in signature.iterfind(f"{_UNSIGNED}/{{*}}ArchiveTimeStamp"):
                examination.archive_stamps.append(Stamp(_token(stamp), archived(signature, stamp, resolve)))
    for each in signature.iterfind(f"{_UNSIGNED}/{{*}}CounterSignature/{DS}Signature"):
        examination.countersignatures.append(_countersignature(each, signature))
    return examination


def _countersignature(signature: Element, of: Element) -> Examination:
    covered: set[Element] = set()
    try:
        examination = _examine(signature, lambda _: None, covered)
    except (*MALFORMED, StopIteration):
        return Examination.malformed("xml")
    if of.find(f"{DS}SignatureValue") not in covered:
        examination.leaves_out()
    return examination


@contextmanager
def _noting_unsupported(examination: Examination) -> Iterator[None]:
    try:
        yield
    except UnsupportedAlgorithmError:
        examination.reasons.add(Reason.ALGORITHM_UNSUPPORTED)


def _signed_elements(references: list[Element]) -> list[Element]:
    signed = []
    for reference in references:
        if external_name(reference) is None and (target := xmldsig.target_of(reference)) is not None:
            signed += covered_by(reference, target)
    return signed


def _check_integrity(
    examination: Examination, signature: Element, references: list[Element], resolve: Resolver
) -> None:
    stated = signature.findall(f"{_PROPERTIES}/{{*}}SignedProperties//{{*}}CertDigest")
    carried = examination.material.certificates
    named = [each for each in carried if any(_is_digest_of(digest, each) for digest in stated)]
    candidates = named + [each for each in carried if all(each is not other for other in named)]
    if not candidates:
        examination.reasons.add(Reason.CERTIFICATE_MISSING)
        return
    names = [name for reference in references if (name := external_name(reference)) is not None]
    complete = all(name and resolve(name) for name in names)
    sound = next((each for each in candidates if complete and xmldsig.verifies(signature, each, resolve)), None)
    if sound is not None:
        examination.certificate, examination.digests_match, examination.value_holds = sound, True, True
        examination.properties_match = True
    elif not xmldsig.has_canonical_form(signature):
        examination.certificate = candidates[0]
        raise UnsupportedAlgorithmError
    else:
        examination.properties_match = all(map(_properties_match, references))
        answers = [(xmldsig.value_holds(signature, each), each) for each in candidates]
        examination.value_holds, examination.certificate = max(answers, key=lambda answer: bool(answer[0]))
        if not complete:
            examination.reasons.add(Reason.CONTENT_MISSING)
        elif examination.value_holds is not False:
            examination.digests_match = False
    if stated and all(examination.certificate is not each for each in named):
        examination.reasons.add(Reason.CERTIFICATE_MISMATCH)


def _properties_match(reference: Element) -> bool:
    target = xmldsig.target_of(reference) if external_name(reference) is None else None
    if target is None or not str(target.tag).endswith("}SignedProperties"):
        return True
    signed = xmldsig.canonical(target, reference.find(f"{DS}Transforms/{DS}Transform"))
    return xmldsig.states_digest_of(reference, Content.of(signed))


def _is_digest_of(stated: Element, certificate: x509.Certificate) -> bool:
    method = next(stated.iterfind("{*}DigestMethod")).get("Algorithm", "")
    return Content.of(certificate.dump()).digest(xmldsig.hash_name(method)) == decoded(stated.find("{*}DigestValue"))


def _check_manifests(examination: Examination, signed: list[Element], resolve: Resolver) -> None:
    """XMLDSig leaves a signed manifest to the application. Its files are checked; its elements count as unsigned."""
    manifests = [manifest for element in signed for manifest in element.iter(f"{DS}Manifest")]
    for reference in (each for manifest in manifests for each in manifest.iterfind(f"{DS}Reference")):
        if (name := external_name(reference)) is None:
            continue
        if (content := resolve(name)) is None:
            examination.reasons.add(Reason.CONTENT_MISSING)
        elif not xmldsig.states_digest_of(reference, content):
            if reference.find(f"{DS}Transforms") is not None:
                raise UnsupportedAlgorithmError
            examination.digests_match = False


def _material(signature: Element) -> Material:
    def values(name: str) -> list[bytes]:
        return [decoded(each) for each in signature.iterfind(f"{_PROPERTIES}//{{*}}{name}")]

    carried = signature.iterfind(f"{DS}KeyInfo/{DS}X509Data/{DS}X509Certificate")
    material = Material([x509.Certificate.load(decoded(each)) for each in carried])
    # Validation data is optional: damage in it says nothing about the signature.
    with suppress(*MALFORMED):
        material.certificates += map(x509.Certificate.load, values("EncapsulatedX509Certificate"))
        material.crls, material.ocsps = values("EncapsulatedCRLValue"), values("EncapsulatedOCSPValue")
    return material


def _stamps(signature: Element) -> list[Stamp]:
    value = next(signature.iterfind(f"{DS}SignatureValue"))
    return [
        Stamp(_token(stamp), [Content.of(xmldsig.canonical(value, stamp.find(f"{DS}CanonicalizationMethod"))).digest])
        for stamp in signature.iterfind(f"{_UNSIGNED}/{{*}}SignatureTimeStamp")
    ]


def _token(stamp: Element) -> bytes:
    try:
        return decoded(stamp.find("{*}EncapsulatedTimeStamp"))
    except ValueError:
        return b""
