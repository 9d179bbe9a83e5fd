"""The sorts of paper, and how each shows by what only that sort says, whatever its title."""

import re
from collections.abc import Sequence
from typing import Literal

from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.countries.it.papers.expense_paper.settlement import paid
from bozza.documents.labelled.words import Labels, any_of

Sort = Literal[
    "invoice",
    "receipt",
    "statement",
    "transfer",
    "lease",
    "lease_registration",
    "court_order",
    "works_notice",
    "notice",
    "quote",
    "proforma",
    "credit_note",
    "utility_bill",
]
_LAW_OF_LEASES = any_of(
    r"\b431\b|cedolare|sublocazione|deposito cauzionale|cauzione|disdetta|\brecesso|si conviene|conced\w+ in",
    r"da in (?:affitto|locazione)",
)
_LEASE = any_of(r"\blocazion[ei]|\baffitto")
_TENANT = any_of(r"condutt(?:or|ric)|inquilin|locatari|affittuari")
_LEASE_TITLE = any_of(
    r"^(?:\w+\s){0,3}(?:contratto|scrittura(?: privata)?|accordo) (?:di |d |per la )?(?:sub)?(?:locazione|affitto)"
    r"|^locazione\b"
)
_REGISTRATION = any_of(
    r"contratti di locazione registrat|(?:ricevuta|attestazione|esito) (?:di |della )?(?:avvenuta )?registrazione",
    r"\b(?:modello|mod) rli\b|\brli web",
    r"richiesta di registrazione|registrazione (?:\w+ ){0,2}locazioni|^agenzia delle entrate\b.{0,200}\b(?:registra"
    r"|contratt\w di locazione|serie 3t)",
)
_COURT = any_of(
    r"repubblica italiana|in nome del popolo|camera di consiglio|cosi deciso|\bp q m\b|\bomologa\b",
    r"negoziazione assistita|\br g n?\b|verbale di (?:separazione|udienza)|\btribunale|\budienza|omologat[oa]",
    r"\bsentenza (?:di|n)\b|\bil (?:collegio|giudice)\b|\bin cancelleria|\bsul ricorso|ricorso congiunto"
    r"|volontaria giurisdizione|ufficiale d\w+ stato civile",
)
_PARTING = any_of(r"separa(?:zion|re|ti)|divorzi|effetti civili|(?:scioglimento del|sciolto il) matrimonio")
_WORKS_NOTICE = any_of(
    r"\bcpid\b|scheda descrittiva|^(?:\w+\s){0,3}comunicazione (?:di )?inizio (?:dei )?lavori",
    r"^segnalazione certificata|^(?:ricevuta|comunicazione)\b.{0,30}\benea\b|^enea\b",
    r"^(?:ricevuta|attestazione|protocollo|deposito|presentazione)\b(?!.*(?:pag|versam|bonific)).{0,40}\b(?:c i l a"
    r"|s c i a)\b",
)
_METERED = any_of(
    r"\bbollett[ae]\b|kilowatt|\bpod\b|\bpdr\b|\bkwh\b|\bsmc\b|contatore|\baccis[ae]|mercato libero|maggior tutela",
    r"materia (?:energia|gas)",
    r"servizio idrico|fognatura|depurazione|oneri di sistema|\barera\b|autolettura|\btari\b|tassa (?:sui )?rifiuti",
    r"utenza domestica",
    r"conto telefonico|\bfibra\b|\bgiga\b|linea (?:fissa|mobile)|\badsl\b|codice (?:di )?migrazione|chiamate",
    r"\bconsum[oi]\b|telefonia|\bluce\b|gas naturale|energia elettrica|acquedotto",
)
_SENDER = any_of(
    r"ordinante|abbiamo (?:addebitato|eseguito)|conto (?:di )?addebit|\btrn\b|\bcro\b|hai disposto",
    r"da (?:te|lei) disposto|data (?:di )?esecuzione|eseguit[oa]",
)
_RECEIVER = any_of(r"beneficiari|a favore di|destinatario")
_ORDER = any_of(
    r"\bordinante|\btrn\b|\bcro\b|hai disposto|abbiamo (?:addebitato|eseguito)|conto (?:di )?addebit",
    r"bonific[oi] (?:dispost|eseguit)",
)
_NOT_FISCAL = any_of(
    r"non (?:e|costituisce) (?:una )?fattura.*(?:sara|verra) emessa|fattura (?:definitiva )?(?:sara|verra) emessa"
)
_BANK = any_of(
    r"^(?:\w+\s){0,2}(?:banc[ao]|bank|bcc|credito|cassa (?:rurale|di risparmio|del\w*))\b|home banking|internet banking"
    r"|banco posta|^poste italiane"
)
_MOVED = any_of(
    r"bonific|\bbon a\b|ordine permanente|movimenti|credit transfer|pagamenti a|postagiro",
    r"(?:ordine|disposizione) di pagamento",
)
# Each is one sign of a bank's confirmation, whatever it calls itself.
_CONFIRMS = (
    any_of(
        r"ordinante|chi ordina|correntista|ha disposto|addebitato a|dal (?:tuo |suo )?conto|conto (?:di )?addebit"
        r"|addebito sul conto"
        r"|hai (?:dispost"
        r"|inviat)"
    ),
    any_of(r"\bbeneficiari|\ba fav\b|(?:a|in) favore di|accreditato a|pagato a\b|destinatario|creditore"),
    any_of(
        r"\btrn\b|\bcro\b|end to end|(?:id|identificativo|riferimento|codice) (?:dell )?(?:operazione|disposizione)"
    ),
    any_of(r"data (?:di )?(?:esecuzione|contabile|regolamento)|\bvaluta \d|data valuta|stato eseguit|dato corso"),
    any_of(r"\bit\d\d ?[a-z] ?\d"),
    any_of(r"\bcausale|ritenuta"),
)
_OFFERS = any_of(
    r"(?:migliore|presente|nostra) (?:offerta|proposta|quotazione)|validit\w (?:dell offerta|(?:di )?\d+ g)"
    r"|\bprezzi validi",
    r"\bse (?:ci )?conferm|(?:non e|nulla e) dovuto (?:nulla )?(?:per ora|finche)|per ora non e dovuto|blocchiamo il",
    r"offerta (?:e )?valida|per accettazione|sottopo(?:niamo|ngo)|senza impegno|non (?:vi )?impegna"
    r"|presente preventivo",
    r"(?:seguito d\w+|come da|dopo il) (?:\w+ )?sopralluogo|\biva esclusa|non ha val\w+ fiscale"
    r"|tempi di (?:consegna|esecuz)",
)
_DETAILS = any_of(r"^dettagli[o]? (?:del )?movimento")
_INSTALLED = any_of(
    r"installa|\bposa\b|lavori|sostituzion|locazion|affitto|\bcanon[ei]\b|condomin|rimbors|classe|\brett[ae]\b"
)
_FITTED = any_of(r"^(?:\w+\s){0,2}(?:fornitura e (?:posa|install)|impianto fotovoltaico|pompa di calore)(?!.*\brata\b)")
_FOR_A_CREDIT = any_of(r"16 bis|bonifico parlante|eco bonus|\bkwp\b.*(?:accumulo|inverter|moduli)")
_ORDERED_BY = any_of(r"ordinante|chi ordina|disposto da")
_WAS_PAID = any_of(r"\b(?:ricevuto|versato|corrisposto|pagato|percepito)\b")
OPENING = 8


