"""The layout that Sistema TS itself exports: a head row for each payment, then a row for each of its items."""

from collections.abc import Sequence
from decimal import Decimal

from bozza.core.money import money_text
from bozza.core.reading import Field
from bozza.countries.it.papers.ts_export.columns import YES, expense_type
from bozza.countries.it.papers.ts_export.rows import Cells, Item, cell_amount, expense
from bozza.documents.layout import fold

_REFUND = ("refund", "refund_type", "refund_amount")


def payment_items(head: Cells, lines: Sequence[Cells]) -> tuple[list[Item], bool]:
    """The items of one payment, and whether they come to its total. A head without items is its own item."""
    shared = {role: text for role, text in head.items() if role not in (*_REFUND, "amount", "type", "deductible")}
    priced = [line for line in (head, *lines) if "amount" in line] or [head | {"amount": head["total"]}]
    items = [expense(shared | {role: line[role] for role in line if role not in _REFUND}) for line in priced]
    refunds = [line for line in lines if _refunded(line)] or [line for line in (head,) if _refunded(line)]
    for refund in refunds:
        _take_back(items, _refunded(refund), expense_type(refund.get("refund_type") or refund.get("type", "")))
    if not refunds and any(fold(line.get("refund", "")) in YES for line in (head, *lines)):
        items = [item | {"refunded": item["amount"].doubted()} for item in items]
    summed = sum(Decimal(item["amount"].value) for item in items)
    return items, "total" not in head or summed == cell_amount(head["total"])


def _refunded(line: Cells) -> Decimal:
    return abs(cell_amount(line["refund_amount"])) if "refund_amount" in line else Decimal()


def _take_back(items: Sequence[Item], refund: Decimal, sort: str | None) -> None:
    """From the items of its type first. Among items that count differently, any other choice is a guess."""

    def value(item: Item, name: str) -> str | None:
        return item[name].value if name in item else None

    alike = len({value(item, "deductible") for item in items}) == 1
    for item in sorted(items, key=lambda item: (value(item, "type") != sort, value(item, "deductible") == "no")):
        earlier = Decimal(value(item, "refunded") or 0)
        if (share := min(refund, Decimal(item["amount"].value) - earlier)) > 0:
            item["refunded"] = Field(value=money_text(earlier + share), sure=alike or value(item, "type") == sort)
            refund -= share
