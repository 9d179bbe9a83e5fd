"""What the words beside an amount say that it is."""

import re
from typing import Literal

from bozza.documents.labelled.words import any_of

# A `line` is charged in a table or a list, and a `stated` sum in a sentence. A `part` is another column of a line,
# or follows "di cui". A `rate` is by the month. A `payment` settles some of the total, and a `balance` is still owed.
# A `figure` is not charged at all.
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
    "balance",
    "figure",
]

_NOT_CHARGED = (
    r"ann[io] precedent|esercizi[o]? precedent",
    r"netto (?:al beneficiario|accreditato)",
    r"capital[ei] (?:garantit|liquidabil|in caso|caso|iniziale|maturat|di euro|pari)|^posizione$",
    r"\bposizione (?:finale|iniziale|complessiva|totale)|valore (?:di|del|della|dell) (?!bollo)|\bgiacenza|indennizzo",
    r"massimal|capitale assicurat|somm[ae] assicurat",
    r"valore (?:di riscatto|della (?:posizione|quota|polizza)|dei beni|isee)|\brendita\b",
    r"\bisee\b(?: \w+)?$|franchigia|\bplafond|\blimite|\btetto (?:massimo|di)|\bmassim[oa]\b|\bmontante|rendiment",
    r"controvalore (?:d|al)",
    r"posizione (?:individuale|maturata|al|a fine)|\bsaldo (?:iniziale|finale|contabile|disponibile|al)\b",
    r"dall (?:origine|adesione|inizio|iscrizione)",
    r"retribuzione oraria|paga oraria|prezzo (?:di (?:acquisto|vendita|compravendita)|dell immobile)",
    r"detrazione (?:calcolata|spettante|annua|stimata|teorica)",
    r"onere (?:complessivo|residuo|totale)|risparmio (?:fiscale|stimato)|\bresto\b|ritenuta",
    r"reddito (?:netto|professionale|dichiarato)|volume d affari|millesimi$",
)
_FIGURE = any_of(*_NOT_CHARGED, r"^(?:a |da )?riport")
_DEDUCTIBLE = any_of(
    r"(?:indicare|riportare|inserire|portare) (?:in|nella|nel) (?:dichiarazione|730|modello)",
    r"\bpuo[i]? (?:detrarre|dedurre)(?: euro?)?$",
    r"detraibil|deducibil|in detrazione|in deduzione|diritto (?:a|alla) (?:detraz|deduz)|rientra\w* nell art",
    r"ai fini (?:della detraz|della deduz|fiscali)|agevolabil|da (?:indicare|riportare) (?:nel|in|al)",
)
_NEGATED = any_of(
    r"\bnon\s(?:\w+\s){0,3}(?:detraibil|deducibil|diritto|rientr|agevolabil)|in(?:detraibil|deducibil)",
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
    r"^(?:\w+\s)?tot(?:al[ei])?\b|^totale|^(?:\w+\s)?complessiv|^(?:netto|importo|somma) (?:a|da) (?:pagare|versare)",
    r"^da (?:pagare|versare|corrispondere)$",
    r"^(?:importo|somma|ammontare|premio|quota|contributi|prezzo)(?:\s(?:lordo|annuo|del|dei|della|dell|di|euro?|in"
    r"|iva|inclusa|compresa|totale|bonifico|contributi|operazione|pagamento|versamento|transazione|disposizione"
    r"|disposto|trasferito|avviso|nel|nell|anno|20\d\d|pagat\w|versat\w|ricevut\w|incassat\w|dovut\w|corrispost\w"
    r"|addebitat\w|donat\w|a mezzo \w+))*$",
    r"^(?:hai )?(?:pagat|versat|incassat|ricevut|corrispost)[oi]\b|^anno(?: 20\d\d)?$|^(?:di )?euro$",
)
# The first that fits stands.
_IN_A_TABLE: tuple[tuple[Role, re.Pattern[str]], ...] = (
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
    ("payment", any_of(r"^(?:pagamento )?(?:contant[ei]|elettronico)$")),
)
_NO_CHARGE_COLUMN = any_of(
    *_NOT_CHARGED,
    r"^di cui|residu|^saldo$|unitari|al giorno|al mese|orari[ao]|\bore\b|\bq ta\b|quantita|aliquota|^iva$",
    r"^impost[ae]$|^cad$|listino|commission",
    r"^sconto|totale (?:stabile|condominio|edificio)|entrate|^avere",
)
_COLUMNS = (
    any_of(r"versat|versament|ricaric|pagat|incassat|ricevut|riscoss|corrispost"),
    any_of(r"\btot|\blordo|(?:importo|^)ivat[oa]"),
    any_of(r"import|ammontare|\bnetto$|\beuro?\b|\banno\b|\bannu|\bquota|valore"),
)
_UNPAID = any_of(
    r"\bapert[ao]\b(?= scad|$)|\bscopert[aeio]\b",
    r"\bnon (?:ancora |risulta |e stat\w )?(?:pagat|versat|saldat|eseguit|incassat|riscoss|corrispost)",
    r"\bda (?:pagare|versare|saldare|incassare|corrispondere)",
    r"insolut|in scadenza|\bannullat|\bstornat|\brevocat|rifiutat|respint|in attesa|\bscadut[ao]$|\bfallit[oa]",
    r"non (?:e )?andat\w a buon|\bin sospeso|\bprenotat[oa]",
)
_PAYING = any_of(
    r"\b(?:ricev(?:ut[oi]|iamo|e|o)\b|versat|versament|pagat|pagament|corrispost|incassat|riscoss|donat[oi]|donazion"
    r"|erogazion|erogat|offerta|sostenut|percepit|bonific|addebit|accredit|saldat|pervenut|affluit|acquistat|contribut|ammonta|eseguit)",
    r"\b(?:somma|importo|quota|pigione|premio|retta|rette|spesa|costo|prezzo|compenso|corrispettivo|provvigione"
    r"|canone)\b",
)
_ONLY_SUPPOSED = any_of(
    r"\b(?:raccolt[oi]|accumulat[oi]|maturat[oi]|distribuit[oi]|destinato|investit[oi])(?: \w+)?(?: euro?)?$",
    r"\b(?:sara|salira|passera|diventera|costera)\b|\bduplicat[oi]\b",
    r"\ba oggi (?:ci|hai|ha)|\bdal 20\d\d a|\bfinora|negli anni|calcolat[oa] su|minimale|\bcauzion|\bdeposito",
    r"\banziche|invece (?:di|che)|da restituire|\bliquidat[ae] in|\bstimat[aeio] in",
    r"\bentro(?: euro?)?$|\btetto\b|non (?:oltre|piu di)|\bsul (?:prezzo|valore)|per (?:i )?duplicat",
    r"\bmutuo (?:\w+ )?di(?: euro?)?$",
    r"\bfino a(?:d| un)?\b|\bentro (?:il limite|i)\b|superior[ei]|inferior[ei]|\boltre (?:i |gli )?(?:euro?)?$",
    r"\bsoglia|non (?:e|sono) (?:compres|inclus)|\bpuoi\b|\bpotra|\bbastano|\bcon soli|capitale sociale|cap soc",
    r"\bsu (?:euro?)?$|\bvale\b|\bnon (?:e|sono) (?:un|una)\b",
)
_MONTHLY = any_of(r"mensile(?:\s\w+){0,4}$|\bmensili(?: \w+)?$|\bmensile (?:complessivo )?di|al mese|ogni mese")
_WHOLE = any_of(r"\btotale|complessiv|in tutto|vale a dire|\bquindi(?: euro?)?$|\bossia|\bcioe")
_INSTALMENT = any_of(r"\bacconto|\bsaldo\b|\bcaparra|\banticipo")


