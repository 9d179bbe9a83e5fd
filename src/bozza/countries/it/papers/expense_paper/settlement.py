"""Whether a paper says that it was paid, and by what means."""

import re
from collections.abc import Sequence

from bozza.core.dates import find_dates
from bozza.core.reading import Field
from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.documents.labelled.words import any_of, plain

_UNTICKED = re.compile(r"(?:\[ *\]|\( *\)|[☐□○])[^\[(☐□○☒☑●]*")
# On a line that ends with a box, each box follows its word.
_LAST_BOX = re.compile(r"(?:\[ *[xX]? *\]|[☐□☒☑])\W*$")
_UNTICKED_AFTER = re.compile(r"[^\]☐□☒☑]*(?:\[ *\]|[☐□])")
_LONGEST_STAMP = 14
_NOT_CASH = any_of(
    r"(?:non in|divers\w+ dal?(?: denaro)?|\bno|esclus\w+ (?:il|i)|nessun\w? (?:\w+ )?in) contant[ei]",
    r"contant[ei] (?:no|0 00)\b",
)
_UNTRACED = any_of(r"\bnon tracc\w*|traccia\w* no\b")
_CASH = any_of(
    r"(?<!del\s)contant[ei]|\bcash\b|\bmp01\b|brevi manu|banconote|per cassa\b|\bin moneta|denaro liquido",
    # A gift "in denaro" is one that is not in kind.
    r"(?:pagat|versat|riscoss|ricevut|saldat)[aeio] in denaro\b|pronta cassa|^cont$",
)
_TRACEABLE = any_of(
    r"bonific|\bassegn[oi] (?:bancari|circolar|postal|n\b|non trasf)|(?:con|mezzo|tramite|pagamento|mediante) assegno",
    r"bancomat|\bp o s\b|\btraccia|contactless|^assegno\b(?! (?:di|unico|mensile|divorz|period|per|al|a fav))"
    r"|^elettr(?:onic|\b)",
    r"home banking|\bmybank|\bklarna|\bscalapay|\bamerican express|\bv pay\b|\bgiroconto|\bpostagiro|\bvaglia\b",
    r"cart[ae] (?:di )?(?:credito|debito|pagamento|prepagata)",
    r"(?:con|con la|con la (?:sua|tua|propria)|su|sulla|sulla tua|sulla sua|mezzo|mediante|pagamento|tramite|modalita"
    r"|metodo|\bx"
    r"|\d) carta\b(?! (?:del docente|libera|dei servizi|intestata|d identita))|\bcarta \d",
    r"^cart[ae]$",
    r"\bvisa\b|mastercard|maestro \d|\bamex\b|postepay|postamat|\bcbill|ordine permanente",
    r"(?:su|sul|dal|in) (?:(?:suo|tuo|proprio) conto|conto corrente)|\bbon\b|prelievo automatico|stripe|\bnexi|sumup",
    r"satispay|paypal|pago pa\b",
    r"pago in rete|\b[mr]av\b|\bsdd\b",
    r"\bsepa\b|\brid\b|\biuv\b|\bf24\b",
    r"versamento (?:postale|bancario|in posta)|\bbonificat|bollettin|conti correnti postali|c c postale|\baddebit"
    r"|domiciliazion",
    r"(?:pag\w*|mezz[oi]|strument[oi]|moneta) elettr(?:onic|\b)|trattenut\w+ (?:in busta|sull\w stip)|\bmp0[258]\b"
    r"|finanziamento",
    r"apple pay|google pay",
)
# What the law asks, or what the issuer accepts, does not say how this paper was paid.
_NOTICE = any_of(
    r"\bdev(?:e|ono)\b|\bsolo (?:se|con|i)\b|necessari|obbligo|ricord|accett|possibile|\bse\b|in caso|qualora",
    r"nell anno in cui|richie[ds]e|a condizione|purche|\bpuo\b|\bpuoi\b|non (?:sono|e) (?:detraibil|ammess)|non danno",
)
_PAID = any_of(
    r"\b(?:pagat|saldat|quietanzat|incassat|riscoss|versat|corrispost|addebitat|accreditat|percepit|regolat|estint"
    r"|bonificat|liquidat)[aeio]\b",
    r"per quietanza",
    r"\bricev(?:ut[oi]|iamo)\b",
    r"(?:pagamento|bonifico|operazione|transazione|versamento) (?:\w+ )?(?:eseguit|effettuat|avvenut|ricevut|complet"
    r"|confermat|approvat)|avvenuto pagamento",
)
_UNPAID = any_of(
    r"^(?:stato |situazione |esito )?(?:da (?:pagare|incassare|regolare|corrispondere)|non riscoss[ao]|apert[ao]"
    r"|scadut[ao]|in sospeso|impagat[ao])$",
    r"nessun (?:pagamento|versamento|incasso) (?:\w+ )?(?:ricevut|registrat|pervenut|effettuat)",
    r"non (?:ci )?(?:e|risulta) (?:ancora )?pervenut|\bimpagat",
    r"\bnon (?:ancora |(?:ci )?risulta (?:ancora )?|e (?:ancora )?stat\w )?(?:pagat|saldat|quietanzat|eseguit"
    r"|incassat)",
    r"\bda saldare|\binsolut[ao]\b|in attesa d\w+ (?:pagament|saldo)",
    r"(?:stato|esito|pagamento|bonifico|operazione|disposizione) (?:\w+ ){0,2}(?:da pagare|annullat|revocat|rifiutat"
    r"|respint|stornat|fallit|negativo)|ancora da (?:pagare|versare)|\bsollecit(?:o|iamo)\b".replace(
        r"(?:\w+ ){0,2}", r"(?:\w+\s){0,2}"
    ),
)
_AHEAD = any_of(
    r"\b(?:va|vanno|sara|saranno|verra|verranno|dovra essere|da essere) (?:pagat|versat|saldat|addebitat|corrispost)",
    r"(?:pagamento|versamento|addebito) (?:avverra|dovra|potra|andra|sara effettuato)",
)
_DUE = any_of(
    r"(?:pagamento|saldo) alla consegna",
    r"(?:pagare|pagarsi|pagamento|bonifico|versare|saldo|effettuare)\b.{0,40}(?:\bentro|\d+ (?:gg|giorni)|fine mese)",
    r"\bscadenza (?:del )?(?:pagamento|\d)|rimessa diretta|\bpuoi? pagarl[ao]|^avviso\b.*\bscade",
)


