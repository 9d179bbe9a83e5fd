BASE = {"C1.1": 2, "C1.2": 1, "C1.3": 60000, "C5.1": 365, "C9.1": 19000}
HOME = {"domicile.town": "Z001"}


def differences(comparison):
    return [(each.field, each.ours, each.prefilled, each.effect) for each in comparison.differences]


def test_a_higher_expense_is_a_gain_and_a_change(form):
    comparison = form.compare(2025, BASE | HOME | {"E1.2": 1129}, BASE | {"E1.2": 629})
    assert differences(comparison) == [("E1.2", 1129, 629, -95)]
    assert comparison.status == "changed"


def test_like_rows_in_another_order_are_no_difference(form):
    ours = {"E8.1": 29, "E8.2": 300, "E9.1": 12, "E9.2": 500, "FAM1.6": 12, "C14.2": 0}
    comparison = form.compare(2025, BASE | HOME | ours, BASE | {"E8.1": 12, "E8.2": 500, "E9.1": 29, "E9.2": 300})
    assert (comparison.differences, comparison.status) == ((), "accepted")


def test_a_row_on_one_side_only_has_its_effect_on_the_amount(form):
    comparison = form.compare(2025, BASE | HOME | {"E8.1": 29, "E8.2": 229}, BASE | {"E8.1": 12, "E8.2": 500})
    assert differences(comparison) == [
        ("E8.1", 29, None, 0),
        ("E8.2", 229, None, -19),
        ("E9.1", None, 12, 0),
        ("E9.2", None, 500, 95),
    ]


def test_changes_that_touch_neither_income_nor_tax_still_count_as_accepted(form):
    comparison = form.compare(2025, BASE | HOME | {"C1.2": 2, "F6.3": 1}, BASE)
    assert differences(comparison) == [("C1.2", 2, 1, 0), ("F6.3", 1, None, -144)]
    assert comparison.status == "accepted"


def test_without_a_domicile_only_effects_that_reach_the_surcharges_are_unknown(form):
    comparison = form.compare(2025, BASE | {"E1.2": 229, "E21": 100}, BASE)
    assert differences(comparison) == [("E1.2", 229, None, -19), ("E21", 100, None, None)]


def test_a_prefilled_row_that_we_lack_has_its_effect(form):
    comparison = form.compare(2025, BASE | HOME, BASE | {"G1.1": 300})
    assert (differences(comparison), comparison.status) == ([("G1.1", None, 300, 300)], "changed")


def test_a_threshold_given_for_want_of_the_towns_rates_is_no_difference(form):
    answered = {"domicile.region": "10", "domicile.town": "Z999", "domicile.rate": "0.8", "domicile.threshold": 23000}
    comparison = form.compare(2025, BASE | answered, BASE)
    assert (comparison.differences, comparison.status) == ((), "accepted")


def test_an_exemption_claimed_beyond_the_towns_known_rates_is_a_change(form):
    comparison = form.compare(2025, BASE | HOME | {"F7.1": 60000}, BASE)
    assert (differences(comparison), comparison.status) == ([("F7.1", 60000, None, -624)], "changed")
