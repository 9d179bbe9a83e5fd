"""How much of an entry of Sistema TS earns the credit: its type, how it was paid, and what came back."""

import re
from collections.abc import Sequence
from decimal import Decimal

from bozza.core.money import money_text
from bozza.countries.it.law.health import TRACEABLE_ARTICLE, Charge, cash_part
from bozza.countries.it.reconcile.bills import Bill, counts, row_number
from bozza.countries.it.reconcile.costs import (
    HEALTH_CODE,
    IN_CASH,
    QUALIFIES,
    TRACEABLE,
    VET_CODE,
    Cost,
    care_on,
    cells_for,
    code_of,
)
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import Fact, as_read, mention, sources_of

ENTRY = tr("entry {row} of the Sistema Tessera Sanitaria list (€{amount})")
LATE_REFUND = tr("A health cost of an earlier year was refunded this year: if you had claimed it, it goes in row M3.")
ALSO_LISTED = tr("Also in Sistema Tessera Sanitaria: counted once.")
REFUNDED = tr("Refunded within the year.")

# The types of Sistema TS.
_VETERINARY = ("FV", "SV")
_NATURES = {"TK": "ticket", "FC": "medicine", "AD": "device", "FV": "vet_medicine"}
_ON_CONDITIONS = ("CT", "PI", "IC")
_ONE_DOCTOR = re.compile(r"\b(dott|dr|prof|studio)", re.IGNORECASE)

_UNKNOWN_TYPE = tr("I cannot tell the type of {what}. Is it a deductible health cost?")
_AMOUNTS_DIFFER = tr(
    "For this cost the paper gives €{paper} as deductible and Sistema Tessera Sanitaria €{listed}. What is right?"
)
_REFUSED = tr("Sistema Tessera Sanitaria marks it as not deductible.")
_HOW_MUCH_BACK = tr("The list shows a refund of {what}. How much came back?")


def costs_in_export(case: Case, entry: Bill, receipt: Document | None) -> list[Cost]:
    rows = [row for row in entry.rows if counts(row)]
    issued = entry.head.value("date")
    if "refund" in entry.head and issued and not issued.startswith(str(case.year)):
        case.checklist.append(LATE_REFUND)
        return []
    costs = [cost for row in rows for cost in _costs_in_row(case, entry.document, row, receipt)]
    return _beside_receipt(case, entry, rows, costs, receipt) if receipt else costs


def refunds_in(case: Case, export: Document, row: Excerpts) -> list[Cost]:
    if not row.amount("refunded"):
        return []
    refund, code = as_read(row["refunded"]), _code_of(row)
    if not row["refunded"].sure:
        text, most = _HOW_MUCH_BACK.format(what=_named(row)), int(row.amount("amount")) + 1
        key, cells = row["refunded"].key, cells_for(code)
        answer = case.ask(key, text, cells, export.ids, type="money", suggested=refund.value, maximum=most, shared=True)
        refund = Fact(answer.value, refund.sources).given(answer)
    return [Cost(code, refund.negated().because(REFUNDED))]


def _named(row: Excerpts) -> Text:
    return ENTRY.format(row=row_number(row), amount=row["amount"].value)


def _code_of(row: Excerpts) -> int:
    by_a_vet = "veterinar" in (row.value("issuer_name") or "").casefold()
    return VET_CODE if row.value("type") in _VETERINARY or by_a_vet else HEALTH_CODE


def _costs_in_row(case: Case, export: Document, row: Excerpts, receipt: Document | None) -> list[Cost]:
    code, amount, sort = _code_of(row), row["amount"], row.value("type")

    def ask(topic: str, text: Text, likely: str) -> Fact:
        key, text = f"{export.tag}.{row_number(row)}.{topic}", text.format(what=_named(row))
        return case.ask(key, text, cells_for(code), export.ids, suggested=likely, shared=True)

    verdict = row.certain("deductible")
    if verdict == "no":
        return [Cost(code, Fact("0", (amount.source,)).because(_REFUSED))]
    conditions = []
    if sort is None and not verdict:
        conditions.append(ask("deductible", _UNKNOWN_TYPE, "yes"))
    elif sort in _ON_CONDITIONS:
        conditions.append(ask("prescribed", QUALIFIES, "no"))
    if all(fact.yes for fact in conditions) and not verdict and "refund" not in row:
        allowed, sure = _may_be_paid_so(row, receipt)
        if not sure:
            conditions.append(ask("traceable", TRACEABLE, "yes" if allowed else "no"))
        elif not allowed:
            return [Cost(code, Fact("0", (amount.source,)).because(IN_CASH, TRACEABLE_ARTICLE))]
    if not all(fact.yes for fact in conditions):
        return [Cost(code, Fact("0", (amount.source,)).given(*conditions))]
    counted = case.read(amount, _named(row), cells_for(code)).given(*conditions)
    return [Cost(code, counted), *refunds_in(case, export, row)]


def _may_be_paid_so(row: Excerpts, receipt: Document | None) -> tuple[bool, bool]:
    """Whether the payment meets the rule on cash, and whether that is certain."""
    on_paper = receipt.fields if receipt else Excerpts({})
    # An export does not mark public and accredited providers, but one doctor or a vet is neither.
    private = _ONE_DOCTOR.search(row.value("issuer_name") or "") or row.value("type") == "SV"
    public = {"yes": True, "no": False}.get(on_paper.certain("public_provider") or "", False if private else None)
    charge = Charge(_NATURES.get(row.value("type") or "", "service"), row.amount("amount"))
    cash = cash_part(charge.amount, [charge], public, at_pharmacy=False)
    if cash.amount == charge.amount:
        return True, True
    listed = {"yes": True, "no": False}.get(row.certain("traced") or "")
    printed = {"traceable": True, "cash": False}.get(on_paper.certain("payment") or "")
    known = {traced for traced in (listed, printed) if traced is not None}
    if len(known) != 1:
        return listed is not False, False
    return (True, True) if known.pop() else (False, cash.sure)


def _beside_receipt(
    case: Case, entry: Bill, rows: Sequence[Excerpts], costs: list[Cost], receipt: Document
) -> list[Cost]:
    """The export's amounts stand, unless the receipt surely gives others."""
    code = code_of(receipt)
    ours = [cost.fact for cost in costs if cost.code == code]
    listed = sum((row.amount("amount") for row in rows if _code_of(row) == code), Decimal(0))
    counted = sum((fact.amount for fact in ours), Decimal(0))
    printed, shown = care_on(receipt), receipt.fields.get("deductible", "total")
    echo = (as_read(shown) if shown else mention(receipt)).because(ALSO_LISTED)
    # An export that names no type may hold a vet's bill.
    if costs and code == VET_CODE and not ours:
        return [*(Cost(code, cost.fact) for cost in costs), Cost(code, Fact("0", echo.sources))]
    if printed is None or not printed.sure or Decimal(printed.value) == listed or counted != listed:
        return [*costs, Cost(code, Fact("0", echo.sources))]
    text = _AMOUNTS_DIFFER.format(paper=printed.value, listed=money_text(listed))
    key, papers = f"{receipt.tag}.amount", (receipt.id, entry.document.id)
    answer = case.ask(key, text, cells_for(code), papers, type="money", suggested=money_text(listed), shared=True)
    others = [cost for cost in costs if cost.code != code]
    return [*others, Cost(code, Fact(answer.value, sources_of([answer, *ours, echo])))]
