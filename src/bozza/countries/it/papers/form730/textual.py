"""The Agenzia's `dichiarazione testuale`: a filed return as lines of text, one to a cell."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from bozza.core.reading import Field
from bozza.countries.it.form730.cells import groups, locate
from bozza.countries.it.papers.boxed.entries import TICK, codes_in, dates_in
from bozza.countries.it.papers.form730.declarant import Declarant, settled_line
from bozza.countries.it.papers.form730.quadri import number_in
from bozza.documents.layout import Span, fold, lines
from bozza.documents.source import Page

_CELL = re.compile(
    r"(?P<table>[^,:]+),\s*(?:Mod(?:ello|ulo|\.)\s*(?:N\.\s*)?(?P<sheet>\d+),\s*)?Rigo\s*[A-Z]?(?P<row>\d+)"
    r"(?:,\s*colonna\s*(?P<column>\d+[A-Z]?))?\s*[-–—:]",
    re.IGNORECASE,
)
_QUADRO = re.compile(r"Quadro ?([A-Z])", re.IGNORECASE)
_RESULTS = re.compile(r"PL|Prospetto.*", re.IGNORECASE)
_SHEET = re.compile(r"Modello N\.? ?:? ?0?(\d+)", re.IGNORECASE)
_OPENS = re.compile(r"Quadro [A-Z]\b|Prospetto|Dati |Campo ?#|Modello N|Codice fiscale del (coniuge )?dich|730 ")
_FOOT = re.compile(r"Pagina \d+( di \d+)?", re.IGNORECASE)
_TICKED = ("x", "si", "barrata", "barrato", "selezionato")
_PERSONAL = {
    "datadinascita": "birth_date",
    "codicecatastaledelcomune": "municipality_start",
    "provincia": "province_start",
}
_RELATIVES = {"codicefiscale": "tax_code", "mesiacarico": "months", "percentuale": "percent", "relazione": "relation"}


@dataclass
class _Entry:
    """A `label: value`, which may be wrapped over lines, and over pages."""

    lines: list[tuple[Page, Span]] = field(default_factory=list)

    @property
    def text(self) -> str:
        return " ".join(line.text for _, line in self.lines)

    @property
    def label(self) -> str:
        return self.text.rpartition(":")[0]

    @property
    def typed(self) -> str:
        return self.text.rpartition(":")[2].strip()

    def value(self) -> Field | None:
        """None for a zero, and for words that no cell takes."""
        page, line = self.lines[-1]
        typed = re.sub(r"€|\beuro?\b", "", self.typed, flags=re.IGNORECASE).strip()
        span = line.part(max(len(line.text) - len(self.typed), 0), len(line.text)) if typed else None
        if not span:
            return None
        if "€" not in self.typed and (found := codes_in(page, span.words, firms=True) or dates_in(page, span)):
            return found[0]
        # A code may be followed by its meaning.
        code = re.split(r"\s+[-–(]", typed)[0]
        text = TICK if fold(code) in _TICKED else number_in(code)
        if text is None and re.fullmatch(r"[A-Z]\d{0,3}|[A-Z]{2}", code) and code != "NO":
            text = code
        return span.field(page, text, sure=span.exact) if text and text != "0" else None


def is_textual(page: Page) -> bool:
    cells = (_CELL.match(line.text) for line in lines(page.words))
    if any(cell and (_QUADRO.fullmatch(cell["table"]) or _RESULTS.fullmatch(cell["table"])) for cell in cells):
        return True
    head = "\n".join(line.text for line in lines(page.words)[:8])
    return bool(re.search(r"\b730 20\d\d", head) and re.search("Codice fiscale del dichiarante ?:", head))


def read_textual(pages: Sequence[Page]) -> list[Declarant]:
    """The declarant, and in a joint return the spouse after them."""
    people = [Declarant()]
    person, sheet, personal = people[0], 1, True
    relatives: dict[tuple[int, int, str], dict[str, Field]] = {}
    for entry in _entries(pages):
        value = entry.value()
        if cell := _CELL.match(entry.text):
            personal = False
            if fold(cell["table"]).startswith("familiar"):
                row = relatives.setdefault((people.index(person), sheet, cell["row"]), {})
                name = next((name for words, name in _RELATIVES.items() if words in fold(entry.label)), None)
                if name and value:
                    row.setdefault(name, value)
            else:
                _enter(entry, cell, int(cell["sheet"] or sheet), person, people)
        elif number := _SHEET.match(entry.text):
            sheet = int(number[1])
        elif value and re.fullmatch("codicefiscaledel(coniuge)?dichiarante", fold(entry.label)):
            person, personal = _owner(people, value), True
        elif entry.text.startswith("Dati "):
            personal = "anagrafici" in entry.text
        elif personal and value and fold(entry.label) in _PERSONAL:
            person.enter(_PERSONAL[fold(entry.label)], value)
    for (index, _, _), row in relatives.items():
        if "tax_code" in row:
            people[index].items.append({"item": Field(value="dependant", sure=True), **row})
    return people


def _entries(pages: Sequence[Page]) -> Iterator[_Entry]:
    """A line goes on with the cell above it while that has no value yet."""
    entry = _Entry()
    for page in pages:
        for line in (line for line in lines(page.words) if not _FOOT.fullmatch(line.text)):
            unfinished = _CELL.match(entry.text) and not (entry.label and entry.typed)
            if entry.lines and (not unfinished or _CELL.match(line.text) or _OPENS.match(line.text)):
                yield entry
                entry = _Entry()
            entry.lines.append((page, line))
    if entry.lines:
        yield entry


def _owner(people: list[Declarant], code: Field) -> Declarant:
    owner = next((each for each in people if each.tax_code in (None, code.value)), None)
    if owner is None:
        people.append(owner := Declarant())
    owner.fields.setdefault("tax_code", code)
    return owner


def _enter(entry: _Entry, cell: re.Match[str], sheet: int, person: Declarant, people: list[Declarant]) -> None:
    value, column = entry.value(), cell["column"] or ""
    quadro = _QUADRO.fullmatch(cell["table"])
    if value is None:
        if not entry.label or ("€" in entry.typed and re.search("[1-9]", entry.typed)):
            person.enter(None, None)
    elif quadro:
        row = f"{quadro[1].upper()}{cell['row']}"
        place = locate(row)
        one_amount = place and place.group in groups() and "" in groups()[place.group].columns
        whole = not column or (one_amount and (column == "1" or "€" in entry.typed))
        person.enter(row if whole else f"{row}.{column}", value, sheet)
    elif _RESULTS.fullmatch(cell["table"]):
        name, is_spouses = settled_line(int(cell["row"]), second_column=column == "2")
        if not is_spouses or len(people) > 1:
            people[is_spouses].enter(name, value)
        elif column == "2":
            people[0].enter(name, value.doubted())
    elif "€" in entry.typed:
        person.enter(None, None)
