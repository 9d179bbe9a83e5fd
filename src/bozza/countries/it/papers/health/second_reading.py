"""A bill for care as the general reader sees it. That one knows tables and prose, where a till's rows fall short."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from bozza.core.reading import Field
from bozza.countries.it.papers.expense_paper import settlement
from bozza.countries.it.papers.expense_paper.facts import paper_on
from bozza.countries.it.papers.expense_paper.sorts import UTILITY_BILL
from bozza.countries.it.papers.expense_paper.sums import added, with_role
from bozza.documents.labelled.entries import TillRow
from bozza.documents.labelled.values import present
from bozza.documents.source import Page


def is_more_than_a_bill(pages: Sequence[Page]) -> bool:
    """A quote, or a bill that was paid in part or over several years, is left to the general reader."""
    paper = paper_on(*pages)
    if paper.titled and paper.titled.sort in ("quote", "proforma", "notice"):
        return True
    if any(each.role == "balance" and each.value for each in paper.sums):
        return True
    days = (each.paid_on for each in paper.sums if each.role != "figure")
    # In a table, a day with no label may be that of the visit.
    paid = (
        each
        for each in days
        if each and (each.meaning == "paid" or len(each.passage.amounts) > 1 == len(each.passage.cells))
    )
    return len({each.day.year for each in paid}) > 1


class SecondReading:
    """The total and the charges, to check the first reading by."""

    def __init__(self, pages: Sequence[Page]) -> None:
        paper = paper_on(*pages)
        self._sums = paper.account.sums
        stated = present(total=paper.account.total, paid=settlement.paid(paper.passages)) | paper.dates
        self.fields = {} if paper.titled and paper.titled.sort == UTILITY_BILL else stated

    @property
    def charges(self) -> list[TillRow]:
        return [
            TillRow(each.description, (each.amount,), each.passage.span, each.passage.page)
            for each in with_role(self._sums, "line", "stamp")
            if each.times == 1
        ]

    def days(self, first: Mapping[str, Field]) -> dict[str, Field]:
        """A day of payment that only this reading finds matters if it is of another year, and then is asked about."""
        issued, paid = first.get("date") or self.fields.get("date"), self.fields.get("payment_date")
        later = paid.doubted() if paid and issued and paid.value[:4] > issued.value[:4] else None
        return present(date=issued, payment_date=later)

    @property
    def is_unpaid(self) -> bool:
        """It says so, or falls due in the next year and does not say that it was paid."""
        paid, issued, due = map(self.fields.get, ("paid", "date", "due_date"))
        if "payment_date" in self.fields or (paid and paid.value == "yes"):
            return False
        return bool((paid and paid.sure) or (issued and due and due.value[:4] > issued.value[:4]))

    def adds_up_to(self, total: Field) -> bool:
        lines, whole = added(with_role(self._sums, "line")), Decimal(total.value)
        tax, stamp = (added(with_role(self._sums, role)) for role in ("tax", "stamp"))
        return bool(lines) and whole - lines in (0, tax, stamp, tax + stamp)

    def total(self, first: Field | None) -> Field | None:
        """Two readings that agree vouch for each other. Of two that differ, the one that the lines add up to stands."""
        second = self.fields.get("total")
        if not (first and second and second.sure):
            return first or second
        if first.value == second.value:
            rivals = with_role(self._sums, "total", "payment", "balance")
            return first if first.sure or any(each.value != Decimal(first.value) for each in rivals) else second
        if any(each.value < 0 for each in self._sums):
            # An advance that was taken off may be of this year too.
            return first
        if self.adds_up_to(second) and not self.adds_up_to(first):
            return second if not first.sure or Decimal(first.value) in self._lines else first.doubted()
        return first if first.sure else second.doubted()

    @property
    def _lines(self) -> set[Decimal]:
        return {each.value for each in with_role(self._sums, "line")}
