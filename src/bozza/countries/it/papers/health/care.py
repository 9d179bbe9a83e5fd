"""The words that tell care of a person, or of an animal, from any other trade."""

import re
from collections.abc import Iterable

from bozza.documents.labelled.words import any_of

HUMAN = any_of(
    r"\bpaziente|\bmedic[oa]\b|chirurg|odonto|dentist|ambulatori|\bclinica\b|casa di cura|ospedal|\b(?:a|au|u)sl\b",
    r"(?:prestazion[ei]|ricevuta|fattura|azienda|ticket) sanitari|art\w* 10\b.{0,24}\b1[89]\b|sistema (?:ts\b|tessera)",
    r"(?:fisio|psico|tecar|laser|kinesi)terap|logoped|ostetric|infermier|dietist|nutrizionist|osteopat|riabilitaz",
    r"oculist|ortoped|ortodon|otorino|(?:ped|psich|fis|ger|fon)iatr|audioprotes|ecografi|radiografi|mammografi",
    r"(?:psic|pod|cardi|dermat|ginec|radi|neur|\bur|andr|sen|angi|allerg|endocrin|pneum|reumat|oftalm|enter)olog",
    r"risonanza|analisi clinic|laboratorio (?:di )?analisi|(?:centro|punto) prelievi|emocromo|esami del sangue",
    r"visita (?:special|di controllo)|igiene (?:orale|dentale)|(?:occhiali|montatura) da vista",
    r"lenti (?:a contatto|grad|oftalm|progress)|dispositiv[oi] medic",
)
# ENPAV is the vets' pension fund, whose levy is on their invoices.
ANIMAL = any_of(r"veterinar|\be n p a v\b|\bmed vet\b|^animale\b|\b(?:paziente|specie) .{0,24}\b(?:cane|gatto)\b")
# Other trades use these too, so they are enough for a question and not for a claim.
HINT = any_of(
    r"\bvisit[ae]\b|\bsedut[ae]\b|terapi|sanitari|\bcur[ae]\b|\besam[ei]\b|diagnos|\bassistit[oa]|farmac|\bottica\b"
)

# A street can be named after a hospital, a gym wants a doctor's note, and a privacy notice names every kind of cost.
_ASIDE = any_of(
    r"\b(?:via|viale|piazza|p zza|corso|largo|vicolo)\b[a-z ]*",
    r"(?:richiest[oa]|obbligatori[oa]|necessari[oa]|previo|presentare)(?: il| un| del)? certificato medico",
    r"(?<=sanitarie) (?:e|o|ed) veterinarie|a cura d[ei]\w*",
)


def speaks_of(care: re.Pattern[str], labels: Iterable[str]) -> bool:
    return any(care.search(_ASIDE.sub("", label)) for label in labels)
