"""A municipality, with its surcharge for one year."""

import re
from dataclasses import dataclass
from typing import Literal

from bozza.countries.it.law.surcharge_text import Surcharge

Publication = Literal["published", "silent", "void"]

_ACCENTS = dict(zip("aeiou", "àèìòù", strict=True))
_SMALL_WORDS = re.compile(
    r"(?<= )(?:(?:A|Al|All[aeo]|Con|Da|De[il]|Degli|Dell[aeo]|Di|E|Ed|In|Ne[il]|Nell[ae]|Su[il]?|Sull[aeo])(?= )"
    r"|(?:All|D|Dell|Nell|Sull)(?='))"
)


@dataclass(frozen=True)
class Town:
    """One row of the ministry's table.

    `surcharge` is `None` where its wording is not understood. Rates that came too late are `void`.
    """

    code: str
    name: str
    province: str
    standing: Publication
    surcharge: Surcharge | None

    @property
    def spelled(self) -> str:
        """`Forlì (FC)` for the ministry's `FORLI'`."""
        name = re.sub(r"(?<!\b[CD])([aeiou])'(?= |-|$)", lambda vowel: _ACCENTS[vowel[1]], self.name.title())
        return f"{_SMALL_WORDS.sub(lambda word: word[0].lower(), name)} ({self.province})"
