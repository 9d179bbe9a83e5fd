"""How much of one purchase earns the 19% credit: its type, how it was paid, and what came back."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from bozza.core.money import money_text
from bozza.countries.it.reconcile.bills import Bill
from bozza.countries.it.reconcile.kinds import VET
from bozza.countries.it.reconcile.screening import HEALTH, OTHER_EXPENSES
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import Fact, as_read, mention, sources_of

# Codes of quadro E, section I.
HEALTH_CODE = 1
VET_CODE = 29

# Sistema TS types. AA, other costs, earns nothing.
_VETERINARY = ("FV", "SV")
_CASH_ALLOWED = ("TK", "FC", "AD", "FV")
_ON_CONDITIONS = ("CT", "PI", "IC")
_TRACEABLE_ARTICLE = "L. 160/2019 art. 1(679-680)"
_ONE_DOCTOR = re.compile(r"\b(dott|dr|prof|studio)", re.IGNORECASE)

_THIS_PAPER = tr("the cost on this paper")
_ENTRY = tr("entry {row} of the Sistema Tessera Sanitaria list (€{amount})")
_TRACEABLE = tr("Did you pay {what} by card, transfer or cheque, or to a public or accredited provider?")
_PAID = tr("The paper is not marked as paid. Did you pay {what} in {year}?")
_QUALIFIES = tr(
    "Spa, prosthetic, cosmetic and similar costs count only if a doctor prescribed them as treatment. Is that "
    "so of {what}?"
)
_UNKNOWN_TYPE = tr("I cannot tell the type of {what}. Is it a deductible health cost?")
_DEDUCTIBLE_PART = tr("the deductible amount of this cost")
_HOW_MUCH = tr("I find no deductible amount on this paper. How much went on medicines, devices or care?")
_AMOUNTS_DIFFER = tr(
    "For this cost the paper gives €{paper} as deductible and Sistema Tessera Sanitaria €{listed}. What is right?"
)
_IN_CASH = tr("Paid in cash to a private provider: not deductible.")
_ALSO_LISTED = tr("Also in Sistema Tessera Sanitaria: counted once.")
_REFUNDED = tr("Refunded within the year.")
_LATE_REFUND = tr("A health cost of an earlier year was refunded this year: if you had claimed it, it goes in row M3.")


class Cost(NamedTuple):
    code: int
    fact: Fact


def cells_for(code: int) -> Sequence[str]:
    return (HEALTH,) if code == HEALTH_CODE else OTHER_EXPENSES


def costs_on_receipt(case: Case, receipt: Document) -> list[Cost]:
    code = VET_CODE if receipt.kind == VET else HEALTH_CODE
    costs = [Cost(code, _deductible_on(case, receipt, cells_for(code)))]
    if for_animals := receipt.fields.get("vet_deductible"):
        costs.append(Cost(VET_CODE, case.read(for_animals, _DEDUCTIBLE_PART, OTHER_EXPENSES)))
    return costs


def _deductible_on(case: Case, receipt: Document, cells: Sequence[str]) -> Fact:
    fields = receipt.fields
    face = fields.get("deductible")
    if face is None:
        text, total = _HOW_MUCH, fields.value("total")
        return case.ask(f"{receipt.tag}.deductible", text, cells, receipt.ids, type="money", suggested=total).given(
            mention(receipt)
        )
    eligible = fields.get("eligible") or face
    in_cash = "cash_payment" in receipt.warnings and face.value != eligible.value
    if face.sure:
        return as_read(face).because(_IN_CASH, _TRACEABLE_ARTICLE) if in_cash else as_read(face)
    conditions = []
    if "unpaid" in receipt.warnings:
        conditions.append(("paid", _PAID, "no"))
    if "conditional_expense" in receipt.warnings:
        conditions.append(("prescribed", _QUALIFIES, "no"))
    if in_cash or "payment_unknown" in receipt.warnings:
        conditions.append(("traceable", _TRACEABLE, "no" if in_cash else "yes"))
    answers = []
    for topic, text, likely in conditions:
        key = f"{receipt.tag}.{topic}"
        answers.append(
            case.ask(key, text.format(what=_THIS_PAPER, year=case.year), cells, receipt.ids, suggested=likely)
        )
        if not answers[-1].yes:
            return Fact("0", (face.source,)).given(*answers)
    return case.read(eligible if conditions else face, _DEDUCTIBLE_PART, cells).given(*answers)


def costs_in_export(case: Case, entry: Bill, receipt: Document | None) -> list[Cost]:
    rows = [row for row in entry.rows if row.value("type") != "AA"]
    issued = entry.head.value("date")
    if "refund" in entry.head and issued and not issued.startswith(str(case.year)):
        case.checklist.append(_LATE_REFUND)
        return []
    costs = [cost for row in rows for cost in _costs_in_row(case, entry.document, row, receipt)]
    return _beside_receipt(case, entry, rows, costs, receipt) if receipt else costs


def _code_of(row: Excerpts) -> int:
    return VET_CODE if row.value("type") in _VETERINARY else HEALTH_CODE


def _costs_in_row(case: Case, export: Document, row: Excerpts, receipt: Document | None) -> list[Cost]:
    code, amount, sort = _code_of(row), row["amount"], row.value("type")
    number = (amount.source.item or 0) + 1
    what = _ENTRY.format(row=number, amount=amount.value)

    def ask(topic: str, text: Text, likely: str) -> Fact:
        key = f"{export.tag}.{number}.{topic}"
        return case.ask(key, text.format(what=what), cells_for(code), export.ids, suggested=likely)

    conditions = []
    if sort is None:
        conditions.append(ask("deductible", _UNKNOWN_TYPE, "yes"))
    elif sort in _ON_CONDITIONS:
        conditions.append(ask("prescribed", _QUALIFIES, "no"))
    if all(fact.yes for fact in conditions) and sort not in _CASH_ALLOWED and "refund" not in row:
        traceable, sure = _traceable(row, receipt)
        if not sure:
            conditions.append(ask("traceable", _TRACEABLE, "yes" if traceable else "no"))
        elif not traceable:
            return [Cost(code, Fact("0", (amount.source,)).because(_IN_CASH, _TRACEABLE_ARTICLE))]
    if not all(fact.yes for fact in conditions):
        return [Cost(code, Fact("0", (amount.source,)).given(*conditions))]
    costs = [Cost(code, case.read(amount, what, cells_for(code)).given(*conditions))]
    if row.amount("refunded"):
        costs.append(Cost(code, as_read(row["refunded"]).negated().because(_REFUNDED)))
    return costs


def _traceable(row: Excerpts, receipt: Document | None) -> tuple[bool, bool]:
    """Whether the payment meets the rule, and whether that is certain."""
    on_paper = receipt.fields if receipt else Excerpts({})
    if on_paper.certain("public_provider") == "yes":
        return True, True
    listed = {"yes": True, "no": False}.get(row.certain("traced") or "")
    printed = {"traceable": True, "cash": False}.get(on_paper.certain("payment") or "")
    known = {traced for traced in (listed, printed) if traced is not None}
    if len(known) != 1:
        return listed is not False, False
    if known.pop():
        return True, True
    # Cash is allowed at public and accredited providers, which an export does not mark.
    private = on_paper.certain("public_provider") == "no" or _ONE_DOCTOR.search(row.value("issuer_name") or "")
    return False, bool(private) or row.value("type") == "SV"


def _beside_receipt(
    case: Case, entry: Bill, rows: Sequence[Excerpts], costs: list[Cost], receipt: Document
) -> list[Cost]:
    """The export's amounts stand, unless the receipt surely gives others."""
    code = VET_CODE if receipt.kind == VET else HEALTH_CODE
    ours = [cost.fact for cost in costs if cost.code == code]
    listed = sum((row.amount("amount") for row in rows if _code_of(row) == code), Decimal(0))
    counted = sum((fact.amount for fact in ours), Decimal(0))
    printed = receipt.fields.certain("eligible", "deductible")
    shown = receipt.fields.get("deductible", "total")
    echo = (as_read(shown) if shown else mention(receipt)).because(_ALSO_LISTED)
    if printed is None or Decimal(printed) == listed or counted != listed:
        return [*costs, Cost(code, Fact("0", echo.sources))]
    text = _AMOUNTS_DIFFER.format(paper=printed, listed=money_text(listed))
    papers = (receipt.id, entry.document.id)
    answer = case.ask(
        f"{receipt.tag}.amount", text, cells_for(code), papers, type="money", suggested=money_text(listed)
    )
    others = [cost for cost in costs if cost.code != code]
    return [*others, Cost(code, Fact(answer.value, sources_of([answer, *ours, echo])))]
