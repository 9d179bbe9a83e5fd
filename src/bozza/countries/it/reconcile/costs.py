"""How much of a receipt or an invoice earns the credit, by what it charges and how it was paid."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from bozza.core.money import money_text
from bozza.countries.it.law.health import TRACEABLE_ARTICLE, Charge, care_part, cash_part, within
from bozza.countries.it.reconcile.kinds import PHARMACY, RECEIPT, VET
from bozza.countries.it.reconcile.screening import HEALTH, OTHER_EXPENSES
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpt
from bozza.reconcile.facts import Fact, as_read, mention

# Codes of quadro E, section I.
HEALTH_CODE = 1
VET_CODE = 29
TYPES = {HEALTH_CODE: "health", VET_CODE: "vet"}

TRACEABLE = tr("Did you pay {what} by card, transfer or cheque, or to a public or accredited provider?")
QUALIFIES = tr(
    "Spa, prosthetic, cosmetic and similar costs count only if a doctor prescribed them as treatment. Is that "
    "so of {what}?"
)
IN_CASH = tr("Paid in cash to a private provider: not deductible.")

_THIS_PAPER = tr("the cost on this paper")
_PAID = tr("The paper is not marked as paid. Did you pay {what} in {year}?")
_DEDUCTIBLE_PART = tr("the deductible amount of this cost")
_CONFIRM = tr("I am not sure that I read {what} correctly. What does the paper say?")
_HOW_MUCH = tr("I find no deductible amount on this paper. How much went on medicines, devices or care?")
_FACTS = ("total", "eligible", "payment", "public_provider")


class Cost(NamedTuple):
    """An amount that counts under one of those codes."""

    code: int
    fact: Fact


def cells_for(code: int) -> Sequence[str]:
    return (HEALTH,) if code == HEALTH_CODE else OTHER_EXPENSES


def code_of(receipt: Document) -> int:
    return VET_CODE if receipt.kind == VET or receipt.fields.value("care") == "animal" else HEALTH_CODE


def is_corrected(receipt: Document, *names: str) -> bool:
    return any(receipt.fields[name].corrected for name in names if name in receipt.fields)


def costs_on_receipt(case: Case, receipt: Document, *, traced: bool = False) -> list[Cost]:
    """`traced` says that another paper shows a traceable payment of it."""
    code = code_of(receipt)
    costs = [Cost(code, _deductible(case, receipt, cells_for(code), traced))]
    if for_animals := receipt.fields.get("vet_deductible"):
        costs.append(Cost(VET_CODE, _amount(case, receipt, for_animals, OTHER_EXPENSES)))
    return costs


def care_on(receipt: Document) -> Excerpt | None:
    """The part of the total that is care, however it was paid."""
    total, stated = receipt.fields.get("total"), receipt.fields.get("eligible", "deductible")
    charges = _charges(receipt)
    if not total or (stated and stated.corrected) or not (charges or total.corrected) or receipt.kind == RECEIPT:
        return stated
    part = care_part(Decimal(total.value), charges, at_pharmacy=receipt.kind == PHARMACY)
    value = money_text(part.amount)
    sure = part.sure and total.sure and "partly_covered" not in receipt.warnings
    confirmed = stated is not None and stated.value == value and _is_confirmed(receipt, stated)
    return replace(total if total.corrected else stated or total, value=value, sure=sure or confirmed)


def _charges(receipt: Document) -> list[Charge]:
    lines = (item for item in receipt.items if "class" in item)
    return [Charge(line["class"].value, line.amount("amount"), line["class"].sure) for line in lines]


def _is_confirmed(receipt: Document, part: Excerpt | None) -> bool:
    """Where the facts leave a doubt, a part is sure only because a person checked it against them."""
    vouched_as_a_whole = "signature_not_intact" in receipt.warnings
    return part is not None and part.sure and not vouched_as_a_whole and not is_corrected(receipt, *_FACTS)


def _deductible(case: Case, receipt: Document, cells: Sequence[str], traced: bool) -> Fact:
    stated, care = receipt.fields.get("deductible"), care_on(receipt)
    if stated and stated.corrected:
        return _amount(case, receipt, stated, cells)
    if care is None:
        key, total = f"{receipt.tag}.deductible", receipt.fields.value("total")
        answer = case.ask(
            key, _HOW_MUCH, cells, receipt.ids, type="money", suggested=total, maximum=_most(receipt), shared=True
        )
        return answer.given(mention(receipt))
    confirmed = _is_confirmed(receipt, stated)

    def ask(topic: str, text: Text, *, likely: bool) -> Fact:
        text, suggested = text.format(what=_THIS_PAPER, year=case.year), "yes" if likely else "no"
        return case.ask(f"{receipt.tag}.{topic}", text, cells, receipt.ids, suggested=suggested, shared=True)

    doubts = {
        ("paid", _PAID): "unpaid" in receipt.warnings and not traced and not is_corrected(receipt, "payment_date"),
        ("prescribed", QUALIFIES): "conditional_expense" in receipt.warnings,
    }
    answers = []
    for topic, text in (doubt for doubt, applies in doubts.items() if applies and not confirmed):
        answers.append(ask(topic, text, likely=False))
        if not answers[-1].yes:
            return Fact("0", (care.source,)).given(*answers)

    payment, public = receipt.fields.certain("payment"), receipt.fields.certain("public_provider")
    at_pharmacy = receipt.kind == PHARMACY
    cash = cash_part(
        Decimal(care.value), _charges(receipt), public == "yes" if public else None, at_pharmacy=at_pharmacy
    )
    traced = payment == "traceable" or (traced and payment != "cash")
    in_cash = not traced and payment == "cash" and cash.sure
    if not (traced or in_cash or (cash.sure and cash.amount == Decimal(care.value))):
        if stated and confirmed:
            return as_read(stated)
        # Format 1 could ask for the deductible amount without asking how it was paid.
        if f"{receipt.tag}.deductible" not in case.answers or is_corrected(receipt, "payment"):
            answers.append(
                ask("traceable", TRACEABLE, likely=receipt.fields.value("payment") != "cash" or bool(cash.amount))
            )
            in_cash = not answers[-1].yes
    if in_cash and cash.amount != Decimal(care.value):
        return Fact(money_text(cash.amount), (care.source,)).because(IN_CASH, TRACEABLE_ARTICLE).given(*answers)
    if stated and confirmed and not care.sure:
        return as_read(stated)
    keys = [f"{receipt.tag}.{name}" for name in ("eligible", "deductible")]
    key = next((key for key in keys if key in case.answers), keys[0 if answers else 1])
    return _amount(case, receipt, replace(care, key=key), cells).given(*answers)


def _amount(case: Case, receipt: Document, part: Excerpt, cells: Sequence[str]) -> Fact:
    """A part that is unsure, or lies outside a sure total, is put to the person."""
    total, amount = receipt.fields.certain("total"), Decimal(part.value)
    possible = within(Decimal(total), amount) if total else amount
    if part.sure and possible == amount:
        return as_read(part)
    text, suggested = _CONFIRM.format(what=_DEDUCTIBLE_PART), money_text(possible)
    answer = case.ask(
        part.key, text, cells, receipt.ids, type="money", suggested=suggested, maximum=_most(receipt), shared=True
    )
    return Fact(answer.value, (part.source, *answer.sources))


def _most(receipt: Document) -> int | None:
    total = receipt.fields.certain("total")
    return max(math.ceil(Decimal(total)), 0) if total else None
