"""Which papers are about one cost: copies, an invoice and its transfers, a statement and its receipts."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import cached_property

from bozza.countries.it.expenses.telling.bill import Bill
from bozza.countries.it.expenses.telling.ranking import Ranking, rank
from bozza.reconcile.document import Document, conflict

_ASKING = ("invoice", "proforma", "notice")
_RANKS = ("transfer", "receipt", "invoice", "statement")
_DAYS_TO_CLEAR = 7


@dataclass(eq=False)
class Cost:
    """The papers that are about one cost.

    `bill` says what was charged, `payments` when it was paid, and `others` add nothing to the amount.
    """

    bill: Bill
    payments: list[Bill] = field(default_factory=list)
    credit_notes: list[Bill] = field(default_factory=list)
    others: list[Bill] = field(default_factory=list)

    @property
    def bills(self) -> list[Bill]:
        return [self.bill, *self.payments, *self.credit_notes, *self.others]

    @property
    def documents(self) -> tuple[Document, ...]:
        return tuple(each.document for each in self.bills)

    @cached_property
    def ranking(self) -> Ranking:
        return rank([self.bill, *self.payments])


def costs_of(bills: Sequence[Bill]) -> list[Cost]:
    """The best of a paper's copies stands for them."""
    costs: list[Cost] = []
    for bill in sorted(bills, key=_worth):
        if original := next((each for each in costs if _is_copy(each.bill, bill)), None):
            original.others.append(bill)
        else:
            costs.append(Cost(bill))
    for cost in [each for each in costs if each.bill.sort in ("transfer", "receipt", "credit_note")]:
        if invoice := _settled_by(cost.bill, costs):
            (invoice.credit_notes if cost.bill.sort == "credit_note" else invoice.payments).append(cost.bill)
            invoice.others += cost.others
            costs.remove(cost)
    for cost in sorted(costs, key=lambda each: (each.bill.sort == "statement", each.bill.total)):
        if whole := next((each for each in costs if each is not cost and _covers(each, cost)), None):
            whole.others += cost.bills
            costs.remove(cost)
    return costs


def may_repeat(cost: Cost, other: Cost) -> bool:
    """Whether a paper that was not joined to another of its type may still be about the same money."""
    one, two = cost.bill, other.bill
    if cost.ranking.name != other.ranking.name or conflict(one.fields, two.fields, "tax_code", "beneficiary_tax_code"):
        return False
    if one.sort == two.sort:
        undated = not (
            one.fields.get("payment_date", "date", "number") and two.fields.get("payment_date", "date", "number")
        )
        return one.total == two.total and undated and not conflict(one.fields, two.fields, "tax_year")
    strangers = one.issuer_words and two.issuer_words and not one.issuer_words & two.issuer_words
    lesser = _RANKS.index(one.sort) < _RANKS.index(two.sort) if {one.sort, two.sort} <= set(_RANKS) else False
    return lesser and (one.total == two.total or (not strangers and one.total < two.total and not other.payments))


def _worth(bill: Bill) -> tuple[bool, bool, float, str]:
    document = bill.document
    values = [excerpt for each in (document.fields, *document.items) for excerpt in each.by_name.values()]
    return (
        not document.corrected,
        "payment_date" not in bill.fields,
        sum(not each.sure for each in values),
        document.tag,
    )


def same_issuer(one: Bill, other: Bill) -> bool:
    numbers = one.fields.value("issuer_vat"), other.fields.value("issuer_vat")
    shared, fewest = one.issuer_words & other.issuer_words, min(len(one.issuer_words), len(other.issuer_words))
    return (all(numbers) and numbers[0] == numbers[1]) or (
        fewest > 0 and 3 * len(shared) >= 2 * fewest + (fewest > 1) * 0.5
    )


def _number(text: str | None) -> str:
    """`FE-164`, `0164` and `164/2025` are one invoice."""
    runs = re.findall(r"\d+", text or "")
    return next((run.lstrip("0") for run in runs if not re.fullmatch(r"20\d\d", run)), "".join(runs))


