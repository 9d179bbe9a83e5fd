"""One of a paper's lines as a form, and what a person changed in it.

Lines declare no types, but canonical amounts and dates show theirs, so a column takes what its other values are.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from bozza.app.client_details import plain
from bozza.core.errors import BozzaError
from bozza.core.reading import Reading
from bozza.documents.kind import FieldSpec, FieldType
from bozza.i18n import Text, tr
from bozza.intake.decisions import LineChange
from bozza.intake.kinds import canonical_value

_SHAPES: dict[FieldType, str] = {"money": r"-?\d+\.\d\d", "date": r"\d{4}-\d\d-\d\d", "integer": r"0|[1-9]\d{0,3}"}
# Codes that may happen to be all digits.
_CODES = {"tribute", "code", "entity", "number", "instalment", "description"}
_NEEDED = tr("Every line of this paper has this value: type it.")


class Column(NamedTuple):
    """One field of a paper's line, as the form shows it.

    `needed`: every line has it, so whatever reads the lines may count on it.
    """

    name: str
    spec: FieldSpec
    needed: bool


def columns(reading: Reading) -> list[Column]:
    found = []
    for name in dict.fromkeys(name for line in reading.items for name in line):
        values = [line[name].value for line in reading.items if name in line]
        fitting = (kind for kind, shape in _SHAPES.items() if all(re.fullmatch(shape, each) for each in values))
        kind: FieldType = (
            "text" if name in _CODES else "tax_code" if name.endswith("tax_code") else next(fitting, "text")
        )
        found.append(Column(name, FieldSpec(Text.verbatim(name), kind), len(values) == len(reading.items)))
    # A row of an F24 has a debit or a credit, whichever the others have.
    if sides := [each for each in found if each.name in ("debit", "credit")]:
        found = [each for each in found if each not in sides]
        found += [Column(name, sides[0].spec, False) for name in ("debit", "credit")]
    return found


def line_change(reading: Reading, form: Mapping[str, object]) -> LineChange | None:
    """From the form of one line, counted from 1, if the page had it open."""
    number = str(form.get("line", ""))
    if not (number.isdecimal() and len(number) < 6 and 0 < int(number) <= len(reading.items) + 1):
        return None
    index, values = int(number) - 1, dict[str, str]()
    read = next(iter(reading.items[index:]), {})
    typed = {each: plain(str(form.get(f"line.{each.name}", "")), f"line.{each.name}") for each in columns(reading)}
    if "drop_line" in form or not any(typed.values()):
        return LineChange(index, {}) if read else None
    for column, text in typed.items():
        if column.needed and not text:
            raise BozzaError("bad_field", _NEEDED, f"line.{column.name}")
        try:
            values |= {column.name: canonical_value(column.spec, text)} if text else {}
        except BozzaError as error:
            raise BozzaError("bad_field", error.text, f"line.{column.name}") from None
    same = values == {name: field.value for name, field in read.items()} and all(each.sure for each in read.values())
    return None if same else LineChange(index, values)
