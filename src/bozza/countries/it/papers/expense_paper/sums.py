"""Each amount on a paper, with the words that describe it and the part that it plays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from bozza.countries.it.papers.expense_paper.days import Day
from bozza.countries.it.papers.expense_paper.passages import Passage, euros_in, is_amount_cell
from bozza.countries.it.papers.expense_paper.roles import Role, column_rank, in_a_sentence, in_a_table, says_unpaid
from bozza.documents.labelled.amounts import CURRENCY, Amount
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import Span

_IN_WORDS = re.compile(r"\s*(?:€|euro?)?\s*\([^()]*/\d\d\)", re.IGNORECASE)
_BREAK = re.compile(r"[,;(] ?| (?=(?:e|ed|oltre|più|nonché|di cui|mentre|pari a)\s)", re.IGNORECASE)
_NAMED_AFTER = any_of(
    r"^(?:euro? )?(?:mensili |annui )?(?:per|a titolo|quale|come|di(?! cui)|relativ|destinat|in conto|riferi"
    r"|a (?:saldo|carico|favore)|sono|si riferisc|al mese|rientr|costitui)"
)
_COUNTS = dict(
    zip(
        ["due", "tre", "quattro", "cinque", "sei", "sette", "otto", "nove", "dieci", "undici", "dodici", "tredici"],
        range(2, 14),
        strict=True,
    )
)
_TIMES = re.compile(
    rf"(?<!\d )\b(\d\d?|{'|'.join(_COUNTS)}) "
    r"(?!tramite|mediante|con\b|per\b|ann[io]|euro|giorn|ore\b|gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic)[a-z]{3}"
    r"\w*(?: [a-z]+){0,4} (?:da|di|a|ciascun\w (?:per|di))(?: euro?)?$"
)
_LONGEST_LABEL = 18
_YEAR_COLUMN = re.compile(r"(?:[a-z]+ ){0,2}(20\d\d)")
_PAID_COLUMN = any_of(r"(?:data|giorno) (?:d\w+ )?(?:pag|vers|incass)|(?:pagat|versat|incassat|riscoss|saldat)\w il")


@dataclass(eq=False)
class Sum:
    """An amount on the paper, with its role.

    `times` is how often a sentence says that it was paid. The amounts of one table row share their passage.
    """

    role: Role
    description: str
    amount: Amount
    passage: Passage
    heading: str = ""
    paid_on: Day | None = None
    paid: Literal["no"] | None = None
    times: int = 1
    due: bool = False
    ruled_out: bool = False

    @property
    def value(self) -> Decimal:
        return self.amount.value * self.times

    @property
    def in_prose(self) -> bool:
        text = self.passage.text
        return (
            len(self.passage.cells) == 1
            and text[0].isalpha()
            and (text.endswith((".", "!")) or len(text.split()) > _LONGEST_LABEL)
        )


def with_role(sums: Sequence[Sum], *roles: Role) -> list[Sum]:
    return [each for each in sums if each.role in roles]


def added(sums: Sequence[Sum]) -> Decimal:
    return sum((each.value for each in sums), Decimal())


def sums_in(passage: Passage, days: Sequence[Day], above: Passage | None) -> list[Sum]:
    if passage.is_small_print:
        return [Sum("figure", passage.text, each, passage, ruled_out=True) for each in passage.amounts]
    if not passage.amounts:
        return []
    priced = [cell for cell in passage.cells if is_amount_cell(cell)]
    if priced and (len(passage.cells) > 1 or len(passage.span.words) <= 3):
        return list(_row(passage, priced, days, above))
    ending = [
        (cell, found[0])
        for cell in passage.cells
        if len(found := euros_in(cell, passage.page)) == 1 and len(cell.words) < 12
    ]
    if len(ending) > 1:
        # Two lists side by side.
        labels = [(_without_amounts(cell, passage), amount) for cell, amount in ending]
        return [Sum(in_a_table(plain(label), ""), label, amount, passage) for label, amount in labels]
    return list(_sentence(passage, days))


def across(passage: Passage, days: Sequence[Day]) -> list[Sum]:
    """The amounts of a row, in a table that has a column for each payment and its day at the top."""
    priced = [cell for cell in passage.cells if is_amount_cell(cell)]
    if len(priced) != len(days) or len(priced) < 2 or passage.cells[0] in priced:
        return []
    label = passage.cells[0].text
    role: Role = "line" if in_a_table(plain(label), "") in ("line", "deductible") else "figure"
    return [
        Sum(role, label, euros_in(cell, passage.page)[0], passage, paid_on=day)
        for cell, day in zip(priced, days, strict=True)
    ]


def _row(passage: Passage, priced: Sequence[Span], days: Sequence[Day], above: Passage | None) -> Iterator[Sum]:
    placed = [(cell, amount) for cell in priced for amount in euros_in(cell, passage.page)]
    label = " ".join(_without_amounts(cell, passage) if cell in priced else cell.text for cell in passage.cells).strip()
    if pairs := _side_by_side(passage, priced):
        yield from pairs
        return
    if (
        above
        and above.is_heading
        and len(above.cells) == len(passage.cells)
        and passage.cells[0] in priced
        and not _is_a_sum(placed)
    ):
        yield from _boxes(passage, placed, days)
        return
    trusted = len(placed) > 1 or min(len(passage.headings), len(passage.cells)) > 2
    headed = [(passage.heading_over(cell, each.span.box) if trusted else "", each) for cell, each in placed]
    # An amount in words is no label.
    label = re.sub(r"\(?[^\W\d]+/\d\d\)?", "", label).strip()
    if not (worded := re.search(r"[^\W\d]{3}", label.replace(".", ""))):
        headed = [(passage.heading_over(cell, each.span.box) or _over(each, above), each) for cell, each in placed]
        label = label if days or re.fullmatch(r"20\d\d", label) else ""
    years = [(found[1], amount) for heading, amount in headed if (found := _YEAR_COLUMN.fullmatch(heading))]
    if len({year for year, _ in years}) > 1:
        role: Role = "line" if in_a_table(plain(label), "") in ("line", "deductible") else "figure"
        yield from (Sum(role, f"{year} {label}", amount, passage) for year, amount in years)
        return
    heading, main = max(reversed(headed), key=lambda each: column_rank(each[0]))
    role = in_a_table(plain(label), heading)
    paid_on = _paid_on(days)
    awaited = role == "line" and not paid_on and any(_PAID_COLUMN.search(plain(each.text)) for each in passage.headings)
    # What something stood at on a day was not paid.
    role = (
        "figure"
        if role == "line"
        and [each.meaning for each in days] == ["end"]
        and len(plain(label).split()) < 7
        and not heading
        else role
    )
    unpaid = says_unpaid(plain(label)) or (awaited and len(passage.cells) > 2)
    yield Sum(
        role,
        label or heading,
        main,
        passage,
        heading,
        paid_on,
        "no" if unpaid and role == "line" else None,
        due=any(each.meaning == "due" for each in days),
    )
    for heading, amount in headed:
        if amount is not main and not heading.startswith("mill"):
            own = "part" if worded or len(passage.cells) > 4 else in_a_table("", heading)
            yield Sum(
                own if own in ("fee", "tax", "stamp", "subtotal", "deductible") else "part",
                heading,
                amount,
                passage,
                heading,
            )


def _boxes(passage: Passage, placed: Sequence[tuple[Span, Amount]], days: Sequence[Day]) -> Iterator[Sum]:
    """On a form, each box is named by the words over it, and those beside it are about other things."""
    named = [(passage.heading_over(cell, each.span.box), each) for cell, each in placed]
    best = max(column_rank(heading) for heading, _ in named)
    for heading, each in named:
        role = in_a_table(heading, "")
        role = "figure" if role == "line" and column_rank(heading) < best - 1 else role
        yield Sum(role, heading, each, passage, paid_on=_paid_on(days))


def _is_a_sum(placed: Sequence[tuple[Span, Amount]]) -> bool:
    values = [amount.value for _, amount in placed]
    return len(values) > 2 and 2 * values[-1] == sum(values)


def _side_by_side(passage: Passage, priced: Sequence[Span]) -> list[Sum]:
    """`Imponibile | 100,00 | IVA | 22,00` is two labels, each with its amount."""
    labels, values = passage.cells[::2], passage.cells[1::2]
    if (
        len(priced) < 2
        or list(values) != list(priced)
        or not all(re.search(r"[^\W\d]{3}", each.text) for each in labels)
    ):
        return []
    return [
        Sum(in_a_table(plain(label.text), ""), label.text, euros_in(value, passage.page)[0], passage)
        for label, value in zip(labels, values, strict=False)
    ]


def _without_amounts(cell: Span, passage: Passage) -> str:
    text = cell.text
    for amount in reversed(euros_in(cell, passage.page)):
        text = text[: amount.start] + text[amount.end :]
    return re.sub(CURRENCY, "", text, flags=re.IGNORECASE).strip()


def _over(amount: Amount, above: Passage | None) -> str:
    return plain(amount.heading(above.cells).text) if above and not above.amounts else ""


def _paid_on(days: Sequence[Day]) -> Day | None:
    paid = next((each for each in days if each.meaning == "paid"), None)
    return paid or next((each for each in reversed(days) if each.meaning == "bare" and each.alone), None)


def _sentence(passage: Passage, days: Sequence[Day]) -> Iterator[Sum]:
    """The words between two amounts go to the one that they speak of."""
    text = passage.text
    amounts = _every_amount(passage)
    start, within, listing = 0, False, False
    for index, amount in enumerate(amounts):
        spelled = _IN_WORDS.match(text, amount.end)
        after = spelled.end() if spelled else amount.end
        last = index + 1 == len(amounts)
        end = len(text) if last else _cut(text, after, amounts[index + 1].start)
        lead, trail = text[start : amount.start], text[after:end]
        role = in_a_sentence(
            plain(lead), plain(trail), passage.plain, bulleted=len(amounts) == 1 and _is_listed(text, lead, trail)
        )
        own = [each for each in days if start <= each.start < end] if len(amounts) > 1 else days
        # A list after one verb goes on without it.
        role = "stated" if role is None and listing else role
        listing = role in ("stated", "line")
        count = None if role == "total" else _TIMES.search(plain(lead))
        times = (_COUNTS.get(count[1]) or int(count[1])) if count else 1
        role = "stated" if role == "rate" and count else role
        # "Di cui" holds to the end of its sentence.
        role = "part" if within and role in ("stated", "line", None) else role
        within = within or role == "part" or (role == "deductible" and "di cui" in lead)
        description = f"{lead.strip()} … {trail.strip()}".lstrip(" ").rstrip(" …")
        unpaid = role in ("line", "stated", "payment") and says_unpaid(plain(description))
        yield Sum(
            "figure" if role is None else role,
            description,
            amount,
            passage,
            "",
            _paid_in_prose(own, role or "stated"),
            "no" if unpaid else None,
            times or 1,
            ruled_out=role == "figure",
        )
        start = end


def _every_amount(passage: Passage) -> list[Amount]:
    """Prose mixes `€ 400` with `12,50`, where a table's whole numbers are quantities."""
    found = euros_in(passage.span, passage.page)
    for match in re.finditer(
        r"(?:€|\beuro?) ?(\d{1,3}(?:\.\d{3})*|\d+)(?![\d,/]|\.\d)"
        r"|(?<![\d,./])(\d{1,3}(?:\.\d{3})*|\d+) ?(?:€|euro\b)(?! ?\d)",
        passage.text,
        re.IGNORECASE,
    ):
        start, end = match.span(1 if match[1] else 2)
        if all(end <= each.start or each.end <= start for each in found):
            value = Decimal(passage.text[start:end].replace(".", ""))
            found.append(Amount(value, passage.span.part(start, end), passage.page, start, end))
    return sorted(found, key=lambda each: each.start)


