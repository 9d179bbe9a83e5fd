"""Every row of last year's return, and of the pre-filled one, is carried, has a reason not to be, or is asked about."""

import pytest

from tests.support.dossiers import answered, cells, cu, doubted, printed_return, reconciled


def last(rows):
    return printed_return("last", 2024, rows)


def prefilled(rows):
    return printed_return("prefilled", 2025, {"C1.1": 2, "C1.3": 30000} | rows, prefilled="X")


def test_land_is_carried_once_confirmed():
    papers = cu(), last({"A1.1": 180, "A1.2": 1, "A1.3": 120, "A1.4": 365, "A1.5": 100})
    assert {"A1.1", "A1.4"} <= doubted(reconciled(*papers))
    result = answered(*papers, A1="100")
    assert (cells(result)["A1.1"], cells(result)["A1.4"], result.questions) == (180, 100, ())


@pytest.mark.parametrize(
    ("before", "now"),
    [
        ({"E56.1": 2, "E56.2": 2021, "E56.3": 2000}, {"E56.1": 2, "E56.2": 2021, "E56.3": 2000}),
        ({"E59.1": 2, "E59.2": 9000}, {"E59.1": 3, "E59.2": 9000}),
        ({"G1.2": 3000, "line_50": 1, "line_131": 700}, {"G1.1": 700}),
        ({"G1.2": 3000, "line_50": 1}, {}),
        ({"G6.3": 5, "G6.4": 5, "G6.5": 900}, {}),
        ({"line_149": 400, "E8.1": 29, "E8.2": 300, "F1.1": 50, "C17.1": 200}, {"E33.2": 400}),
    ],
)
def test_what_goes_on_by_law_is_not_asked_about(before, now):
    result = reconciled(cu(), last(before))
    assert ({cell: value for cell, value in cells(result).items() if cell[0] in "EFG"}, result.questions) == (now, ())


@pytest.mark.parametrize(
    "rows",
    [
        {"G1.2": 3000},
        {"E7.1": 7, "E7.2": 900},
        {"E22.2": 6000},
        {"D4.3": 5, "D4.4": 800},
        {"C2.1": 1, "C2.3": 4000},
        {"T102.4": 500},
        {"line_157": 90},
        {"E99.1": 40},
        {"K7.2": 40},
        {"A1.2": 99},
    ],
)
def test_any_other_row_is_asked_about(rows):
    (question,) = reconciled(cu(), last(rows)).questions
    assert ".unused." in question.key


def test_an_account_abroad_needs_this_years_value():
    papers = cu(), last({"W1.3": 1, "W1.4": 94, "W1.5": 100, "W1.8": 9000, "W1.10": 365})
    assert len(reconciled(*papers).questions) == 2
    assert cells(answered(*papers, **{"8": "12000.00"}))["W1.8"] == 12000


def test_a_column_that_only_the_prefilled_return_has_is_likeliest_right():
    papers = cu(box_412="1200.00"), prefilled({"E27.1": 1200, "E27.2": 2400})
    result = reconciled(*papers)
    assert (cells(result)["E27.2"], doubted(result)) == (2400, {"E27.2"})
    assert [(each.type, each.amount, each.sure) for each in result.expenses] == [("pension_fund", "2400.00", False)]
    assert "E27.2" not in cells(answered(*papers, take="no"))


def test_a_larger_amount_there_is_asked_about_and_counts_once():
    result = reconciled(cu(box_341=12, box_342="300.00"), prefilled({"E8.1": 12, "E8.2": 500}))
    assert (cells(result)["E8.2"], "E9.2" in cells(result), len(result.questions)) == (500, False, 1)


def test_the_same_cost_under_another_code_is_not_doubled():
    result = reconciled(cu(box_341=36, box_342="400.00"), prefilled({"E8.1": 51, "E8.2": 400}))
    assert (cells(result)["E8.2"], "E9.2" in cells(result)) == (400, False)


@pytest.mark.parametrize("rows", [{"C1.3": 41000}, {"C6.2": 900}, {"C17.1": 900}, {"E99.1": 40}, {"E27.9": 40}])
def test_nothing_on_the_prefilled_return_goes_unasked(rows):
    assert len(reconciled(cu(), prefilled(rows)).questions) == 1
