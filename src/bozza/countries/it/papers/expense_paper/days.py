"""The dates on a paper, each known by the words before or above it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from bozza.core.dates import MONTHS, FoundDate, find_dates, may_hold_a_year
from bozza.core.reading import Field
from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.documents.labelled.again import is_legible
from bozza.documents.labelled.dates import dates, without_laws
from bozza.documents.labelled.words import Labels, any_of, plain
from bozza.documents.layout import Span

Meaning = Literal["birth", "due", "paid", "start", "end", "contract", "issue", "printed", "other", "bare"]

# The label that ends nearest to the date gives its meaning.
_MEANINGS: tuple[tuple[Meaning, Labels], ...] = (
    ("birth", any_of(r"\bnat[oa]\b", r"nascita")),
    (
        "due",
        any_of(
            r"scad(?:enza|ut[ao]|e)?\b(?: (?:del |di )?(?:pagamento|rata))?", r"\bentro\b", r"\bda (?:pagare|versare)"
        ),
    ),
    (
        "due",
        any_of(
            r"(?:sara|verra|andra) (?:addebitat|prelevat|pagat|versat)\w+|\bscadra\b", r"\btermine(?: di pagamento)?"
        ),
    ),
    (
        "paid",
        any_of(
            r"\bacquist(?:at[oa]|o)\b|\bregolamento$|contabilizzat\w|\bestint[ao]|^quando$",
            r"\bpag(?:at[aeio]|ament[oi])|\bpag\b|\bsald(?:o|at[aeio])\b|\bversa(?:t[aeio]|ment[oi])|\bincass\w+",
            r"riscoss\w+",
            r"quietanzat\w|\bricev(?:ut[oi]|iamo)\b|\bricevuta (?:il|in data)$|\beseguit\w|esecuzione|\baddebit\w+",
            r"accredit\w+",
            r"bonific[oi]|\bvaluta\b|operazione|transazione|corrispost\w|\bacconto",
            r"\bdata (?:esito|contabile|applicativa)",
            r"\bassegno\b|\bcarta\b|bancomat|\bpos\b|\bsdd\b|\bsepa\b|\bmav\b|pagopa|mastercard|\bvisa\b|paypal",
            r"contanti|\bbollettin[oi]|\bvaglia|satispay|\belargit|\bpervenut[oi]|\bricaric\w+|\brid\b",
            r"effettuat\w|\bdonazion\w|\bdonat[oi]\b|erogazione|una tantum|\bregolat[ao]|disposizione|\bdispost[oa]",
        ),
    ),
    (
        "start",
        any_of(r"\bdal(?:l| giorno)?$|decorren\w+|decorre\w*|\binizi\w+|a partire|\beffetto|\btra il$|\bvalid\w*$"),
    ),
    ("end", any_of(r"\bal(?:l| giorno)?$|\bfino\b|\bfine\b|\be il$|\btermin(?:a|era)\b|cessa\w+")),
    (
        "contract",
        any_of(
            r"\berogat[oa]\b|^erogazione$|\bconcesso|\bacceso|accensione|stipul\w+|sottoscri\w+|\bcontratto del$",
            r"\badesione\b",
            r"polizza del$",
        ),
    ),
    (
        "issue",
        any_of(
            r"\bemiss(?:ione)?\b|emess[ao]|\bdata (?:del |della )?(?:documento|doc|fattura|ricevuta)",
            r"(?:fattura|\bfatt|\bft|ricevuta|parcella|quietanza|documento|\bnota|notula)\b(?: a saldo)?(?:(?!pag|sald"
            r"|bonif).){0,30}$",
        ),
    ),
    (
        "printed",
        any_of(
            r"\bstampa\w*|\bgenerat[oa]|aggiornat[oa](?: al)?|situazione al|\bprodott[oa]|\bestratt[oa] il",
            r"^(?:\w+\s){0,2}ordine(?: n)?(?:\s\w+){0,3}$|\bordine (?:n )?\d+ del$|(?<!bonifico\s)\bordinat[aeio]\b"
            r"|\bprenotat[aeio]\b",
        ),
    ),
    (
        "other",
        any_of(
            r"\b(?:mod|rev|reg|aut|ccnl|d d|provv\w*|depositat\w|ediz\w*|versione|convenzione|ultimazione"
            r"|deliberat\w)\b",
            r"\bdeces\w+|decedut\w|\bmancat[oa]|scompars\w|rogito|\batto\b|sentenza|decreto|\bcila\b|\bscia\b",
            r"\bprot\b(?= n? ?\d+ del)",
            r"certificat[oi] (?:del )?medic\w+|\bverbale|delibera|preventivo|\bordine\b|\bddt\b|consegna",
            r"(?:proposta|atto|contratto|preliminare) d(?:i)? acquisto|\baccettat[ao]|\btribunale"
            r"|\bcertificat[oi] del$|\brunts\b"
            r"|\biscritt[oa] al\b|\bcominci\w+|\bautorizza\w+|\bdiagnosi|\bprescrizione",
            r"registrat[oa]|\bperiodo|\bprima del$|\bdopo il$",
            r"(?:visit[ae]|prestazion[ei]|sedut[ae]|esam[ei]|intervento|lavori|servizio) (?:\w+ )?(?:effettuat"
            r"|eseguit)\w",
            r"(?:inizio|fine) (?:dei )?lavori|iniziat[ao]|\bgita\b|\bviaggio|\buscita",
        ),
    ),
)
_NEAR, _FAR = 9, 4
_READABLE = 0.8
_RANGE = re.compile(r"\s*(?:[-–/]|al|a)\s*", re.IGNORECASE)
_MONTH = "|".join(MONTHS)
# In a list only the last day has the year. The next day's figures are none: `10 gennaio, 10 aprile e 10 luglio 2025`.
_WITHOUT_YEAR = re.compile(
    rf"(?:(?<=\bil )|(?<=\bdel )|(?<=\bl['’])|(?<=\d, )|(?<=\d e ))\d\d?/\d\d?(?![\d/])"
    rf"|(?<![\d,./])\d\d?°? (?:{_MONTH})\b(?![ .,/'’-]*(?:del )?(?:\d{{4}}|\d\d\b(?![,.]\d| (?:{_MONTH})\b)))",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"(?<![\d/])\d+/(20\d\d),? del $")
_LISTED = re.compile(r"(?:(?:e|ed|il|l|poi) ?)*")
_FIRST = re.compile(r"\bprimo(?= [a-z]+ 20\d\d)", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Day:
    """A date on the paper, with what it means.

    `start` places it in the text of its passage. `alone` is whether its cell holds little else.
    """

    day: date
    meaning: Meaning
    passage: Passage
    span: Span
    start: int
    alone: bool

    def field(self, others: Sequence["Day"], *, sure: bool = True) -> Field:
        """It is the year that counts, and another date of the same year vouches for it, as a month's name does."""
        page, value = self.passage.page, self.day.isoformat()
        vouched = any(each is not self and each.day.year == self.day.year for each in others) or re.search(
            "[a-z]{5}", self.span.text
        )
        return self.span.field(
            page,
            value,
            sure=sure
            and (bool(vouched and self.span.confidence >= _READABLE) or is_legible(self.span, page, value, dates)),
        )


