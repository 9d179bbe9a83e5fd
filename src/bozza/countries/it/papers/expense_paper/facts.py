"""All that one paper says, put together as a reading."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property, lru_cache
from typing import NamedTuple

from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.expense_paper import heading, settlement
from bozza.countries.it.papers.expense_paper.adding import said_to_be_deductible, settle
from bozza.countries.it.papers.expense_paper.days import Day, days_in
from bozza.countries.it.papers.expense_paper.names import is_minor_child, is_surname, year_of
from bozza.countries.it.papers.expense_paper.pages import passages
from bozza.countries.it.papers.expense_paper.parties import Party, parties, tells_who_paid
from bozza.countries.it.papers.expense_paper.parts import Part
from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.countries.it.papers.expense_paper.rows import across, sums_in
from bozza.countries.it.papers.expense_paper.sorts import UTILITY_BILL, Titled, sort_of
from bozza.countries.it.papers.expense_paper.sums import Sum
from bozza.countries.it.papers.expense_paper.weighing import weigh
from bozza.documents.labelled.values import present
from bozza.documents.labelled.words import plain
from bozza.documents.source import Page

NAME = "it.expense_paper"

_CHARGED = ("line", "stated", "total", "payment", "deductible", "rate", "extra")
_MOST_NOTES = 160
_FIRST_YEAR = 2000
_SHORT, _LONG = 16, 28
_PARTICLES = ("del", "della", "dei", "degli", "dal", "dalla")


class Account(NamedTuple):
    """A paper's sums once they are weighed against each other, and whether its lines add up to its total."""

    sums: list[Sum]
    deductible: Field | None
    total: Field | None
    adds_up: bool