def column_rank(heading: str) -> int:
    """The highest holds what the row charges."""
    if _NO_CHARGE_COLUMN.search(heading):
        return -1
    return next((len(_COLUMNS) - rank for rank, pattern in enumerate(_COLUMNS) if pattern.search(heading)), 0)


def in_a_table(label: str, heading: str) -> Role:
    if label and _FIGURE.search(heading):
        return "figure"
    said = label
    label = re.sub(r"(?: (?:del|il|al))? ?\b\d\d? \d\d? (?:20)?\d\d\b", "", label).strip() or label or heading
    if _DEDUCTIBLE.search(label) and not _NEGATED.search(label) and not _FIGURE.search(label) and _names_a_sum(label):
        return "deductible"
    role: Role = next((role for role, pattern in _IN_A_TABLE if pattern.search(label)), "line")
    role = "line" if role == "payment" and label != said else role
    return "part" if role == "total" and _NEGATED.search(label) else role


def _names_a_sum(label: str) -> bool:
    """Unlike a line that is marked as deductible."""
    return bool(
        re.match(
            r"di cui|tot|import|somm|quota (?:d[ei]|ag)|spes[ae] (?:d|ag)|premio d|parte|ammontare|oner|de[td]"
            r"|contributi d",
            label,
        )
    )


