"""A paper about a home may charge each of its owners on a line of their own."""

import re
from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.telling.bill import Bill
from bozza.reconcile.document import Excerpts
from bozza.reconcile.expense import Expense, NoExpense


def without_co_owners(records: list[Expense | NoExpense], household: Collection[str]) -> list[Expense | NoExpense]:
    """One cost's records, less those of owners outside the family. Any doubt leaves them all, to be asked about."""
    own: list[tuple[Expense, Decimal]] = []
    whole = Decimal()
    for each in records:
        if isinstance(each, NoExpense) or expense_types()[each.type].unit != "home" or each.payer != each.beneficiary:
            return records
        if not (each.payer and each.payer.code and each.payer.code.sure and each.amount):
            return records
        whole += Decimal(each.amount.value)
        if each.payer.code.value in household:
            own.append((each, Decimal(each.amount.value)))
    if len(own) in (0, len(records)) or not whole:
        return records
    return [_with_share(each, round(100 * paid / whole)) if each.type == "estate_agent" else each for each, paid in own]


def _with_share(record: Expense, percent: int) -> Expense:
    """Buyers share one cap, by what they own. What each paid only suggests that, unless their line agrees."""
    bill = Bill(record.documents[0])
    said = " ".join(each.values.value("description") or "" for each in bill.of("line") if each.person == record.payer)
    fractions = re.findall(r"(?<![\d/])(\d)/([1-9])(?![\d/])", said)
    agreed = any(100 * int(part) == percent * int(of) for part, of in fractions) or re.search(rf"\b{percent} ?%", said)
    share = bill.derived("share", str(percent), sure=bool(agreed))
    return replace(record, facts=Excerpts({**record.facts.by_name, "share": share}))
