"""The amounts of a mortgage statement, each named by the words before it or by the heading of its column."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from bozza.core.dates import find_dates
from bozza.core.money import money_text
from bozza.core.reading import Field
from bozza.documents.labelled.amounts import Amount, amounts_in
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import Span, lines, phrases
from bozza.documents.source import Page

# The subject that ends nearest to the amount names it; of two that end together, the longer.
_SUBJECTS = (
    ("both", any_of(r"interess\w* (?:passivi )?(?:e |ed |piu )?(?:relativi )?(?:oneri|spese)(?: accessori)?")),
    ("other", any_of(r"interess\w* (?:di mora|moratori|attivi)|\bmora\b|tasso(?:\s\w+){0,2}|residu\w*|contribut\w*")),
    (
        "other",
        any_of(
            r"capitale|\brat[ae]\b(?= (?:pagat|per|compl)|$)|assicura\w*|polizza|massim\w*|limite|fino a|precedente"
        ),
    ),
    ("interest", any_of(r"interess(?!at)\w*|\bint passivi")),
    ("early", any_of(r"interess\w* (?:passivi )?(?:di |del |in )?pre ?ammortamento")),
    ("charges", any_of(r"\boneri(?: accessori)?|\bspese(?: accessorie)?\b|commission\w*")),
    (
        "setup",
        any_of(
            r"istruttoria|perizia|imposta sostitutiva|(?:spese|onorari\w) (?:notaril\w|del notaio)",
            r"iscrizione (?:d\w* )?ipotec\w+",
        ),
    ),
    (
        "fees",
        any_of(
            r"(?:spese|commission\w) (?:di |per |d )?(?:incasso|invio|gestione|avviso|comunicazion\w|certificazione"
            r"|bollo)(?:\s\w+){0,2}|^spese$"
        ),
    ),
    (
        "capital",
        any_of(
            r"finanziati|erogat[oai]|originari[oa]?\b|mutuat[oa]|finanziat[oa]|concess[oa]",
            r"(?:importo|capitale) iniziale",
        ),
    ),
    ("cost", any_of(r"prezzo(?: d(?:i|ell) (?:acquisto|immobile))?|costo d(?:i acquisto|ell immobile)")),
    (
        "capital",
        any_of(
            r"importo (?:del )?(?:mutuo|finanziamento)",
            r"(?:mutuo|finanziamento)(?: ipotecario| fondiario)? di(?= euro?$|$)",
        ),
    ),
)
_NAMED_AFTER = any_of(
    r"^(?:euro? )?(?:a titolo di|in conto|per|di|quale|come) (?:quota )?(?:interess\w*|capitale|oneri|spese)"
)
_TOTAL = any_of(r"\btot(?:al[ei])?\b|complessiv|\binter[oa]\b")
_INCLUDED = any_of(r"\bdi cui|compres|inclus|comprensiv")
_SHARE = any_of(r"competenza(?! 20)|spettan|pro quota|(?:sua|vostra) quota|intestatari|a (?:suo )?carico")
_PART_OF_THE_YEAR = any_of(r"\b(?:[1-4]o?|i{1,3}|iv|primo|secondo|terzo|quarto) (?:se|tri)mestre")
_YEAR = re.compile(r"\b20\d\d\b")
_COUNT = any_of(r"\brate\b")
_INSTALMENT = any_of(r"^(?:rata )?(?:n )?\d|^(?:gen|feb|mar|apr|mag|giu|lug|ago|set|ott|nov|dic)")


@dataclass(frozen=True)
class Figure:
    subject: str
    label: str
    amount: Amount
    instalment: bool
    year: str = ""


def figures(pages: Sequence[Page]) -> Iterator[Figure]:
    for page in pages:
        headings: list[Span] = []
        carried = ""
        wrapped: list[Span] = []
        for line in lines(page.words):
            amounts = amounts_in(line, page)
            cells = phrases(line.words)
            if (
                not amounts
                and len(cells) > 1
                and (
                    any(_subject(plain(cell.text)) for cell in cells)
                    or sum(
                        bool(_YEAR.search(cell.text)) and len(cell.words) < 4 and not find_dates(cell.text)
                        for cell in cells
                    )
                    > 1
                )
            ):
                headings = cells
            if len(cells) == len(amounts) == 1 and wrapped:
                # A box whose heading takes two lines has its amount lower than its neighbours'.
                over = amounts[0].heading(wrapped)
                carried = plain(f"{headings[wrapped.index(over)].text} {over.text}")
                carried = carried if _subject(carried) == "early" else ""
            yield from _on_line(line, amounts, carried, headings)
            wrapped = cells if amounts and len(cells) == len(headings) > 1 else []
            carried = plain(line.text[amounts[-1].end :] if amounts else line.text) if len(cells) == 1 else ""


def _on_line(line: Span, amounts: Sequence[Amount], carried: str, headings: Sequence[Span]) -> Iterator[Figure]:
    """`carried` is the end of the line above, where a sentence may have begun."""
    opening = plain(line.text[: amounts[0].start]) if amounts else ""
    if len(amounts) > 2 and _subject(opening) and 2 * amounts[-1].value == sum(each.value for each in amounts):
        # A row that lists its instalments ends with their sum.
        yield Figure(_subject(opening), opening, amounts[-1], False)
        return
    counted = opening.isdigit() and bool(headings) and _COUNT.search(plain(headings[0].text))
    instalment = bool(_INSTALMENT.search(opening)) and not counted
    cells = phrases(line.words)

    def heading(amount: Amount) -> str:
        # Headings are often set to the left of a column whose numbers are set to the right.
        own = [index for index, cell in enumerate(cells) if amount.span.words[-1] in cell.words]
        return plain((headings[own[0]] if own and len(cells) == len(headings) else amount.heading(headings)).text)

    start, days = 0, find_dates(line.text)
    for amount in amounts:
        label = plain(line.text[start : amount.start])
        after = _NAMED_AFTER.search(plain(line.text[amount.end :]))
        column = heading(amount) if headings and len(amounts) > 1 else ""
        if (year := _YEAR.search(column)) and not _subject(column):
            yield Figure(_subject(opening), opening, amount, False, year[0])
            label = ""
        elif after:
            label = after[0]
        elif headings and (instalment or not _subject(label)) and len(cells) > 1:
            yield Figure(
                _subject(heading(amount)),
                opening,
                amount,
                instalment,
                str(days[-1].date.year) if days else "",
            )
            label = ""
        elif not start and not _subject(label):
            label = f"{carried} {label}"
        if label:
            yield Figure(_subject(label), label, amount, bool(_PART_OF_THE_YEAR.search(label)))
        start = amount.end


def _subject(label: str) -> str:
    found = [(match.end(), -match.start(), name) for name, pattern in _SUBJECTS for match in pattern.finditer(label)]
    return max(found)[2] if found else ""


def all_interest(found: Sequence[Figure]) -> Field | None:
    """With that paid before the instalments began, unless the paper's figure has it already."""
    ordinary, early = yearly(found, "interest"), yearly(found, "early")
    if not (ordinary and early):
        return ordinary or early
    stated, before = Decimal(ordinary.value), Decimal(early.value)
    own = [each for each in found if each.subject == "interest"]
    if any(each.amount.value + before == stated for each in own) or any(
        each.subject == "early" and _INCLUDED.search(each.label) for each in found
    ):
        return ordinary
    if any(each.amount.value == stated and _TOTAL.search(each.label) for each in own):
        return ordinary.doubted()
    setup = sum(each.amount.value for each in found if each.subject == "setup")
    checked = any(each.amount.value in (stated + before, stated + before + setup) for each in found)
    return ordinary.model_copy(update={"value": money_text(stated + before), "sure": checked})