class ExpensePaper:
    """Nothing is read twice by OCR until its account or dates are asked for, so that recognising a page stays cheap."""

    def __init__(self, pages: Sequence[Page]) -> None:
        self.pages = pages
        self.passages = passages(pages)
        self._above = dict(zip(self.passages, [None, *self.passages], strict=False))

    @cached_property
    def titled(self) -> Titled | None:
        return sort_of(self.passages)

    @property
    def _title(self) -> Titled:
        return self.titled or Titled("statement", None)

    @cached_property
    def _days(self) -> dict[Passage, list[Day]]:
        return {each: list(days_in(each, self._above[each])) for each in self.passages}

    @cached_property
    def days(self) -> list[Day]:
        return [day for days in self._days.values() for day in days]

    @cached_property
    def sums(self) -> list[Sum]:
        found: list[Sum] = []
        tops: list[Day] = []
        for each in self.passages:
            days = self._days[each]
            if not each.amounts and (len(each.cells) == 1 or len(days) > 1):
                apart = len({day.span.box.left for day in days}) == len(days) <= len(each.cells)
                tops = days if apart and all(day.meaning in ("paid", "bare") for day in days) else []
            found += across(each, tops) or sums_in(each, days, self._above[each])
        return found

    @cached_property
    def parties(self) -> list[Party]:
        people = parties(self.passages, self.days)
        head = set(self.passages[0].plain.split()) if self.passages else set()
        unnamed = [each for each in people if each.code and not each.parts]
        if self.titled and self.titled.sort == "lease" and len(unnamed) == 2 == sum(bool(each.code) for each in people):
            unnamed[0].parts, unnamed[1].parts = ["landlord"], ["tenant"]
        for each in unnamed:
            # A letter is headed by who writes it.
            each.parts = (
                ["issuer"] if head and head == set(plain(each.name).split()) and len(people) > 1 else each.parts
            )
        if self.titled and self.titled.sort == "transfer":
            # Whoever signs a bank's form orders the payment.
            for each in people:
                each.parts = ["payer" if part == "issuer" and each.code else part for part in each.parts]
        return people

    @cached_property
    def account(self) -> Account:
        titled = self._title
        sums = [copy(each) for each in self.sums]
        if titled.sort == UTILITY_BILL:
            return Account(sums, None, None, adds_up=False)
        weigh(
            sums,
            through_a_bank=heading.is_through_a_bank(self.passages, titled),
            sets_terms=titled.sort in ("lease", "lease_registration", "court_order"),
        )
        deductible = said_to_be_deductible(sums)
        return Account(sums, deductible, *settle(sums))

    def reading(self) -> Reading:
        titled, numbers = self._title, tuple(page.number for page in self.pages)
        if titled.sort == UTILITY_BILL:
            return Reading(warnings=(UTILITY_BILL,), pages=numbers)
        title = titled.title
        fields = present(
            sort=title.span.field(title.page, titled.sort, sure=True)
            if title
            else Field(value=titled.sort, sure=self.titled is not None),
            number=heading.number(self.passages, titled),
            reference=heading.reference(self.passages, titled),
            tax_year=heading.year_covered(self.passages, titled),
            total=self.account.total,
            deductible=self.account.deductible,
            payment=Field(value="traceable", sure=True)
            if titled.sort == "transfer"
            else settlement.means(self.passages),
            paid=settlement.paid(self.passages),
        )
        fields |= heading.issuer(self.passages, titled) | self.dates | self._codes()
        items = (*self._amounts(), *self._people(), *self._notes())
        return Reading(kind=NAME, fields=fields, items=items, pages=numbers)

    @cached_property
    def dates(self) -> dict[str, Field]:
        titled, sums = self._title, self.account.sums
        listed = {each.paid_on for each in sums if each.role in ("line", "payment")}
        own = [each for each in self.days if each not in listed]
        paid = [each for each in own if each.meaning == "paid"]
        paid = [each.paid_on for each in sums if each.role == "total" and each.paid_on] + paid
        cited = [
            each
            for each in own
            if titled.sort == "transfer"
            and re.search(r"\bf(?:att|t\b)", each.passage.plain)
            and each.meaning == "issue"
        ]
        dated = [each for each in own if each not in cited and each.day.year >= _FIRST_YEAR]
        # A letter's own date has no label, and is its latest.
        bare = max(
            (each for each in dated if each.meaning == "bare"), key=lambda each: (each.day, each.alone), default=None
        )
        issued = heading.labelled(dated, "issue") or bare or heading.labelled(dated, "printed")
        days = {
            "date": issued,
            "start_date": heading.labelled(own, "start"),
            "end_date": heading.labelled(own, "end"),
            "contract_date": heading.labelled(own, "contract"),
            "due_date": heading.labelled(own, "due"),
        }
        # A date that nothing introduces, among those of other years, may be anything's.
        loose = bare if bare and not bare.alone and any(each.day.year == bare.day.year - 1 for each in dated) else None
        loose = bare if bare and not bare.alone and _is_in_passing(bare, titled) else loose
        if issued and not paid and any(each.meaning == "bare" and each.day.year > issued.day.year for each in dated):
            # A later day with no label may be the stamp of its payment.
            loose = issued
        fields = {name: day.field(self.days, sure=day is not loose) for name, day in days.items() if day}
        return fields | (
            {"payment_date": paid[0].field(self.days, sure=len({each.day.year for each in paid}) == 1)} if paid else {}
        )

    def _codes(self) -> dict[str, Field]:
        def first(*parts: Part) -> Field | None:
            # Of a student and a parent who are both said to pay, it is the parent.
            found = [each for part in parts for each in self.parties if each.code and part in each.parts]
            return next(
                (each.code for each in sorted(found, key=lambda each: "beneficiary" not in parts and _is_young(each))),
                None,
            )

        unnamed = [each for each in self.parties if each.code and not each.parts]
        # Of people with no label, the paper is addressed to the first, unless that is a child.
        unnamed.sort(key=_is_young)
        holder = first("customer", "tenant") or first("payer") or (unnamed[0].code if unnamed else None)
        payer = first("payer")
        held_by_a_child = any(each.code == holder and _is_young(each) for each in self.parties)
        if not payer and held_by_a_child and unnamed and not _is_young(unnamed[0]) and not first("landlord"):
            payer = unnamed[0].code
        enrolled = [each for each in self.parties if each.code and "customer" in each.parts and _is_young(each)]
        beneficiary = first("beneficiary") or next(
            (each.code for each in (*unnamed[::-1], *enrolled) if each.code not in (holder, payer)), None
        )
        if holder and beneficiary and is_minor_child((payer or holder).value, beneficiary.value, year_of(self.dates)):
            holder, payer, beneficiary = beneficiary, None, payer or holder
        return present(
            tax_code=holder or beneficiary,
            payer_tax_code=payer if payer != holder else None,
            beneficiary_tax_code=beneficiary,
        )

    def _amounts(self) -> Iterator[dict[str, Field]]:
        rows = {passage: number for number, passage in enumerate(self.passages, 1)}
        for each in self.account.sums:
            checked = (self.account.adds_up and each.role != "deductible") or each.role not in _CHARGED
            item = _said(
                role=each.role,
                description=each.description,
                heading=each.heading,
                row=str(rows[each.passage]),
                paid=each.paid or "",
            )
            item["amount"] = each.amount.field(
                sure=checked or (not each.guessed and each.amount.is_legible()), value=each.value
            )
            if each.times > 1:
                item |= _said(times=str(each.times))
            if each.paid_on and each.role in _CHARGED:
                item["paid_on"] = each.paid_on.field(self.days)
            if each.role in ("line", "payment"):
                means = settlement.means_in(each.description)
                item |= _person(self._named_for(each)) | _said(payment=means.pop() if len(means) == 1 else "")
            yield item

    def _named_for(self, line: Sum) -> Party | None:
        """Whom a line names, by a first name at least, or else the last of several people who head their own lines."""
        people = [each for each in self.parties if not {"issuer", "worker", "recipient", "deceased"} & set(each.parts)]
        passage, words = line.passage, set(plain(f"{line.description} {line.heading}").split())
        # A sentence names who paid, and a row whom it is for.
        if len(passage.cells) == 1 and (len(passage.span.words) > _SHORT or tells_who_paid(passage)):
            people = [each for each in people if not {"customer", "payer"} & set(each.parts)]
        shared = [*_PARTICLES, *(word for each in self.parties for word in plain(each.name).split())]
        named = [each for each in people if words & _own_words(each, shared)]
        if named:
            return None if sum(map(_is_young, named)) > 1 else named[0]
        served = [each for each in people if not {"customer", "payer", "landlord", "tenant"} & set(each.parts)]
        served = [each for each in served if not each.code or each.code != self._codes().get("tax_code")]
        earlier = self.passages[: self.passages.index(passage)] if len(served) > 1 else []
        if not any(each.amounts for each in self._between(served)):
            # Children who are listed together head no lines of their own.
            return None
        for place in reversed(earlier):
            if named := [each for each in served if place in each.places]:
                return named[0] if len(named) == 1 else None
        return None

    def _between(self, people: Sequence[Party]) -> list[Passage]:
        rows = [self.passages.index(place) for each in people for place in each.places]
        return self.passages[min(rows, default=0) : max(rows, default=0)]

    def _people(self) -> Iterator[dict[str, Field]]:
        for each in self.parties:
            for part in each.parts or ["other"]:
                yield _said(role="party", party=part if each.parts else "named") | _person(each)

    def _notes(self) -> Iterator[dict[str, Field]]:
        rows = {each.passage for each in self.account.sums if len(each.passage.cells) > 1 and each.role == "line"}
        worded = [each for each in self.passages if each not in rows and re.search(r"[a-z]{3}", each.plain)]
        # Long small print speaks of every kind of cost.
        worded = [
            each
            for each in worded
            if not each.is_small_print or len(each.span.words) <= _LONG or (self.titled and self.titled.sort == "lease")
        ]
        for each in worded[:_MOST_NOTES]:
            yield _said(role="note", description=each.text)


