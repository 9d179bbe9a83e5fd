"""What a XAdES archive timestamp stamps (ETSI EN 319 132-1, 5.5.2): the signed data, then the signature so far."""

import copy
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from lxml import etree

from bozza.core.errors import BozzaError
from bozza.signatures.worker import xmldsig
from bozza.signatures.worker.examination import Content, Digester, UnsupportedAlgorithmError, digest_of
from bozza.signatures.worker.xmldsig import DS, Element, Resolver, external_name


def archived(signature: Element, stamp: Element, resolve: Resolver) -> list[Digester]:
    """Each way in which signing software reads the standard. Raises if the signed data cannot be rebuilt."""
    method = stamp.find(f"{DS}CanonicalizationMethod")
    references = signature.findall(f"{DS}SignedInfo/{DS}Reference")
    own = [each for name in ("SignedInfo", "SignatureValue", "KeyInfo") for each in signature.iterfind(DS + name)]
    own += reversed(list(stamp.itersiblings(etree.Element, preceding=True)))
    objects = [each for each in signature.iterfind(f"{DS}Object") if each.find("{*}QualifyingProperties") is None]
    # XAdES 1.3.2 leaves out the objects that a reference already covers.
    targets = [xmldsig.target_of(each) for each in references if external_name(each) is None]
    unreferenced = [each for each in objects if each not in targets]

    def digester(data: list[Content], ending: list[Element]) -> Digester:
        parts = [*data, *(Content.of(xmldsig.canonical(each, method)) for each in (*own, *ending))]
        return lambda algorithm: digest_of(chain.from_iterable(each.pieces() for each in parts), algorithm)

    outputs = [_output(signature, each, method, resolve) for each in references]
    as_signed, as_stamped = [pair[0] for pair in outputs], [pair[1] for pair in outputs]
    return [digester(data, ending) for data in (as_signed, as_stamped) for ending in (objects, unreferenced)]


def _output(
    signature: Element, reference: Element, method: Element | None, resolve: Resolver
) -> tuple[Content, Content]:
    """A reference's data as it was signed, and as the timestamp's own canonical form has it.

    xmlsec does not hand over what it digested, so the data is rebuilt, and known by the reference's digest.
    """
    last = next(reversed(reference.findall(f"{DS}Transforms/{DS}Transform")), None)
    form = last if last is not None and "c14n" in last.get("Algorithm", "") else None
    if (name := external_name(reference)) is None:
        target = xmldsig.target_of(reference)
    elif (file := resolve(name)) is None:
        raise UnsupportedAlgorithmError
    elif last is None:
        # A copy, because being stamped must not count as being signed.
        return Content(file.opener), Content(file.opener)
    else:
        target = _parsed(file)
    if target is not None and last is not None and last.get("Algorithm") == xmldsig.BASE64:
        return Content.of(xmldsig.decoded(target)), Content.of(xmldsig.decoded(target))
    for view in () if target is None else _views(target, signature, whole=not reference.get("URI", "").startswith("#")):
        signed = Content.of(xmldsig.canonical_tree(view, form, comments=False))
        if xmldsig.states_digest_of(reference, signed):
            return signed, signed if form is not None else Content.of(
                xmldsig.canonical_tree(view, method, comments=False)
            )
    raise UnsupportedAlgorithmError


def _parsed(file: Content) -> Element | None:
    with suppress(BozzaError), file.opener() as stream:
        return xmldsig.parse_xml(stream.read())
    return None


def _views(target: Element, signature: Element, *, whole: bool) -> Iterator["etree._ElementTree[Element]"]:
    """The target as it is, without this signature, and without any: what the usual transforms and filters give."""
    inside = list(target.iterdescendants(f"{DS}Signature"))
    tree = target.getroottree() if whole else xmldsig.alone(target)
    for left_out in ([], [signature], inside):
        view = copy.deepcopy(tree)
        for original, twin in zip(inside, list(view.getroot().iterdescendants(f"{DS}Signature")), strict=True):
            if original in left_out:
                twin.tag = "left-out"
        etree.strip_elements(view, "left-out", with_tail=False)
        yield view
