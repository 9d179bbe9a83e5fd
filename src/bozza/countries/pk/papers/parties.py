"""The holder's name among the others on a paper, and which values belong to another party."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from bozza.core.reading import Field
from bozza.documents.labelled.grid import Grid, Phrase
from bozza.documents.labelled.names import TITLE, name_at, name_field
from bozza.documents.labelled.values import Printed, after_label
from bozza.documents.labelled.words import Labels, any_of

_PERSON = r"(?:tax payer|employee|emp|customer|client|account holder|a c holder|subscriber|consumer|staff|payee)"
_OWN_NAME = any_of(
    rf"(?:{_PERSON}(?: s)?|account|a c|acct)(?: full)? (?:name|title)(?: (?:and )?address)?",
    rf"(?:name|title)(?: (?:and )?address)? of(?: the)? (?:{_PERSON}|account|a c|person|deductee|recipient)",
    r"tax payer(?: s)? business name",
)
_ANY_NAME = any_of(r"(?:full )?name(?: (?:and )?address)?")
_ROLE = any_of(
    rf"{_PERSON}|title|holder|deductee|(?:issued|paid|prepared) (?:to|for)|statement for|received from|paid by",
    r"(?:tax )?(?:(?:deducted|collected|withheld|or)\s){1,3}from",
)
_INTRODUCTION = re.compile(
    r"(?:(?:certif(?:y|ied)|confirm(?:ed)?|state) that|(?:deducted|collected|withheld|received|recovered|tax|source)"
    r"(?: with thanks)? from|name of|favou?r of|titled?|(?:paid|credited|issued|billed) to|(?:held|maintained) by|"
    r"(?:customer|client|employee|holder|subscriber),?|(?:salary|account|request) of)\b:?",
    re.IGNORECASE,
)
_TITLED = re.compile(rf"(?<![/\w])(?<!/[Oo] )(?={TITLE}[. ])", re.IGNORECASE)
_RELATED = re.compile(
    r",? \(?(?:[SDW] ?/ ?O|(?:son|daughter|wife) of|(?:holder of |holding |having |bearing )?CNIC)", re.I
)
_PARENT = re.compile(rf"(?:son|daughter|wife|/\w) of (?:{TITLE}\.? )?$", re.IGNORECASE)
_OTHER_PARTY = any_of(
    r"agent|employer|deductor|depositor|company|collector|collecting|deducting|\bbank s|officer|signator|manager",
    r"father|husband|mother|nominee|next of kin|guardian|beneficiary|joint|\bstrn\b|sales tax|\bour\b|issued by",
)
_SECTION_OF_OTHER = any_of(r"agent|employer|deductor|depositor|company office|collecting|deducting|issued by")
_SECTION_OF_HOLDER = any_of(rf"{_PERSON}|deductee|whom")
_FIRM = any_of(r"\b(?:bank|limited|ltd|pvt|branch|board|government|department|road|street|house|specimen|savings)\b")
_NEAR_ROWS = 4


def holder_name(grid: Grid, cells: Sequence[Phrase]) -> tuple[Printed | None, Field | None]:
    """By the plainest sign that the paper gives: a label of the holder's, a sentence, any label, an address."""
    inside = set(cells)
    own, plain, role = (_labelled(grid, label) for label in (_OWN_NAME, _ANY_NAME, _ROLE))
    for found in (own, ((each, True) for each in _introduced(cells)), plain, role):
        names = {each: clear for each, clear in found if each.cell in inside}
        if theirs := [each for each in names if not is_anothers(each)] or [each for each in names if _is_own(each)]:
            first = min(theirs, key=_is_firm)
            alike = len({each.value.casefold() for each in theirs}) == 1
            sure = alike and names[first] and not _may_run_on(first) and (found is own or not _is_firm(first))
            return first, name_field(first) if sure else first.field(sure=False)
    addressed = (name_at(cell, 0) for cell in sorted(cells, key=lambda cell: not _TITLED.match(cell.text)))
    for each in addressed:
        if each and " " in each.value and not _FIRM.search(each.cell.plain) and not each.trail.split()[3:]:
            return each, each.field(sure=False)
    return None, None