def meaning_of(label: str) -> Meaning:
    near = " ".join(label.rpartition(" che ")[2].split()[-_NEAR:])
    found = [(match.end(), -match.start(), name) for name, pattern in _MEANINGS for match in pattern.finditer(near)]
    end, _, meaning = max(found, default=(0, 0, "bare"))
    # A stamp may fall at the end of any line.
    return (
        "bare"
        if meaning == "other" and len(near[end:].split()) > _FAR and not near.endswith((" del", " il"))
        else meaning
    )


def days_in(passage: Passage, above: Passage | None = None) -> Iterator[Day]:
    offset, before = 0, ""
    meaning: Meaning = "bare"
    for cell in passage.cells:
        found, since = _spelled(cell.text), 0
        for index, each in enumerate(found):
            span = cell.part(each.start, each.end)
            own = plain(cell.text[since : each.start])
            listed = index and meaning in ("paid", "due") and _LISTED.fullmatch(own)
            meaning = _in_range(cell.text, found, index) or (meaning if listed else meaning_of(own))
            if meaning == "bare" and not index and len(own.split()) < 4:
                meaning = _by_neighbours(passage, cell, span, f"{before} {own}", above)
            # In a sentence, `del` dates whatever was named before it.
            meaning = (
                "other"
                if meaning == "bare"
                and own.endswith(" del")
                and (len(own.split()) > 5 or (passage.amounts and re.search(r"\d{5} del$", own)))
                else meaning
            )
            alone = len(plain(cell.text[: each.start] + cell.text[each.end :]).split()) < 4
            meaning = (
                "other" if passage.is_small_print and meaning in ("bare", "issue", "contract", "printed") else meaning
            )
            yield Day(each.date, meaning, passage, span, offset + each.start, alone or not each.start)
            since = each.end
        offset += len(cell.text) + 1
        before = "" if found else plain(cell.text)


def _by_neighbours(passage: Passage, cell: Span, span: Span, before: str, above: Passage | None) -> Meaning:
    if min(len(passage.headings), len(passage.cells)) > 2:
        heading = passage.heading_over(cell, span.box)
        return "issue" if heading in ("fattura", "documento") else meaning_of(heading)
    if (meaning := meaning_of(before)) != "bare" or above is None or _spelled(above.text) or above.amounts:
        return meaning
    over = [each for each in above.cells if each.box.left < span.box.right and span.box.left < each.box.right]
    return (
        meaning_of(plain(over[0].text))
        if over and len(over[0].words) < 7 and not re.search(r"20\d\d", over[0].text)
        else "bare"
    )


def _in_range(text: str, found: Sequence[FoundDate], index: int) -> Meaning | None:
    if index and _RANGE.fullmatch(text[found[index - 1].end : found[index].start]):
        return "end"
    if index + 1 < len(found) and _RANGE.fullmatch(text[found[index].end : found[index + 1].start]):
        return "start"
    return None


def _spelled(text: str) -> list[FoundDate]:
    """With those that take their year from the next: `il 12/08 e il 14/08/2025`."""
    if not may_hold_a_year(text):
        return []
    text = _FIRST.sub("   1°", without_laws(text))
    found = find_dates(blanked := _WITHOUT_YEAR.sub(lambda match: "#" * len(match[0]), text))
    for match in _WITHOUT_YEAR.finditer(text) if blanked != text else ():
        following = next((each.date for each in found if each.start > match.end()), None)
        if not following and (numbered := _NUMBERED.search(text, 0, match.start())):
            following = date(int(numbered[1]), 12, 31)
        if following and (spelled := find_dates(f"{match[0]}/{following.year}")):
            day = spelled[0].date
            found.append(FoundDate(day if day <= following else date(day.year - 1, day.month, 1), *match.span()))
    return sorted(found, key=lambda each: each.start)
