"""A paper as passages: the rows of its tables, each cell under its heading, and the sentences of its prose."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise

from bozza.core.dates import find_dates
from bozza.core.reading import Box
from bozza.countries.it.papers.expense_paper.columns import columns_apart
from bozza.documents.labelled.amounts import CURRENCY, Amount, amounts_in, money
from bozza.documents.labelled.dates import without_laws
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import Span, lines, phrases
from bozza.documents.source import Page, Word

_LEADER = re.compile(r"[._…·|=]{3,}|^[|│¦>→]$")
_BULLET = re.compile(r"[-–•·*] |\(?(?:\d{1,2}|[a-h])[).] ")
_LABEL = re.compile(r"[A-ZÀ-Ü][\w .'’/]{2,32}:")
_ABBREVIATION = re.compile(
    r"(?:\w|sig|sigg|dott|ssa|dr|prof|avv|rag|geom|ing|arch|egr|gent|spett|art|artt|cod|fisc|nr|num|prot|rif|fatt|ft"
    r"|tel|lett|tot|rep|lgs|disp|imp|pag|sez|soc|coop|ass|doc|ric|mod|trim|[\w.]*\.\w{1,3})\.",
    re.IGNORECASE,
)
_COLUMN = any_of(
    r"import|\beur|total|\bquot[ae]|prezzo|premi|\bdata\b|versat|pagat|\brett[ae]|contribut|valore|somm[ae]|\bcosto",
    r"scadenz|tariffa|\bnetto|\blordo|onorari|corrispettiv|addebit|\bdare\b|uscite|canone|ammontare|\bspes[ae]\b",
)
_EUROS_COLUMN = re.compile(r"(?:import[oi]|ammontare|euro?)(?: (?:in|euro?|pagat[oi]|versat[oi]))*|[a-z ]+ euro?")
_FIRST_COLUMN = any_of(r"periodo|mes[ei]|voce|descrizione|rata|anno|trimestre")
_RULES = any_of(
    r"\blimit[ei]\b|linee guida|regolamento|\bgdpr|normativa|a norma|informativa|\bai sensi|^mod \w+(?: \w+)? rev",
    r"\bcodice civile",
    r"capitale sociale",
)
_DEED = any_of(
    r"\b(?:pagat|versat|estint|saldat|incassat|corrispost|addebitat)[ao]\b|\bricevuto|\bpari a",
    r"\b(?:certific|attest|dichiar)[oa]\b",
    r"\b(?:ha|hai|ho|abbiamo|aver\w?|stat[aeio]|risulta\w*)\b(?:\s\w+){0,3}\s\w+(?:at|ut|it|ost|ss)[aeio]\b",
    r"^(?:pagat|saldat|incass|fattura|ricevuta|causale|bonifico|total|import|somm|quota|premio|canone|il canone)",
    r"\bdi quest[ie]\b|somma versata|\bdurata|decorr",
)
_MONEY_FIRST = re.compile(rf"(?:{CURRENCY}|[\W_])*", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Passage:
    """A row of cells, or one sentence. `headings` are those of its table, if it has any."""

    page: Page = field(repr=False)
    cells: tuple[Span, ...]
    headings: tuple[Span, ...] = ()
    is_heading: bool = False
    is_aside: bool = False

    @cached_property
    def span(self) -> Span:
        return Span(tuple(word for cell in self.cells for word in cell.words))

    @property
    def text(self) -> str:
        return self.span.text

    @cached_property
    def plain(self) -> str:
        return plain(self.text)

    @cached_property
    def amounts(self) -> list[Amount]:
        """Each is placed in the text of its cell."""
        return [amount for cell in self.cells for amount in euros_in(cell, self.page)]

    @cached_property
    def is_small_print(self) -> bool:
        """A sentence about the rules, which names nobody and tells of nothing done. Its dates and sums are theirs."""
        cites = without_laws(self.text) != self.text or _RULES.search(self.plain)
        prose = len(self.cells) == 1 or (len(self.span.words) > 14 and not any(map(is_amount_cell, self.cells)))
        return (self.is_aside or (prose and bool(cites))) and not _DEED.search(self.plain)

    def heading_over(self, cell: Span, box: Box) -> str:
        """The plain heading of the column in which this part of a cell lies."""
        if len(self.headings) == len(self.cells):
            return _heading_words(self.headings[self.cells.index(cell)])
        gaps = [
            (max(each.box.left - box.right, box.left - each.box.right), each.box.left, each) for each in self.headings
        ]
        return _heading_words(min(gaps, key=lambda gap: gap[:2])[2]) if gaps else ""


def _heading_words(heading: Span) -> str:
    return plain(heading.text.replace("€", " euro "))


def euros_in(span: Span, page: Page) -> list[Amount]:
    """`62,500` is a share in thousandths, and `RM 1488213` a register's number."""
    return [each for each in amounts_in(span, page) if _is_euros(span.text, each.start, each.end)]


