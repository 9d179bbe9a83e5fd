"""Codici fiscali and partite IVA in a line of words.

What OCR misread is repaired by position and check digit. What was typed stays as written, and is not sure
if its check digit fails.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from stdnum.it import codicefiscale, iva

from bozza.core.reading import Box, Field
from bozza.documents.source import Word

_SHAPE = "AAAAAA99A99A999A"
_VAT_LENGTH = 11
# When two people would get the same code (omocodia), these letters stand for the digits 0 to 9.
_OMOCODE = "LMNPQRSTUV"
_AS_LETTER = {"0": "ODQ", "1": "ILT", "2": "Z", "4": "A", "5": "S", "6": "G", "7": "TZ", "8": "B"}
_AS_DIGIT = dict(zip("ODQILZASGTB", "00011245678", strict=True))
_LOOK_ALIKE = ("ODQ", "IL", "IT", "MN", "HM", "HN", "EF", "CG", "UV", "VY", "PR", "BR", "08", "38", "68", "56", "17")
_MOST_MISREAD = 4
# OCR drops spaces, so a label can run into its value.
_GLUED_LABEL = re.compile(r"(?:CF|FISC|FISCALE|IVA|PI|IT|CLIENTE)$")


class _Glyph(NamedTuple):
    char: str
    word: Word
    starts: bool
    ends: bool


class _Settled(NamedTuple):
    code: str
    sure: bool


def tax_codes(line: Sequence[Word], page: int) -> list[Field]:
    """The personal (16-character) codes among words given left to right: whole, in groups or one to a cell."""
    return list(_find(tuple(line), page, len(_SHAPE), _settle_tax_code))


def vat_numbers(line: Sequence[Word], page: int) -> list[Field]:
    """The 11-digit codes, without `IT`. A firm's codice fiscale has the same form as a partita IVA."""
    return list(_find(tuple(line), page, _VAT_LENGTH, _settle_vat_number))


@lru_cache(maxsize=512)
def _find(
    line: tuple[Word, ...], page: int, length: int, settle: Callable[[str, bool], _Settled | None]
) -> list[Field]:
    """Cached, because several kinds in turn look for codes on the same line."""
    glyphs = _glyphs(line)
    text = "".join(glyph.char for glyph in glyphs)
    candidates = []
    for start in range(len(glyphs) - length + 1):
        run = glyphs[start : start + length]
        if not run[-1].ends or not (run[0].starts or _GLUED_LABEL.search(text, 0, start)):
            continue
        settled = settle(text[start : start + length], any(glyph.word.origin == "ocr" for glyph in run))
        if settled and (_is_one_number if length == _VAT_LENGTH else _is_one_code)(run, settled):
            box = Box.around(glyph.word.box for glyph in run)
            candidates.append((start, Field(value=settled.code, sure=settled.sure, page=page, box=box)))
    return _without_overlaps(candidates, length)


@lru_cache(maxsize=256)
def _glyphs(line: tuple[Word, ...]) -> tuple[_Glyph, ...]:
    """Cached, because both sorts of code are looked for on the same line."""
    return tuple(
        _Glyph(char, word, index == 0, index == len(piece) - 1)
        for word in line
        for piece in re.findall(r"[A-Z0-9]+", word.text.upper())
        for index, char in enumerate(piece)
    )


def _is_one_code(run: Sequence[_Glyph], settled: _Settled) -> bool:
    """With enough repairs, a word and the number beside it pass the check by luck."""
    repairs = sum(glyph.char != char for glyph, char in zip(run, settled.code, strict=True))
    return repairs <= 2 or not 1 < sum(glyph.ends for glyph in run) < len(run) // 2


def _is_one_number(run: Sequence[_Glyph], settled: _Settled) -> bool:
    """One run of digits in ten passes the check, so a date beside an amount must not be taken for a code."""
    pieces = sum(glyph.ends for glyph in run)
    if pieces == 1:
        return True
    words = {glyph.word for glyph in run}
    return settled.sure and len(words) >= pieces and not any(re.search(r"\d[.,/:-]\d", word.text) for word in words)


def _without_overlaps(candidates: list[tuple[int, Field]], length: int) -> list[Field]:
    """Of rival readings of the same characters a valid one wins, and two valid ones leave a doubt."""
    kept: dict[int, Field] = {}
    for start, field in sorted(candidates, key=lambda candidate: not candidate[1].sure):
        rival = next((other for other in kept if abs(other - start) < length), None)
        if rival is None:
            kept[start] = field
        elif field.sure:
            kept[rival] = kept[rival].doubted()
    return [kept[start] for start in sorted(kept)]


def _settle_tax_code(text: str, scanned: bool) -> _Settled | None:
    if codicefiscale.is_valid(text):
        return _Settled(text, True)
    misplaced = sum(char.isdigit() != (slot == "9") for char, slot in zip(text, _SHAPE, strict=True))
    if misplaced > _MOST_MISREAD:
        return None
    if not scanned:
        return _Settled(text, False) if misplaced <= 2 else None
    options = [_fitting(char, slot) for char, slot in zip(text, _SHAPE, strict=True)]
    likeliest = "".join(option[0] for option in options)
    if codicefiscale.is_valid(likeliest):
        return _Settled(likeliest, True)
    if misplaced > 2:
        return None
    # Each further candidate has one chance in 26 of passing by luck, so these are offered but not trusted.
    candidates = {*map("".join, product(*options)), *_one_look_alike_away(likeliest)}
    repairs = [code for code in candidates if codicefiscale.is_valid(code)]
    return _Settled(repairs[0] if len(repairs) == 1 else likeliest, False)


def _fitting(char: str, slot: str) -> str:
    """What a character can be in a place for a letter or a digit, the likeliest first."""
    if slot == "A":
        return _AS_LETTER.get(char, char)
    return (_AS_DIGIT.get(char, "") + (char if char in _OMOCODE else "")) or char


def _one_look_alike_away(code: str) -> Iterator[str]:
    for index, char in enumerate(code):
        for other in "".join(group for group in _LOOK_ALIKE if char in group):
            yield code[:index] + other + code[index + 1 :]


def _settle_vat_number(text: str, scanned: bool) -> _Settled | None:
    if text.isdigit():
        return _Settled(text, iva.is_valid(text))
    if not scanned or sum(char.isalpha() for char in text) > _MOST_MISREAD:
        return None
    digits = "".join(_AS_DIGIT.get(char, char) for char in text)
    return _Settled(digits, True) if digits.isdigit() and iva.is_valid(digits) else None
