"""Walking CMS structures as they are stored: a hash covers their bytes, and damage in one part must hide no other."""

from collections.abc import Iterator

from asn1crypto import cms, core, parser


def children(der: bytes) -> Iterator[bytes]:
    """The encodings inside a constructed value, unparsed."""
    contents = parser.parse(der)[4]
    while contents:
        size = parser.peek(contents)
        yield contents[:size]
        contents = contents[size:]


def as_set(contents: bytes) -> bytes:
    return bytes(parser.emit(0, 1, core.SetOf.tag, contents))


def members(value: core.Asn1Value) -> list[bytes]:
    """The encodings inside a set or sequence, which may be absent."""
    return list(children(as_set(value.contents or b"")))


def values(attributes: cms.CMSAttributes, *oids: str) -> list[bytes]:
    return [value for attribute in members(attributes) for value in values_of(attribute, *oids)]


def values_of(attribute: bytes, *oids: str) -> list[bytes]:
    """Empty if the attribute is of another type."""
    kind, listed = children(attribute)
    return list(children(listed)) if core.ObjectIdentifier.load(kind).dotted in oids else []