def _is_euros(text: str, start: int, end: int) -> bool:
    if re.search(r"\b(?:dalle|alle|ore|orario)\W*$", text[:start], re.IGNORECASE):
        return False
    marked = re.search(r"€|\beuro?(?![a-z])", text[max(start - 6, 0) : end + 6], re.IGNORECASE)
    return bool(marked or re.search(r"[.,] ?\d\d-?$|\d\.\d{3}$", text[start:end]))


def is_amount_cell(cell: Span) -> bool:
    """Whether the cell starts with its amount, as those of a column of amounts do."""
    first = next(iter(money(cell.text)), None)
    return (
        first is not None
        and len(cell.words) < 9
        and _is_euros(cell.text, *first[1:])
        and _MONEY_FIRST.fullmatch(cell.text[: first[1]]) is not None
    )


def without_small_print(page: Page, keep: re.Pattern[str] | None = None) -> Page:
    """For readers that go line by line. Sentences with the words to `keep` stay."""
    dropped = (each for each in _on(page) if each.is_small_print and not (keep and keep.search(each.plain)))
    boxes = {word.box for each in dropped for word in each.span.words}
    return page.model_copy(update={"words": tuple(word for word in page.words if word.box not in boxes)})


def passages(pages: Sequence[Page]) -> list[Passage]:
    return [passage for page in pages for passage in _on(page)]


@lru_cache(maxsize=8)
def _on(page: Page) -> tuple[Passage, ...]:
    body, *asides = columns_apart(_printed(page.words))
    apart = (replace(each, is_aside=True) for words in asides for each in _read(page, words))
    return (*_read(page, body), *apart)


def _read(page: Page, words: Sequence[Word]) -> tuple[Passage, ...]:
    rows = list(_with_whole_euros([Passage(page, cells) for line in lines(words) if (cells := _cells(line))]))
    margin = max((row.span.box.right for row in rows), default=0)
    joined: list[Passage] = []
    last: Passage | None = None
    for row in rows:
        if last and (longer := _continued(joined[-1], last, row, margin)):
            joined[-1] = longer
        else:
            joined.append(replace(row, is_heading=_is_heading(row)))
        last = row
    return tuple(part for passage in _under_headings(joined) for part in _sentences(passage))


def _with_whole_euros(rows: Sequence[Passage]) -> Iterator[Passage]:
    """A bare number is given its currency where the heading of its column says that it is money."""
    headings: list[str] = []
    for row in rows:
        over = headings[-len(row.cells) :] if row.plain.startswith("total") else headings
        if len(over) == len(row.cells) > 1:
            cells = (
                Span((cell.words[0]._replace(text=f"€{cell.text}"),))
                if _EUROS_COLUMN.fullmatch(heading) and re.fullmatch(r"[1-9]\d{0,4}", cell.text)
                else cell
                for heading, cell in zip(over, row.cells, strict=True)
            )
            row = replace(row, cells=tuple(cells))
        if _is_heading(row):
            headings = [_heading_words(cell) for cell in row.cells]
        elif row.plain.startswith("total") or (len(row.cells) == 1 and len(row.span.words) > 8):
            headings = []
        yield row


