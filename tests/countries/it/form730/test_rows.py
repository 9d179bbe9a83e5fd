import tomllib
from pathlib import Path

import pytest

from bozza.countries.it.form730.cells import groups

ROWS = tomllib.loads(Path(__file__).with_name("rows.toml").read_text(encoding="utf-8"))
EMPLOYEE = "C1.1=2 C1.3=30000 C5.1=365 domicile.town=Z001 "
SOME = {"money": 900, "year": 2025, "state": "094", "town": "Z002"}


def values(form, cells):
    result = form.compute(2025, cells)
    assert result.lines["outcome"].value is not None
    return {name: line.value for name, line in result.lines.items()}


def test_the_table_has_the_rows_of_the_instructions_and_no_other():
    assert {name for name in groups() if name[0].isupper()} == {*ROWS["computed"], *ROWS["no_effect"]}


@pytest.mark.parametrize("row", ROWS["computed"])
def test_a_computed_row_changes_a_line(form, cells, row):
    case = ROWS["computed"][row]
    before = cells(EMPLOYEE + case.get("with", ""))
    assert values(form, before | cells(case["cells"])) != values(form, before)


@pytest.mark.parametrize("row", ROWS["no_effect"])
def test_a_row_of_no_effect_changes_none(form, cells, row):
    group = groups()[row]
    filled = {f"{row}.{number}".rstrip("."): SOME.get(column.type, 1) for number, column in group.columns.items()}
    assert filled or group.details
    assert values(form, cells(EMPLOYEE) | filled) == values(form, cells(EMPLOYEE))
