"""Returns, voids and credit notes: each takes back what the sale that it reverses had added, and no more."""

from collections.abc import Sequence
from decimal import Decimal

from bozza.core.money import money_text
from bozza.countries.it.reconcile.bills import Bill, is_refund, plain_number
from bozza.countries.it.reconcile.costs import VET_CODE, Cost, care_on, code_of
from bozza.countries.it.reconcile.listed_costs import REFUNDED
from bozza.reconcile.document import conflict
from bozza.reconcile.facts import Fact, as_read


def sale_reversed_by(refund: Bill, bills: Sequence[Bill]) -> Bill | None:
    """The one whose number it cites, or else an earlier one of the same issuer for the same amount."""
    sales = [
        bill for bill in bills if not is_refund(bill) and not conflict(refund.head, bill.head, "issuer_vat", "tax_code")
    ]
    cited, day = plain_number(refund.head.value("reference") or ""), refund.head.value("date")
    sales = [bill for bill in sales if not day or min(bill.traits["date"].values, default=day) <= day]
    sales.sort(key=lambda bill: max(bill.traits["date"].values, default=""), reverse=True)
    named = [bill for bill in sales if cited in bill.traits["number"].values]
    alike = [
        bill
        for bill in sales
        if _is_whole(refund, bill) and bill.traits["issuer"].values & refund.traits["issuer"].values
    ]
    return next(iter(named or alike), None)


def _is_whole(refund: Bill, sale: Bill) -> bool:
    total = sum(row.amount("amount") for row in sale.rows) if sale.rows else sale.head.amount("total")
    return -refund.head.amount("total") == total


def taken_back(refund: Bill, sale: Bill, counted: Sequence[Cost]) -> list[Cost] | None:
    """`counted` is what the sale still adds. None if the refund's own amounts are too unsure to say."""
    total, care = refund.head.get("total"), care_on(refund.document)
    left: dict[int, Decimal] = {}
    for code, fact in counted:
        left[code] = left.get(code, Decimal()) + fact.amount
    if total and _is_whole(refund, sale):
        amounts = left
    elif total and care and care.sure:
        amounts = {VET_CODE: -refund.head.amount("vet_deductible")} | {code_of(refund.document): -Decimal(care.value)}
    else:
        return None
    sources = as_read(total).sources
    return [
        Cost(code, Fact(money_text(-min(amounts.get(code, Decimal()), most)), sources).because(REFUNDED))
        for code, most in left.items()
    ]
