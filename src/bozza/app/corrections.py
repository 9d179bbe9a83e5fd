"""A paper's fields as a form, and what a person changed in it."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from bozza.core.errors import BozzaError
from bozza.core.reading import Field, Reading
from bozza.documents.kind import FieldSpec
from bozza.i18n import Language, Text, tr
from bozza.i18n.formats import day, local_number
from bozza.intake.kinds import Kinds, canonical_value

_LONGEST = 500


class Slot(NamedTuple):
    """Without a `spec` it was read but cannot be typed; without a `field` the reverse."""

    name: str
    label: Text
    spec: FieldSpec | None
    field: Field | None


def slots(kinds: Kinds, reading: Reading) -> list[Slot]:
    specs = kinds.specs(reading.kind)
    listed = [Slot(name, spec.label, spec, reading.fields.get(name)) for name, spec in specs.items()]
    return listed + [
        Slot(name, Text.verbatim(name.replace("_", " ")), None, f)
        for name, f in reading.fields.items()
        if name not in specs
    ]


def corrections(kinds: Kinds, reading: Reading, form: Mapping[str, object]) -> dict[str, str]:
    """The values that were changed or ticked as checked. A doubtful one that was only sent back stays in doubt."""
    changed = {}
    for slot in slots(kinds, reading):
        sent = form.get(f"field.{slot.name}")
        if slot.spec is None or not isinstance(sent, str):
            continue
        typed, read = " ".join(sent.split()), slot.field.value if slot.field else ""
        if typed not in {" ".join(field_text(read, slot.spec, language).split()) for language in ("it", "en")}:
            changed[slot.name] = typed and _checked(slot, slot.spec, typed)
        elif read and f"checked.{slot.name}" in form:
            # A number that fails its check digit is wrong, however closely it matches the paper.
            _checked(slot, slot.spec, typed)
            changed[slot.name] = read
    return changed


def _checked(slot: Slot, spec: FieldSpec, typed: str) -> str:
    if len(typed) > _LONGEST:
        raise BozzaError(
            "too_long", tr("Too long: {most} characters at most.").format(most=_LONGEST), f"field.{slot.name}"
        )
    try:
        canonical_value(spec, typed)
    except BozzaError as error:
        raise BozzaError(
            "bad_field", tr("{label}: {why}").format(label=slot.label, why=error.text), f"field.{slot.name}"
        ) from None
    return typed


def field_text(value: str, spec: FieldSpec | None, language: Language) -> str:
    """A paper's canonical value as people write it. Typed back in, it gives the same value."""
    with suppress(ArithmeticError, ValueError):
        if spec and spec.type == "money":
            return local_number(Decimal(value), language)
        if spec and spec.type == "date":
            return day(date.fromisoformat(value))
    return value
