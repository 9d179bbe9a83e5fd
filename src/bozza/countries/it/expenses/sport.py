"""A child's sports club, gym or pool. The age that counts is the one reached in the year."""

from bozza.countries.it.expenses.expense_type import ExpenseType
from bozza.countries.it.expenses.inquiry import Inquiry, NotCountedError
from bozza.countries.it.expenses.need import Need
from bozza.countries.it.expenses.row import Row, coded
from bozza.countries.it.expenses.signs import Signs
from bozza.countries.it.expenses.whom import ADULT, child
from bozza.countries.it.law.years import law_of
from bozza.i18n import tr

_CODE = 16

_OF_AGE = Need(
    "of_age",
    tr("Did the person who does the sport turn between 5 and 18 in {year}?"),
    likely="yes",
)
_WRONG_AGE = tr("Sport counts only for children aged 5 to 18.")


def _row(inquiry: Inquiry) -> Row:
    law = law_of(inquiry.year).parameters[f"expense.{_CODE}"]
    ages = range(law["from_age"].rounded(), law["to_age"].rounded() + 1)
    # A receipt for a child must name them, so one that names only the payer is likely the payer's own.
    whom = child(inquiry, ages, None, likely_adult=inquiry.expense.payer is not None and not inquiry.expense.on_word)
    if whom.unit == ADULT or (whom.age is not None and whom.age not in ages):
        raise NotCountedError(_WRONG_AGE)
    if whom.age is None:
        inquiry.require(_OF_AGE, _WRONG_AGE)
    return coded(inquiry.year, _CODE, whom.unit)


_SIGNS = Signs(
    issuer=(
        r"\ba s d\b|\bs s d\b|dilettantistic|polisportiv|\bpalestra|\bpiscin[ae]|centro (?:sportivo|nuoto)|sporting",
        r"fitness|(?:unione|societa|associazione|gruppo) sportiv|circolo (?:del )?tennis",
    ),
    subject=(
        r"\b(?:sci|vela|golf|triathlon|pallamano|baseball|kung fu|aikido|lotta|tuffi|ritmica|hip hop|balletto"
        r"|calcetto|nuoto sincronizzato|tiro con l arco|psicomotricita sportiva)\b|settore giovanile",
        r"\b(?:pulcini|esordienti|giovanissimi|under \d\d)\b(?! \w+ personale)",
        r"(?:attivita|pratica|stagione|corso|disciplina|spese|quota) sportiv",
        r"scuola (?:di )?(?:calcio|nuoto|tennis|danza|sci|vela)",
        r"\b(?:nuoto|calcio|judo|karate|pallavolo|(?:mini)?volley|(?:mini)?basket|pallacanestro|pallanuoto|tennis"
        r"|ginnastica|danza|atletica|scherma|rugby|pattinaggio|equitazione|taekwondo|arrampicata|canottaggio|ciclismo"
        r"|hockey|padel|acquaticita|acquagym|pilates|yoga|boxe)\b|sala (?:pesi|attrezzi)|i quinquies",
    ),
    hints=(r"\batlet[ai]\b|tesserament|\bconi\b|agonistic|allenament|\bcorso\b",),
    kept=(
        r"\brata|acconto|saldo|stagion|allenament|trimestre|quadrimestre|\bmensil|\bquota (?:di )?partecipaz",
        r"iscrizion|\bcors[oi]\b|abbonament|frequenza|\bscuola|\bretta|lezion|attivita",
        r"quota (?:annuale|stagional|mensile|sportiva)",
    ),
    excluded=(
        r"\bzain|\bscarp[ei]|\bbody\b|accappatoio|occhialini|racchetta|\bfoto|\bgadget|\btorne[oi]|\bgar[ae]\b",
        r"\bcamp\b|\besame|affiliazion|cartellino|\bfelpa|pullman",
        r"tesserament|\btessera|quota (?:associativa|sociale)|assicura|\bkit\b|\bdivis[ae]\b|abbigliamento|\bborsa",
        r"borsone|\btuta\b|costume|cuffia|kimono|judogi|\bmaglia|\bcompleto|attrezzatura|materiale|\bvisita",
        r"certificato|\bsaggio|trasfert|\bcena\b|\badult[io]\b|armadietto|\bbadge",
    ),
)

TYPE = ExpenseType(
    name="sport",
    label=tr("Children's sport"),
    article="TUIR art. 15(1)(i-quinquies)",
    row=_row,
    signs=_SIGNS,
    needs=(_OF_AGE,),
    unit="child",
    codes=(_CODE,),
)
