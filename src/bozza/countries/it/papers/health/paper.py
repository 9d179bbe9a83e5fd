"""The facts that every receipt or invoice for a health cost gives, whatever was bought."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.health.parties import customer, issuer
from bozza.countries.it.papers.health.payment import is_unpaid, payment
from bozza.documents.labelled.dates import dates_on, issue_date
from bozza.documents.labelled.entries import TillRow, entries
from bozza.documents.labelled.total import find_total
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import lines
from bozza.documents.source import Page

FIELDS = specs(
    *("tax_code", "payer_tax_code", "issuer_vat", "issuer_name", "number", "date", "payment_date"),
    *("total", "deductible", "eligible", "payment", "public_provider"),
)
HOLDER = ("tax_code", "payer_tax_code")

_NUMBER = re.compile(
    r"(?:fattura|ricevuta|parcella|documento|\bnota\b|doc\.|sco\w*\.? ?fisc\w*|^numero\b|^n(?=[.°r]))"
    r"[a-z ]{0,24}?(?: ?n(?:r|ro|um|umero|o)?)?[ .:°º#]*(?P<number>(?:(?-i:[A-Z]{1,4})[/-]?)?\d+(?:[/-]\w+)*)(?![\d,])",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d\d?[/-]\d\d?[/-]\d{2,4}")
_PAID_ON = any_of(r"pagat[oa]|\bpagamento|saldat[oa]|incass|quietanzat")
_DUE = any_of(r"\bscad|\bentro\b")
# Not in the terms of sale, which say when a return is accepted.
_REFUND = any_of(
    r"^(?!.*\b(?:entro|non|solo|giorni|caso|eventual[ei]|richie\w+)\b)"
    r"(?:.*nota (?:di )?(?:ac)?credito|.*emesso per (?:reso|annull)|.*documento di (?:reso|annull)|reso merce)"
)
_PUBLIC = any_of(
    r"\b(?:a s l|ausl|a? ulss|usl|asst|aou|asp|asur|asrem|apss)(?:\b|\d)|azienda (?:\w+\s)?(?:sanitaria|ospedalier)",
    r"azienda unita|(?:accreditat|convenzionat)\w* .{0,20}(?:s s n|s s r|(?:servizio|sistema) sanitario|regione)",
    r"(?:struttura|centro|laboratorio|poliambulatorio|privat[oa]) accreditat|ticket s(?:anitario|sn)",
)
_PERHAPS_PUBLIC = any_of(
    r"ospedal|policlinico|\bconvenzione|irccs|accreditat|convenzionat|\bs s n\b|servizio sanitario|ticket"
)
_PRIVATE = any_of(r"non (?:e )?(?:accreditat|convenzionat)")
# A private doctor names the health authority that licensed the practice, and the hospital where they work or worked.
_NOT_THE_ISSUER = any_of(
    r"^(?!.*accreditat).*(?:autorizz|\baut\b|\bgia\b|\bex\b|primario|dirigente|direttore|\bpresso\b|residenza)"
)
_SIGNED = ("total", "deductible", "eligible", "vet_deductible")


@dataclass(frozen=True)
class TextRow:
    """Something bought. `category` is its `class` among a reading's items."""

    entry: TillRow
    category: str
    amount: Decimal
    sure: bool = True

    def item(self) -> dict[str, Field]:
        return {
            "description": self.entry.span.field(self.entry.page, self.entry.text),
            "amount": self.entry.amount.field(sure=self.sure, value=self.amount),
            "class": self.entry.span.field(self.entry.page, self.category, sure=self.sure),
        }


@dataclass(frozen=True)
class HealthPaper:
    pages: Sequence[Page]

    @cached_property
    def entries(self) -> list[TillRow]:
        return entries(self.pages)

    @cached_property
    def total(self) -> Field | None:
        """Without its sign, which `reading` puts back on a refund."""
        return self._signed_total and self._signed_total.model_copy(
            update={"value": self._signed_total.value.lstrip("-")}
        )

    @cached_property
    def _signed_total(self) -> Field | None:
        return find_total(self.entries)

    @cached_property
    def payment(self) -> Field:
        return payment(self.entries)

    @cached_property
    def public_provider(self) -> Field:
        for entry in self.entries:
            if _PUBLIC.search(entry.label) and not (
                _PRIVATE.search(entry.label) or _NOT_THE_ISSUER.search(entry.label)
            ):
                return entry.span.field(entry.page, "yes", sure=True)
        return Field(value="no", sure=self.says(_PRIVATE) or not self.says(_PERHAPS_PUBLIC))

    def says(self, pattern: re.Pattern[str]) -> bool:
        return any(pattern.search(entry.label) for entry in self.entries)

    def reading(
        self, kind: str, amounts: dict[str, Field], bought: Sequence[TextRow], warnings: Sequence[str]
    ) -> Reading:
        fields = customer(self.pages) | issuer(self.pages) | self._number() | self._dates() | amounts
        fields |= {"payment": self.payment, "public_provider": self.public_provider}
        raised = {
            "cash_payment": self.payment.value == "cash",
            "payment_unknown": self.payment.value == "unknown",
            "no_tax_code": "tax_code" not in fields,
            "refund": self.says(_REFUND) or self._signed_total != self.total,
            "unpaid": is_unpaid(self.entries),
        }
        items = [line.item() for line in bought]
        if raised["refund"]:
            fields |= {name: _negated(fields[name]) for name in _SIGNED if name in fields}
            items = [item | {"amount": _negated(item["amount"])} for item in items]
        if raised["unpaid"]:
            fields |= {name: fields[name].doubted() for name in _SIGNED[1:] if name in fields}
        codes = (*warnings, *(code for code, applies in raised.items() if applies))
        return Reading(kind=kind, fields=fields, items=tuple(items), warnings=codes)

    def _number(self) -> dict[str, Field]:
        for page in self.pages:
            for line in lines(page.words):
                for match in _NUMBER.finditer(line.text):
                    if not _DATE.fullmatch(match["number"]) and not re.match(r"[.,]\d\d", line.text[match.end() :]):
                        return {"number": line.part(*match.span("number")).field(page, match["number"])}
        return {}

    def _dates(self) -> dict[str, Field]:
        dates = list(dates_on(self.pages))
        paid = [each for each in dates if _PAID_ON.search(each.lead) and not _DUE.search(each.lead)]
        days = {each.day for each in dates if each not in paid}
        issued = issue_date([each for each in dates if each not in paid or each.day in days or not days])
        fields = {"date": issued} if issued else {}
        if paid:
            agreed = len({each.day for each in paid}) == 1 and (paid[0].day in days or paid[0].is_legible())
            fields["payment_date"] = paid[0].field(sure=agreed)
        return fields


def money(amount: Decimal, like: Field, *, sure: bool) -> Field:
    """An amount that we worked out, shown at the place of another."""
    return like.model_copy(update={"value": money_text(amount), "sure": sure})


def _negated(field: Field) -> Field:
    return money(-abs(Decimal(field.value)), field, sure=field.sure)
