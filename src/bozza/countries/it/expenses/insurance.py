"""Premiums against death, lasting invalidity, loss of self-sufficiency, or natural disasters to a home."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded, in_force, limit
from bozza.countries.it.expenses.signs import Signs
from bozza.i18n import tr

# For each cover, the code of a contract from before the ceiling on expenses, and that of a later one.
_CODES = {"life": (36, 51), "disability": (38, 52), "care": (39, 53), "disaster": (43, 54)}

_COVER = Need(
    "cover",
    tr("What risk does the policy cover?"),
    "choice",
    "life",
    {
        "life": tr("Death or permanent invalidity"),
        "disability": tr("Death, to protect a severely disabled person"),
        "care": tr("Needing long-term care"),
        "disaster": tr("Natural disasters, for a home"),
    },
    lasting=True,
)
_BEFORE = Need(
    "signed_before",
    tr("Was the policy taken out before 2025?"),
    likely="yes",
    shared=True,
    lasting=True,
)


def _row(inquiry: Inquiry) -> Row:
    earlier, later = _CODES[inquiry.fact(_COVER).value]
    if not in_force(inquiry.year, later):
        return coded(inquiry.year, earlier)
    signed, since = inquiry.stated("contract_date"), limit(inquiry.year, "ceiling", "works_from") or 0
    return coded(inquiry.year, earlier if (int(signed[:4]) < since if signed else inquiry.fact(_BEFORE).yes) else later)


_SIGNS = Signs(
    issuer=(r"assicura(?:zion|tric)|\bvita s p a|\bdanni s p a|insurance|\bmutua\b|\blife\b",),
    subject=(
        r"assicurazione (?:sulla )?vita|(?:copertura|garanzia|polizza|assicurazione) infortuni|\btcm\b|premorienza",
        r"rischio demografico",
        r"\bpolizz[ae]|(?:quietanza|attestazione|certificazione) (?:di |del |dei )?premi",
        r"premi[o]? (?:\w+ )?(?:assicurativ|versat|pagat|annu|lordo)|caso (?:di )?morte|rischio (?:di )?morte",
        r"invalidita permanente|long term care|certificato di assicurazione|\br c auto|\brca\b",
    ),
    hints=(r"contraente|assicurat[oa]|\bpremi[o]?\b|\bivass|garanzi[ae]|massimale",),
    kept=(
        r"rischio demografico|puro rischio|caso di mancanza|perdita (?:di |dell )?autosufficienza|eventi naturali",
        r"\bmorte|decesso|premorienza|\btcm\b|invalidita permanente|\bip\b|non autosufficien|long term care|\bltc\b",
        r"calamit|catastrof|terremot|\bsism|alluvion|inondazion",
    ),
    excluded=(
        r"responsabilita civile|\br c\b|\brc[at]\b|incendio|\bfurto|cristalli|kasko|assistenza|tutela legale|diaria",
        r"ricovero|(?:rimborso )?spese (?:mediche|sanitarie|di cura)|inabilita|temporanea (?:da|tot)|investi",
        r"gestione separata|risparmio|capitalizzazion|unit linked|caso vita|sopravvivenza|caricament|atmosferic",
        r"vandalic|danni (?:da )?(?:acqua|elettric)|fenomeno elettrico|\bviaggi|bagagli|perdita (?:d |di )?impiego",
        r"malatti[ae] grav|\bmista\b|\bdiritti\b|\bssn\b",
    ),
    strict=True,
    column=(r"detraibil",),
    facts={
        "cover": {
            "disability": (r"disabilita grave|dopo di noi",),
            "life": (
                r"(?:caso|rischio|rischi|copertura) (?:di |del )?morte|morte (?:e|o|da)|invalidita permanente",
                r"premorienza|\btcm\b",
            ),
            "care": (r"non autosufficien|long term care|\bltc\b",),
            "disaster": (r"calamit|catastrof|terremot|alluvion",),
        }
    },
)

TYPE = ExpenseType(
    name="insurance",
    label=tr("Insurance"),
    article="TUIR art. 15(1)(f), (f-bis)",
    row=_row,
    signs=_SIGNS,
    needs=(_COVER, _BEFORE),
    codes=tuple(code for pair in _CODES.values() for code in pair),
)
