"""A printed Modello 730: last year's return, or the one that the Agenzia pre-filled."""

import re
from collections.abc import Iterator, Sequence

from bozza.core.reading import Box, Field, Reading
from bozza.countries.it.form730.cells import column, groups, on_form
from bozza.countries.it.papers.boxed.copies import once
from bozza.countries.it.papers.boxed.entries import TICK, codes_in
from bozza.countries.it.papers.boxed.fields import TAXPAYER
from bozza.countries.it.papers.boxed.person import date_by, dependants, domicile, running_head
from bozza.countries.it.papers.boxed.slots import cut_to, read_slots
from bozza.countries.it.papers.form730.declarant import UNPLACED, Declarant
from bozza.countries.it.papers.form730.quadri import ROW_NAME, lacks_a_code, read_cells, with_whole_amounts
from bozza.countries.it.papers.form730.results import read_results
from bozza.countries.it.papers.form730.textual import is_textual, read_textual
from bozza.countries.it.papers.form730.wording import RESULT_LINES
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.layout import find, fold, lines, mentions, page_text, within
from bozza.documents.source import Page, Source
from bozza.i18n import Text, tr

NAME = "it.730"

_TITLE = re.compile(r"(?:mod(?:ello)?|^|dichiarazione(?:precompilata)?)730(?:precompilato|3)?(20\d\d)")
_INCOME_YEAR = re.compile(r"(?:redditi(?:anno)?|(?:anno|periodo)di?imposta)(20\d\d)")
_RESULTS = re.compile(
    r"^(?:mod(?:ello|\.)? ?)?730[-–]3\b|(?:^|- )prospetto ?di ?liquidazione", re.IGNORECASE | re.MULTILINE
)
_HEAD_LINES = 8
_OF_BOTH = ("tax_year", "prefilled")


def _recognise(source: Source) -> float:
    if not source.pages:
        return 0
    page = source.pages[0]
    if is_textual(page):
        return 0.97
    text = page_text(page)
    rows = sum(bool(re.fullmatch(ROW_NAME, word.text)) for word in page.words)
    quadro = re.search(r"^QUADRO ?[A-GILMTW]\b", text, re.IGNORECASE | re.MULTILINE)
    titled = any("730" in line.text for line in lines(page.words)[:_HEAD_LINES])
    if (quadro and rows >= 3) or (titled and (rows >= 3 or (quadro and rows) or _RESULTS.search(text))):
        return 0.97
    return 0.92 if titled and _is_front(page) else 0


def _is_front(page: Page) -> bool:
    text = page_text(page)
    personal = mentions(
        text, "domicilio fiscale", "data di nascita", "codice fiscale del contribuente", "fiscale del dichiarante"
    )
    return personal and _year_in(page, _TITLE) is not None


def _extract(source: Source) -> list[Reading]:
    """A second front page begins another return, unless it is the spouse's in a joint one or a further sheet."""
    returns: list[list[Page]] = []
    for page in source.pages:
        if not returns or (_is_front(page) and _begins_another(page, returns[-1])):
            returns.append([])
        returns[-1].append(page)
    return once(reading for pages in returns for reading in _read(pages))


def _begins_another(front: Page, pages: Sequence[Page]) -> bool:
    earlier = next(filter(_is_front, pages), None)
    if earlier is None:
        return False
    years = {year.value for page in (earlier, front) if (year := _tax_year([page]))}
    return len(years) > 1 or not (is_textual(front) or _joint_tick(front) or _sheet(front) > 1)


def _read(pages: Sequence[Page]) -> list[Reading]:
    """One reading for each spouse. The declarant's names the spouse, and has all the pages."""
    heading = _heading(pages)
    if any(map(is_textual, pages)):
        people = read_textual(pages)
        people[0].fields = {name: heading[name] for name in _OF_BOTH if name in heading} | people[0].fields
    else:
        people = _read_boxes(pages, heading)
    first, *others = people
    first.pages = [page.number for page in pages]
    for spouse in others:
        first.fields["spouse_tax_code"] = spouse.fields["tax_code"]
        joint = first.fields.setdefault("joint", spouse.fields["tax_code"].model_copy(update={"value": TICK}))
        spouse.fields |= {name: heading[name] for name in _OF_BOTH if name in heading} | {"joint": joint}
    if "joint" in first.fields and not others:
        first.warnings.add("730_joint")
    return [
        Reading(
            kind=NAME,
            fields=person.fields,
            items=tuple(person.items),
            warnings=tuple(sorted(person.warnings)),
            pages=tuple(person.pages or first.pages),
        )
        for person in people
    ]


def _read_boxes(pages: Sequence[Page], heading: dict[str, Field]) -> list[Declarant]:
    people = [Declarant(dict(heading))]
    person, settled = people[0], list[tuple[str, Field, bool]]()
    for page in pages:
        if tick := _joint_tick(page):
            people[0].fields["joint"] = tick
        person = _whose(page, people) or person
        person.pages.append(page.number)
        if person is not people[0] and _is_front(page):
            person.fields = _heading([page]) | person.fields
        family, quadri, results = _regions(with_whole_amounts(page))
        person.items += dependants(family, read_slots(family), person.tax_code)
        for name, field in read_cells(quadri):
            person.enter(name, field, _sheet(page))
        settled += read_results(results)
    for name, field, is_spouses in settled:
        if not is_spouses or len(people) > 1:
            people[is_spouses].enter(name, field)
    for person in people:
        if lacks_a_code(person.fields):
            person.warnings.add(UNPLACED)
    return people