def _is_firm(found: Printed) -> bool:
    return bool(_FIRM.search(found.value.lower()))


def _fills_cell(found: Printed | None) -> bool:
    return found is not None and found.end == len(found.cell.text)


def _may_run_on(found: Printed) -> bool:
    """A long name wraps within its column."""
    under = next(found.cell.below(), None)
    if not under or under.to_left or not found.cell.to_left or not under.touches(found.cell, 0.6):
        return False
    return _fills_cell(found) and _fills_cell(name_at(under, 0))


def _labelled(grid: Grid, label: Labels) -> Iterator[tuple[Printed, bool]]:
    """Each name, and whether it is clear that the label is its own."""
    for places in after_label(grid, label):
        names = [found for cell, start in places if (found := name_at(cell, start)) and not _starts_label(found)]
        if label is _ROLE:
            # Without a colon, `Customer Care Centre` is no label with a name.
            names = [e for e in names if " " in e.value and (not places[0][1] or ":" in e.cell.text[: e.start])]
        if len(names) < 2:
            yield from ((each, True) for each in names)
            continue
        # One of the two is a label that we do not know.
        beside, under = names
        labels = beside.cell.to_left
        if labels[0].text.endswith(":") or not _fills_cell(under) or (" " in beside.value and " " not in under.value):
            yield beside, True
        elif " " not in beside.value:
            yield under, " " in under.value
        else:
            headings = len(row := grid.rows[beside.cell.row]) % 2 and not re.search(r"\d", row[-1].text)
            yield under if headings else beside, False


def _starts_label(found: Printed) -> bool:
    """`Joining Date` and `Bank Name` begin like names."""
    return found.start == 0 and bool(re.match(r" ?(?:name|date|no|number|code|id|type|title)\b", found.trail))


def _introduced(cells: Sequence[Phrase]) -> Iterator[Printed]:
    """In a sentence, a name is introduced, and has a title or is followed by a father or a CNIC."""
    for cell in cells:
        introduced = {match.end() for match in _INTRODUCTION.finditer(cell.text)}
        titled = {match.end() for match in _TITLED.finditer(cell.text) if len(cell.span.words) > 8}
        names = [found for start in sorted(introduced | titled) if (found := name_at(cell, start))]
        loose = {match.end() for match in re.finditer(r"\b(?:that|from|to|of|by|for)\b", cell.text)}
        possible = (name_at(cell, start) for start in sorted(introduced | titled | loose))
        related = [
            found
            for found in possible
            if found and _RELATED.match(cell.text, found.end) and not _PARENT.search(cell.text, 0, found.start)
        ]
        plausible = [each for each in names if " " in each.value and not _is_firm(each)]
        if len(cell.span.words) > 4:
            yield from (related or plausible)[:1]


def _is_own(found: Printed) -> bool:
    return bool(_SECTION_OF_HOLDER.search(found.lead))


def is_anothers(found: Printed) -> bool:
    """By its label, or by the heading of the block that it stands in."""
    label = " ".join(found.lead.split()[-4:])
    if _is_own(found) and not _OTHER_PARTY.search(label):
        return False
    if _OTHER_PARTY.search(label) and found.adjacent and not _RELATED.match(found.cell.text, found.end):
        return True
    start = found.label_cell or found.cell
    for cell in islice(start.above(), _NEAR_ROWS):
        if _SECTION_OF_HOLDER.search(cell.plain) or len(cell.span.words) > 8:
            return False
        if _SECTION_OF_OTHER.search(cell.plain):
            return not cell.to_right or bool(_SECTION_OF_HOLDER.search(cell.to_right[0].plain))
    return False
