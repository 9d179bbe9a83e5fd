"""A value on its way to a cell, with the papers and answers that it rests on."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal

from bozza.core.money import money_text
from bozza.i18n import Text
from bozza.reconcile.document import Document, Excerpt
from bozza.rules.dossier import Provenance


@dataclass(frozen=True)
class Fact:
    """A value, and what it rests on. An open question that has no suggestion gives an empty one."""

    value: str
    sources: tuple[Provenance, ...] = ()

    @property
    def amount(self) -> Decimal:
        return Decimal(self.value or 0)

    @property
    def yes(self) -> bool:
        return self.value == "yes"

    @property
    def code(self) -> int:
        return int(self.value) if self.value.isdecimal() else 0

    def negated(self) -> "Fact":
        return replace(self, value=money_text(-self.amount))

    def because(self, note: Text, article: str | None = None) -> "Fact":
        first, *rest = self.sources or (Provenance(),)
        return replace(self, sources=(first.model_copy(update={"note": note, "article": article}), *rest))

    def given(self, *conditions: "Fact") -> "Fact":
        """The same value, resting also on these."""
        return replace(self, sources=self.sources + sources_of(conditions))


def as_read(excerpt: Excerpt) -> Fact:
    return Fact(excerpt.value, (excerpt.source,))


def mention(document: Document) -> Fact:
    """A paper as a whole, for a value that is in none of its boxes."""
    return Fact("", (Provenance(paper=document.id),))


def sources_of(facts: Iterable[Fact]) -> tuple[Provenance, ...]:
    return tuple(dict.fromkeys(source for fact in facts for source in fact.sources))
