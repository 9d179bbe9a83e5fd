"""The rows of an F24 or of its quietanza, found by the headings of their columns."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from bozza.core.money import money_text
from bozza.core.reading import Box, Field
from bozza.countries.it.papers.boxed.entries import amount_in
from bozza.countries.it.papers.boxed.lettering import overlap
from bozza.documents.layout import Span, find, fold, lines, mentions, same_row, within
from bozza.documents.source import Page, Word

_SECTIONS = {
    "erario": ("sezione erario",),
    "inps": ("sezione inps",),
    "regioni": ("sezione regioni",),
    "locali": ("sezione imu", "tributi locali", "sezione ici"),
    "other": ("sezione altri enti", "sezione accise"),
}
# The simplified form and the quietanza name the section at the start of each row.
_ROW_SECTIONS = {
    "erario": "er|erario",
    "regioni": "rg|region[ei]",
    "locali": "el|imu|trib(?:uti)?locali|entilocali",
    "inps": "inps",
}
_NOT_A_ROW = re.compile(r"^(?!\W*\d{4}\b).*\b(total[ei]|saldo|euro|detrazione)\b", re.IGNORECASE)


def amount_of(page: Page, words: Sequence[Word]) -> Field | None:
    """The comma is pre-printed and the cents have cells of their own, so the last two digits are the cents."""
    figures = [word for word in sorted(words, key=lambda word: word.box.left) if re.fullmatch(r"[\d.,|'€]+", word.text)]
    text = "".join(word.text for word in figures)
    digits = re.sub(r"\D", "", text)
    if not digits:
        return None
    entry = Span(tuple(figures))
    if entry.exact and "," not in text and len(figures) == 1:
        return entry.field(page, money_text(amount_in(text) or Decimal()), sure=False)
    return entry.field(page, money_text(Decimal(digits) / 100), sure=entry.exact and bool(re.search(r",\d\d$", text)))


def column_heads(page: Page) -> list[tuple[Box, Box]]:
    """The headings of debits and credits, for each table. Elide, excise and some receipts have only debits."""
    pairs = [
        (debit, credit)
        for debit in _headings(page, "debito")
        for credit in _headings(page, "credito")
        if same_row(debit, credit) and debit.right < credit.left
    ]
    whole = [span.box for span in find(page.words, "importi a debito", "importo a debito")]
    single = [box for box in whole if not any(same_row(box, credit) for credit in _headings(page, "credito"))]
    if not (pairs or single or find(page.words, "credito")):
        amounts = [head.box for head in find(page.words, "importo")]
        single = [box for box in amounts if any(same_row(box, head.box) for head in find(page.words, "tributo"))]
    alone = [(box, box._replace(left=page.width, right=page.width)) for box in dict.fromkeys(single)]
    return sorted(pairs + alone, key=lambda heads: heads[0].top)


def read_rows(page: Page) -> Iterator[dict[str, Field]]:
    heads = column_heads(page)
    ends = [title.box.top for title in find(page.words, "estremi del versamento", "saldo finale", "saldo delega")]
    for debit, credit in heads:
        bottom = min(
            (top for top in (*(head.top for head, _ in heads), *ends) if top > debit.bottom), default=page.height
        )
        titles = within(page.words, Box(0, debit.top - 1.6 * debit.height, debit.left, debit.bottom + 1))
        section = _section_above(page, debit)
        for line in lines(within(page.words, Box(0, debit.bottom, page.width, bottom))):
            codes = [word for word in line.words if word.box.right <= debit.left]
            amounts = _amounts(page, line, debit, credit)
            text = " ".join(word.text for word in codes)
            if amounts and re.search(r"\d", text) and not _NOT_A_ROW.search(text):
                own = _row_section(text) or section
                yield {"section": Field(value=own, sure=True), **_codes(page, codes, titles, own), **amounts}


def _headings(page: Page, word: str) -> list[Box]:
    whole = find(page.words, f"importi a {word}", f"importo a {word}")
    return list(dict.fromkeys(span.box for span in whole or find(page.words, word)))


def _amounts(page: Page, line: Span, debit: Box, credit: Box) -> dict[str, Field]:
    """Figures are set to the right, so a column is told by where they end."""
    end = 2 * credit.left - debit.left + 5
    columns = {"debit": (debit.left, credit.left + 2), "credit": (credit.left + 2, max(end, credit.right + 5))}
    found = {
        name: amount_of(page, [word for word in line.words if left < word.box.right <= right])
        for name, (left, right) in columns.items()
    }
    return {name: field for name, field in found.items() if field and Decimal(field.value)}


def _section_above(page: Page, head: Box) -> str:
    above = (line.text for line in reversed(lines(page.words)) if line.box.top < head.top)
    return next((name for text in above for name, titles in _SECTIONS.items() if mentions(text, *titles)), "other")


def _row_section(text: str) -> str | None:
    opening = fold(re.split(r"\S*\d", text)[0])
    return next((name for name, pattern in _ROW_SECTIONS.items() if re.fullmatch(pattern, opening)), None)


def _codes(page: Page, words: Sequence[Word], titles: Sequence[Word], section: str) -> dict[str, Field]:
    def nearest(candidates: Sequence[Word], *names: str) -> list[Word]:
        heads = [title.box for title in titles if any(name in fold(title.text) for name in names)]
        gaps = {word: -max(overlap(head, word.box) for head in heads) for word in candidates if heads}
        return sorted((word for word in gaps if gaps[word] < 60), key=gaps.__getitem__)

    fours = [word for word in words if re.fullmatch(r"(?=.*\d)[A-Z\d]{4}", word.text)]
    # The Elide form heads the column `codice`, and has an office's and a deed's code elsewhere.
    tribute = (nearest(fours, "tribut") or nearest([word for word in fours if word.text.isdigit()], "codice"))[:1]
    year = [word for word in words if re.fullmatch(r"(\d\d/){0,2}(19|20)\d\d", word.text) and word not in tribute][-1:]
    instalment = nearest([word for word in fours if word.text.isdigit() and word not in tribute + year], "rateaz")[:1]
    chosen = {"tribute": tribute, "year": year, "instalment": instalment}
    fields = {name: Span((found[0],)).field(page, found[0].text[-4:]) for name, found in chosen.items() if found}
    rest = [word for word in words if word not in (*tribute, *year, *instalment)]
    if not instalment and (split := next((word for word in rest if re.fullmatch(r"\d\d/\d\d", word.text)), None)):
        fields["instalment"] = Span((split,)).field(page, split.text.replace("/", ""))
    if section in ("erario", "inps"):
        # These taxes have no region or municipality: two digits there are a month.
        return fields
    # The entity stands before the tribute's code, or after it on the simplified form.
    town = [word for word in rest if re.fullmatch(r"[A-M]\d{3}", word.text)]
    before = [word for word in rest if not tribute or word.box.right <= tribute[0].box.left]
    return fields | (_entity(page, before) or _entity(page, town or rest))


def _entity(page: Page, words: Sequence[Word]) -> dict[str, Field]:
    """A municipality's code or a region's two digits, whole or one character to a cell."""
    if not words:
        return {}
    line = Span(tuple(words))
    match = re.search(r"\b[A-M]( ?\d){3}\b", line.text) or re.search(r"^\D*?\b(?P<region>\d ?\d)\b(?! \d\b)", line.text)
    if not match:
        return {}
    group = "region" if match.groupdict() else 0
    return {"entity": line.part(*match.span(group)).field(page, match[group].replace(" ", ""))}
