"""The sheet to type: the cells and the restricted details, laid out by quadro and sheet as on the form."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal

from bozza.countries.it.form730.cells import column, form_order, groups, on_form, place
from bozza.countries.it.form730.details import details_of
from bozza.countries.it.law.municipal import MunicipalRates
from bozza.countries.it.law.regions import REGION_NAMES
from bozza.i18n import Text, tr
from bozza.rules.dossier import Cells, CellValue
from bozza.rules.result import Entry

_FRONT = tr("Front page")
_FAMILY = tr("Dependants")


def shown(cell: str, value: CellValue, rates: MunicipalRates) -> Text:
    """A cell's value as a person reads it."""
    kind, text = column(cell).type, str(value)
    if kind == "town":
        name = rates.name_of(text)
        return Text.verbatim(text if name == text else f"{name}, {text}")
    if kind == "region" and text in REGION_NAMES:
        return Text.verbatim(f"{REGION_NAMES[text]}, {text}")
    if kind == "tick":
        return Text.verbatim("X" if value else "–")
    try:
        if kind == "date":
            return Text.verbatim("{day}").format(day=date.fromisoformat(text))
        if kind in ("money", "share", "rate"):
            return Text.verbatim("{number}").format(number=Decimal(text))
    except (ArithmeticError, ValueError):
        pass
    return Text.verbatim(text)


def to_type(year: int, cells: Cells, known: Mapping[str, str], rates: MunicipalRates) -> list[Entry]:
    entries = {
        cell: _entry(cell, column(cell).label, str(value), shown(cell, value, rates))
        for cell, value in cells.items()
        if (on_form(cell) or column(cell).printed) and (value or column(cell).type != "tick")
    }
    for name, (label, value) in details_of(year, cells, known).items():
        entries[name] = _entry(name, label, value, None if value is None else Text.verbatim(value), restricted=True)
    rank = {quadro: position for position, quadro in enumerate(dict.fromkeys(map(_quadro, groups())))}
    ordered = [entries[name] for name in sorted(entries, key=form_order)]
    return sorted(ordered, key=lambda entry: (rank.get(entry.part, len(rank)), entry.sheet))


def _quadro(group: str) -> Text:
    letter = "E" if group == "ceiling" else group[0]
    if group.startswith("FAM") or letter.islower():
        return _FAMILY if group.startswith("FAM") else _FRONT
    return Text.verbatim(f"Quadro {letter}")


def _entry(name: str, label: Text, value: str | None, text: Text | None, *, restricted: bool = False) -> Entry:
    at = place(name)
    row, _, sheet = at.row.partition("/")
    return Entry(
        field=name,
        part=_quadro(at.group),
        sheet=int(sheet or 1),
        row=row.removeprefix("FAM") if row[0].isupper() else "",
        column="" if at.column[:1].isalpha() else at.column,
        label=label,
        value=value,
        shown=text,
        restricted=restricted,
    )
