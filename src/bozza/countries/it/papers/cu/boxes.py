"""The fiscal boxes of the CU that a 730 needs, and their neighbours. A `|` parts a label's spellings.

`BOXES` are those of the CU 2026, for the income of 2025. Some numbers meant something else until the year before.
"""

import csv
from importlib.resources import files
from typing import NamedTuple, cast

from bozza.documents.kind import FieldType

LAST_EARLIER_YEAR = 2024


class FiscalBox(NamedTuple):
    """A box's type and labels."""

    type: FieldType
    labels: tuple[str, ...]
    english: str


def _table(name: str) -> dict[int, FiscalBox]:
    rows = csv.DictReader(files(__package__).joinpath(name).read_text(encoding="utf-8").splitlines(), delimiter=";")
    return {
        int(row["number"]): FiscalBox(cast(FieldType, row["type"]), tuple(row["it"].split("|")), row["en"])
        for row in rows
    }


BOXES = _table("boxes.csv")
MOVED = _table("boxes_until_2024.csv")


def boxes_for(tax_year: int | None) -> dict[int, FiscalBox]:
    return BOXES | MOVED if tax_year and tax_year <= LAST_EARLIER_YEAR else BOXES


def meanings(number: int) -> list[FiscalBox]:
    """What a number can stand for on a page, which does not say its year."""
    return [table[number] for table in (BOXES, MOVED) if number in table]
