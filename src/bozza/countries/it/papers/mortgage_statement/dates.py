"""The year that a mortgage statement covers, and the day on which its loan was signed."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import date

from bozza.core.dates import find_dates
from bozza.core.reading import Field
from bozza.countries.it.papers.expense_paper.facts import paper_on
from bozza.countries.it.papers.mortgage_statement.figures import figures
from bozza.documents.labelled.dates import dates_on, without_laws
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import Span, lines, page_text
from bozza.documents.source import Page

NAMED_YEAR = any_of(
    r"(?:\banno|esercizio|periodo d imposta|corso del|\bes|\bil(?= 20)|movimenti|pagamenti|riepilogo|\btotal[ei]"
    r"|\bnel|fiscale"
    r"|interessi(?:\s[a-z]+){0,2})(?:\s[a-z]+){0,3} (20\d\d)"
)
_AHEAD = any_of(r"^(?:\s\w+){0,3}\s(?:preved|sara|paghera|stim)")
_BARE_YEAR = re.compile(r"(?<![\w/.-])20\d\d(?![\w/-])")
_OPENING = 12
_LAST_MONTH_OF_WINTER = 2
_CLOSED = any_of(r"estint[oa]|surroga|prossima rata")
_LAST_YEAR = any_of(r"(?:scorso|decorso|passato) (?:anno|esercizio)|(?:anno|esercizio) (?:scorso|appena|trascorso)")
_LAST_MONTH_OF_LETTERS = 6
_PERIOD = any_of(r"(?:gennaio|01 01)(?: 20\d\d)? (?:al|e il) 31 (?:dicembre|12) (20\d\d)")
_WRAPPED_YEAR = any_of(r"corso del(?:l anno)? (20\d\d)$")
_CONTRACT = any_of(
    r"rogito|firmat|stip\b|\berog\b|stipul|erogato|erogazione|concesso|contratto|\batto\b|accension|acceso|sottoscri"
)
_LOAN_OF = any_of(r"(?:mutuo|finanziamento)(?:\s\w+){0,6}\s(?:del|partito il|aperto il|iniziato il)$|decorrenza$")
_END_OF_LOAN = any_of(r"scadenza (?:finale|del mutuo|mutuo)|estinzione|\bfine\b")


def year_covered(pages: Sequence[Page]) -> Field | None:
    """The year that the text names, or else that of the December in which the period or the instalments end."""
    named: list[tuple[str, Span, Page]] = []
    before = ""
    for page in pages:
        for line in lines(page.words):
            if not _CONTRACT.search(words := plain(without_laws(line.text))) or "interess" in words:
                years = [match[1] for match in NAMED_YEAR.finditer(words) if not _AHEAD.search(words[match.end() :])]
                # Of two years side by side, the earlier is there for comparison.
                named += [(max(years), line, page)] * len(years) if years else []
            # A period may run over two lines.
            if match := _PERIOD.search(f"{before} {words}") or _WRAPPED_YEAR.search(f"{before} {words[:4]}"):
                named.append((match[1], line, page))
            before = words[-40:]
    dated = [
        (str(each.day.year), each.span, each.page)
        for each in dates_on(pages)
        if each.day.month == 12 and not _CONTRACT.search(each.lead) and not _END_OF_LOAN.search(each.lead)
    ]
    ahead = _year_ahead(pages)
    # A year that is still to come is the one in which the loan will end.
    named = [each for each in named if each[0] != ahead and int(each[0]) <= date.today().year]
    named = named or [
        (each.year, each.amount.span, each.amount.page)
        for each in sorted(figures(pages), key=lambda each: each.year)[-1:]
        if each.year and not each.instalment and not dated and each.year != ahead
    ]
    if not (votes := Counter(year for year, _, _ in named + dated)):
        return _likely_year(pages)
    # A list of instalments may begin with the last of the year before.
    instalments = Counter(each.year for each in figures(pages) if each.instalment)
    year, line, page = max(named or dated, key=lambda each: (votes[each[0]], instalments[each[0]], each[0]))
    agreed = all(other == year for other, _, _ in named or dated) or votes[year] > 2 * (votes.total() - votes[year])
    if not named and instalments[year] > 2 * (instalments.total() - instalments[year]) > 0:
        return line.field(page, year, sure=line.field(page).sure)
    return line.field(page, year, sure=agreed and (votes[year] > 1 or line.field(page).sure))


def _year_ahead(pages: Sequence[Page]) -> str | None:
    """A letter of January or February may look ahead to the year in which it is written."""
    written = max((each.day for each in dates_on(pages) if not _END_OF_LOAN.search(each.lead)), default=None)
    early = written is not None and written.month <= _LAST_MONTH_OF_WINTER
    closed = any(_CLOSED.search(plain(page_text(page))) for page in pages)
    signed = contract_date(pages)
    return (
        str(written.year)
        if written and early and not closed and not (signed and signed.value == str(written))
        else None
    )


def _likely_year(pages: Sequence[Page]) -> Field | None:
    """One that stands alone near the top, or else the year before the letter: banks write in its first months."""
    signed = contract_date(pages)
    for line in lines(pages[0].words)[:_OPENING]:
        text = without_laws(line.text)
        dated = {str(each.date.year) for each in find_dates(text)}
        alone = [
            each for each in _BARE_YEAR.findall(text) if each not in dated and not re.search("730|(?i:redditi)", text)
        ]
        if alone and not (signed and alone[0] <= signed.value[:4]):
            return line.field(pages[0], alone[0], sure=False)
    days = (each for each in dates_on(pages) if not _END_OF_LOAN.search(each.lead))
    written = max(days, key=lambda each: each.day, default=None)
    if (
        not written
        or written.day.month > _LAST_MONTH_OF_LETTERS
        or (signed and signed.value[:4] == str(written.day.year))
    ):
        return None
    said = any(_LAST_YEAR.search(plain(page_text(page))) for page in pages)
    return written.span.field(written.page, str(written.day.year - 1), sure=said and written.span.exact)


def contract_date(pages: Sequence[Page]) -> Field | None:
    """A loan is paid out on the day of its deed, or soon after."""
    days = paper_on(*pages).days
    signed = [each for each in days if each.meaning == "contract"] or [
        each
        for each in days
        if (
            _CONTRACT.search(" ".join(plain(cell.text) for cell in (*each.passage.cells, *each.passage.headings)))
            or _LOAN_OF.search(plain(each.passage.text[: each.start]))
        )
        and each.meaning in ("other", "bare", "paid", "start")
        and (each.day.month, each.day.day) not in ((1, 1), (12, 31))
    ]
    return signed[0].field(days, sure=len({each.day.year for each in signed}) == 1) if signed else None
