"""Which of the sums in a paper's sentences were paid. Letters also speak of goals, prices, capitals and other years."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise

from bozza.countries.it.papers.expense_paper.clauses import BORNE, EVERY_MONTH, PAID
from bozza.countries.it.papers.expense_paper.counts import months_spanned
from bozza.countries.it.papers.expense_paper.settlement import means_in
from bozza.countries.it.papers.expense_paper.sums import Sum, added, with_role
from bozza.documents.labelled.words import Labels, any_of, plain

_BESIDES = any_of(
    r"\b(?:inoltre|altresi|in aggiunta|in piu|poi|ulterior[ei]|anche|altri|a parte|separatamente|aggiunt[aeio])\b"
)
_PAID_IN = re.compile(r"\bnel (20\d\d)\b")
_ADDED = any_of(r"aggiun[gt]|rimborsat")
# No instalment is so small a part of its total.
_OUT_OF_SCALE = 15


def drop_passing_mentions(sums: Sequence[Sum]) -> None:
    """Words that only speak against a sum decide where the paper has another."""
    charged = with_role(sums, "line", "stated", "total")
    unknown = [each for each in with_role(sums, "figure") if not each.ruled_out and len(each.passage.cells) == 1]
    if any(each.value and not each.in_passing for each in (*charged, *unknown)):
        for each in (*charged, *unknown):
            if each.in_passing:
                each.role, each.ruled_out = "figure", True
    for each in charged:
        each.guessed = each.guessed or each.in_passing


def mark_extras(sums: Sequence[Sum]) -> None:
    """As in `Ha inoltre versato`: it is not within a total that came before, and may be for something else."""
    charged = with_role(sums, "line", "stated", "total")
    for each in with_role(sums, "stated", "figure"):
        earlier = [other for other in charged if sums.index(other) < sums.index(each)]
        besides = _BESIDES.search(plain(each.description.partition("…")[0])) and (
            each.role == "stated" or _said(_ADDED, each)
        )
        if besides and earlier and not each.ruled_out and each.passage is not earlier[-1].passage:
            dated = each.paid_on and earlier[-1].paid_on and earlier[-1].role != "total"
            summed = any(other.value == each.value + added(with_role(earlier, "line", "stated")) for other in charged)
            each.role = each.role if dated or summed or each.value == earlier[-1].value else "extra"


def mark_parts_of_nothing(sums: Sequence[Sum]) -> None:
    """What a sentence calls a part is a sum like any other, if the paper charges nothing larger."""
    for first, part in pairwise(sums):
        # What has a part is a sum, whatever its own words.
        if part.role == "part" and first.passage is part.passage and first.role == "figure" and not first.ruled_out:
            first.role = "stated" if first.in_prose and first.value > part.value else first.role
    largest = max((abs(each.value) for each in with_role(sums, "line", "stated", "total", "subtotal")), default=0)
    whole = max(largest, abs(added(with_role(sums, "line"))))
    charging = {each.passage for each in with_role(sums, "line", "stated", "total")}
    for passage in (each for each in charging if len(each.cells) == 1):
        # A sentence may call only the rest a part, and leave the other sums to add up with it.
        own = [each for each in with_role(sums, "stated", "part") if each.passage is passage]
        if len(with_role(own, "stated")) > 1 and added(own) == 2 * max(each.value for each in own):
            for each in own:
                each.role = "stated"
    for each in (each for each in with_role(sums, "part") if each.passage not in charging):
        each.role = "stated" if each.in_prose and each.value > whole and not with_role(sums, "rate") else each.role


def take_mentions(sums: Sequence[Sum]) -> None:
    """Where no words say what was charged, any sum that none rule out may be."""
    for each in with_role(sums, "figure"):
        each.role = "stated" if each.value and not each.ruled_out and len(each.passage.cells) == 1 else each.role


def over_the_months(rate: Sum) -> None:
    """A letter may give only what was paid each month, and from when to when."""
    words = rate.passage.plain
    often = EVERY_MONTH.search(words) or (
        "mensil" in words and re.search(r"\bda(?:l mese di)? \w+ (?:20\d\d )?al? ", words)
    )
    rate.guessed = bool(often)
    if often and PAID.search(words) and (months := months_spanned(words)):
        rate.role, rate.times = "stated", months


def weigh_sentences(stated: Sequence[Sum], totals: Sequence[Sum]) -> None:
    """With no table, sentences give the lines."""
    totals = _without_wider_totals(stated, totals)
    if stated and totals:
        _beside_totals(stated, totals)
    elif stated:
        _without_a_total(stated)


def _said(pattern: Labels, one: Sum) -> bool:
    return pattern.search(plain(one.description)) is not None


def _without_wider_totals(stated: Sequence[Sum], totals: Sequence[Sum]) -> list[Sum]:
    """A total may be that of all who shared the cost, or of the cause that a gift went to."""
    own = max((each.value for each in totals if _said(BORNE, each)), default=None)
    paid = added([each for each in stated if _said(PAID, each) or each.paid_on])
    for each in totals:
        wider = (
            (own or paid * _OUT_OF_SCALE or each.value)
            < each.value
            not in {added(stated), *(one.value for one in stated)}
        )
        if wider and each.in_prose and not _said(PAID, each):
            each.role, each.ruled_out = "figure", True
    return with_role(totals, "total")


def _beside_totals(stated: Sequence[Sum], totals: Sequence[Sum]) -> None:
    if len(totals) > 1 and any(each.value == added(totals) for each in stated):
        # Each is the total of one part of what was paid.
        for each in totals:
            each.role = "part"
        _without_a_total(stated)
        return
    values = {each.value for each in totals}
    repeated = any(each.value in values for each in stated)
    for each in stated:
        if each.value in values:
            each.role = "total"
        else:
            each.role = "figure" if each.value > max(values) else "part" if repeated else "line"


def _without_a_total(stated: Sequence[Sum]) -> None:
    """Sums are added only where they are listed together, or have days or years of their own."""
    days = {each.paid_on.day for each in stated if each.paid_on}
    if len({each.value for each in stated}) == 1 and len(days) < 2 and not any(each.listed for each in stated):
        for each in stated:
            each.role = "total"
        return
    years = [_PAID_IN.search(plain(each.description)) for each in stated if _said(PAID, each)]
    if len({found[1] for found in years if found}) == len(stated) > 1:
        for each in stated:
            each.role = "line"
        return
    best = max(stated, key=_likelihood)
    beside = [each for each in stated if each.passage is best.passage]
    for group in (stated, beside):
        largest = max(group, key=lambda each: each.value)
        if len(group) > 2 and added(group) == 2 * largest.value:
            for each in stated:
                each.role = "total" if each is largest else "line" if each in group else "stated"
            return
    for each in stated:
        joined = all(other.listed for other in beside[1:]) or each is best or _said(PAID, each) or each.listed
        together = each in beside and joined and (_said(PAID, each) or each.value <= 4 * _OUT_OF_SCALE * best.value)
        each.role = (
            "line" if together or (each.paid_on and best.paid_on) or each.role == best.role == "line" else "stated"
        )


def _likelihood(one: Sum) -> tuple[int, Decimal]:
    """That a sum in a sentence is what was paid: by the verb, the day and the means beside it."""
    signs = (
        (3, _said(PAID, one)),
        (2, _said(BORNE, one)),
        (3, one.paid_on),
        (2, means_in(one.description)),
        (1, one.role == "line"),
    )
    return sum(weight for weight, sign in signs if sign), one.value