def by_its_body(found: Sequence[Passage], words: str, titled: Sort | None) -> Sort | None:
    def signs(pattern: Labels) -> int:
        return len(set(pattern.findall(words)))

    banked = any(_BANK.search(each.plain) for each in found[:3])
    billed = titled in ("invoice", "quote", "proforma", "credit_note") and not (banked and _ORDERED_BY.search(words))
    leased = _LEASE.search(words) and (
        _TENANT.search(words) or re.search(r"(?:conced\w+|da|prende) in (?:locazione|affitto)|^contratto", words)
    )
    confirms = sum(bool(each.search(words)) for each in _CONFIRMS)
    opening = found[:OPENING]
    by_a_bank = banked and _MOVED.search(words)
    tests: dict[Sort, object] = {
        "works_notice": not billed
        and (any(_WORKS_NOTICE.search(each.plain) for each in found[:5]) or "cpid" in words.split())
        and "millesim" not in words,
        "lease_registration": _REGISTRATION.search(words)
        and (_LEASE.search(words) or _TENANT.search(words) or re.search(r"\brli\b|cedolare", words))
        and not billed,
        "lease": leased
        and not billed
        and titled != "receipt"
        and sum(bool(each.amounts) and len(each.cells) > 2 for each in found) < 3
        and (
            signs(_LAW_OF_LEASES) > 2
            or (any(_LEASE_TITLE.search(each.plain) for each in opening) and signs(_LAW_OF_LEASES))
        ),
        "court_order": not billed
        and titled != "receipt"
        and any(_COURT.search(each.plain) and not _WAS_PAID.search(each.plain) for each in found[:3])
        and signs(_COURT) > 1
        and _PARTING.search(words),
        "utility_bill": signs(_METERED) > (2 if _INSTALLED.search(words) else 1)
        and (re.search("bolletta|quota consumi", words) or not _FOR_A_CREDIT.search(words))
        and not any(each.amounts and _FITTED.search(each.plain) for each in found if len(each.cells) > 1),
        "proforma": titled != "quote" and _NOT_FISCAL.search(words),
        "quote": titled is None and signs(_OFFERS) > 1 and not ((said := paid(found)) and said.value == "yes"),
        "transfer": not billed
        and (
            by_a_bank
            or (
                titled == "transfer"
                and (
                    confirms > 1
                    or (not re.search("bonific", words) and any(_DETAILS.search(each.plain) for each in opening))
                )
            )
            or (titled is None and confirms > 3)
            or (banked and titled != "statement" and confirms > 1 and _ORDERED_BY.search(words))
            or (
                "bonific" in words
                and (
                    (
                        titled == "transfer"
                        and (_SENDER.search(words) or _RECEIVER.search(words) or re.search("movimenti|dispost", words))
                    )
                    or (_ORDER.search(words) and _RECEIVER.search(words))
                )
            )
        ),
    }
    return next((sort for sort, holds in tests.items() if holds), None)
