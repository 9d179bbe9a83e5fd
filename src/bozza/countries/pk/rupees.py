"""Rupees in figures and in words, counted in thousands or in lakh and crore."""

import re
from collections.abc import Iterator
from decimal import Decimal

from bozza.core.dates import MONTHS, find_dates
from bozza.core.money import money_text
from bozza.documents.labelled import amounts

_SCALES = {
    "thousand": 10**3,
    **dict.fromkeys(("lakh", "lakhs", "lac", "lacs"), 10**5),
    "million": 10**6,
    **dict.fromkeys(("crore", "crores"), 10**7),
    **dict.fromkeys(("arab", "billion"), 10**9),
}
_UNITS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SMALL = {word: n for n, word in enumerate(_UNITS.split())} | {word: 10 * n for n, word in enumerate(_TENS.split(), 2)}
_SMALL["fourty"] = 40
_NUMBER_WORD = "|".join(sorted([*_SMALL, *_SCALES, "hundred"], key=len, reverse=True))
_RUN = rf"(?:{_NUMBER_WORD})(?:[ ,-]*(?:and |& )?(?:{_NUMBER_WORD}))*"
_IN_WORDS = re.compile(
    rf"(?:(?<=rupees)|\b)(?P<whole>{_RUN})(?: rupees?)?(?:,? (?:and |& )?pais[ae]s? (?P<paisa>{_RUN})|"
    rf",? (?:and |& )(?P<late>{_RUN}) pais[ae]s?| and no pais[ae]s?)?(?: rupees?)? ?only"
)
_INNER_SPACE = re.compile(r"(?<=\d,) (?=\d{3}\b)|(?<=\d) (?=(?:\d{3} )*\d{3}[.,]\d\d\b)")
_BEFORE = re.compile(
    r"(?:\b(?:rs|pkr|rupees)\b[.:]? ?|(?:rs|pkr)[.:]?|₨ ?|(?<![\w/])(?<!\w[-.,]))"
    r"(?P<sign>[-−(])?(?:(?:rs|pkr)\.? ?)?$",
    re.IGNORECASE,
)
_AFTER = re.compile(
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?(?P<close>\))?(?: ?/[-=]+)?(?: ?\(?(?P<side>[cd]r)\b\.?\)?)?"
    r"(?!\w|-\d|\()",
    re.IGNORECASE,
)
_NO_MONEY = re.compile(
    rf"(?:\b(?:year|ty|fy|ordinance|sections?|u/s|rule|no|bps|ntn|{'|'.join(MONTHS)})\b[ .,:#-]*)\d+(?![,.]?\d)"
    r"|\bPK\d\d ?[A-Z]{4}(?: ?\d){16}",
    re.IGNORECASE,
)


def figures(text: str) -> Iterator[tuple[str, int, int]]:
    """Each number that could be money. A minus, brackets around bare digits, or `Dr` make it negative."""
    masked = [(found.start, found.end) for found in find_dates(text)] + [no.span() for no in _NO_MONEY.finditer(text)]
    for start, end in masked:
        text = text[:start] + "x" * (end - start) + text[end:]
    text = _INNER_SPACE.sub(amounts.NARROW_SPACE, text)
    for amount, start, end, _ in amounts.figures(text):
        before, after = _BEFORE.search(text, 0, start), _AFTER.match(text, end)
        if not before or not after or re.match(r"0\d", text[start:end]):
            continue
        if after["scale"]:
            # Here `1.125 million` has three decimals.
            amount /= 1000 if re.fullmatch(r"\d+\.\d{3}", text[start:end]) else 1
            amount *= _SCALES[after["scale"].lower()]
        bracketed = before["sign"] == "(" and after["close"] and not re.search("rs|pkr", before[0], re.IGNORECASE)
        negative = before["sign"] in ("-", "−") or bracketed or (after["side"] or "").lower() == "dr"
        yield money_text(-abs(amount) if negative else amount), before.start(), after.end()


def looks_like_money(spelling: str) -> bool:
    """Bare digits could as well be a code, a count or a year."""
    return not spelling.strip("()-").isdigit()


def in_words(text: str) -> set[Decimal]:
    """The amounts spelled out and closed by `only`."""
    found = set()
    for match in _IN_WORDS.finditer(" ".join(text.lower().split())):
        whole, paisa = match["whole"], match["paisa"] or match["late"] or ""
        found.add(_counted(whole) + Decimal(_counted(paisa)) / 100)
    return found


def _counted(words: str) -> int:
    parts: list[int] = []
    for word in re.findall(_NUMBER_WORD, words.replace(" and ", " ")):
        if word in _SMALL:
            parts.append(_SMALL[word])
            continue
        scale, count = _SCALES.get(word, 100), 0
        while parts and parts[-1] < scale:
            count += parts.pop()
        parts.append((count or 1) * scale)
    return sum(parts)
