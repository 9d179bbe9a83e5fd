"""What a line of a pharmacy receipt is. The law wants its nature printed, so the wording decides."""

import re

from bozza.documents.labelled.words import any_of, plain

# The first that fits wins: PARAFARMACO holds FARMACO, and a veterinary medicine is a medicine.
_NATURES = (
    ("other", any_of(r"para f|\bp farm|non (?:detr|deduc|medic|farm|disp|d m\b)|presidio medico chir|\bp m c\b")),
    ("vet_medicine", any_of(r"veterinar|\bvet\b|\bfv\b")),
    ("ticket", any_of(r"ticket|\btk\b|quota (?:ricetta|fissa|assistito)|\bricetta ssn|diff\w* (?:prezzo|generico)")),
    ("device", any_of(r"disp\w* m(?:ed|\b)|dispositiv|\bd m\b|\bivd\b|\bmdr\b|marcat\w+ ce\b|\bad\b(?= \d|$)")),
    ("device", any_of(r"occhiali da vista|lenti (?:a contatto|grad|oftalm)|apparecchio acustico")),
    (
        "medicine",
        any_of(
            r"(?<![a-z])farmac(?:o|i\b)",
            r"\bfarm\b|\bf co\b|medicinal|\bmed le\b|\bmedic\b|\bo t c\b|\bs o p\b|\bfc\b|omeop",
            r"galenic|officinal|magistral|preparazione|automedic|\betico\b|\b(?:classe|fascia) [ac]\b",
        ),
    ),
    ("service", any_of(r"\becg\b|holter|elettrocardio|autoanalisi|misurazione|tampone|prestazione|spirometr")),
    (
        "other",
        any_of(
            r"integr|\bint alim|cosme|igien|aliment|dietet|erborist|fitoter|infanzia|profum|dermo",
            r"\bvarie?\b|\baltr[oei]\b|\baa\b",
            r"shopper|sacchett|\bbusta|shampoo|dentifric|spazzolin|collutorio|\bcrema|solar[ei]|deterg|caramell",
            r"pannolin|\blatte\b|deodor|salviett|mangim|giocatt|\bsanitari[ao]\b|\breparto\b|\bmerce\b|\bgenerico\b",
        ),
    ),
)
# A marketing authorisation (AIC) has nine digits: those of human medicines start with 0.
_AUTHORISATION = re.compile(r"(?<!\d)0\d{8}(?!\d)")
_VETERINARY_AUTHORISATION = re.compile(r"a ?i ?c ?(?:n )?a?10\d{7}(?!\d)")


def nature(text: str) -> str | None:
    words = plain(text)
    if _VETERINARY_AUTHORISATION.search(words):
        return "vet_medicine"
    return next((name for name, pattern in _NATURES if pattern.search(words)), None)


def has_authorisation(text: str) -> bool:
    return bool(_AUTHORISATION.search(text))