def _printed(words: Sequence[Word]) -> list[Word]:
    """A postal slip's `€*500,00*` and a stamp's `***` only keep a pen away."""
    return [word._replace(text=text) for word in words if (text := word.text.replace("*", "").strip("_"))]


def _cells(line: Span) -> tuple[Span, ...]:
    runs: list[list[Word]] = [[]]
    for word in line.words:
        first, *others = _LEADER.split(word.text)
        runs[-1] += [word._replace(text=first)] if first else []
        runs += [[word._replace(text=text)] if text else [] for text in others]
    cells = [cell for run in runs if run for cell in _unless_justified(Span(tuple(run)))]
    # A currency sign may stand at the left edge of its column.
    merged: list[Span] = []
    for cell in cells:
        if merged and re.fullmatch(CURRENCY, merged[-1].text, re.IGNORECASE) and is_amount_cell(cell):
            cell = Span(merged.pop().words + cell.words)
        merged.append(cell)
    return tuple(merged)


def _unless_justified(line: Span) -> list[Span]:
    """Justified prose has wide gaps too, but they are all alike."""
    cells = sorted(phrases(line.words), key=lambda cell: cell.box.left)
    gaps = [after.box.left - before.box.right for before, after in pairwise(cells)]
    lower = sum(cell.text[0].islower() and cell.words[0].text.isalpha() for cell in cells[1:])
    narrow = bool(gaps) and max(gaps) < 3.5 * line.box.height and max(gaps) < 2.6 * min(gaps)
    return [line] if narrow and lower and 3 * lower >= len(gaps) and not is_amount_cell(cells[0]) else cells


def _is_heading(row: Passage) -> bool:
    dated = any(not row.text[: each.start].lower().endswith(("al ", "entro il ")) for each in find_dates(row.text))
    if len(row.cells) < 2 or row.amounts or dated or re.search(r"\d{5}|:", row.text):
        return False
    if len(row.cells) > 2 and _FIRST_COLUMN.fullmatch(plain(row.cells[0].text)):
        return True
    if sum(bool(re.fullmatch(r"(?:\w+ ){0,2}20\d\d", cell.text)) for cell in row.cells) > 1:
        return True
    named = [_COLUMN.search(_heading_words(cell)) is not None for cell in row.cells]
    short = all(len(cell.words) <= 6 for cell in row.cells)
    return short and (
        any(named) or not re.search(r"\d", row.cells[-1].text)
        if len(named) > 2
        else named[1] and len(row.cells[1].words) <= 4
    )


def _continued(passage: Passage, last: Passage, row: Passage, margin: float) -> Passage | None:
    """The passage with one more line, if the row goes on with its sentence or its cells."""
    height = min(last.span.words[0].box.height, row.span.words[0].box.height)
    gap = row.span.box.top - last.span.box.bottom
    if gap < -0.15 * height and len(row.cells) + len(passage.cells) > 1 and _beside(passage, row):
        return replace(passage, cells=tuple(sorted(passage.cells + row.cells, key=lambda cell: cell.box.left)))
    if len(passage.cells) == len(row.cells) == 1:
        runs_on = gap < 1.2 * height and _runs_on(last.span, row.span, margin)
        return replace(passage, cells=(Span(passage.span.words + row.span.words),)) if runs_on else None
    if gap > 0.6 * height or len(passage.cells) == 1 or any(map(is_amount_cell, row.cells)) or _LABEL.match(row.text):
        return None
    return _wrapped(passage, row, height)


def _beside(passage: Passage, row: Passage) -> bool:
    """An amount is often centred between the two lines of its description."""
    boxes = [(one.box, other.box) for one in passage.cells for other in row.cells]
    return all(one.right < other.left or other.right < one.left for one, other in boxes)


