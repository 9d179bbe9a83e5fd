"""Telling when two records, receipts or Sistema TS rows, are of the same purchase."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from bozza.countries.it.reconcile.kinds import PHARMACY
from bozza.reconcile.document import Document, Excerpt, Excerpts

Likeness = Literal["same", "probably", "possibly"]

# An export may show only the day of payment, and an invoice only the day of issue.
_LONGEST_WAIT_FOR_PAYMENT = 90
# A fee may be billed for each month of the year on one day.
_LONGEST_RUN = 12


class Trait(NamedTuple):
    """The values under which a record may appear elsewhere."""

    values: frozenset[str]
    sure: bool


@dataclass(frozen=True, eq=False)
class Bill:
    """A receipt or invoice, or the rows that an export has for one. `head` holds issuer, number and dates."""

    document: Document
    head: Excerpts
    rows: tuple[Excerpts, ...]
    traits: dict[str, Trait]

    @property
    def paid_on(self) -> Excerpt | None:
        return self.head.get("payment_date", "date")


class Match(NamedTuple):
    """A bill that may be the same purchase, and how well it agrees."""

    bill: Bill
    likeness: Likeness
    agreements: int


def receipt_bill(receipt: Document) -> Bill:
    fields = receipt.fields
    amounts = {fields[name].value for name in ("total", "eligible") if fields.amount(name)}
    corrected = "total" in fields and fields["total"].corrected
    if corrected and (charged := sum(item.amount("amount") for item in receipt.items)):
        # A copy of it, or its entry in Sistema TS, may have the total that it had before.
        amounts.add(f"{charged:.2f}")
    return Bill(receipt, fields, (), _traits(fields, Trait(frozenset(amounts), bool(fields.certain("total")))))


def export_bills(export: Document, listed: Sequence[Excerpts]) -> list[Bill]:
    """One document may have a row for each type of cost. Rows without a number are grouped by issuer and day."""
    grouped: dict[tuple[str | None, ...], list[Excerpts]] = defaultdict(list)
    names = ("tax_code", "issuer_vat", "issuer_name", "date", "payment_date", "number", "refund", "void", "head_row")
    for row in listed:
        grouped[tuple(row.value(name) for name in names)].append(row)
    bills = []
    for rows in grouped.values():
        total = sum((row.amount("amount") for row in rows), Decimal(0))
        health = sum((row.amount("amount") for row in rows if counts(row)), Decimal(0))
        amounts = Trait(frozenset(f"{a:.2f}" for a in (total, health) if a), all(row["amount"].sure for row in rows))
        bills.append(Bill(export, rows[0], tuple(rows), _traits(rows[0], amounts)))
    return bills


def counts(row: Excerpts) -> bool:
    """Type AA, other costs, earns nothing unless the list itself says that it does."""
    return row.value("type") != "AA" or row.value("deductible") == "yes"


def row_number(row: Excerpts) -> int:
    return (row["amount"].source.item or 0) + 1


def _traits(head: Excerpts, amounts: Trait) -> dict[str, Trait]:
    def trait(*names: str) -> Trait:
        excerpts = [head[name] for name in names if name in head]
        return Trait(
            frozenset(excerpt.value for excerpt in excerpts),
            # Another record of it may still have what a person corrected here.
            bool(excerpts) and all(excerpt.sure and not excerpt.corrected for excerpt in excerpts),
        )

    number = trait("number")
    digits = frozenset(filter(None, map(plain_number, number.values)))
    return {
        "issuer": trait("issuer_vat"),
        "date": trait("date", "payment_date"),
        "number": Trait(digits, number.sure and bool(digits)),
        "amount": amounts,
        "person": trait("tax_code", "payer_tax_code"),
    }


def plain_number(printed: str) -> str:
    """`0283/2025` and `FT 283` are one number."""
    parts = [part.lstrip("0") for part in re.findall(r"\d+", printed)]
    return "-".join([part for part in parts if not re.fullmatch(r"20[23]\d", part)] or parts)


def _compare(one: Bill, other: Bill) -> tuple[set[str], set[str]]:
    """The traits on which they agree, and those on which they surely differ."""
    same = {name for name, trait in one.traits.items() if trait.values & other.traits[name].values}
    differ = {name for name, trait in one.traits.items() if trait.sure and other.traits[name].sure} - same
    return same - {"person"}, differ


def _likeness(receipt: Bill, other: Bill, same: set[str], differ: set[str]) -> Likeness | None:
    in_export = bool(other.rows)
    if is_refund(receipt) != is_refund(other):
        return None
    if "number" in same and len(same) >= 3:
        if in_export or differ.isdisjoint(("person", "date")):
            return "same" if in_export or len({_year(receipt), _year(other)} - {""}) < 2 else "probably"
        # Numbering starts again each year, and a doctor's fee does not change.
        return "probably" if "person" not in differ and _year(receipt) == _year(other) else None
    if not differ:
        # Equal fees recur, so a day or a number that reads otherwise, however unsurely, may be another visit.
        unlike = [
            name
            for name in ("date", "number")
            if name not in same and all(bill.traits[name].values for bill in (receipt, other))
        ]
        if "date" not in same and "number" not in same and "amount" in same:
            return "probably" if len(same) == 2 and (in_export or not unlike) else "possibly"
        if unlike and not in_export and len(same) >= 2:
            return "probably"
        decisive = len(same) >= 2 and same != {"issuer", "date"}
        return "same" if decisive else "probably" if len(same) == 2 else "possibly" if same - {"issuer"} else None
    return _despite_one_difference(receipt, other, same, *differ) if len(same) >= 2 and len(differ) == 1 else None


def _despite_one_difference(receipt: Bill, other: Bill, same: set[str], differs: str) -> Likeness | None:
    in_export = bool(other.rows)
    if differs == "person":
        return None
    if differs == "number" and not in_export and _billed_in_one_go(receipt, other):
        return None
    if {"date", "amount"} <= same:
        # Tills and exports number the same sale in different ways; two papers that differ are two sales.
        return ("same" if in_export else "possibly") if differs == "number" else "probably"
    if differs == "date":
        return "probably" if in_export and _paid_later(receipt, other) else None
    return "possibly" if in_export and differs == "amount" else None


def _billed_in_one_go(one: Bill, other: Bill) -> bool:
    """Numbers of one run, for different things. An invoice and its own receipt are numbered apart."""
    first, second = (min(bill.traits["number"].values) for bill in (one, other))
    charged = [{item.certain("description") for item in bill.document.items} for bill in (one, other)]
    in_turn = first.isdecimal() and second.isdecimal() and abs(int(first) - int(second)) < _LONGEST_RUN
    return in_turn and all(each and None not in each for each in charged) and charged[0] != charged[1]


def _year(bill: Bill) -> str:
    return min(bill.traits["date"].values, default="")[:4]


def is_refund(bill: Bill) -> bool:
    return any(amount.startswith("-") for amount in bill.traits["amount"].values)


def _paid_later(receipt: Bill, other: Bill) -> bool:
    first, second = (date.fromisoformat(min(bill.traits["date"].values)) for bill in (receipt, other))
    return receipt.document.kind != PHARMACY and abs((first - second).days) <= _LONGEST_WAIT_FOR_PAYMENT


class BillIndex:
    """Finds a receipt's likes without comparing it with every record."""

    def __init__(self, bills: Iterable[Bill] = ()) -> None:
        self._by_key: dict[tuple[str, ...], list[Bill]] = defaultdict(list)
        for bill in bills:
            self.add(bill)

    def add(self, bill: Bill) -> None:
        shelves = ["any date", *([] if bill.traits["date"].sure else ["unknown date"])]
        for key in _keys(bill, shelves, ["any", "vague"] if _is_vague(bill) else ["any"]):
            self._by_key[key].append(bill)

    def matches(self, receipt: Bill, *, any_date: bool = False) -> list[Match]:
        """The closest first."""
        shelf = "any date" if any_date or not receipt.traits["date"].sure else "unknown date"
        keys = _keys(receipt, [shelf], ["any" if _is_vague(receipt) else "vague"])
        found = []
        for bill in dict.fromkeys(bill for key in keys for bill in self._by_key.get(key, ())):
            same, differ = _compare(receipt, bill)
            if likeness := _likeness(receipt, bill, same, differ):
                found.append(Match(bill, likeness, len(same)))
        return sorted(found, key=closeness)


def closeness(match: Match) -> tuple[int, int]:
    return ("same", "probably", "possibly").index(match.likeness), -match.agreements


def _is_vague(bill: Bill) -> bool:
    """Two bills that are sure of amount and number must share one of them to be alike; a day is not enough."""
    return not (bill.traits["amount"].sure and bill.traits["number"].sure)


def _keys(bill: Bill, amount_shelves: Sequence[str], day_shelves: Sequence[str]) -> Iterator[tuple[str, ...]]:
    values = {name: sorted(trait.values) for name, trait in bill.traits.items()}
    yield from ((day, also) for day in values["date"] for also in (*day_shelves, *values["amount"], *values["number"]))
    yield from ((issuer, number) for issuer in values["issuer"] for number in values["number"])
    yield from ((shelf, amount) for shelf in amount_shelves for amount in values["amount"])
