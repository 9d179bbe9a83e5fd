"""Section I of quadro E: the costs on receipts and on CUs, less what was refunded, each in its row."""

from collections.abc import Sequence

from bozza.countries.it.reconcile.costs import HEALTH_CODE, VET_CODE, Cost
from bozza.countries.it.reconcile.cu_cells import read_box, read_code_box
from bozza.countries.it.reconcile.screening import HEALTH, OTHER_EXPENSES
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact

_OWN_CELLS = {HEALTH_CODE: HEALTH, 2: "E2", 3: "E3", 4: "E4.2", 5: "E5.2"}
_MORTGAGE_CODES = (7, 48, 57)
_CODE_BOXES = range(341, 353, 2)

_FUND = tr(
    "The CU shows a health fund (box 441). How much of the health costs gathered here did it refund in {year}, "
    "beyond refunds already in Sistema Tessera Sanitaria?"
)
_EMPLOYER = tr(
    "The employer refunded costs tax-free (boxes 701 to 706). How much of that refund is for the costs in row {row}?"
)
_REFUNDED = tr("Refunded costs are not deductible.")
_EMPLOYER_REMINDER = tr("Costs that the employer refunded (CU boxes 701 to 706) may not be claimed.")


def enter_expenses(case: Case, costs: Sequence[Cost], certificates: Sequence[Document]) -> None:
    costs = [*costs, *(cost for cu in certificates for cost in _costs_on(case, cu))]
    cell_of: dict[int, str] = {}
    vet_costs = sum(fact.amount for code, fact in costs if code == VET_CODE)
    for code, fact in costs:
        if code in _OWN_CELLS:
            cell_of[code] = _OWN_CELLS[code]
        elif code == VET_CODE and vet_costs < 1:
            continue
        elif code != VET_CODE or code not in cell_of:
            # Other codes are capped for each pupil, child or policy, so their amounts stay apart.
            row = case.ledger.new_row("E7" if code in _MORTGAGE_CODES else "E8")
            case.ledger.put(f"{row}.1", code, Fact("", fact.sources[:1]))
            cell_of[code] = f"{row}.2"
        case.ledger.add(cell_of[code], fact)
    for cu in certificates:
        _take_off_refunds(case, cu, cell_of)


def _costs_on(case: Case, cu: Document) -> list[Cost]:
    """What the employer already took into account must be entered again."""
    costs = []
    for box in _CODE_BOXES:
        rows = (*OTHER_EXPENSES, HEALTH, "E7")
        code = read_code_box(case, cu, box, *rows) if f"box_{box + 1}" in cu.fields else None
        if code and (amount := read_box(case, cu, box + 1, *rows)):
            costs.append(Cost(code.code, amount.given(code)))
    return costs


def _take_off_refunds(case: Case, cu: Document, cell_of: dict[int, str]) -> None:
    def take_off(topic: str, text: Text, cell: str | None, likely: str) -> None:
        if cell and cell in case.ledger.cells():
            text = text.format(year=case.year, row=cell.partition(".")[0])
            refund = case.ask(f"{cu.tag}.{topic}", text, [cell], cu.ids, type="money", suggested=likely)
            if refund.amount:
                case.ledger.add(cell, refund.negated().because(_REFUNDED, "TUIR art. 15(1)"))

    if "box_441" in cu.fields:
        take_off("fund_refund", _FUND, cell_of.get(HEALTH_CODE), "0.00")
    if refunded := cu.fields.value("box_704"):
        case.checklist.append(_EMPLOYER_REMINDER)
        take_off("employer_refund", _EMPLOYER, cell_of.get(Fact(cu.fields.value("box_702") or "").code), refunded)
