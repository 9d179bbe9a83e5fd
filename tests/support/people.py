"""Invented people, each with a tax code that no other test in the run has."""

import itertools
import string

from stdnum.it.codicefiscale import calc_check_digit

_STEMS = ("".join(letters) for letters in itertools.product(string.ascii_uppercase, repeat=3))


def new_tax_code():
    stem = f"{next(_STEMS)}MRA80A01F205"
    return stem + calc_check_digit(stem)
