"""Whether a bill is for care of a person or of an animal. Its issuer and what it charges decide, never one word."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from bozza.documents.labelled.words import Labels, any_of

Care = Literal["human", "animal", "perhaps"]

_SPECIALITY = (
    r"chirurg|odonto|dentist|dental|(?:fisio|psico|tecar|laser|kinesi)terap|logoped|ostetric|infermier|dietist"
    r"|nutrizion|osteopat|riabilita[zt]|oculist|ortoped|ortodon|ortott|otorino|(?:ped|psich|fis|ger|fon)iatr"
    r"|audioprotes"
    r"|(?:psic|pod|cardi|dermat|ginec|radi|neur|\bur|andr|sen|angi|allerg|endocrin|pneum|reumat|oftalm|enter|diet)olog"
    r"|\bmedic(?:[oai]|he|ina)\b|psicomotri|specialistic"
)
_PROVIDER = any_of(
    _SPECIALITY,
    r"ambulatori|\bclinica\b|casa di cura|ospedal|policlinico|irccs|\b(?:a|au|u)sl\b|\basst\b",
    r"ulss|azienda \w* sanitaria|\bterme\b|diagnostic[oa]\b",
)
# Its charges are the names of tests, which no list could hold.
_LABORATORY = any_of(r"analisi (?:clinic|medic|chimico clinic)|laboratorio (?:di )?analisi|(?:centro|punto) prelievi")
PROCEDURE = (
    r"ecografi[ae]|ecodoppler|radiografi[ae]|mammografia|risonanza|\btac\b|\brx\b|\becg\b|elettrocardio|emocromo"
    r"|analisi (?:clinic|del sangue)|esami (?:del sangue|ematic|di laboratorio)|igiene (?:orale|dentale)|otturazion"
    r"|ablazione|devitalizz|\w+scopia|(?:fisio|psico|tecar)terapia|logopedia|ticket (?:sanitario|ssn)"
    r"|(?:occhial[ei]|montatura) da vista|occhiali (?:graduati|da lettura)|lenti (?:a contatto|grad|oft|progress"
    r"|monofoc|corrett)"
    r"|apparecchi\w acustic"
)
_CARE_CHARGED = any_of(
    rf"^(?:\w{{1,8}}\s){{0,3}}(?:{PROCEDURE})|disp(?:ositiv[oi])? med(?:ic|\b)|prestazion[ei] sanitari",
    rf"\b(?:visit|sedut|cicl|trattament|prestazion|consult|colloqui?|terapi|intervent|esam"
    rf"|cur)[aeio]\b.*(?:{_SPECIALITY})",
)
# From a provider of care, these charge for it.
_FEE = any_of(
    r"onorari|compens|competenz|prestazion|acconto|saldo|intervent|trattament|ciclo|controll|consul|colloqui"
    r"|valutazion",
    r"ticket|prelievo|analisi|\btest\b|tampone|vaccin|infiltraz|medicazion|ricovero|day hospital",
    r"certificazione|massagg",
    r"corona|impiant|protesi|estrazion|detartras|\bbite\b|apparecchi|allineator|sbiancament|plantar|rieducaz"
    r"|dispositiv",
    r"mappatura|screening|check ?up|\bpap\b|\bholter|spirometr|biops|asportazion|sigillatur|levigatur|\bmoc\b",
)
# Only those who give care head a bill this way, claim this exemption from VAT, or report to Sistema TS.
_OWN_FORMULA = any_of(
    r"(?:ricevuta|fattura|parcella) sanitari|art\w* 10\b.{0,24}\b1[89]\b|sistema (?:ts\b|tessera)",
    r"^(?:paziente|assistit[oa])\b|\benpa(?:p|pi|m)\b",
)
_VET = any_of(r"veterinar|\bmed vet\b|(?:piccoli|per) animali|animali (?:da compagnia|d affezione|esotici)|\bvet\b")
# ENPAV is the vets' pension fund, whose levy is on their invoices.
_VETS_FORMULA = any_of(
    r"\be n p a v\b|^animale\b|\bmed vet\b|^proprietari[oa]\b.*\bpaziente|\bmicrochip|\bantirabbic|anagrafe canina"
    r"|\b(?:paziente|specie) .{0,24}\b(?:cane|gatto"
    r"|canina|felina)\b"
)
_VET_CHARGED = any_of(
    r"(?:visit|prestazion|cur|farmac|medicinal|intervent|spes)\w+ (?:\w+\s){0,2}veterinar",
    # A person is treated for an animal's bite or hair.
    r"^(?!.*(?:mors[oi]|graffi|allerg|epitelio|\bpelo\b|\bguida\b))"
    r"(?=.*\b(?:gatt(?:in)?[oa]|cane|cagnolin[oa]|cucciol[oa])\b)"
    r".*(?:visit|vaccin|steriliz|castraz|microchip|intervent|ecograf|radiograf|analisi|\besam|ricovero|detartras)",
)
_OTHER_TRADE = any_of(
    r"funebr|funerar|onoranze|cremazion|\bavv\b|avvocat|studio legale|\bnotai|commercialist|assicura[zt]|\bbanca\b",
    r"palestra|fitness|piscina|\b[as] s d\b|sportiva|polisport|\bclub\b|\bscuola\b(?! di spec)|istituto comprensivo",
    r"\bliceo|\basilo|\bnido\b|^universita|\br s a\b|casa (?:di riposo|protetta|albergo)|per anziani|\bhotel\b",
    r"(?:clinica|ospedale|dottore?|pronto soccorso) d\w+ (?:\w\s)?(?:telefon|cellular|smartphone|computer|pc\b|auto\b"
    r"|bici|orolog|scarp|bambol|elettrodom)|informatic|agronom",
    r"istituto geriatrico|idraulic|elettricist|traslochi",
    r"residenza (?:sanitaria|assist|protetta)|officina(?! ortop)|carrozzeria|\bedil|immobiliare|centro estetico",
    r"erboristeria|naturopat|autoscuola|ristorante|\bbar\b|libreria|\bmutua\b|fondo (?:sanitario|pensione)"
    r"|toelettatura|pet shop",
)
_HEALTH_AUTHORITY = any_of(r"^azienda (?:\w+\s)?(?:sanitaria|ospedal)|^(?:a|au)sl\b|^policlinico")
_OTHER_CHARGED = any_of(
    r"funebr|funeral|\bsalma\b|cremazion|\brett[ae]\b|abbonamento(?!.*(?:sedut|terap))",
    r"iscrizione|quota (?:assoc|social)",
    r"\bpremio\b|polizza|donazione|erogazione liberale|liberalita|\bcanone|\blocazione|affitto|parcheggio|\bsosta\b",
    r"^corso\b|\bmaster\b|\blezion|\bmensa\b|vertenza|assistenza (?:legale|domiciliare|personale|alla persona)|badante",
    r"\bdisplay|smartphone|stampante|\bnoleggio (?:auto|sala)|copia (?:della )?cartella",
    r"\blibr[oi]\b|ristrutturaz|demolizion|congresso|convegno|pulizi[ae] (?:local|dei|dell[oa] (?:studio|casa))",
)
_GIFT = any_of(r"erogazione liberale|^donat(?:ore|rice)|\b[st]u[ao] (?:donazione|dono|offerta)")
# Other trades use these too, so they are enough for a question and not for a claim.
_HINT = any_of(
    _SPECIALITY,
    PROCEDURE,
    r"\bvisit[ae]\b|\bsedut[ae]\b|terapi|sanitari[aeo]|\bcur[ae]\b|\besam[ei]\b|diagnos|\bassistit[oa]|farmac"
    r"|\bottica\b",
    r"veterinar|paziente",
)
# A street can be named after a hospital, a gym wants a doctor's note, and a privacy notice names every kind of cost.
_ASIDE = any_of(
    r"\b(?:via|viale|piazza|p zza|corso|largo|vicolo)\b[a-z ]*",
    r"certificat\w+ medic\w+|(?<=sanitarie) (?:e|o|ed) veterinarie|a cura d[ei]\w*",
)
_OF_THE_PROVIDER = any_of(r"(?:convenzion|medicina|medico|traumatolog|laurea|docente|specializz|presso)\w* .*")


def care_on(issuer: Sequence[str], charges: Sequence[tuple[str, Decimal]], rest: Sequence[str]) -> Care | None:
    """All texts are `plain`: the lines about the issuer, each charge with its amount, and the other lines."""

    def share(pattern: Labels) -> Decimal:
        whole = sum(abs(amount) for _, amount in charges) or Decimal(1)
        return sum((abs(amount) for text, amount in charges if pattern.search(text)), Decimal()) / whole

    described = [text for text, _ in charges]
    if 2 * share(_OTHER_CHARGED) > 1 or (
        not charges and _says(_OTHER_CHARGED, rest) and not _says(_CARE_CHARGED, rest)
    ):
        return None
    if _says(_GIFT, [*described, *rest]) and 2 * share(_CARE_CHARGED) <= 1:
        return None
    # A provider may name the insurers that it works with, or the school where it teaches.
    own = [_OF_THE_PROVIDER.sub("", line) for line in issuer]
    if _says(_OTHER_TRADE, own) and not _says(_HEALTH_AUTHORITY, own):
        return "perhaps" if 2 * share(_CARE_CHARGED) > 1 else None
    everything = [*issuer, *described, *rest]
    if _says(_VET, issuer) or _says(_VETS_FORMULA, everything) or _says(_VET_CHARGED, described):
        return "animal"
    provider = _says(_PROVIDER, issuer) and (not described or _says(_FEE, described) or _says(_HINT, described))
    if (
        provider
        or _says(_LABORATORY, issuer)
        or _says(_CARE_CHARGED, described)
        or (_says(_OWN_FORMULA, everything) and _says(_HINT, everything))
    ):
        return "human"
    if _says(_PROVIDER, issuer):
        return "perhaps"
    return "perhaps" if _says(_HINT, [*issuer, *(described or rest)]) else None


def _says(pattern: Labels, lines: Iterable[str]) -> bool:
    return any(map(pattern.search, map(_without_asides, lines)))


@lru_cache(maxsize=128)
def _without_asides(line: str) -> str:
    return _ASIDE.sub("", line)
