"""What a person paid into a pension fund themselves. What payroll paid in comes from the CU."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.means import ANY_MEANS
from bozza.countries.it.expenses.row import Row
from bozza.countries.it.expenses.signs import Signs
from bozza.i18n import tr


def _row(inquiry: Inquiry) -> Row:
    """The form takes the whole amount: its cap is shared with what payroll has deducted."""
    if inquiry.for_a_dependant:
        return Row("E30.2")
    first_job = any(cell.startswith("E28.") for cell in inquiry.case.ledger.cells())
    return Row("E28.2" if first_job else "E27.2")


_SIGNS = Signs(
    issuer=(r"fondo (?:\w+ )?pension|previdenza complementare|\bcovip",),
    subject=(
        r"pension[ei] (?:integrativa|complementare)|fondo (?:negoziale|aperto)|piano pension",
        r"contributi (?:al|versati al) fondo",
        r"fondo pension|previdenza (?:complementare|integrativa)|piano individuale pensionistico|\bp i p\b",
        r"form[ae] pensionistic|prestazioni pensionistiche|\b252 2005|versament[oi] aggiuntiv",
    ),
    hints=(r"aderente|\bcomparto|\btfr\b|adesione|5 164",),
    outranks=("insurance", "social_contributions"),
    kept=(r"bonifico|dirett[oia]|volontari|aggiuntiv|\bsdd\b",),
    excluded=(
        r"\btfr\b|\bdatore|aziend|busta paga|trattenut|cedolino|trasferiment|rendiment|\bcosti\b|\bspese\b",
        r"anticipazion",
    ),
    column=(r"volontari|dirett[oi]",),
    doubts=(r"\bnon dedott[oi] \d",),
)

TYPE = ExpenseType(
    name="pension_fund",
    label=tr("Pension fund"),
    article="TUIR art. 10(1)(e-bis)",
    row=_row,
    signs=_SIGNS,
    cells=("E27", "E28", "E30"),
    means=ANY_MEANS,
)
