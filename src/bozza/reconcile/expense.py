"""An expense: one record, whether it comes from papers or from a person. It holds facts, and no law."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Literal, NamedTuple

from bozza.i18n import Text
from bozza.reconcile.document import Document, Excerpt, Excerpts
from bozza.reconcile.facts import Fact
from bozza.rules.dossier import Provenance

# `traceable` is any means but cash, where the paper does not say which. A `tax_transfer` is the one that banks
# offer for works that earn a credit.
Means = Literal["cash", "traceable", "card", "cheque", "transfer", "tax_transfer"]


class Person(NamedTuple):
    """Someone whom a paper names, by whatever it gives."""

    code: Excerpt | None = None
    name: str = ""
    born: date | None = None


@dataclass(frozen=True, eq=False)
class Expense:
    """One payment, of one type, for one person. What is None or not sure is asked about, if it matters.

    `key` starts the keys of the questions about it. The instalments of one cost share theirs, and so their questions.
    `amount` is the part that is of this type: an `Excerpt` as it was read, or a `Fact` that is worked out already.
    `payer` is whom the paper is made out to, and `beneficiary` the pupil, the patient, the insured or the deceased.
    `paid_on` is a date, or only a year. `facts` are the further ones that the type needs, by their names.
    `co_payers` are any others whom it is made out to. `on_word`: it is a person's word, and no paper's.
    """

    type: str
    key: str
    amount: Excerpt | Fact | None
    documents: tuple[Document, ...] = ()
    payer: Person | None = None
    beneficiary: Person | None = None
    paid_on: Excerpt | None = None
    means: Excerpt | None = None
    facts: Excerpts = field(default_factory=lambda: Excerpts({}))
    type_sure: bool = True
    other_types: tuple[str, ...] = ()
    amounts_found: tuple[Decimal, ...] = ()
    co_payers: tuple[Person, ...] = ()
    on_word: bool = False

    @property
    def worked_out(self) -> bool:
        """Whoever gave its amount has also settled its year, its means of payment, and that it is the household's."""
        return isinstance(self.amount, Fact)

    @property
    def papers(self) -> tuple[str, ...]:
        return tuple(paper for document in self.documents for paper in document.ids)

    @property
    def sources(self) -> tuple[Provenance, ...]:
        if isinstance(self.amount, Excerpt):
            return (self.amount.source,)
        stated = self.amount.sources if self.amount else ()
        return stated or tuple(Provenance(paper=document.id) for document in self.documents)


class NoExpense(NamedTuple):
    """Papers that look like a cost and give none, such as a quote. Unless that is `sure`, the person is asked."""

    documents: tuple[Document, ...]
    reason: Text
    sure: bool = True
    likely_types: tuple[str, ...] = ()
    amounts_found: tuple[Decimal, ...] = ()