def charges(found: Sequence[Figure], interest: Field | None, combined: Field | None) -> Field | None:
    """Those of setting the loan up and any others, but not the fees for collecting each instalment."""
    general = yearly(found, "charges")
    listed = list({(each.label, each.amount.value): each.amount for each in found if each.subject == "setup"}.values())
    setup = sum((each.value for each in listed), Decimal())
    stated = Decimal(general.value) if general else Decimal()
    rest = Decimal(combined.value) - Decimal(interest.value) if combined and interest else None
    if not listed:
        return general or (
            combined.model_copy(update={"value": money_text(rest), "sure": False}) if combined and rest else None
        )
    # A sum of charges may be the total of those that are listed, or one more.
    whole = setup if stated in (0, setup) or rest == setup else stated if stated == rest else setup + stated
    agreed = (
        whole == rest or stated == setup or (not stated and rest is None and all(each.is_legible() for each in listed))
    )
    return listed[0].field(sure=agreed, value=whole)


def yearly(found: Sequence[Figure], subject: str) -> Field | None:
    """The stated amount for the whole loan, checked against the sum of the instalments where they are listed."""
    own = [figure for figure in found if figure.subject == subject]
    parts = [figure.amount for figure in own if figure.instalment]
    stated = [figure for figure in own if not figure.instalment]
    summed = sum((part.value for part in parts), Decimal())
    if not stated:
        return (
            parts[-1].field(sure=len(parts) > 1 and all(p.span.exact for p in parts), value=summed) if parts else None
        )
    if agreeing := [figure for figure in stated if parts and figure.amount.value == summed]:
        return agreeing[0].amount.field(sure=True)
    whole = [figure for figure in stated if not _SHARE.search(figure.label)]
    contenders = [figure for figure in whole if _TOTAL.search(figure.label)] or whole or stated
    best = max((figure.amount for figure in contenders), key=lambda amount: amount.value)
    alone = bool(whole) and not parts and all(figure.amount.value == best.value for figure in contenders)
    largest = all(figure.amount.value <= best.value for figure in stated)
    return best.field(sure=alone and largest and best.is_legible())
