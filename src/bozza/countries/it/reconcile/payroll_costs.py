"""The costs that a CU lists, each counted once beside its own paper, and what the employer or a fund refunded."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.expense_type import OTHER_EXPENSES
from bozza.countries.it.expenses.row import Row, coded, limit
from bozza.countries.it.reconcile.claim import Claim
from bozza.countries.it.reconcile.cu_boxes import read_box, read_code_box
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact
from bozza.reconcile.ledger import row_of

_HEALTH = 1
_OWN_CELLS = {_HEALTH: "E1.2", 2: "E2", 3: "E3", 4: "E4.2", 5: "E5.2"}
_MORTGAGE_CODES = (7, 48, 57)
_CODE_BOXES = range(341, 353, 2)

_SAME_COST = tr("{label}. The CU already lists €{amount} (box {box}). Is that part of what the other papers show?")
_ALSO_IN_CU = tr("Also in the CU: counted once.")
_FUND = tr(
    "The CU shows a health fund (box 441). How much of the health costs gathered here did it refund in {year}, "
    "beyond refunds already in Sistema Tessera Sanitaria?"
)
_EMPLOYER = tr("The employer refunded costs tax-free (boxes 701 to 706). How much of that is for this: {label}?")
_REFUNDED = tr("Refunded costs are not deductible.")
_EMPLOYER_REMINDER = tr("Costs that the employer refunded (CU boxes 701 to 706) may not be claimed.")


def with_payroll(case: Case, claims: Sequence[Claim], certificates: Sequence[Document]) -> list[Claim]:
    """What the employer already took into account must be entered again."""
    claims = list(claims)
    unmatched = [claim for claim in claims if claim.share]
    for cu in certificates:
        for box in _CODE_BOXES:
            cells = (*OTHER_EXPENSES, _OWN_CELLS[_HEALTH], "E7")
            code = read_code_box(case, cu, box, *cells) if f"box_{box + 1}" in cu.fields else None
            if code and (amount := read_box(case, cu, box + 1, *cells)):
                listed = _claim(case, cu, code.code, amount.given(code), box)
                claims += _beside_papers(case, cu, box + 1, listed, unmatched)
    for cu in certificates:
        if "box_441" in cu.fields:
            _take_off(case, cu, claims, _HEALTH, "fund_refund", _FUND, "0.00")
        if refunded := cu.fields.value("box_704"):
            case.checklist.append(_EMPLOYER_REMINDER)
            _take_off(
                case, cu, claims, Fact(cu.fields.value("box_702") or "").code, "employer_refund", _EMPLOYER, refunded
            )
    return claims


def _claim(case: Case, cu: Document, code: int, amount: Fact, box: int) -> Claim:
    if code in _OWN_CELLS:
        row = Row(_OWN_CELLS[code])
    elif code in _MORTGAGE_CODES:
        row = Row("E7.2", {"1": code}, unit="home", unit_cap=limit(case.year, f"expense.{code}"))
    else:
        row = coded(case.year, code)
        row = replace(row, unit=f"{cu.tag}.{box}") if row.apart else row
    return Claim(next((each for each in expense_types().values() if code in each.codes), None), row, (amount,), cu.ids)


def _beside_papers(case: Case, cu: Document, box: int, listed: Claim, unmatched: list[Claim]) -> list[Claim]:
    """The paper's amount stands, since it says more. Each paper answers for one entry of the CU."""
    alike = [claim for claim in unmatched if claim.type is listed.type and claim.whole]
    if listed.type is None or not alike:
        return [listed]
    same = next(
        ([claim] for claim in alike if _agree([claim], listed.whole)), alike if _agree(alike, listed.whole) else []
    )
    on_papers, grounds = sum((claim.own for claim in alike), Decimal(0)), list[Fact]()
    if not same:
        text = _SAME_COST.format(label=listed.type.label, amount=listed.whole, box=box)
        papers = [*cu.ids, *(paper for claim in alike for paper in claim.papers)]
        likely = "yes" if listed.whole < on_papers and listed.row.cell != _OWN_CELLS[_HEALTH] else "no"
        answer = case.ask(f"{cu.tag}.box_{box}.same", text, listed.type.cells, papers, suggested=likely)
        if not answer.yes:
            return [listed]
        if listed.whole > on_papers:
            rest = Fact(str(listed.whole - on_papers), listed.amounts[0].sources).because(_ALSO_IN_CU).given(answer)
            return [replace(listed, row=alike[0].row, amounts=(rest,))]
        grounds.append(answer)
    unmatched[:] = [claim for claim in unmatched if claim not in same]
    echo = Fact("0", listed.amounts[0].sources).because(_ALSO_IN_CU).given(*grounds)
    return [replace(listed, row=(same or alike)[0].row, amounts=(echo,))]


def _agree(claims: Sequence[Claim], amount: Decimal) -> bool:
    """A CU may hold the whole cost, this person's share, or the cap."""
    whole, own = sum(claim.whole for claim in claims), sum(claim.own for claim in claims)
    cap = claims[0].row.cap or claims[0].row.unit_cap
    return any(abs(each - amount) < 1 for each in (whole, own, *([cap] if cap and cap < whole else [])))


def _take_off(case: Case, cu: Document, claims: list[Claim], code: int, topic: str, text: Text, likely: str) -> None:
    """A refund comes off the cost before its cap, the largest cost first."""
    refunded = [claim for claim in claims if claim.type and claim.own > 0 and code in claim.type.codes]
    if not (refunded and (sort := refunded[0].type)):
        return
    cells = list(dict.fromkeys((*sort.cells, *(row_of(claim.row.cell) for claim in refunded if code != _HEALTH))))
    key, text = f"{cu.tag}.{topic}", text.format(year=case.year, label=sort.label)
    refund = case.ask(key, text, cells, cu.ids, type="money", suggested=likely)
    left = refund.amount
    for claim in sorted(refunded, key=lambda each: -each.own):
        part = min(left, claim.own)
        less = Fact(str(-part / claim.share), refund.sources).because(_REFUNDED, "TUIR art. 15(1)")
        amounts = (*claim.amounts, less) if part else claim.amounts
        claims[claims.index(claim)] = replace(claim, amounts=amounts, keys=claim.keys | {key})
        left -= part