def _runs_on(line: Span, following: Span, margin: float) -> bool:
    last = line.words[-1].text
    if _BULLET.match(following.text) or _LABEL.match(following.text) or len(line.words) < 4:
        return False
    if last[-1] in ".;:!" and not _ABBREVIATION.fullmatch(last.lstrip("(")) and last[-1] != ":":
        return False
    full = line.box.right + 1.3 * following.words[0].box.width > margin - 0.08 * line.box.width
    is_prose = sum(word.text.islower() for word in line.words) >= 3 or len(line.words) >= 9
    unfinished = last.islower() and len(last) <= 5 and last.isalpha()
    priced = bool(re.search(r"\d[.,]\d\d(?: ?€| euro?)?$", line.text, re.IGNORECASE))
    lower = following.text[0].islower() or following.text[0] == "("
    return is_prose and ((lower and last[-1] != ":") or ((full or unfinished) and not priced))


def _wrapped(passage: Passage, row: Passage, height: float) -> Passage | None:
    if not (passage.is_heading or any(map(is_amount_cell, passage.cells)) or len(row.cells) < len(passage.cells)):
        return None
    if not passage.is_heading and _is_heading(row):
        return None
    cells = list(passage.cells)
    for part in row.cells:
        over = [
            index
            for index, cell in enumerate(cells)
            if cell.box.left < part.box.right and part.box.left < cell.box.right
        ]
        if len(over) != 1 or (passage.is_heading and (len(part.words) > 4 or find_dates(part.text))):
            return None
        cell = cells[over[0]]
        # Only a cell that had no room left can have run over.
        if part.box.width > 1.25 * cell.box.width + 3 * height or (is_amount_cell(cell) and len(cell.words) < 3):
            return None
        if not (
            passage.is_heading
            or (len(cell.words) > 4 and not part.text.endswith("."))
            or any(each.text[0].islower() for each in row.cells)
            or part.text[0] == "("
            or cell.text[-1] in ",-"
        ):
            return None
        cells[over[0]] = Span(cell.words + part.words)
    priced = passage.is_heading or passage.amounts
    return replace(passage, cells=tuple(cells)) if priced or row.text[0].islower() else None


def _under_headings(rows: Sequence[Passage]) -> Iterator[Passage]:
    headings: tuple[Span, ...] = ()
    since = 0
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        row = replace(row, is_heading=True) if below and _captions(row, below) else row
        filled = len(row.cells) > 1 and bool(row.amounts or find_dates(row.text))
        since = 0 if filled or row.is_heading else since + 1
        if row.is_heading:
            headings = row.cells
        elif since > 2 or (len(row.cells) == 1 and len(row.span.words) > 14):
            headings = ()
        yield replace(row, headings=headings) if len(row.cells) > 1 and not row.is_heading else row


def _captions(row: Passage, below: Passage) -> bool:
    """Whatever their words, short cells right above as many values name them, unless those have a label."""
    short = all(
        len(cell.words) <= 7 and not re.search(r"\d{4}|:", re.sub(r"20\d\d", "", cell.text)) for cell in row.cells
    )
    unlabelled = is_amount_cell(below.cells[0]) or not re.search(r"[^\W\d]{3}", below.cells[0].text)
    paired = (
        len(row.cells) == len(below.cells) > 1
        and not row.amounts
        and not (find_dates(row.text) and " al " not in row.text)
    )
    return paired and short and bool(below.amounts) and (unlabelled or len(row.cells) > 2)


def _sentences(passage: Passage) -> Iterator[Passage]:
    if len(passage.cells) > 1:
        yield passage
        return
    run: list[Word] = []
    for word in passage.span.words:
        ended = len(run) > 1 and run[-1].text[-1] in ".!?" and not _ABBREVIATION.fullmatch(run[-1].text.lstrip("("))
        if (
            ended
            and word.text.lstrip('«"“')[:1].isupper()
            and not (len(run) < 3 and re.fullmatch(r"\d{1,2}\.", run[-1].text))
        ):
            yield Passage(passage.page, (Span(tuple(run)),))
            run = []
        run.append(word)
    yield Passage(passage.page, (Span(tuple(run)),))