def _is_in_passing(day: Day, titled: Titled) -> bool:
    """In a sentence that is neither the title, nor about a sum, nor a letter's place and date."""
    passage = day.passage
    return (
        passage is not titled.title
        and not passage.amounts
        and not re.search(r", (?:l[iì],? |il )?$", passage.text[: day.start])
    )


def _own_words(party: Party, shared: Sequence[str]) -> set[str]:
    """The tax code, and the parts of a name that nobody else on the paper has."""
    words = (word for word in plain(party.name).split() if shared.count(word) == 1 and len(word) > 2)
    return {word for word in words if not is_surname(word, party.code)} | (
        {party.code.value.lower()} if party.code else set()
    )


def _is_young(party: Party) -> bool:
    return party.birth is not None and party.birth.year > _FIRST_YEAR


def _said(**values: str) -> dict[str, Field]:
    return {name: Field(value=value, sure=True) for name, value in values.items() if value}


def _person(party: Party | None) -> dict[str, Field]:
    if party is None:
        return {}
    return present(tax_code=party.code) | _said(
        name=party.name, birth_date=party.born.isoformat() if party.born else ""
    )


@lru_cache(maxsize=2)
def paper_on(*pages: Page) -> ExpensePaper:
    """Shared, so that what was found in recognising a page is not looked for again in reading it."""
    return ExpensePaper(pages)
