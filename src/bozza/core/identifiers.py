"""Identity, tax and account numbers: whether one is well formed, which type it is, and how to mask it.

A valid number is a consistent one. Nothing here says that it was ever issued.
"""

import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from stdnum import iban
from stdnum.it import codicefiscale, iva

IdentifierType = Literal["cedula", "codice_fiscale", "partita_iva", "cnic", "iban"]

_CEDULA_WEIGHTS = (2, 9, 8, 7, 6, 3, 4)
_SHOWN_AT_MOST = 4


class Identifier(NamedTuple):
    """A number whose type was recognised. `number` is in capitals without separators; a partita IVA has no `IT`."""

    type: IdentifierType
    number: str
    valid: bool


def compact(text: str) -> str:
    return re.sub(r"[\s.:\-‐-―]", "", text).upper()


def cedula_check_digit(body: str) -> str:
    """The digit that follows the one to seven digits of a Uruguayan cédula. python-stdnum has no such module."""
    return str(-sum(int(digit) * weight for digit, weight in zip(body.zfill(7), _CEDULA_WEIGHTS, strict=True)) % 10)


_RULES: dict[IdentifierType, tuple[str, Callable[[str], bool]]] = {
    "cedula": (r"[0-9]{2,8}", lambda number: cedula_check_digit(number[:-1]) == number[-1]),
    "partita_iva": (r"(?:IT)?[0-9]{11}", iva.is_valid),
    # The first digit is the region. python-stdnum refuses Azad Kashmir's 8, and women whose number ends in 0.
    "cnic": (r"[0-9]{13}", lambda number: number[0] not in "09"),
    "codice_fiscale": (r"[A-Z]{6}[A-Z0-9]{10}", codicefiscale.is_valid),
    "iban": (r"[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}", iban.is_valid),
}


def identify(text: str) -> Identifier | None:
    """The type whose shape `text` has, and whether it passes that type's check. No two shapes overlap.

    A company's eleven-digit codice fiscale is reported as a partita IVA: both follow the same rule.
    """
    number = compact(text)
    for kind, (shape, passes) in _RULES.items():
        if re.fullmatch(shape, number):
            return Identifier(kind, number.removeprefix("IT") if kind == "partita_iva" else number, passes(number))
    return None


def valid_number(text: str, *types: IdentifierType) -> str | None:
    """The compact number, if `text` is a valid identifier of one of these types."""
    found = identify(text)
    return found.number if found and found.valid and found.type in types else None


def mask(text: str) -> str:
    """Stars, then the last quarter of the number and at most four characters: enough to tell two apart."""
    number = compact(text)
    hidden = len(number) - min(len(number) // 4, _SHOWN_AT_MOST)
    return "*" * hidden + number[hidden:]
