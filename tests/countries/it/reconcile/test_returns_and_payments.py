from tests.support.dossiers import (
    CHILD,
    ME,
    SPOUSE,
    answered,
    cells,
    cu,
    dependant,
    doubted,
    f24,
    left_out,
    paper,
    printed_return,
    receipt,
    reconciled,
)

JUNE = ("4001", 2024, "612.00"), ("4033", 2025, "245.00")


def prefilled(cells_, **fields):
    return printed_return("prefilled", 2025, {"C1.1": 2, "C1.3": 30000} | cells_, prefilled="X", **fields)


def test_advances_of_the_year_are_added_to_those_withheld():
    papers = f24("june", *JUNE), f24("form", *JUNE, paid=None, date=None), f24("next", ("4033", 2026, "99.00"))
    result = reconciled(cu(box_121="100.00"), *papers)
    assert (cells(result)["F1.1"], result.questions) == (345, ())
    assert left_out(result) == {"form": "duplicate", "next": "wrong year"}


def test_equal_instalments_on_different_days_are_both_paid():
    assert cells(reconciled(cu(), f24("june", *JUNE), f24("july", *JUNE, date="2025-07-16")))["F1.1"] == 490


def test_an_f24_without_the_banks_word_is_asked_about():
    papers = cu(), f24("form", *JUNE, paid=None)
    assert doubted(reconciled(*papers)) == {"F1.1"}
    assert "F1.1" not in cells(answered(*papers, paid="no"))


def test_instalments_go_on_until_the_tenth():
    works = {"E41.1": 2021, "E41.8": 4, "E41.9": 20000, "E42.1": 2015, "E42.8": 10, "E42.9": 9000, "E1.2": 500}
    result = reconciled(cu(), printed_return("last", 2024, works))
    assert {cell: value for cell, value in cells(result).items() if cell[0] == "E"} == {
        "E41.1": 2021,
        "E41.8": 5,
        "E41.9": 20000,
    }
    assert not result.questions


def test_last_years_building_is_carried_once_confirmed():
    papers = cu(), printed_return("last", 2024, {"B1.1": 600, "B1.2": 1, "B1.3": 365, "B1.4": 50})
    assert doubted(reconciled(*papers)) == {"B1.1", "B1.2", "B1.3", "B1.4"}
    assert cells(answered(*papers, B1="200"))["B1.3"] == 200
    assert "B1.1" not in cells(answered(*papers, B1="0"))


def test_advances_that_last_year_set_are_looked_for():
    result = reconciled(cu(), printed_return("last", 2024, {"line_94": 245}))
    assert ([question.field for question in result.questions], len(result.missing)) == (["F1.1"], 1)


def test_the_prefilled_return_is_only_compared():
    result = reconciled(cu(), prefilled({"C9.1": 4000}))
    assert (cells(result), result.prefilled["C9.1"], result.questions) == (cells(reconciled(cu())), 4000, ())


def test_what_only_the_prefilled_return_has_is_offered():
    papers = cu(box_341=36, box_342="400.00"), prefilled({"E8.1": 12, "E8.2": 300, "E9.1": 36, "E9.2": 400})
    assert ("E9.1" in doubted(reconciled(*papers)), "E9.1" in cells(answered(*papers, take="no"))) == (True, False)
    taken = cells(answered(*papers, take="yes"))
    assert [taken.get(cell) for cell in ("E8.1", "E9.1", "E9.2", "E10.1")] == [36, 12, 300, None]


def test_more_income_on_the_prefilled_return_means_a_missing_cu():
    papers = cu(), prefilled({"C2.1": 2, "C2.3": 5000, "C9.1": 5200})
    assert "C9.1" in doubted(reconciled(*papers))
    taken = cells(answered(*papers, incomes="yes"))
    assert (taken["C2.3"], taken["C9.1"]) == (5000, 5200)


def test_the_prefilled_return_may_name_the_town_and_a_dependant():
    printed = prefilled({}, municipality_start="H501", province_start="RM", items=[dependant("F1", CHILD, percent=50)])
    papers = cu(municipality_start=None, province_start=None), printed, receipt(tax_code=CHILD)
    found = cells(answered(*papers, dependant_1="yes", health="40.00"))
    assert (found["domicile.town"], found["domicile.region"], found["E1.2"]) == ("H501", "08", 40)


def test_without_a_cu_nothing_is_final():
    result = reconciled(receipt())
    assert (len(result.questions), len(result.missing)) == (1, 1)


def test_last_years_credit_that_an_f24_spent_is_not_counted_again():
    spent = paper(
        "f24", "it.f24", {"tax_code": ME, "paid": "X"}, [{"tribute": "4001", "year": 2024, "credit": "80.00"}]
    )
    found = cells(reconciled(cu(), spent, printed_return("last", 2024, {"line_501": 200})))
    assert (found["F3.1"], found["F3.2"]) == (200, 80)


def test_advances_on_assets_abroad():
    assert cells(reconciled(cu(), f24("ivafe", ("4047", 2025, "40.00"), ("4048", 2025, "60.00"))))["W6.4"] == 100


def test_a_row_whose_code_was_not_read_is_asked_about():
    form = paper("f24", "it.f24", {"tax_code": ME, "paid": "X"}, [{"section": "erario", "debit": "80.00"}])
    assert [question.field for question in reconciled(cu(), form).questions] == ["F1"]


def test_the_spouse_in_last_years_joint_return_carries_their_own_rows():
    joint = printed_return("joint", 2024, {"E59.1": 1, "E59.2": 100}, tax_code=SPOUSE, spouse_tax_code=ME)
    mine = printed_return("mine", 2024, {"E59.1": 4, "E59.2": 900}).model_copy(update={"sha256": joint.sha256})
    result = reconciled(cu(), joint, mine)
    assert (cells(result)["E59.1"], cells(result)["E59.2"], result.questions) == (5, 900, ())
    assert len(reconciled(cu(), joint).questions) == 1
