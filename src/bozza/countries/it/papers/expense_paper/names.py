"""People's names in a text. A codice fiscale starts with letters of its holder's name, which ties the two."""

import re
from collections.abc import Mapping, Sequence
from datetime import date

from bozza.core.reading import Field
from bozza.documents.labelled.words import bare_words

_RUN = re.compile(r"[A-ZÀ-Ü][^\W\d_]*(?:['’][^\W\d_]+)?(?![\w.]\w)(?:,? [A-ZÀ-Ü][^\W\d_]*(?:['’][^\W\d_]+)?(?!\w))+")
_CHILD = re.compile(
    r"\b(?i:figli[oa]|piccol[oa]|alunn[oa]|allie?v[oa]|bambin[oa]|bimb[oa]|atleta"
    r"|minore) ([A-ZÀ-Ü][a-zà-ü]{2,})\b(?!['’]| [A-ZÀ-Ü])"
)
_NO_NAME = re.compile(
    r"sig|signor[ae]?|ra|dott|ssa|prof|avv|gentile|gent|egr|egregio|spett|car[oa]|ciao|il|la|al|io|alla|per|da|a|e|c"
    r"|f|cf|p|n"
    r"|cod|codice|fisc|fiscale|iva|nat[oa]|cliente|alunn[oa]|student\w+|atleta|intesta\w+|contraente|assicurat[oa]"
    r"|classe|data"
    r"|ordinante|beneficiari\w|residente|figli[oa]|totale|importo|euro?|iban|matricola|genitore|pagante|versante"
    r"|utente|nome|cognome"
    r"|eseguito|conduttore|locatore|datore|lavorat\w+|ha|che|con|in|del|anno|defunt[oa]|aderente|donat\w+|minore"
    r"|bambin[oa]"
)
_NO_PERSON = re.compile(
    r"\b(?:certificazione|via|viale|piazza|corso|largo|comune|scuola|istituto|universit\w|banca|associazione"
    r"|fondazione|societ\w|srl|spa|snc|sas"
    r"|onlus|ets|odv|asd|ssd|studio|condominio|fondo|cooperativa|agenzia|fattura|ricevuta|servizi\w?|liceo|tribunale"
    r"|inps)\b"
)
_LONGEST = 4
_OLDEST_CHILD, _YOUNGEST_PARENT, _MAJORITY = 25, 16, 18


def names_in(text: str, codes: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each name with its start and end: the words that fit one of the codes, or else a short run of capitals."""
    found = []
    for run in _RUN.finditer(text):
        words = list(re.finditer(r"[^\s,]+", run[0]))
        spans = [
            (first.start(), last.end())
            for index, first in enumerate(words)
            for last in words[index + 1 : index + _LONGEST]
        ]
        fitting = [span for span in spans if any(fits(run[0][slice(*span)], code) for code in codes)]
        own = [word for word in words if not _NO_NAME.fullmatch("".join(bare_words(word[0])))]
        clean = [span for span in fitting if all(word in own for word in words if span[0] <= word.start() < span[1])]
        if fitting:
            fitting = clean or fitting[:1]
            spans = [
                span
                for span in fitting
                if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in fitting)
            ]
        elif 2 <= len(own) <= _LONGEST and not _NO_PERSON.search(
            " ".join(bare_words(text[run.start() : run.end() + 7].replace(".", "")))
        ):
            spans = [(own[0].start(), own[-1].end())]
        else:
            spans = []
        found += [(run[0][start:end], run.start() + start, run.start() + end) for start, end in spans]
    return found


def first_names_in(text: str) -> list[tuple[str, int, int]]:
    """A child is often called by the first name alone: `per la figlia Lia`."""
    return [(match[1], *match.span(1)) for match in _CHILD.finditer(text) if not _NO_NAME.fullmatch(match[1].lower())]


def fits(name: str, code: str) -> bool:
    """Whether the code's first six letters come from the name, in either order of name and surname."""
    words = ["".join(bare_words(word)) for word in name.split()]
    halves = [("".join(words[:cut]), "".join(words[cut:])) for cut in range(1, len(words))]
    return any(
        _letters(one) + _letters(other, given=True) == code[:6].lower()
        for pair in halves
        for one, other in (pair, pair[::-1])
    )


def is_surname(word: str, code: Field | None) -> bool:
    """A whole family shares it, so it names none of them."""
    return code is not None and _letters(word) == code.value[:3].lower()


def is_first_name(word: str, code: Field | None, name: str) -> bool:
    """Of the person with this name, or failing that with this code."""
    word = "".join(bare_words(word))
    return (
        word in bare_words(name) if name else code is not None and _letters(word, given=True) == code.value[3:6].lower()
    )


def year_of(dates: Mapping[str, Field]) -> int:
    """Ages go by a paper's own year, so that it reads the same whenever it is handed in."""
    day = dates.get("date") or dates.get("payment_date") or dates.get("due_date")
    return int(day.value[:4]) if day else date.today().year


def age(code: str, year: int) -> int:
    """Under a hundred, or a hundred if the tax code does not show it."""
    return (year - int(code[6:8])) % 100 if code[6:8].isdigit() else 100


def is_parent_of(elder: str, younger: str, year: int) -> bool:
    """Whether the two tax codes may be those of a parent and of a child young enough to be kept."""
    return age(younger, year) <= min(_OLDEST_CHILD, age(elder, year) - _YOUNGEST_PARENT)


def is_minor_child(code: str, parent: str, year: int) -> bool:
    """Whatever their labels, such a one does not pay for the other."""
    return is_parent_of(parent, code, year) and age(code, year) <= _MAJORITY


def _letters(name: str, *, given: bool = False) -> str:
    consonants = re.sub("[aeiou]", "", name)
    if given and len(consonants) > 3:
        consonants = consonants[0] + consonants[2:]
    return (consonants + re.sub("[^aeiou]", "", name) + "xxx")[:3]