def _whose(page: Page, people: list[Declarant]) -> Declarant | None:
    """The person whose code heads the page. The first code that is not the declarant's is the spouse's."""
    code = next(iter(codes_in(page, page.words)), None) if _is_front(page) else running_head(page)
    if code is None or not code.sure:
        return None
    if all(person.tax_code != code.value for person in people):
        people.append(Declarant({"tax_code": code}))
    return next(person for person in people if person.tax_code == code.value)


def _heading(pages: Sequence[Page]) -> dict[str, Field]:
    front = next(filter(_is_front, pages), pages[0])
    year = _tax_year([front, *pages])
    prefilled = find(front.words, "precompilata", "precompilato")
    fields = {
        "tax_code": next(iter(codes_in(front, front.words)), None),
        "tax_year": year,
        "prefilled": prefilled[0].field(front, TICK, sure=True) if prefilled else None,
        "birth_date": date_by(front, "data di nascita"),
        **(domicile(front, int(year.value)) if year else {}),
    }
    return {name: field for name, field in fields.items() if field}


def _tax_year(pages: Sequence[Page]) -> Field | None:
    """The 730/2026 declares the income of 2025."""
    for page in pages:
        title, income = _year_in(page, _TITLE), _year_in(page, _INCOME_YEAR)
        if title and income:
            return income.model_copy(update={"sure": int(title.value) == int(income.value) + 1})
        if title or income:
            return title.model_copy(update={"value": str(int(title.value) - 1)}) if title else income
    return None


def _year_in(page: Page, pattern: re.Pattern[str]) -> Field | None:
    matches = ((line, pattern.search(fold(line.text))) for line in lines(page.words)[:_HEAD_LINES])
    return next((line.field(page, match[1]) for line, match in matches if match), None)


def _joint_tick(page: Page) -> Field | None:
    for label in find(page.words, "dichiarazione congiunta", "coniuge dichiarante"):
        area = label.box._replace(right=label.box.right + 20, bottom=label.box.bottom + 20)
        if any(word.text == TICK for word in within(page.words, area)):
            return label.field(page, TICK)
    return None


def _regions(page: Page) -> tuple[Page, Page, Page]:
    """The table of relatives, the quadri and the 730-3, each as a page of its own: all three number their rows."""
    quadri = [line.box.top for line in lines(page.words) if re.match("quadro", line.text, re.IGNORECASE)]
    results = min((line.box.top for line in lines(page.words) if _RESULTS.search(line.text)), default=page.height)
    results_end = min((top for top in quadri if top > results), default=page.height)
    family = min(
        (t.box.top for t in find(page.words, "familiari a carico") if t.box.top < min(quadri, default=results)),
        default=0,
    )
    ends = [*quadri, results, *(title.box.top for title in find(page.words, "dati del sostituto"))]
    family_end = min(top for top in ends if top > family) if family else 0
    table = cut_to(page, Box(0, family, page.width, family_end))
    prospetto = cut_to(page, Box(0, results, page.width, results_end))
    taken = {*table.words, *prospetto.words}
    return table, page.model_copy(update={"words": tuple(word for word in page.words if word not in taken)}), prospetto


def _sheet(page: Page) -> int:
    head = "\n".join(line.text for line in lines(page.words)[:3])
    match = re.search(r"Mod(?:\.|ello) ?N[.°]? ?(?:0 ?)?([2-9])\b", head, re.IGNORECASE)
    return int(match[1]) if match else 1


def _cell_specs() -> Iterator[tuple[str, FieldSpec]]:
    for group in groups().values():
        for cell in (f"{row}.{number}".rstrip(".") for row in group.rows for number in group.columns):
            if on_form(cell) and re.match(ROW_NAME, cell):
                kind = column(cell)
                label = Text.joined([Text.verbatim(cell), kind.label], " ")
                yield cell, FieldSpec(label, "code" if kind.type in ("code", "tick", "share") else "integer")


KIND = Kind(
    name=NAME,
    label=tr("Modello 730 (tax return)"),
    recognise=_recognise,
    extract=_extract,
    fields={
        **TAXPAYER,
        "prefilled": FieldSpec(tr("Pre-filled"), "code"),
        "spouse_tax_code": FieldSpec(tr("Spouse's codice fiscale"), "tax_code"),
        "joint": FieldSpec(tr("Joint return"), "code"),
        **dict(_cell_specs()),
        **{
            f"line_{n}": FieldSpec(tr("730-3 line {number} ({printed})").format(number=n, printed=it), "integer")
            for n, it in RESULT_LINES.items()
        },
    },
    holder=("tax_code",),
)
