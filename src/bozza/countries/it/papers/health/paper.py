"""The facts that every receipt or invoice for a health cost gives, whatever was bought."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.expense_paper.names import year_of
from bozza.countries.it.papers.health.amounts import with_parts
from bozza.countries.it.papers.health.parties import customer, issuer
from bozza.countries.it.papers.health.payment import is_unpaid, payment
from bozza.documents.labelled.dates import dates_on, issue_date, labelled_date
from bozza.documents.labelled.entries import TillRow, entries
from bozza.documents.labelled.total import find_total
from bozza.documents.labelled.values import present
from bozza.documents.labelled.words import Labels, any_of, plain
from bozza.documents.layout import SURE_CONFIDENCE, Span, lines
from bozza.documents.source import Page

FIELDS = specs(
    *("tax_code", "payer_tax_code", "issuer_vat", "issuer_name", "number", "date", "payment_date", "reference"),
    *("total", "deductible", "eligible", "payment", "public_provider"),
)
HOLDER = ("tax_code", "payer_tax_code")

_NUMBER = re.compile(
    r"(?:fattura|ricevuta|parcella|documento|\bnota\b|doc\.|sco\w*\.? ?fisc\w*|^numero\b|progressivo|^n(?=[.°r])"
    r"|\bnr(?=\. \d+$))"
    r"[a-z ]{0,24}?(?: ?n(?:r|ro|um|umero|o)?)?[ .:°º#]*(?P<number>(?:(?-i:[A-Z]{1,4})[/-]?)?\d+(?:[/-]\w+)*)(?![\d,])",
    re.IGNORECASE,
)
_DATE = re.compile(r"\d\d?[/-]\d\d?[/-]\d{2,4}")
_PAID_ON = any_of(
    r"pagat[oa]|\bpagamento|saldat[oa]|incass(?:o|at)|quietanzat|riscoss[oa]|\bversat[oa]|addebitat[oa]"
    r"|accreditat[oa] (?:il"
    r"|in)",
    r"(?:bonifico|assegno|bancomat|\bpos|\bcarta|\bsaldo)(?:\s\w+){0,3}\s(?:il|del|in data)$",
)
# A day that is still to come: a term for paying, or the next appointment.
_DUE = any_of(r"\bscad|\bentro\b|\b(?:prossim[ao]|appuntamento|richiamo|rivedere|controllo|garanzia)(?:\s\w+){0,3}$")
# Not in the terms of sale, which say when a return is accepted.
_REFUND = any_of(
    r"^(?!.*\b(?:entro|non|solo|giorni|caso|eventual[ei]|richie\w+)\b)"
    r"(?:.*nota (?:di )?(?:(?:ac)?credito|variazione in dim)|reso merce|(?:reso|annullo|annullamento)$"
    r"|.*(?:emess[oa]|documento|commerciale|scontrino|operazione) (?:per|di) (?:reso|annull|storno|rimborso))"
)
# What follows these is the sale that a refund reverses.
_REFERENCE = any_of(r"riferiment|\brif\b|\bstorno\b|originari|relativ[oa] al|(?:annull\w+|reso) (?:del|doc|scontr)")
_REPLACES = any_of(r"(?:sostituisce|sostituzione|sostitutiva) (?:\w+\s){0,2}(?:fattura|ricevuta|parcella|documento)")
# A final invoice names the one for the advance, with its number and its date.
_ADVANCE = any_of(r"(?:acconto|anticipo|caparra) (?:\w+\s){0,3}(?:fatt|ricevuta|ft\b)")
_PUBLIC = any_of(
    r"\b(?:a s l|ausl|a? ulss|usl|asst|ast|asuf?\w\w|aou|asp|asur|asrem|apss)(?:\b|\d)|azienda (?:\w+\s)?(?:sanitaria"
    r"|ospedalier)",
    r"azienda unita|(?:accreditat|convenzionat)\w* .{0,20}(?:s s n|s s r|(?:servizio|sistema) sanitario|regione)",
    r"(?:struttura|centro|laboratorio|poliambulatorio|privat[oa]) accreditat|ticket s(?:anitario|sn)|(?:quietanza"
    r"|ricevuta|cassa|pagamento|quota) (?:del )?ticket|regime ssn",
)
_PERHAPS_PUBLIC = any_of(
    r"ospedal|policlinico|\bconvenzione|irccs|accreditat|convenzionat|\bs s n\b|servizio sanitario|ticket"
)
_PRIVATE = any_of(r"non (?:e )?(?:accreditat|convenzionat)")
# A private doctor names the health authority that licensed the practice, and the hospital where they work or worked.
_NOT_THE_ISSUER = any_of(
    r"^(?!.*accreditat).*(?:autorizz|\baut\b|\bgia\b|\bex\b|primario|dirigente|direttore|\bpresso\b|residenza)"
)


@dataclass(frozen=True)
class TextRow:
    """Something bought. `category` is its `class` among a reading's items, and `sure` is about that."""

    entry: TillRow
    category: str
    amount: Decimal
    sure: bool = True

    def item(self) -> dict[str, Field]:
        return {
            "description": self.entry.span.field(self.entry.page, self.entry.text),
            "amount": self.entry.amount.field(
                sure=self.entry.amount.span.confidence >= SURE_CONFIDENCE, value=self.amount
            ),
            "class": self.entry.span.field(self.entry.page, self.category, sure=self.sure),
        }