def in_a_sentence(lead: str, trail: str, sentence: str, *, bulleted: bool) -> Role | None:
    """None where the words do not say."""
    near = " ".join(lead.split()[-7:])
    clause = f"{near} {' '.join(trail.split()[:9])}"
    if (
        _FIGURE.search(" ".join(re.findall("[a-z]+", lead)[-7:]))
        or _ONLY_SUPPOSED.search(near)
        or re.search(r"non (?:e|sono) (?:compres|inclus)", sentence)
    ):
        return "figure"
    said = f"{' '.join(lead.split()[-10:])} {' '.join(trail.split()[:16])}"
    if _DEDUCTIBLE.search(said) and not _NEGATED.search(said):
        return "deductible"
    if re.search(
        r"\bdi (?:cui|quest[ie]|ess[ie]|tale)|\bd(?:ei|elle) quali|\bcompres[aoi]\b(?! iva)|comprend|comprensiv", near
    ) and not re.search(r"di cui all|iva compres", near):
        return "figure" if re.search(r"\biva\b|impost[ae]", clause[:40]) else "part"
    if re.search(r"\bc c\b.* di euro?$|^di euro?$", lead):
        return "total"
    label = re.sub(r"(?:(?:^| )(?:di|euro?|pari a|ed?))+$", "", lead)
    if (labelled := in_a_table(label, "")) != "line" and label and len(label.split()) < 7:
        return labelled
    # What is said not to count is mentioned in passing.
    role = _charged(near, clause, bulleted=bulleted) if bulleted or not _NEGATED.search(said) else "figure"
    return role or ("stated" if _PAYING.search(lead) else None)


def _charged(near: str, clause: str, *, bulleted: bool) -> Role | None:
    if _ONLY_SUPPOSED.search(clause) and not _PAYING.search(near):
        return "figure"
    beside = f"{near[-30:]} | {' '.join(clause.split()[len(near.split()) :][:4])}"
    if re.search(r"commission|\bbollo|\| (?:euro? )?di spese$", beside) and not re.search(
        r"(?:esente|compres|inclus)", beside
    ):
        return "stamp" if "bollo" in beside else "fee"
    if says_unpaid(near) and re.search(r"ancora|resta|riman|risult|residu", near):
        return "balance"
    if _MONTHLY.search(" ".join(clause.split()[: len(near.split()) + 2])) and not bulleted:
        return "rate"
    if _WHOLE.search(near):
        return "total"
    if bulleted:
        return "line"
    return "stated" if _PAYING.search(clause) or _INSTALMENT.search(near) else None


def is_instalment(label: str) -> bool:
    return _INSTALMENT.search(label) is not None


def says_unpaid(words: str) -> bool:
    return _UNPAID.search(words) is not None
