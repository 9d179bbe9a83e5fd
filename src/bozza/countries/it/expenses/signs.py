"""How the papers of a type of expense are told from others, and which of their lines qualify."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from bozza.documents.labelled.words import Labels, any_of
from bozza.i18n import Text

# Regular expressions for text in lower case, without accents or punctuation. Any one of them is enough,
# at the start of a word.
Words = tuple[str, ...]


class Bar(NamedTuple):
    """Words that keep a whole paper from counting. Unless that is `sure`, the person is asked."""

    words: Words
    reason: Text
    sure: bool = False


@dataclass(frozen=True)
class Signs:
    """The type is told by who issues such papers, by their `subject`, and by `hints`, which are never sure alone.

    Charging for its `goods` makes it likely, and no more.
    Between types that have a `law`, the one that is cited stands.
    Being for someone of its `ages` speaks for it.
    A type whose subject is found rules out those that it `outranks`. A line may be of one of the types in `also`.

    Of a line that has both `kept` and `excluded` words, the first decides. With `strict`, a line counts only if it is
    kept, or is one of the `extras` of a kept one. A line in unknown words likely counts from the amount `likely_from`.
    A `column` holds the qualifying part of its row, and one that is
    `less` is taken off it. A line in unknown words does not count where another has the words of
    `not_beside`. Words among `doubts` leave the amount to be confirmed.

    `facts` gives, for each further fact, the words for each of its values; the first that are found stand.
    The fact named in `by_line` may differ from line to line.
    """

    issuer: Words = ()
    subject: Words = ()
    law: Words = ()
    hints: Words = ()
    goods: Words = ()
    ages: range = range(0)
    outranks: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    kept: Words = ()
    excluded: Words = ()
    extras: Words = ()
    strict: bool = False
    likely_from: int | None = None
    column: Words = ()
    less: Words = ()
    not_beside: Words = ()
    doubts: Words = ()
    by_line: str = ""
    bars: tuple[Bar, ...] = ()
    facts: Mapping[str, Mapping[str, Words]] = field(default_factory=dict)


def first(words: Words, text: str) -> re.Match[str] | None:
    return _pattern(words).search(text) if words else None


def distinct(words: Words, text: str) -> int:
    """How many different ones the text has."""
    return len({match[0][:6] for match in _pattern(words).finditer(text)}) if words else 0


@cache
def _pattern(words: Words) -> Labels:
    return any_of(rf"(?<![a-z])(?:{'|'.join(words)})")
