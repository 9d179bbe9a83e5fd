"""Text as labels are looked for in it: without case, accents, punctuation or the usual slips of OCR."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache

_ACCENTS = re.compile("[\u0300-\u036f]")
_SLIPS = (
    (re.compile("0"), "o"),
    (re.compile(r"(?<![aeiou])1(?![aeiou])|(?<=[cdmnrvz])1|1(?=on)", re.IGNORECASE), "i"),
    (re.compile("1"), "l"),
)
# In most typefaces a small L is a capital I.
_L_FOR_I = re.compile(r"\bl(?=[mnvMNVB][a-zA-Z])|(?<=[A-Z]{2})l(?![a-z])|(?<=[A-Z])l(?=[A-Z]{2})")
_I_FOR_L = re.compile(r"(?<=[a-z]{2})I(?=[a-z]{0,2}\b)")


def bare_words(text: str) -> list[str]:
    """Runs of letters and digits, in lower case and without accents."""
    return re.findall(r"[a-z0-9]+", _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())))


# Every kind in turn asks this of the same lines.
@lru_cache(maxsize=1024)
def plain(text: str) -> str:
    """`T0TALE (lVA incl.)` is `totale iva incl`."""
    return " ".join(map(_mended, bare_words(_I_FOR_L.sub("l", _L_FOR_I.sub("i", text)))))


def _mended(word: str) -> str:
    if word.isalpha() or re.search(r"[2-9]|\d\d", word) or (sum(map(str.isalpha, word)) < 3 and word != "1va"):
        return word
    for slip, letter in _SLIPS:
        word = slip.sub(letter, word)
    return word


class Labels:
    """A pattern that is compiled when first used: the readers have hundreds, and most commands need few."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        return re.compile(self.pattern)

    def search(self, text: str, start: int = 0) -> re.Match[str] | None:
        return self.compiled.search(text, start)

    def match(self, text: str) -> re.Match[str] | None:
        return self.compiled.match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.compiled.fullmatch(text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return self.compiled.finditer(text)

    def findall(self, text: str) -> list[str]:
        return self.compiled.findall(text)

    def sub(self, replacement: str, text: str) -> str:
        return self.compiled.sub(replacement, text)


def any_of(*labels: str) -> Labels:
    """A pattern for `plain` text, where OCR may have lost any space.

    Inside a repeated group write `\\s` for a space, or matching takes exponential time.
    """
    return Labels("|".join(labels).replace(" ", " ?"))
