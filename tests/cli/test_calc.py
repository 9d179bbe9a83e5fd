import json

import pytest

from tests.support.programs import json_lines, run_bozza
from tests.support.returns import FLAT, town_row, write_rates


def test_each_json_line_is_answered_and_a_bad_one_stops_nothing():
    cases = [
        {"id": "cents", "tax_year": 2025.0, "inputs": {"employment_income": 1129.505, "fixed_term": True, "E21": None}},
        {"id": "refused", "tax_year": 2025, "inputs": {"scope.business": True}},
        {"id": "old", "tax_year": 2019, "inputs": {}},
        {"id": "typo", "tax_year": 2025, "inputs": {"helth_expenses": 1}},
    ]
    done = run_bozza("calc", "-", "--json", stdin="\n".join(["{broken", "", *map(json.dumps, cases)]))
    broken, cents, refused, old, typo = json_lines(done.stdout)
    assert done.returncode == 1
    assert (cents["id"], cents["error"], cents["lines"]["total_income"]) == ("cents", None, 1130)
    codes = [each["error"]["code"] for each in (broken, refused, old, typo)]
    assert codes == ["bad_input", "redditi_pf", "unsupported_year", "unknown_field"]
    assert "Did you mean health_expenses" in typo["error"]["message"]


def test_a_person_gets_the_lines_and_the_payments(tmp_path):
    write_rates(tmp_path, 2025, town_row("Z001", "PIANURA", "MI", FLAT))
    words = "employment_income=30.000,00", "municipality=pianura", "--language", "it"
    printed = " ".join(run_bozza("calc", "--year", 2025, *words, BOZZA_MUNICIPAL_RATES=tmp_path).stdout.split())
    assert "Imposta lorda 7.140 gross_tax" in printed
    assert "2026-06-30 3844 Z001 0101 2025 240" in printed


def test_a_line_is_explained_by_its_number():
    printed = run_bozza("calc", "--year", 2025, "employment_income=30000", "--explain", 16).stdout
    assert "28000 * 23% + (30000 - 28000) * 35% = 7140" in printed
    assert "TUIR art. 11" in printed
    assert "taxable_income = 30,000" in printed


@pytest.mark.parametrize(
    ("words", "cure"),
    [("E21=1", "--year"), ("--year 2025 E21=1 e21=2", "once"), ("--year 2025 E21=1 --explain net_tx", "net_tax")],
)
def test_wrong_usage_names_its_cure(words, cure):
    done = run_bozza("calc", *words.split())
    assert (done.returncode, cure in done.stderr) == (2, True)
