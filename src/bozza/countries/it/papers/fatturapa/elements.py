"""The values in an invoice's XML, whatever its namespaces."""

import re
from datetime import date
from decimal import Decimal

from lxml import etree

from bozza.core.errors import BozzaError
from bozza.core.reading import Field
from bozza.i18n import tr

Element = etree._Element

DOCUMENT = "DatiGenerali/DatiGeneraliDocumento"

_DECIMAL = re.compile(r"[-+]?\d{1,15}(?:\.\d+)?", re.ASCII)


def children(parent: Element, path: str) -> list[Element]:
    return parent.findall("/".join(f"{{*}}{step}" for step in path.split("/")))


def texts(parent: Element, path: str) -> list[str]:
    found = (" ".join(str(element.xpath("string()")).split()) for element in children(parent, path))
    return [each for each in found if each]


def text(parent: Element, path: str) -> str:
    return next(iter(texts(parent, path)), "")


def amount(parent: Element, path: str) -> Decimal | None:
    """The sum of all that are there."""
    found = texts(parent, path)
    if wrong := [each for each in found if not _DECIMAL.fullmatch(each)]:
        raise _misspelt(wrong[0], path, "1234.56")
    return sum(map(Decimal, found), Decimal()) if found else None


def day(parent: Element, path: str) -> str:
    found = text(parent, path)
    try:
        # An XML date may end in a time zone.
        return found and date.fromisoformat(found[:10]).isoformat()
    except ValueError:
        raise _misspelt(found, path, "2025-03-31") from None


def fields(**values: str) -> dict[str, Field]:
    return {name: Field(value=value, sure=True) for name, value in values.items() if value}


def lacking(element: str) -> BozzaError:
    message = tr("This electronic invoice lacks {element}. Ask the supplier for the original file.")
    return BozzaError("bad_invoice", message.format(element=element))


def _misspelt(found: str, path: str, example: str) -> BozzaError:
    message = tr(
        "This electronic invoice has {found!r} in {path}, where a value like {example} belongs. Ask the "
        "supplier for the original file."
    )
    return BozzaError("bad_invoice", message.format(found=found[:40], path=path, example=example))
