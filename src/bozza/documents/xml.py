"""XML from strangers."""

import re

from lxml import etree

from bozza.core.errors import BozzaError
from bozza.i18n import tr

_DECLARATION = re.compile(r"\A\s*(<\?xml\s[^>]*\?>)?")


def as_utf8(xml: str) -> bytes:
    """Without the declaration, which may name another encoding."""
    return _DECLARATION.sub("", xml).encode()


def parse_xml(data: bytes, *, whole: bool = False) -> etree._Element:
    """Entities are never expanded and nothing is fetched. Only `whole` keeps comments and processing instructions."""
    # Real invoices have malformed namespace names, which only a recovering parser lets through.
    parser = etree.XMLParser(
        recover=True,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=not whole,
        remove_pis=not whole,
    )
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError:
        root = None
    faults = parser.error_log.filter_from_fatals()
    if root is None or faults:
        where = tr(" at line {line}").format(line=faults[0].line) if faults else ""
        raise BozzaError(
            "truncated", tr("The XML is cut short or malformed{where}. Download it again.").format(where=where)
        )
    if next(root.iter(etree.Entity), None) is not None:
        raise BozzaError(
            "unsupported", tr("The XML defines entities of its own, which are not read. Ask for a plain one.")
        )
    return root