def _is_copy(one: Bill, other: Bill) -> bool:
    if (
        one.sort != other.sort
        or not one.document.items
        or conflict(one.fields, other.fields, "tax_code", "beneficiary_tax_code", "date", "tax_year", "reference")
    ):
        return False
    numbers = [_number(each.fields.value("number")) for each in (one, other)]
    if all(numbers):
        return numbers[0] == numbers[1] and (one.total == other.total or same_issuer(one, other))
    if one.total != other.total or conflict(one.fields, other.fields, "payment_date", "issuer_vat", "start_date"):
        return False
    # Two children's equal fees, paid on one day, differ in a name or in a code of the payment.
    words = [set(each.words.split()) for each in (one, other)]
    names = [{person.name.casefold() for person in each.people("beneficiary", "named")} for each in (one, other)]
    codes = [{word for word in each if word.isdigit() and len(word) > 13} for each in words]
    differ = any(all(pair) and not pair[0] & pair[1] for pair in (names, codes))
    return not differ and len(words[0] & words[1]) >= 0.8 * len(words[0] | words[1])


def _settled_by(payment: Bill, costs: Sequence[Cost]) -> Cost | None:
    reference = _number(payment.fields.value("reference"))
    matches = []
    for cost in costs:
        bill = cost.bill
        if bill is payment or not (_asks(bill) or (bill.sort == "receipt" and payment.sort == "transfer")):
            continue
        number = _number(bill.fields.value("number"))
        owed = bill.total - sum(each.total for each in cost.payments)
        cited, issued, equal = (
            bool(reference) and reference == number,
            same_issuer(bill, payment),
            payment.total == owed,
        )
        fits = payment.total <= owed or payment.sort == "credit_note"
        another = bool(reference and number) and not cited
        in_part = (
            issued and fits and not another and bill.sort in ("invoice", "statement") and payment.sort != "receipt"
        )
        near = _days_between(bill, payment) <= (_DAYS_TO_CLEAR if bill.sort == "receipt" else 120)
        if (
            (cited and (issued or equal or (fits and not conflict(bill.fields, payment.fields, "issuer_vat"))))
            or (equal and near and not another and (issued or _same_type(bill, payment)))
            or (in_part and near)
        ):
            matches.append((cited + issued + equal, bill.sort == "invoice", -_days_between(bill, payment), cost))
    return max(matches, key=lambda each: each[:3])[3] if matches else None


def _asks(bill: Bill) -> bool:
    """One with no title may be an invoice too."""
    untitled = not bill.fields.certain("sort") and not any("paid_on" in each.values for each in bill.of("line"))
    return bill.sort in _ASKING or (untitled and "tax_year" not in bill.fields)


def _same_type(one: Bill, other: Bill) -> bool:
    if conflict(one.fields, other.fields, "beneficiary_tax_code") or (
        other.sort == "receipt" and conflict(one.fields, other.fields, "issuer_vat")
    ):
        return False
    names = rank([one]).name, rank([other]).name
    return names[0] == names[1] or (names[1] is None and other.sort == "transfer")


def _day(bill: Bill) -> date | None:
    value = bill.fields.value("payment_date", "date") or next(
        (each.values.value("paid_on") for each in bill.of("line")), None
    )
    return date.fromisoformat(value) if value else None


def _days_between(one: Bill, other: Bill) -> int:
    days = _day(one), _day(other)
    return abs((days[0] - days[1]).days) if days[0] and days[1] else 0


def _covers(whole: Cost, part: Cost) -> bool:
    """Whether a statement lists the other paper's payment, or an invoice has taken the place of a request."""
    one, other = whole.bill, part.bill
    if other.sort in ("proforma", "notice", "quote"):
        return (
            one.sort in ("invoice", "receipt")
            and one.total == other.total
            and same_issuer(one, other)
            and _days_between(one, other) < 25
        )
    if other.sort not in ("invoice", "receipt", "transfer", "statement") or one.sort not in (
        "statement",
        "receipt",
        "transfer",
    ):
        return False
    if whole.ranking.name != part.ranking.name and not (part.ranking.name is None and same_issuer(one, other)):
        return False
    day = _day(part.payments[0] if part.payments else other)
    listed = [
        (abs(each.amount), date.fromisoformat(paid))
        for each in one.of("line")
        if (paid := each.values.value("paid_on"))
    ]
    if day is None or (
        conflict(one.fields, other.fields, "beneficiary_tax_code") and len(one.people("beneficiary", "named")) < 2
    ):
        return False
    if len(listed) > 1:
        return any(amount == other.total and abs((paid - day).days) <= _DAYS_TO_CLEAR for amount, paid in listed)
    yearly = one.sort != "transfer" and one.fields.value("tax_year") == str(day.year) and "tax_year" not in other.fields
    return (
        yearly
        and (one.sort == "statement" or other.sort == "transfer")
        and one.total >= other.total > Decimal()
        and (same_issuer(one, other) or (other.sort == "transfer" and whole.ranking.name == "alimony"))
    )
