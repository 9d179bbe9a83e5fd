"""The words that give a person a part in a paper: who pays, for whom, who lets and who rents."""

import re
from typing import Literal

from bozza.documents.labelled.words import Labels, any_of

Part = Literal[
    "customer", "payer", "beneficiary", "landlord", "tenant", "deceased", "recipient", "worker", "issuer", "other"
]

_LABELS: tuple[tuple[Part, Labels], ...] = (
    (
        "customer",
        any_of(
            r"(?:rilasciat|emess|vendut|fatturat)[oa] a(?:l|lla)?$|\balla c a(?: di)?$|cessionario|\bdolente"
            r"|a nome di$",
            r"\bcliente|intestat\w+|\bspett\w*|destinatari\w|committente|\bgent(?:ile|ma|mo| ma| mo)?\b|\begr\w*",
            r"contraente|aderente|\btitolare$|condomin[oa]$|\bdebitore|pagatore$|prosecut\w+|\bcar[oa]$|contribuente",
            r"\biscritt[oa]$",
        ),
    ),
    (
        "payer",
        any_of(
            r"^paga$|carta di$|dal conto di|esportato da",
            r"^dal(?:la)?(?: sig\w*)?$|\bmamma$|\bpapa$|chi ha pagato|\badulto|correntista|chi (?:detrae|beneficia)",
            r"^dare$|^conto\b(?: it\w+)?$|a carico d\w+$|\bdal(?:la)? (?:signor\w*|sig|padre|madre)(?: ra)?$",
            r"^mittente$|pagante|versante|ordinante|eseguito da",
            r"(?:pagat|ordinat|dispost|eseguit|versat|effettuat|sostenut|corrispost|ricevut|ricev"
            r"|percepit)\w*(?:\s\w+){0,6}\sda(?:l|lla"
            r"|ll)?(?:\s(?:sig\w*|ra|figli[oa]|padre|madre|genitore|ex|coniuge|marito|dott\w*|ssa))*$|acquirente",
            r"dona(?:tore|trice|nte)|sostenit(?:ore|rice)|\bdat(?:ore|rice)(?: di lavoro)?|\bgenitore",
            r"esercente la (?:potesta|responsabilita)(?: genitoriale)?|^(?:padre|madre|tut(?:ore|rice))$|chi paga",
            r"responsabile (?:del )?pagament\w|(?:che|chi) (?:effettua|sostiene) (?:il pagamento|la spesa)"
            r"|capofamiglia",
            r"\b(?:la madre|il padre)$|abbiamo addebitato|fruitore|fruisce|richiedente",
            r"beneficiari\w (?:della )?(?:detraz|agevolaz)\w+|^da$|\berogante|\bdisponente",
        ),
    ),
    (
        "beneficiary",
        any_of(
            r"\bper (?:la madre|il padre|la sig\w*|il sig\w*)(?: ra)?$",
            r"\balunn[oa]|\bstudent(?:e|essa)|\batleta|\bbambin[oa]|\bminore|\bfigli[oa]|\ballie?v[oa]|\butente",
            r"\bpaziente|\bassistit[oa]|\bospite|\bassicurat[oa]|\babbonat[oa]|viaggiat(?:ore|rice)|passegger[oa]",
            r"\btesserat[oa]|\bsoci[oa]$|partecipante|praticante|frequen\w+(?:\s\w+){0,6}\s(?:di|del|della)$",
            r"\bpiccol[oa]|\bragazz[oa]|per conto d\w+|\bdegente|\bbimb[oa]|\bcorsista|\bcandidat[oa]|\bscolar[oa]",
            r"\b(?:genitor[ei]|padre|madre|mamma|papa|tut(?:ore|rice)) di$|nell interesse d\w+|\bginnasta"
            r"|\bgiocat(?:ore|rice)",
        ),
    ),
    ("landlord", any_of(r"dante causa", r"\blocat(?:ore|rice|ori)\b|\bconcedente")),
    (
        "tenant",
        any_of(
            r"avente causa|condutt(?:ore|rice|ori|rici)|inquilin[oai]|locatari[oa]|affittuari[oa]",
            r"(?:conced\w+|affitta|\bloca|in locazione|in affitto) (?:a|al|alla|ai)$",
        ),
    ),
    (
        "deceased",
        any_of(
            r"^salma$",
            r"defunt[oa]|compiant[oa]|de cuius|esequie (?:di|del\w*)",
            r"(?:funerale|funebr[ei]|salma|cremazione) (?:di|del\w*|per)|decedut[oa]",
        ),
    ),
    (
        "recipient",
        any_of(
            r"a beneficio d\w+",
            r"\bbeneficiari[oa]$|a favore d\w+|\balla (?:ex )?moglie|\bal (?:ex )?marito|percipiente",
        ),
    ),
    (
        "worker",
        any_of(
            r"\bdomestic[ao]\b(?<!lavoro\sdomestico)|^dipendente$",
            r"lavorat(?:ore|rice)|collaborat(?:ore|rice)(?: familiare| domestic\w)?|\bbadante|\bcolf\b|\baddett[oa]",
            r"assistente familiare",
        ),
    ),
    (
        "issuer",
        any_of(
            r"sottoscritt[oa]|\bpresidente|amministrat(?:ore|rice)|rappresentante|tesorier\w|\bnotaio|\bavv\b",
            r"dirigente|emittente|prestatore",
        ),
    ),
    ("other", any_of(r"\bgarante|fideiuss\w+|in memoria d\w+(?: \w+)?|presentata da")),
)


def labelled(lead: str) -> list[Part]:
    """The nearest label, or both of `contraente e assicurato`."""
    lead = re.sub(
        r"(?:\b(?:c ?f|cod(?:ice)? ?fisc(?:ale)?|del(?= dat)|nome|cognome|nominativo)\b ?)+", "", lead
    ).strip()
    # Whoever certifies "that" someone paid is another person.
    lead = re.split(r"\b(?:attest|certific|dichiar|conferm)\w+ che\b", lead)[-1].strip()
    bare = re.sub(r"(?: ?\b(?:sig\w*|ra|dott\w*|ssa|il|la|e))+$", "", lead)
    matches = [
        (match.end(), -match.start(), part)
        for part, pattern in _LABELS
        for text in (lead, bare)
        for match in pattern.finditer(text)
    ]
    near = [each for each in matches if len(lead[each[0] :].split()) <= 4]
    if "garante" in lead[-30:] and "pagatore" in lead:
        return ["payer"]
    if not near or "garante" in lead[-30:]:
        return ["other"] if near else []
    return ["customer", "beneficiary"] if re.search(r"contraente (?:e )?assicurat", lead) else [max(near)[2]]
