"""Health and veterinary costs: each purchase once, whether it is on a receipt, in Sistema TS, or both."""

from collections import Counter
from collections.abc import Sequence

from bozza.countries.it.reconcile.bills import Bill, BillIndex, Match, closeness, export_bills, receipt_bill
from bozza.countries.it.reconcile.costs import Cost, costs_in_export, costs_on_receipt
from bozza.countries.it.reconcile.kinds import PHARMACY, RECEIPT
from bozza.countries.it.reconcile.screening import REACH, People, belongs, in_year
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document

_TWICE = tr("These two papers look alike. Are they two copies of the same cost?")
_IN_EXPORT = tr("Is the cost on the first paper already in the Sistema Tessera Sanitaria list (entry {row})?")
_IS_HEALTH = tr(
    "I do not recognise this receipt. Is it for a deductible health cost of {year}, yours or a dependant's?"
)
_OTHER_PERSON = tr(
    "Some costs are of a person who is not listed as your dependant, and were left out. If they are one, add "
    "the CU or the pre-filled return that lists them."
)
_NO_EXPORT = tr(
    "Download your list of costs from Sistema Tessera Sanitaria: it may hold some whose receipt you do not have."
)
_TOTAL_DIFFERS = tr("The rows of this list do not add up to its total. Download it again in full, or check the costs.")


def health_costs(
    case: Case, exports: Sequence[Document], receipts: Sequence[Document], household: People
) -> list[Cost]:
    listed = _listed_once(case, exports, household)
    bills = _without_copies(case, receipts)
    receipt_of = _pair(case, bills, listed)
    costs = []
    for entry in listed:
        receipt = receipt_of.get(entry)
        if _paid_in_year(case, entry):
            costs += costs_in_export(case, entry, receipt.document if receipt else None)
        elif receipt:
            case.set_aside(receipt.document, "wrong year")
    paired = set(receipt_of.values())
    for bill in bills:
        if bill not in paired and _is_claimable(case, bill, household):
            costs += costs_on_receipt(case, bill.document)
    if any(case.usages[document.id].why == "other person" for document in (*exports, *receipts)):
        case.checklist.append(_OTHER_PERSON)
    if not listed:
        case.checklist.append(_NO_EXPORT)
    return costs


def _paid_in_year(case: Case, entry: Bill) -> bool:
    """The day of payment sets the year. A row without one is taken to be of the year of its export."""
    return entry.paid_on is None or entry.paid_on.value.startswith(str(case.year))


def _is_claimable(case: Case, bill: Bill, household: People) -> bool:
    """What surely rules a receipt out is looked at first, so that nothing is asked about it."""
    receipt, paid_on = bill.document, bill.paid_on
    if paid_on and paid_on.sure and not in_year(case, receipt, paid_on):
        return False
    if receipt.kind == RECEIPT:
        text = _IS_HEALTH.format(year=case.year)
        if not (claimed := case.ask_about(receipt, "health", text, REACH[RECEIPT], likely=False)):
            case.set_aside(receipt, "irrelevant")
        return claimed
    code = receipt.fields.get("tax_code")
    theirs = belongs(case, receipt, [code] if code else [], household, likely_if_unnamed=receipt.kind != PHARMACY)
    return theirs and in_year(case, receipt, paid_on)


def _listed_once(case: Case, exports: Sequence[Document], household: People) -> list[Bill]:
    """The household's entries. Two downloads may overlap, while equal rows within one are separate costs."""
    listed: list[Bill] = []
    seen: Counter[tuple[object, ...]] = Counter()
    source: dict[tuple[object, ...], Document] = {}
    for export in exports:
        entries = _household_entries(case, export, household)
        fresh, here = [], Counter[tuple[object, ...]]()
        for entry in entries:
            identity = _identity(entry)
            here[identity] += 1
            source.setdefault(identity, export)
            if here[identity] > seen[identity]:
                fresh.append(entry)
        seen |= here
        listed += fresh
        if entries and not fresh:
            case.set_aside(export, "duplicate", source[_identity(entries[0])])
        elif fresh and not any(_paid_in_year(case, entry) for entry in fresh):
            case.set_aside(export, "wrong year")
        elif fresh and "total_mismatch" in export.warnings:
            case.ask_to_check(f"{export.tag}.complete", _TOTAL_DIFFERS, REACH[export.kind], export.ids)
    return listed


def _identity(entry: Bill) -> tuple[object, ...]:
    paid_on = entry.paid_on.value if entry.paid_on else None
    return paid_on, *(entry.traits[name].values for name in ("issuer", "number", "amount"))


def _household_entries(case: Case, export: Document, household: People) -> list[Bill]:
    entries = export_bills(export)
    codes = [entry.head["tax_code"] for entry in entries if "tax_code" in entry.head]
    if not belongs(case, export, codes, household):
        return []
    theirs = [entry for entry in entries if entry.head.certain("tax_code") in (None, *household)]
    return theirs or entries


def _without_copies(case: Case, receipts: Sequence[Document]) -> list[Bill]:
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
    return case.ask(f"{receipt.tag}.{topic}", text, REACH[receipt.kind], papers, suggested=suggested).yes


def _pair(case: Case, receipts: Sequence[Bill], listed: Sequence[Bill]) -> dict[Bill, Bill]:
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
        row = (match.bill.head["amount"].source.item or 0) + 1
        if _confirmed(case, bill, match, f"listed.{match.bill.document.tag}.{row}", _IN_EXPORT.format(row=row)):
            receipt_of[match.bill] = bill
            paired.add(bill)
    return receipt_of
