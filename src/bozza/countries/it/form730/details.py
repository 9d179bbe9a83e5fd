"""The restricted record: what the form asks for beside the cells, and identifies a person or a property.

A detail is named like a cell (`FAM2.4`). It changes no tax, and never reaches the assistant.
"""

from collections.abc import Mapping

from stdnum.it import codicefiscale

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.cells import detail_column, groups, place, row_names, unknown_name
from bozza.countries.it.form730.sheet import rows_by_group
from bozza.i18n import Text, tr
from bozza.rules.dossier import Cells

_LONGEST = 80
_ABRUZZO_LEASE, _SHORT_LET = "14", ("2", "3")
_BAD_CODE = tr("{name} is not a valid tax code: check each character.")
_BAD_TEXT = tr("{name} takes from 1 to {most} characters.")


def parse_detail(name: str, typed: str) -> str:
    if (column := detail_column(name)) is None:
        raise unknown_name(name)
    text = " ".join(typed.upper().split())
    if column.type == "tax_code":
        if not codicefiscale.is_valid(code := text.replace(" ", "")):
            raise BozzaError("bad_value", _BAD_CODE.format(name=name))
        return code
    if not 0 < len(text) <= _LONGEST or not text.isprintable():
        raise BozzaError("bad_value", _BAD_TEXT.format(name=name, most=_LONGEST))
    return text


def details_of(year: int, cells: Cells, known: Mapping[str, str]) -> dict[str, tuple[Text, str | None]]:
    """The label and value of each that is known, and of each that these cells call for, whose value is `None`."""
    rows = rows_by_group(cells)
    filled = {row for of_group in rows.values() for row in of_group}
    wanted: dict[str, str | None] = {
        f"{row}.{number}": None
        for group in rows.keys() & groups().keys()
        for row in rows[group]
        for number, column in groups()[group].details.items()
        if column.needed and not (group == "B1" and cells.get(f"{row}.8"))
    }
    wanted |= _of_works(year, cells, rows.get("E41", []), known) | _of_lets(cells, rows)
    wanted |= {"agent.tax_code": None} if "C1" in rows else {}
    # A detail whose row is gone would otherwise be typed beside another's figures.
    wanted |= {name: value for name, value in known.items() if _stands(name, filled)}
    return {name: (column.label, value) for name, value in wanted.items() if (column := detail_column(name))}


def _stands(name: str, filled: set[str]) -> bool:
    row = name.partition(".")[0]
    return detail_column(name) is not None and (row in filled or not groups()[place(name).group].columns)


def _of_works(year: int, cells: Cells, rows: list[str], known: Mapping[str, str]) -> dict[str, str | None]:
    """Each property with works paid this year has a row of cadastral data, or else a condominium's code."""
    properties = {cells.get(f"{row}.10", row): row for row in rows if str(cells.get(f"{row}.1")) == str(year)}
    wanted: dict[str, str | None] = {}
    for position, ((number, works), row) in enumerate(zip(properties.items(), row_names("E51"), strict=False), 1):
        wanted[f"{row}.1"] = str(number if isinstance(number, int) else position)
        if f"{works}.3" in known:
            wanted[f"{row}.2"] = "X"
        else:
            wanted |= dict.fromkeys(f"{row}.{column}" for column in "3467")
    return wanted


def _of_lets(cells: Cells, rows: Mapping[str, list[str]]) -> dict[str, str | None]:
    """A short let has a national identifier, and a lease to the homeless of Abruzzo its registration."""
    wanted: dict[str, str | None] = {f"{row}.7": None for row in rows.get("D4", []) if cells.get(f"{row}.3") == 10}
    for group, column, codes, asked in (("B11", "2", (_ABRUZZO_LEASE,), "7"), ("B12", "11", _SHORT_LET, "3")):
        buildings = [row for row in rows.get("B1", []) if str(cells.get(f"{row}.{column}")) in codes]
        for building, row in zip(buildings, row_names(group), strict=False):
            number, _, sheet = building[1:].partition("/")
            wanted |= {f"{row}.1": number, f"{row}.{asked}": None} | ({f"{row}.2": sheet} if sheet else {})
    return wanted
