"""The name of a CU's holder, found by the six letters that it gives their codice fiscale."""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from bozza.core.reading import Field
from bozza.documents.layout import Span, lines
from bozza.documents.source import Page, Word

_LABELS = {"COGNOME", "NOME", "DENOMINAZIONE"}
_NO_NAMES = {"CODICE", "FISCALE", "CF", "SESSO", "NATO", "NATA", "NATOA", "SIG", "SIGRA", "DIPENDENTE", "DATA"}
_MOST_WORDS = 6


def holder_name(page: Page, code: Field | None) -> Field | None:
    """Nothing else on a page is likely to give those letters, so it needs no label and fits any layout."""
    if code is None or not code.sure:
        return None
    for line in lines(page.words):
        # Labels and the numbers of boxes may stand between a surname and a name.
        words = [w for w in line.words if not (w.text.isdigit() or _letters(w.text) in _LABELS)]
        if fitting := [run for run in _runs(words) if all(map(_is_name, run)) and _gives(run, code.value[:6])]:
            run = max(fitting, key=len)
            return Span(tuple(run)).field(page, " ".join(word.text for word in run), sure=True)
    return None


def _is_name(word: Word) -> bool:
    text = word.text
    return bool(re.fullmatch(r"[^\W\d_][^\d_:]+", text)) and text[0].isupper() and _letters(text) not in _NO_NAMES


def _runs(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    for start in range(len(words)):
        for end in range(start + 2, min(start + _MOST_WORDS, len(words)) + 1):
            yield words[start:end]


def _gives(run: Sequence[Word], letters: str) -> bool:
    """With the surname first or last."""
    parts = [_letters(word.text) for word in run]
    halves = [("".join(parts[:cut]), "".join(parts[cut:])) for cut in range(1, len(parts))]
    orders = (*halves, *((second, first) for first, second in halves))
    return any(_three(surname) + _three(given, given=True) == letters for surname, given in orders)


def _three(name: str, *, given: bool = False) -> str:
    consonants, vowels = re.sub("[AEIOU]", "", name), re.sub("[^AEIOU]", "", name)
    if given and len(consonants) > 3:
        consonants = consonants[0] + consonants[2:]
    return f"{consonants}{vowels}XXX"[:3]


def _letters(text: str) -> str:
    return re.sub("[^A-Z]", "", unicodedata.normalize("NFKD", text.upper()))
