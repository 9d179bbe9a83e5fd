"""The labels on cards. They are tiny, often in two or three languages, and seldom read without error."""

import re
from functools import lru_cache

from rapidfuzz import fuzz, process

from bozza.documents.layout import fold

_LABELS = {
    "surname": "surname, surnames, last name, family name, cognome, apellido, apellidos, sobrenome, nom, "
    "primary identifier, nazwisko, soyadi, prezime",
    "given_names": "given names, given name, first name, forenames, nome, nombre, nombres, prenom, prenoms, "
    "vornamen, secondary identifier, imiona",
    "name": "name, full name, holder's name, name of holder",
    "father": "father name, father's name, father/husband name, father's/husband's name",
    "husband": "husband name, husband's name",
    "date_of_birth": "date of birth, birth date, dob, data di nascita, luogo e data di nascita, nato il, nata il, "
    "place and date of birth, fecha de nacimiento, data de nascimento, date de naissance, geburtsdatum, geburtstag",
    "date_of_issue": "date of issue, issue date, issued on, issuing, emissione, data di rilascio, rilasciata il, "
    "expedicion, fecha de expedicion, date de delivrance",
    "date_of_expiry": "date of expiry, expiry date, expiry, expires, valid until, valid upto, scadenza, scade il, "
    "data di scadenza, vencimiento, fecha de vencimiento, validez, valido hasta, date d'expiration, gultig bis",
    "document_number": "document no, document number, card no, card number, passport no, passport number, "
    "identity card no, numero de document, passaporto n, num soporte, ausweisnummer",
    "gender": "sex, gender, sesso, sexo, sexe",
    "country_of_stay": "country of stay",
    "other": "nationality, cittadinanza, nacionalidad, nationalite, place of birth, luogo di nascita, provincia, "
    "lugar de nacimiento, lieu de naissance, height, statura, signature, holder's signature, firma del titolare, "
    "authority, identity number, personal no, n de identidad, codice fiscale, fiscal code, comune di, municipality, "
    "residenza, address, mother's name, cognome e nome del padre e della madre, father and mother's-tutor's name, "
    "numero di identificazione personale, dati sanitari regionali, specimen",
}
_MEANINGS = {fold(label): name for name, labels in _LABELS.items() for label in labels.split(", ")}
_SHORT = 5
_LONGEST = 7


@lru_cache(maxsize=4096)
def meaning(text: str) -> str | None:
    """The field that a whole text is the label of, or `other`, or None if it is no label."""
    matches = []
    for part in (text, *text.split("/")):
        letters = re.sub(r"^\d+|\d+$", "", fold(part))
        if letters in _MEANINGS:
            matches.append((100.0, _MEANINGS[letters]))
        elif len(letters) > _SHORT and (near := process.extractOne(letters, list(_MEANINGS), scorer=fuzz.ratio)):
            matches.append((near[1], _MEANINGS[near[0]]))
    close = [name for score, name in sorted(matches, key=lambda match: -match[0]) if score >= 82]
    # Beside a translation, "Name" is a surname in German and a given name in Italian.
    return next((name for name in close if name != "name"), close[0] if close else None)


def split(text: str) -> tuple[str, int] | None:
    """The meaning of the label that a text starts with, and where that label ends."""
    ends = [word.end() for word in re.finditer(r"[^\W\d_]+", text)][:_LONGEST]
    exact = [end for end in ends if re.sub(r"^\d+", "", fold(text[:end])) in _MEANINGS]
    if exact and not text[exact[-1] :].lstrip().startswith("/"):
        rest = text[exact[-1] :]
        whole = meaning(text)
        if len(fold(rest)) > 2 or re.search(r"\d|\b[MF]\b", rest) or not whole:
            return _MEANINGS[re.sub(r"^\d+", "", fold(text[: exact[-1]]))], exact[-1]
    end = min((mark.start() for mark in re.finditer(r":|\.\.|(?<=[a-z] )\d", text, re.IGNORECASE)), default=len(text))
    return (name, end) if (name := meaning(text[:end])) else None
