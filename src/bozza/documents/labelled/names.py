"""Where a person's name starts and ends."""

import re

from bozza.core.reading import Field
from bozza.documents.labelled.grid import Phrase
from bozza.documents.labelled.values import Printed

TITLE = r"(?:Mr|Mrs|Ms|Miss|Mst|Dr|Engr|Prof|M/s|Messrs)"

_OPENING = re.compile(rf"(?:\([^)]*\)|[\W_])*(?:{TITLE}(?:\. ?| |/))*", re.IGNORECASE)
_WORD = re.compile(r" ?((?:[^\W\d_]|['’-](?=[^\W\d_]))+|&)(\.?)")
_PARTICLES = {"ul", "ur", "ud", "us", "un", "al", "e", "bin", "bint", "de", "di", "da", "del", "della", "van", "von"}
_SHORTENED = {"mohd", "muhd", "muh", "md", "ch", "sh", "co"}
# These follow a name in a sentence, or begin the next label.
_NOT_A_NAME = re.compile(
    r"c?nic|nicop|ntn|iban|son|daughter|wife|holder|holding|having|bearing|resident|is|has|was|who|with|under|on|for|"
    r"of|the|maintains?|maintaining|during|account|acct|name|title|father|husband|designation|department|dept|"
    r"employee|emp|personnel|number|no|code|id|date|period|month|year|tax|taxpayer|address|branch|currency|status|"
    r"type|amount|gender|section|grade|statement|balance|particulars|details|information|cnicno|mobile|phone|copy|"
    r"signature|salary|pay|payment|identity|national|country|from|to|customer|certificate|nature|gross|total",
    re.IGNORECASE,
)
_LONGEST = 6


def name_at(cell: Phrase, start: int) -> Printed | None:
    """The name that starts here, without its title: capitalised words, up to a relation such as `D/O`."""
    text = cell.text
    opening = _OPENING.match(text, start)
    first = end = position = opening.end() if opening else start
    while word := _WORD.match(text, position):
        letters, stop = word.groups()
        following = text[word.end() : word.end() + 2]
        relation = len(letters) == 1 and re.match(r"/|[oO]\b", following)
        if relation or _NOT_A_NAME.fullmatch(letters.split("'")[0]) or re.match(r" ?:|\d", following):
            break
        if letters[0].islower() and letters.split("-")[0] not in _PARTICLES:
            break
        position = word.end()
        shortened = len(letters) == 1 or letters.lower() in _SHORTENED
        end = position if shortened else word.end(1)
        if stop and not shortened:
            break
    name = re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", text[first:end].strip())
    return Printed(name, cell, first, end) if len(name) > 2 and len(name.split()) <= _LONGEST else None


def name_field(found: Printed) -> Field:
    """A name has no check, and OCR loses spaces: a second reading must give the very same words."""
    rest = found.cell.text[found.end :]
    # Before an unknown label, or letters that are no name, it is not clear where the name ends.
    clear_end = not re.match(r" ?[^\W\d_]+ ?[:\d]|\w", rest) or bool(_NOT_A_NAME.match(rest.strip()))
    if found.span.exact:
        return found.field(sure=clear_end)
    shaped = all(word.istitle() or word.isupper() or word.islower() for word in re.split(r"[ '’-]", found.value))
    twice = found.legible and found.value.casefold() in found.second_reading.casefold()
    return found.field(sure=clear_end and shaped and twice)