def _cut(text: str, start: int, end: int) -> int:
    breaks = [match.start() for match in _BREAK.finditer(text, start, end)]
    if divided := re.search(r"\b(?:di cui|dei quali|delle quali)\b(?! all)", text[start:end]):
        return start + divided.start()
    if _NAMED_AFTER.search(plain(text[start:end])):
        subdivided = re.search(r"così (?:suddivis|ripartit)|:", text[start:end])
        return start + subdivided.start() if subdivided else breaks[-1] if breaks else end
    return breaks[0] if breaks else start


def _is_listed(text: str, lead: str, trail: str) -> bool:
    """One of a list, or a row whose amount stands close to its words."""
    closes = not re.search(r"\w{3}", re.sub(CURRENCY, "", trail, flags=re.IGNORECASE))
    return bool(re.match(r"[-–•·] |\(?(?:\d{1,2}|[a-h])\) ", text)) or (
        closes and ((len(lead.split()) < 9 and not text.endswith(".")) or ":" in lead[-7:])
    )


def _paid_in_prose(days: Sequence[Day], role: Role) -> Day | None:
    paid = next((each for each in days if each.meaning == "paid"), None)
    bare = [each for each in days if each.meaning == "bare"]
    return paid or (bare[0] if len(bare) == 1 and role in ("stated", "payment", "total", "line") else None)
