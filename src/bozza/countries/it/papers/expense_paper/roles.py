"""The parts that an amount may play, and which one its label in a table gives it."""

import re
from typing import Literal

from bozza.documents.labelled.words import Labels, any_of

# A `line` is charged in a table or a list, and a `stated` sum in a sentence. A `part` is another column of a line,
# or follows "di cui". A `rate` is by the month. A `payment` settles some of the total, and a `balance` is still owed.
# An `extra` is said to have been paid besides the rest. A `figure` is not charged at all.
Role = Literal[
    "line",
    "stated",
    "part",
    "tax",
    "stamp",
    "fee",
    "discount",
    "subtotal",
    "total",
    "deductible",
    "rate",
    "payment",
    "extra",
    "balance",
    "figure",
]
# What a bank or a post office charges for a payment, at most.
LARGEST_FEE = 6

_NOT_CHARGED = (
    r"ann[io] precedent|esercizi[o]? precedent",
    r"(?:importo|netto|premio) investito|valore (?:quota|unitario)|(?:numero|\bn|\bnr) (?:di )?quote",
    r"^quote (?:acquis|assegn|possed)",
    r"(?:contributo|costo|tariffa) orari[ao]|prestazione (?:rivalutata|maturata|assicurata|garantita)",
    r"tutti i (?:sostenitori|donatori|soci)\b|raccolta (?:complessiva|totale)|fondi raccolti",
    r"^capitale$|\bcapitale euro?$|capitale rivalutat",
    r"netto (?:al beneficiario|accreditato)",
    r"capital[ei] (?:garantit|liquidabil|in caso|caso|iniziale|maturat|di euro|pari)|^posizione$",
    r"\bposizione (?:finale|iniziale|complessiva|totale)|valore (?:di|del|della|dell) (?!bollo)|\bgiacenza|indennizzo",
    r"massimal|capitale assicurat|somm[ae] assicurat",
    r"valore (?:di riscatto|della (?:posizione|quota|polizza)|dei beni|isee)|\brendita\b",
    r"\bisee\b(?: \w+)?$|franchigia|\bplafond|\blimite|\btetto (?:massimo|di)|\bmassim[oa]\b|\bmontante|rendiment",
    r"controvalore\b",
    r"posizione (?:individuale|maturata|al|a fine)|\bsaldo (?:iniziale|finale|contabile|disponibile|al)\b",
    r"dall (?:origine|adesione|inizio|iscrizione)",
    r"retribuzione oraria|paga oraria|prezzo (?:di (?:acquisto|vendita|compravendita)|dell immobile)",
    r"detrazione (?:calcolata|spettante|annua|stimata|teorica)",
    r"onere (?:complessivo|residuo|totale)|risparmio (?:fiscale|stimato)|\bresto\b|ritenuta",
    r"reddito (?:netto|professionale|dichiarato)|volume d affari|millesimi$",
)
NO_CHARGE = any_of(*_NOT_CHARGED, r"^(?:a |da )?riport")
# What something stood at on a day, unlike what was paid up to it.
_STOCK = any_of(
    r"\b(?:a|di) (?:fine|inizio) (?:20\d\d|anno|periodo|esercizio)|(?:alla fine|all inizio) del",
    r"^(?:quanto|totale|valore|capitale|patrimonio|risparmio|la (?:tua|sua) \w+)(?:\s[a-z]+){0,3} al (?:31 (?:12"
    r"|dic)|0?1 (?:0?1|gen))",
)
_FLOW = any_of(r"versa|pagat|pagament|contribut|corrispost|incassat|ricevut|rett[ae]|quot[ae]|premi|spes[ae]|rat[ae]")
DEDUCTIBLE = any_of(
    r"(?:indicare|riportare|inserire|portare) (?:in|nella|nel) (?:dichiarazione|730|modello)",
    r"\bpuo[i]? (?:detrarre|dedurre)(?: euro?)?$",
    r"detraibil|deducibil|in detrazione|in deduzione|diritto (?:a|alla) (?:detraz|deduz)|rientra\w* nell art",
    r"ai fini (?:della detraz|della deduz|fiscali)|agevolabil|da (?:indicare|riportare) (?:nel|in|al)",
)
NEGATED = any_of(
    r"\bnon\s(?:\w+\s){0,3}(?:detraibil|deducibil|diritto|rientr|agevolabil|benefici\b|detrazion|deduzion)",
    r"in(?:detraibil|deducibil)",
    r"(?:detraibil|deducibil)\w no\b",
)
_FEE = any_of(
    r"^comm\b|^costo(?: del servizio)?$|^oneri banca",
    r"^(?:\w+\s){0,2}commission(?!e (?:di )?(?:agenzia|mediaz|intermediaz))",
    r"\bspese (?:di |per |del |dell )?(?:incasso|bonifico|operazione|esecuzione|transazione|bancarie|postali|sdd"
    r"|pagamento)|^(?:c c postale )?tassa$|costo (?:dell |di )?(?:operazione|transazione)|^spese$",
    r"\btassa (?:postale|di versamento)|diritti postali",
)
_TOTAL = any_of(
    r"^(?!in[av]\w+lita|perdita|eso|esenz|protez|ristrutt|rifac|sostituz)(?:\w+\s)?tot(?:al[ei])?\b|^totale",
    r"^(?:\w+\s)?complessiv|^(?:netto|importo|somma) (?:a|da) (?:pagare|versare)",
    r"^da (?:pagare|versare|corrispondere)$",
    r"^(?:importo|somma|ammontare|premio|quota|contributi|prezzo)(?:\s(?:lordo|annuo|del|dei|della|dell|di|euro?|in"
    r"|iva|inclusa|compresa|totale|bonifico|contributi|operazione|pagamento|versamento|transazione|disposizione"
    r"|disposto|trasferito|avviso|nel|nell|anno|20\d\d|pagat\w|versat\w|ricevut\w|incassat\w|dovut\w|corrispost\w"
    r"|addebitat\w|donat\w|(?:a mezzo|con|tramite|mediante) \w+))*$",
    r"^premi (?:versati|pagati|corrisposti|incassati)(?: nel(?:l anno)?)?(?: 20\d\d| di riferimento)?$",
    r"^(?:quanto )?(?:hai? )?(?:pagat|versat|incassat|ricevut|corrispost)[oi]\b|^anno(?: 20\d\d)?$|^(?:di )?euro$",
)
# The first that fits stands.
_IN_A_TABLE: tuple[tuple[Role, Labels], ...] = (
    ("figure", any_of(rf"^(?:\w+\s)?(?:{'|'.join(_NOT_CHARGED)})", r"^(?:a |da )?riport")),
    ("figure", any_of(r"^di cui (?:iva|imposte)|(?:ann[io]|esercizi[o]?) precedent|dall (?:origine|adesione|inizio)")),
    ("part", any_of(r"^di cui")),
    (
        "balance",
        any_of(
            r"^(?:\w+\s){0,2}residu[oa](?! imponib)|^(?:ancora|resta|rimane\w*) da",
            r"^totale (?:ancora )?(?:non pagat|insolut|scadut)|^conguaglio a|^non riscosso",
            r"^saldo (?:da|a debito|dovuto)",
        ),
    ),
    ("fee", _FEE),
    (
        "subtotal",
        any_of(
            r"^(?:totale |tot |base )?imponibil|^sub ?total",
            r"^totale (?:merce|parziale|netto|prestazion|competenz|onorar|lavori|beni|servizi|iva esclusa)",
            r"^(?:importo |operazion\w )?(?:esent[ei]|esclus[oi]|non soggett\w|fuori campo)\b",
        ),
    ),
    (
        "tax",
        any_of(
            r"^(?:totale |importo )?(?:i v a|imposta)(?: \d+| al\b| su\b| ordinaria| agevolata| ridotta"
            r"|$)(?!.*(?:inclus|compres))",
            r"^(?:contributo |rivalsa )?(?:integrativo|enpav|c p a\b|inarcassa|cassa (?:prev|geom|forense|naz)\w*"
            r"|rivalsa inps).{0,24}\d",
        ),
    ),
    ("stamp", any_of(r"^(?!tot)(?:\w+\s){0,3}bollo\b(?! auto)")),
    ("discount", any_of(r"^sconto(?! in fattura)|^abbuono|^riduzione|^arrotondament")),
    ("total", _TOTAL),
    (
        "payment",
        any_of(r"^(?:pagamento )?(?:contant[ei]|elettronico|(?:pago)?bancomat|pos|carta(?: di (?:credito|debito))?)$"),
    ),
)
_NO_CHARGE_COLUMN = any_of(
    *_NOT_CHARGED,
    r"^di cui|residu|^saldo$|unitari|al giorno|al mese|orari[ao]|\bore\b|\bq ta\b|quantita|aliquota|^iva$",
    r"^impost[ae]$|^cad$|listino|commission|cumul|progressiv|^comm$|\bn quote",
    r"^sconto|totale (?:stabile|condominio|edificio)|entrate|^avere",
)
_COLUMNS = (
    any_of(r"versat|versament|ricaric|pagat|incassat|ricevut|riscoss|corrispost|offert[oi]|donat[oi]"),
    any_of(r"\btot|\bcomplessiv|\blordo|(?:importo|^)ivat[oa]"),
    any_of(r"import|ammontare|\bnetto$|\beuro?\b|\banno\b|\bannu|\bquota|valore"),
)
_UNPAID = any_of(
    r"\bapert[ao]\b(?= scad|$)|\brest\w+ apert|\bscopert[aeio]\b",
    r"\bnon (?:ancora |risulta |e stat\w )?(?:pagat|versat|saldat|eseguit|incassat|riscoss|corrispost)",
    r"\bda (?:pagare|versare|saldare|incassare|corrispondere)",
    r"insolut|in scadenza|\bannullat|\bstornat|\brevocat|rifiutat|respint|in attesa|\bscadut[ao]$|\bfallit[oa]",
    r"non (?:e )?andat\w a buon|\bin sospeso|\bprenotat[oa]",
)
_INSTALMENT = any_of(r"\bacconto|\bsaldo\b|\bcaparra|\banticipo")


