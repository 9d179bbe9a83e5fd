"""The employer's part of the INPS contributions for a cleaner, a babysitter or a carer."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.means import ANY_MEANS
from bozza.countries.it.expenses.row import Row, limit
from bozza.countries.it.expenses.signs import Signs
from bozza.i18n import tr

_SIGNS = Signs(
    issuer=(r"\binps\b|previdenza sociale",),
    subject=(
        r"\b(?:colf|badante|domestica|baby sitter)\b[^|]{0,100}\binps\b|(?:quota|carico) (?:del )?datore",
        r"(?:lavor[oi]|lavorat\w+|rapporto|collaborat\w+|contributi) domestic",
        r"contribut[io](?:\s\w+){0,3}\s(?:colf|badant|baby sitter)|collaborat\w+ familiar",
    ),
    hints=(r"trimestre|\btrim\b|ore (?:retribuite|lavorate)|\bdat(?:ore|rice)|contributi|cassa colf",),
    outranks=("social_contributions", "professional", "household_wages"),
    kept=(r"(?:carico|quota|inps)(?: del)? dat(?:ore|rice)",),
    excluded=(
        r"(?:carico|quota|inps|trattenut\w)(?: (?:del|della|al|alla))? (?:lavorat|dipendente|collaborat|colf|badante)",
        r"cassa (?:colf|contrattuale)|cas sa colf|assistenza contrattuale|contributo contrattuale|\bf2\b|retribuzion",
        r"stipendi|\btfr\b|tredicesima|\bferie",
    ),
    column=(r"\bdat(?:ore|rice)|deducibil",),
    less=(r"lavorat(?:ore|rice)|dipendente|collaborat|cassa (?:colf|contratt)|cas sa colf|contrattuale|\bf2\b",),
)

TYPE = ExpenseType(
    name="domestic_contributions",
    label=tr("Employer's contributions for domestic help"),
    article="TUIR art. 10(2)",
    row=lambda inquiry: Row("E23", cap=limit(inquiry.year, "deductions", "domestic_workers")),
    signs=_SIGNS,
    cells=("E23",),
    for_whom="self",
    means=ANY_MEANS,
)