@dataclass(frozen=True)
class HealthPaper:
    """A receipt or invoice for a health cost, while it is being read."""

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
        found = is_public([entry.label for entry in self.entries])
        stating = (each for each in self.entries if found.value == "yes" and is_public([each.label]) == found)
        return next((each.span.field(each.page, "yes", sure=True) for each in stating), found)

    def says(self, pattern: Labels) -> bool:
        return any(pattern.search(entry.label) for entry in self.entries)

    def reading(self, kind: str, total: Field | None, bought: Sequence[TextRow], warnings: Sequence[str]) -> Reading:
        dates = self._dates()
        fields = customer(self.pages, year_of(dates)) | issuer(self.pages) | self._numbers() | dates
        fields |= {"payment": self.payment, "public_provider": self.public_provider} | present(total=total)
        raised = {
            "cash_payment": self.payment.value == "cash",
            "payment_unknown": self.payment.value == "unknown",
            "no_tax_code": "tax_code" not in fields,
            "refund": self._is_refund,
            "unpaid": is_unpaid(self.entries),
        }
        items = [line.item() for line in bought]
        if raised["refund"]:
            fields |= present(total=total and _negated(total))
            items = [item | {"amount": _negated(item["amount"])} for item in items]
        codes = tuple(dict.fromkeys((*warnings, *(code for code, applies in raised.items() if applies))))
        return with_parts(Reading(kind=kind, fields=fields, items=tuple(items), warnings=codes))

    @cached_property
    def _is_refund(self) -> bool:
        return self.says(_REFUND) or self._signed_total != self.total

    @cached_property
    def _referring(self) -> list[Span]:
        """The lines on which a refund names the sale that it reverses, or a bill the one that it replaces."""
        rows = [line for page in self.pages for line in lines(page.words)]
        citing = _REFERENCE if self._is_refund else _REPLACES
        labelled = [index for index, line in enumerate(rows) if citing.search(plain(line.text))]
        # `Valid in place of an invoice` names none.
        labelled = [n for n in labelled if self._is_refund or _cites_a_number(rows[n].text)]
        return [line for n in labelled for line in rows[n : n + (1 if re.search(r"\d", rows[n].text) else 2)]]

    def _numbers(self) -> dict[str, Field]:
        found: dict[str, Field] = {}
        for page in self.pages:
            for line in lines(page.words):
                for match in _NUMBER.finditer(line.text):
                    if not _DATE.fullmatch(match["number"]) and not re.match(r"[.,]\d\d", line.text[match.end() :]):
                        name = "reference" if line in self._referring else "number"
                        found.setdefault(name, line.part(*match.span("number")).field(page, match["number"]))
        return found

    def _dates(self) -> dict[str, Field]:
        cited = {word for line in self._referring for word in line.words}
        dates = [each for each in dates_on(self.pages) if each.span.words[0] not in cited]
        dates = [each for each in dates if not _ADVANCE.search(each.lead)] or dates
        paid = [each for each in dates if _PAID_ON.search(each.lead) and not _DUE.search(each.lead)]
        days = {each.day for each in dates if each not in paid}
        issued = issue_date([each for each in dates if each not in paid or each.day in days or not days])
        paid_on = labelled_date([each for each in dates if not _DUE.search(each.lead)], _PAID_ON)
        return present(date=issued, payment_date=paid_on)


def _cites_a_number(text: str) -> bool:
    """After the word that says that it is replaced, with no number of the paper's own before."""
    return bool(re.fullmatch(r"\D*sostitu\D*(?:fattura|ricevuta|parcella|documento)\W*n\w{0,5}\W*\d.*", text, re.I))


def is_public(labels: Sequence[str]) -> Field:
    """Whether these plain lines say that the issuer is public, or accredited with the public service."""
    if any(_PUBLIC.search(each) and not (_PRIVATE.search(each) or _NOT_THE_ISSUER.search(each)) for each in labels):
        return Field(value="yes", sure=True)
    return Field(value="no", sure=any(map(_PRIVATE.search, labels)) or not any(map(_PERHAPS_PUBLIC.search, labels)))


def _negated(field: Field) -> Field:
    return field.model_copy(update={"value": money_text(-abs(Decimal(field.value)))})
