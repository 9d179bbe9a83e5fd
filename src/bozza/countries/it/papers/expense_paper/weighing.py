"""What an amount is, by the others around it: a fee beside a payment, one column of two, a sum among sentences."""

import re
from collections.abc import Sequence
from decimal import Decimal

from bozza.countries.it.papers.expense_paper.roles import column_rank
from bozza.countries.it.papers.expense_paper.settlement import means_in
from bozza.countries.it.papers.expense_paper.sums import Sum, added, with_role
from bozza.documents.labelled.words import any_of, plain

_MONTHS = 12
_LARGEST_FEE = Decimal(6)
_PAID = any_of(
    r"pari a|ammonta|addebitat|versat|pagat|ricev|corrispost|incassat|donat|percepit|saldat|acquistat|affluit"
)


def weigh(sums: Sequence[Sum], *, through_a_bank: bool) -> None:
    for each in with_role(sums, "line", "total", "stated"):
        each.role = each.role if each.value else "figure"
    _mark_products(sums)
    if through_a_bank:
        _mark_fees(sums)
    _take_out_fees(sums)
    _keep_to_one_column(sums)
    _mark_unpaid(sums)
    if any(_PAID.search(plain(each.description)) for each in with_role(sums, "total")):
        # Beside what was paid, what was used is no charge.
        for each in with_role(sums, "line"):
            each.role = "figure" if re.search("consumat|fruit[aeio]\\b", plain(each.description)) else each.role
    dated = [each for each in with_role(sums, "total") if each.paid_on]
    if not with_role(sums, "line") and len({each.paid_on.day for each in dated if each.paid_on}) > 1:
        for each in dated:
            each.role = "line"
    if not with_role(sums, "line", "stated", "total"):
        # A paper about one sum need not say what it is.
        only = (
            with_role(sums, "subtotal")
            or with_role(sums, "rate")
            or [each for each in with_role(sums, "figure") if not each.in_prose and each.value]
        )
        if len({each.value for each in only}) == 1:
            only[-1].role = "total"
    if not with_role(sums, "line", "stated", "total"):
        _take_mentions(sums)
    if all(each.in_prose for each in with_role(sums, "line")):
        _weigh_prose(with_role(sums, "stated", "line"), with_role(sums, "total"))
    else:
        # Beside a table, a sentence only comments on it.
        for each in with_role(sums, "line"):
            each.role = "stated" if each.in_prose and each.passage.text[0].isupper() else each.role


def _mark_products(sums: Sequence[Sum]) -> None:
    """Twelve of 15 euros, and 180 euros, are the same sum."""
    for product in (each for each in sums if each.times > 1 or each.role == "rate"):
        value = product.value * (_MONTHS if product.role == "rate" else 1)
        for each in with_role(sums, "figure", "stated"):
            if (
                each is not product
                and each.value == value
                and not each.ruled_out
                and not with_role(sums, "line", "total")
            ):
                each.role, product.role = "total", "rate" if product.role == "rate" else "figure"


def _take_mentions(sums: Sequence[Sum]) -> None:
    """Where no words say what was charged, any sum that none rule out may be."""
    for each in with_role(sums, "figure"):
        each.role = "stated" if each.value and not each.ruled_out and len(each.passage.cells) == 1 else each.role


def _mark_fees(sums: Sequence[Sum]) -> None:
    """On the proof of a payment, a few euros beside the sum are the cost of paying, whatever they are called."""
    largest = max((abs(each.value) for each in sums), default=0)
    for each in with_role(sums, "line", "stated", "part"):
        if 0 < abs(each.value) <= _LARGEST_FEE < largest / 3 and not re.search(
            r"lavorat|cassa|bollo|contrib", plain(each.description)
        ):
            each.role = "fee"


def _take_out_fees(sums: Sequence[Sum]) -> None:
    """A row may give a sum, its fee, and the two together."""
    for line in with_role(sums, "line"):
        row = [each for each in sums if each.passage is line.passage]
        fees = added(with_role(row, "fee"))
        if net := [each for each in with_role(row, "part") if fees and each.value + fees == line.value]:
            line.role, net[0].role = "figure", "line"


def _keep_to_one_column(sums: Sequence[Sum]) -> None:
    """An account sets what was paid beside what was used, each in a column of its own."""
    lines = [each for each in with_role(sums, "line") if len(each.passage.headings) > 2 and len(each.passage.cells) > 2]
    for each in lines:
        others = (other for other in lines if other.passage.headings is each.passage.headings)
        if column_rank(each.heading) <= 0 < max(column_rank(other.heading) for other in others) - 2:
            each.role = "figure"


def _mark_unpaid(sums: Sequence[Sum]) -> None:
    """Where other rows say when they were paid, one that says only when it is due was not."""
    lines = with_role(sums, "line")
    for each in lines:
        if each.due and not each.paid_on and any(other.paid_on for other in lines):
            each.paid = "no"


def _likelihood(one: Sum) -> tuple[int, Decimal]:
    """That a sum in a sentence is what was paid: by the verb, the day and the means beside it."""
    signs = (_PAID.search(plain(one.description)), one.paid_on, means_in(one.description), one.role == "line")
    return sum(weight for weight, sign in zip((3, 2, 1, 1), signs, strict=True) if sign), one.value


def _weigh_prose(stated: Sequence[Sum], totals: Sequence[Sum]) -> None:
    """With no table, sentences give the lines. Only those of one sentence, or with days of their own, are added."""
    if not stated:
        return
    if totals:
        repeated = any(total.value == each.value for total in totals for each in stated)
        for each in stated:
            same = any(total.value == each.value for total in totals)
            each.role = (
                "total"
                if same
                else "figure"
                if each.value > max(total.value for total in totals)
                else "part"
                if repeated
                else "line"
            )
        return
    days = {each.paid_on.day for each in stated if each.paid_on}
    if len({each.value for each in stated}) == 1 and len(days) < 2:
        for each in stated:
            each.role = "total"
        return
    largest = max(stated, key=lambda each: each.value)
    whole = len(stated) > 2 and added(stated) == 2 * largest.value
    best = max(stated, key=_likelihood)
    for each in stated:
        each.role = "line" if whole or each.passage is best.passage or (each.paid_on and best.paid_on) else "stated"
    largest.role = "total" if whole else largest.role
