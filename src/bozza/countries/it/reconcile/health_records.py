"""Health and veterinary costs as expense records."""

from collections.abc import Iterable

from bozza.countries.it.reconcile.costs import VET_CODE, Cost
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.expense import Expense, Person


def as_expenses(costs: Iterable[Cost], documents: Iterable[Document]) -> list[Expense]:
    by_id = {paper: document for document in documents for paper in document.ids}
    expenses = []
    for code, fact in costs:
        cited = tuple(dict.fromkeys(by_id[source.paper] for source in fact.sources if source.paper))
        first = next(source for source in fact.sources if source.paper)
        row = cited[0].items[first.item] if first.item is not None else Excerpts({})
        named = row.get("tax_code") or cited[0].fields.get("tax_code")
        payer = Person(named) if named and named.sure else None
        expenses.append(Expense("vet" if code == VET_CODE else "health", cited[0].tag, fact, cited, payer))
    return expenses