def means(found: Sequence[Passage]) -> Field | None:
    """Part cash and part card is `unknown`, and so is a list of means with a tick that cannot be read."""
    said: dict[str, Passage] = {}
    for passage in (each for each in found if not each.is_small_print):
        zero = passage.amounts and not any(each.value for each in passage.amounts)
        if not zero and not (
            _NOTICE.search(passage.plain)
            and not re.search(r"\b(?:ha|abbiamo|stat[aeio]) (?:\w+ )?(?:pagat|versat|ricevut|effettuat)", passage.plain)
        ):
            boxed = "[" in passage.text or "☐" in passage.text
            cells = () if boxed or len(passage.cells) == 1 else passage.cells
            said |= dict.fromkeys(means_in(passage.text).union(*(means_in(cell.text) for cell in cells)), passage)
    # A form asks "traceable?" of a payment in cash too.
    if len(said) > 1 and not means_in(
        re.sub(r"(?i)tracci\w+", "", " ".join(each.text for each in found if not each.is_small_print))
    ) - {"cash"}:
        del said["traceable"]
    if not said:
        return None
    name, passage = next(iter(said.items()))
    sure = len(said) == 1 and not (name == "cash" and _is_general(passage))
    return passage.span.field(passage.page, name if len(said) == 1 else "unknown", sure=sure)


def means_in(text: str) -> set[str]:
    unticked = _UNTICKED_AFTER if _LAST_BOX.search(text) else _UNTICKED
    words = _UNTRACED.sub("contanti", _NOT_CASH.sub("tracciabile", plain(unticked.sub("", text))))
    return {name for name, pattern in (("cash", _CASH), ("traceable", _TRACEABLE)) if pattern.search(words)}


def _is_general(passage: Passage) -> bool:
    """A long sentence with no figure, and no word for this paper, tells what the issuer does with any."""
    return len(passage.span.words) > _LONGEST_STAMP and not re.search(r"\d|fattura|presente|parcella", passage.plain)


def paid(found: Sequence[Passage]) -> Field | None:
    """A term for paying, with no word that it was met, is a doubtful no."""
    told = [
        each
        for each in found
        if not each.is_heading and not _NOTICE.search(each.plain) and not _AHEAD.search(each.plain)
    ]
    outside = [each for each in told if len(each.headings) < 3]
    no = next(
        (
            each
            for each in outside
            if _UNPAID.search(each.plain)
            and "ne " not in each.plain[:3]
            and not _is_general(each)
            and not re.search("non risultano|non (?:e|sono) (?:compres|inclus)", each.plain)
        ),
        None,
    )
    yes = next(
        (
            each
            for each in told
            if _PAID.search(each.plain) and not _UNPAID.search(each.plain) and "precedent" not in each.plain
        ),
        None,
    )
    if said := yes or no:
        # In a list of several sums, the words may be about one of them.
        listed = not yes and sum(bool(each.amounts and find_dates(each.text)) for each in found) > 1
        return said.span.field(said.page, "yes" if yes else "no", sure=not (yes and no) and not listed)
    due = next((each for each in found if _DUE.search(each.plain) or _AHEAD.search(each.plain)), None)
    return due.span.field(due.page, "no", sure=False) if due else None
