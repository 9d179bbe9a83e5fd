"""One purchase on two papers, or on a paper and in Sistema TS. Where that is not sure, the person is asked."""

from collections.abc import Sequence

from bozza.countries.it.reconcile.bills import Bill, BillIndex, Match, closeness, receipt_bill, row_number
from bozza.countries.it.reconcile.costs import cells_for, code_of
from bozza.countries.it.reconcile.kinds import PHARMACY
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document

_TWICE = tr("These two papers look alike. Are they two copies of the same cost?")
_IN_EXPORT = tr("Is the cost on the first paper already in the Sistema Tessera Sanitaria list (entry {row})?")


def without_copies(case: Case, receipts: Sequence[Document]) -> list[Bill]:
    index, kept = BillIndex(), []
    for bill in map(receipt_bill, receipts):
        original = next((match.bill for match in index.matches(bill) if _is_copy(case, bill, match)), None)
        if original:
            case.set_aside(bill.document, "duplicate", original.document)
        else:
            index.add(bill)
            kept.append(bill)
    return kept


def _is_copy(case: Case, bill: Bill, match: Match) -> bool:
    other = match.bill.document
    return _confirmed(case, bill, match, f"copy.{other.tag}", _TWICE)


def _confirmed(case: Case, bill: Bill, match: Match, topic: str, text: Text) -> bool:
    if match.likeness == "same":
        return True
    receipt = bill.document
    papers, suggested = (receipt.id, match.bill.document.id), "yes" if match.likeness == "probably" else "no"
    return case.ask(
        f"{receipt.tag}.{topic}", text, cells_for(code_of(receipt)), papers, suggested=suggested, shared=True
    ).yes


def pair(case: Case, receipts: Sequence[Bill], listed: Sequence[Bill]) -> dict[Bill, Bill]:
    """The receipt of each entry that has one: one to one, the closest pairs first."""
    index = BillIndex(listed)
    candidates = [
        (bill, match) for bill in receipts for match in index.matches(bill, any_date=bill.document.kind != PHARMACY)
    ]
    receipt_of: dict[Bill, Bill] = {}
    paired: set[Bill] = set()
    for bill, match in sorted(candidates, key=lambda candidate: closeness(candidate[1])):
        if bill in paired or match.bill in receipt_of:
            continue
        row = row_number(match.bill.head)
        if _confirmed(case, bill, match, f"listed.{match.bill.document.tag}.{row}", _IN_EXPORT.format(row=row)):
            receipt_of[match.bill] = bill
            paired.add(bill)
    return receipt_of
