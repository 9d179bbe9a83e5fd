"""From the pages of a file to its certificates."""

import re
from collections.abc import Iterator, Sequence

from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.boxed.copies import once
from bozza.countries.it.papers.boxed.numbers import is_scanned
from bozza.countries.it.papers.boxed.person import dependants, running_head
from bozza.countries.it.papers.boxed.slots import cut_to
from bozza.countries.it.papers.cu import arithmetic
from bozza.countries.it.papers.cu.boxes import BOXES, CHRISTMAS_BONUS_TYPES, CHRISTMAS_BONUS_YEAR
from bozza.countries.it.papers.cu.fiscal import FIRST_OWN_NUMBER, FilledBox, FiscalPage, read_fiscal
from bozza.countries.it.papers.cu.front import is_front, read_front, reissue_stamp
from bozza.countries.it.papers.cu.parts import Part, headings
from bozza.documents.layout import phrases
from bozza.documents.source import Page, Source

NAME = "it.cu"

_OTHER_EMPLOYER = 536
_PER_OTHER_EMPLOYER = range(536, 567)
_LAST_PAGE_BOXES = 700


def read_certificates(source: Source) -> list[Reading]:
    readings = [_read(pages) for pages in _bundles(source.pages)]
    return once(reading for reading in readings if reading.fields)


def _bundles(pages: Sequence[Page]) -> Iterator[list[Page]]:
    """A second front page, or another person's code at the top, begins another CU. Cover letters fall away."""
    bundle: list[Page] = []
    holder, fronted = None, False
    for page in pages:
        front = is_front(page)
        code = read_front(page, []).get("tax_code") if front else running_head(page)
        if not front and not (bundle or code or headings(page)):
            continue
        person = code.value if code and code.sure else None
        if (front and fronted) or (holder and person and person != holder):
            yield bundle
            bundle, holder, fronted = [], None, False
        bundle.append(page)
        holder, fronted = holder or person, fronted or front
    if bundle:
        yield bundle


def _read(pages: Sequence[Page]) -> Reading:
    front = next(filter(is_front, pages), None)
    heads = [head for page in pages if page is not front and (head := running_head(page))]
    fields = read_front(front, heads) if front else {}
    if heads:
        fields.setdefault("tax_code", max(heads, key=lambda head: head.sure))
    if stamp := next(filter(None, map(reissue_stamp, pages)), None):
        fields["reissue"] = stamp
    fiscal = [read_fiscal(page) for page in pages]
    entries = [entry for page in fiscal for entry in page.entries]
    boxes, warnings = _boxes(entries, int(fields["tax_year"].value) if "tax_year" in fields else None)
    holder = fields["tax_code"].value if "tax_code" in fields else None
    return Reading(
        kind=NAME,
        fields=fields | boxes,
        items=tuple(_items(pages, fiscal, holder)),
        warnings=(*_gaps(pages, fiscal, fronted=front is not None), *warnings),
        pages=tuple(page.number for page in pages),
    )


def _boxes(entries: Sequence[FilledBox], tax_year: int | None) -> tuple[dict[str, Field], list[str]]:
    first = {entry.number: entry for entry in reversed(entries)}
    repeated = {
        entry.number
        for entry in entries
        if entry.field.value != first[entry.number].field.value and entry.number not in _PER_OTHER_EMPLOYER
    }
    verdict = arithmetic.check({number: entry.field.value for number, entry in first.items()}, tax_year)
    misshapen = {
        number
        for number, earlier in CHRISTMAS_BONUS_TYPES.items()
        if number in first
        and ("." in first[number].field.value)
        != ((earlier if tax_year == CHRISTMAS_BONUS_YEAR else BOXES[number].type) == "money")
    }
    boxes = {}
    for number, (_, field, placed) in sorted(first.items()):
        read = field.sure or number in verdict.confirmed
        boxes[f"box_{number}"] = field.model_copy(
            update={"sure": placed and read and number not in verdict.contradicted | repeated | misshapen}
        )
    faults = {"cu_arithmetic": verdict.contradicted, "cu_further_module": repeated}
    return boxes, [warning for warning, numbers in faults.items() if numbers]


def _items(pages: Sequence[Page], fiscal: Sequence[FiscalPage], holder: str | None) -> Iterator[dict[str, Field]]:
    for page, found in zip(pages, fiscal, strict=True):
        if found.family:
            yield from dependants(cut_to(page, found.family), found.slots, holder)
        for entry in found.entries:
            if entry.number == _OTHER_EMPLOYER:
                yield {"item": Field(value="absorbed", sure=True), "employer_tax_code": entry.field}
        yield from ({"item": Field(value="note", sure=True), "code": code} for code in _note_codes(page))


def _note_codes(page: Page) -> list[Field]:
    top = next((heading.top for heading in headings(page) if heading.part is Part.NOTES), page.height)
    matches = (
        (run, re.match(r"(?:[Cc]od(?:ice|\.) ?)?\(?([A-Z]{2})(?:\)| ?[-–:])", run.text))
        for run in phrases(page.words)
        if run.box.bottom > top - 15
    )
    return list({match[1]: run.part(*match.span()).field(page, match[1]) for run, match in matches if match}.values())


def _gaps(pages: Sequence[Page], fiscal: Sequence[FiscalPage], *, fronted: bool) -> list[str]:
    seen = {number for page in fiscal for number in page.seen}
    filled = {entry.number for page in fiscal for entry in page.entries}
    has_incomes = any(number < FIRST_OWN_NUMBER for number in seen)
    # Issuers leave out empty pages, but people leave out full ones. The last holds an employee's exempt sum.
    cut_short = has_incomes and any(map(is_scanned, pages)) and max(seen) < _LAST_PAGE_BOXES
    taxed_on_nothing = not filled.isdisjoint((21, 361)) and filled.isdisjoint(arithmetic.INCOMES)
    gaps = {
        "cu_no_front_page": not fronted,
        "cu_no_fiscal_page": not has_incomes,
        "cu_page_missing": cut_short and not filled.isdisjoint((1, 2)),
        "cu_last_pages_missing": cut_short and filled.isdisjoint((1, 2)),
        "cu_unplaced_value": any(page.unplaced for page in fiscal) or (has_incomes and taxed_on_nothing),
        "cu_self_employment": any(page.self_employment for page in fiscal),
    }
    return [warning for warning, applies in gaps.items() if applies]
