"""A CU's net tax against Bozza's own for the same income and days. A gap is a misread box, or a rule that it lacks."""

from decimal import Decimal

from bozza.countries.it.form730.computation import compute
from bozza.countries.it.law.municipal import MunicipalRates
from bozza.countries.it.reconcile.cu_boxes import has
from bozza.countries.it.reconcile.cu_pages import INCOME_BOXES
from bozza.countries.it.reconcile.days import FULL_YEAR
from bozza.countries.it.reconcile.screening import INCOME_ROWS
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.rules.dossier import Cells

# In euro. Payroll keeps cents and the return does not.
_TOLERANCE = 12
# Credits that rest on facts beyond the income and the days, and are taken as the CU states them.
_OTHER_CREDITS = (362, 363, 369, 370, 376, 381, 384)
_INCOMES: dict[int, tuple[str, Cells]] = {
    1: ("C1.3", {"C1.1": 2, "C1.2": 1}),
    2: ("C2.3", {"C2.1": 2, "C2.2": 2}),
    3: ("C3.3", {"C3.1": 1}),
    4: ("C6.2", {}),
    5: ("C7.2", {"C7.1": 1}),
}
_NO_RATES = MunicipalRates([])

_DIFFERS = tr(
    "This CU states a net tax of €{theirs}, while for the same income and days I get €{ours}. Compare it with "
    "the draft: a box may be misread, or hold a relief that I do not know."
)


def check_net_tax(case: Case, cu: Document) -> None:
    """An employer may give fewer credits than are due, and a pension fund may tax at the rate of all one's pensions."""

    def amount(*boxes: int) -> Decimal:
        excerpts = filter(None, (cu.fields.get(f"box_{box}") for box in boxes))
        return sum((Decimal(case.answers.get(each.key, each.value)) for each in excerpts), Decimal(0))

    if not cu.fields.get(*INCOME_BOXES) or not (has(cu, 375) or (has(cu, 361) and has(cu, 374))):
        return
    work, days = round(amount(1, 2)), min(int(amount(6)) or FULL_YEAR, FULL_YEAR)
    cells: Cells = {"C5.1": days, "C14.5": 1, "C14.6": work, "C14.8": days} if work else {}
    if amount(3):
        cells["C5.2"] = min(int(amount(7)) or FULL_YEAR, FULL_YEAR)
    for box, (cell, codes) in _INCOMES.items():
        if amount(box) > 0:
            cells |= {cell: round(amount(box)), **codes}
    lines = compute(case.year, cells, _NO_RATES).lines
    gross, net = lines["gross_tax"].value, lines["net_tax"].value
    if gross is None or net is None:
        return
    theirs = amount(375) if has(cu, 375) else max(amount(361) - amount(374), Decimal(0))
    least = max(net - amount(*_OTHER_CREDITS), Decimal(0))
    most = max(gross - (amount(374) or amount(367, 368, *_OTHER_CREDITS)), Decimal(0))
    if theirs < least - _TOLERANCE or (theirs > most + _TOLERANCE and not amount(3)):
        text = _DIFFERS.format(theirs=theirs, ours=least if theirs < least else most)
        case.ask_to_check(f"{cu.tag}.net_tax", text, INCOME_ROWS, cu.ids)
