"""Dates, each with the words that introduce it, and which is the paper's own."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bozza.core.dates import FoundDate, find_dates, may_hold_a_year
from bozza.core.reading import Field
from bozza.documents.labelled.again import is_legible
from bozza.documents.labelled.entries import languages_on
from bozza.documents.labelled.words import Labels, any_of, plain
from bozza.documents.layout import Span, lines, phrases
from bozza.documents.source import Page

TIME = re.compile(r"(?:[01]?\d|2[0-3]): ?[0-5]\d")

_FIRST_YEAR = 2000
_MONTH_FIRST = re.compile(r"(?<![\d/.-])(\d\d?)([/-])(1[3-9]|[23]\d)\2(20\d\d|\d\d(?![\d/-]))")
_DAY_AND_MONTH = re.compile(r"\d\d? ?[/-] ?\d\d? ?[/-]")
_OF_SOMETHING_ELSE = any_of(
    r"\bvalid|\buntil|\bexp|\bdue\b|before|gultig|\bbis\b|tse start|\bscad|\bentro\b|\bfino\b|\bnat[oa]\b|nascita",
    r"\bart\b|\baut\b|autorizzazione|iscri[tz]|\bdal$|^al$|\bpreventivo",
    r"(?:visita|sedut[ae]|prestazion[ei]|prescrizione|ricetta|impegnativa|appuntamento)(?!.*(?:fattura|ricevuta|emiss))",
)
_OF_ISSUE = any_of(
    r"(?:invoice|receipt|bill) date|rechnungsdatum|emissione|emess[ao]",
    r"(?:fattura|ricevuta|parcella|documento|nota di credito)(?! .*\b(?:pag|sald))",
)
# `Milano, 5 marzo 2025` dates a letter.
_PLACE = re.compile(r"(?:^|\s)[A-Z][\w'’]+(?: \([A-Z]{2}\))?,(?: l[iì],?| il)? $")
_LABELLED = any_of(r"\bdat(?:e|a|um)$|\bdel$|\bli$|\bfecha$")
# A law or a ruling, up to its date: `legge n. 388 del 23/12/2000`, `D.P.R. 26 ottobre 1972`, `D.Lgs. 175/2014`.
_LAW = re.compile(
    r"(?<![\w.])(?:(?<!\bdi )(?<!\bper )legge|decreto(?:[ -](?:legge|legislativo|ministeriale))?|circolare"
    r"|risoluzione|provv(?:edimento)?|delibera|regolamento|direttiva|t\.?u\.?i\.?r"
    r"|d\.? ?(?:l|lgs|m|p\.? ?r|p\.?c\.?m|g\.?r)|r\.d|l(?=\.)(?:\.r)?)(?![a-z])"
    r"(?:[ .,°º()]|(?:n|nr|num|del|ue|ce|mef|ade|agenzia|delle|entrate)(?![a-z])|\d{1,6}(?:/e)?(?=,? del))*",
    re.IGNORECASE,
)
_NUMBER_AND_YEAR = re.compile(r"\d+/\d{2,4}")


@dataclass(frozen=True)
class Dated:
    """A date found on a page, and where it stands.

    `lead` is the plain text that introduces the date, on its line or as a heading above it.
    """

    day: date
    spelling: str
    lead: str
    timed: bool
    span: Span
    page: Page
    after_place: bool = False

    def field(self, *, sure: bool) -> Field:
        return self.span.field(self.page, self.day.isoformat(), sure=sure)

    def is_legible(self) -> bool:
        return is_legible(self.span, self.page, self.day.isoformat(), _either_way)


def dates(text: str) -> Iterator[tuple[str, int, int]]:
    return ((found.date.isoformat(), found.start, found.end) for found in find_dates(without_laws(text)))


def _either_way(text: str) -> Iterator[tuple[str, int, int]]:
    return ((found.date.isoformat(), found.start, found.end) for found in _spelled(text))


def without_laws(text: str) -> str:
    """The text, at the same length, with each law's date or year blanked."""
    if not may_hold_a_year(text):
        return text
    ends = {found.start: found.end for found in find_dates(text)}
    for law in list(_LAW.finditer(text)):
        cited = _NUMBER_AND_YEAR.match(text, law.end())
        if end := ends.get(law.end()) or (cited and cited.end()):
            # In `L. 388/2000 del 23/12/2000` the date follows the number.
            end = ends.get(end + len(" del "), end) if text[end:].lower().startswith(" del ") else end
            text = text[: law.end()] + "#" * (end - law.end()) + text[end:]
    return text


def _spelled(text: str) -> list[FoundDate]:
    found = find_dates(text)
    for match in () if found else _MONTH_FIRST.finditer(text):
        with suppress(ValueError):
            found.append(FoundDate(date(2000 + int(match[4]) % 100, int(match[1]), int(match[3])), *match.span()))
    return found


def dates_on(pages: Sequence[Page]) -> Iterator[Dated]:
    for page in pages:
        rows = lines(page.words)
        for index, line in enumerate(rows):
            start = 0
            # A citation may begin on the line above.
            above = f"{rows[index - 1].text} " if index else ""
            for found in _spelled(without_laws(above + line.text)[len(above) :]):
                span = line.part(found.start, found.end)
                lead = " ".join(plain(line.text[start : found.start]).split()[-8:])
                if index and not re.search("[a-z]{4}", lead):
                    lead = f"{_heading(rows[index - 1], span)} {lead}".strip()
                spelling, timed = line.text[found.start : found.end], bool(TIME.search(line.text))
                yield Dated(
                    found.date, spelling, lead, timed, span, page, bool(_PLACE.search(line.text[: found.start]))
                )
                start = found.end


def _heading(above: Span, span: Span) -> str:
    box = span.box
    over = [each for each in phrases(above.words) if each.box.left < box.right and box.left < each.box.right]
    has_value = find_dates(above.text) or re.search(r"\d[.,]\d\d", above.text)
    return plain(over[0].text) if over and not has_value else ""


def labelled_date(dates: Sequence[Dated], label: Labels) -> Field | None:
    """The first that the label introduces. It is sure if it is legible and no other day has that label."""
    found = [each for each in dates if label.search(each.lead)]
    if not found:
        return None
    alone = len({each.day for each in found}) == 1
    return found[0].field(sure=alone and (sum(each.day == found[0].day for each in dates) > 1 or found[0].is_legible()))


def issue_date(dates: Sequence[Dated]) -> Field | None:
    plausible = [each for each in dates if _FIRST_YEAR <= each.day.year <= date.today().year + 1]
    own = [each for each in plausible if each.timed or not _OF_SOMETHING_ELSE.search(each.lead)]
    contenders = [each for each in own if not each.timed and _OF_ISSUE.search(each.lead)]
    contenders = contenders or [each for each in own if each.after_place]
    if not contenders or any(each.timed for each in own):
        contenders = own or plausible
    if not contenders:
        return None
    votes = Counter(each.day for each in contenders)
    best = max(
        contenders,
        key=lambda each: (votes[each.day] + each.timed + bool(_LABELLED.search(each.lead)), each.span.confidence),
    )
    spellings = [each for each in own if each.day == best.day]
    settled = len(votes) == 1 and not all(map(_could_be_month_first, spellings))
    return best.field(sure=settled and (len(spellings) > 1 or best.is_legible()))


def _could_be_month_first(dated: Dated) -> bool:
    """Only papers in English may put the month first."""
    swappable = dated.day.day <= 12 and dated.day.day != dated.day.month and _DAY_AND_MONTH.match(dated.spelling)
    return bool(swappable) and languages_on(dated.page) <= {"en", "ms"}