def column_rank(heading: str) -> int:
    """The highest holds what the row charges."""
    if _NO_CHARGE_COLUMN.search(heading):
        return -2 if "saldo" in heading else -1
    return next((len(_COLUMNS) - rank for rank, pattern in enumerate(_COLUMNS) if pattern.search(heading)), 0)


def in_a_table(label: str, heading: str) -> Role:
    if label and NO_CHARGE.search(heading):
        return "figure"
    if _STOCK.search(label) and not _FLOW.search(label):
        return "figure"
    said = label
    label = re.sub(r"(?: (?:del|il|al))? ?\b\d\d? \d\d? (?:20)?\d\d\b", "", label).strip() or label or heading
    if DEDUCTIBLE.search(label) and not NEGATED.search(label) and not NO_CHARGE.search(label) and _names_a_sum(label):
        return "deductible"
    role: Role = next((role for role, pattern in _IN_A_TABLE if pattern.search(label)), "line")
    role = "line" if role == "payment" and label != said else role
    return "part" if role == "total" and NEGATED.search(label) else role


def _names_a_sum(label: str) -> bool:
    """Unlike a line that is marked as deductible."""
    return bool(
        re.match(
            r"di cui|tot|import|somm|quota (?:d[ei]|ag)|spes[ae] (?:d|ag)|premio d|parte|ammontare|oner|de[td]"
            r"|contributi d",
            label,
        )
    )


def is_instalment(label: str) -> bool:
    return _INSTALMENT.search(label) is not None


def says_unpaid(words: str) -> bool:
    return _UNPAID.search(words) is not None
