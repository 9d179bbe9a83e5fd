from hypothesis import given, settings
from hypothesis import strategies as st

from tests.countries.it.form730.people import EXPENSES, YEARS, filled, people
from tests.support.returns import recompute


def values(computation):
    return {name: line.value for name, line in computation.lines.items()}


@given(YEARS, people())
def test_every_explanation_recomputes_to_its_line(form, year, person):
    cells = filled(form, year, person)
    lines = form.compute(year, cells).lines
    for line in lines.values():
        assert line.value is None or recompute(line.formula) == line.value, line
        assert all(name in lines or name in cells for name in line.uses)


def assert_no_more_tax(form, year, person, more):
    before, after = (values(form.compute(year, filled(form, year, each))) for each in (person, person | more))
    # Credits that share the ceiling are rounded one by one, which can lose a euro between them.
    rounding = 1 if before["expense_cap"] else 0
    assert after["net_tax"] <= before["net_tax"] + rounding
    assert after["irpef_balance"] <= before["irpef_balance"] + rounding
    assert after["municipal_surtax"] <= before["municipal_surtax"]


# Above 120,000 the law's own order under the ceiling can put a phased-out gift ahead of a better expense.
@settings(max_examples=150)
@given(YEARS, people(most_income=100_000), st.sampled_from(EXPENSES), st.integers(1, 20_000))
def test_adding_an_expense_never_raises_the_tax(form, year, person, expense, amount):
    assert_no_more_tax(form, year, person, {expense: person.get(expense, 0) + amount})


@settings(max_examples=200)
@given(
    YEARS,
    st.integers(100_000, 260_000),
    st.fixed_dictionaries(dict.fromkeys(EXPENSES, st.just(0) | st.integers(0, 9_000))),
    st.sampled_from(EXPENSES),
    st.integers(1, 20_000),
)
def test_nor_on_a_high_income_when_the_taxpayer_chooses_the_order(form, year, income, spent, expense, amount):
    person = spent | {"employment_income": income, "mortgage_year": year, "municipality": "Z001"}
    person["ceiling.own_order"] = "yes"
    assert_no_more_tax(form, year, person, {expense: spent[expense] + amount})


@given(YEARS, people(), st.randoms())
def test_the_order_of_cells_never_matters(form, year, person, random):
    cells = filled(form, year, person)
    shuffled = dict(random.sample(sorted(cells.items()), len(cells)))
    assert form.compute(year, shuffled) == form.compute(year, cells)


CHANGES = {
    "C1.3": st.integers(0, 90_000), "C5.1": st.integers(0, 365), "C9.1": st.integers(0, 9_000),
    "C14.8": st.integers(1, 365), "E1.2": st.integers(0, 10_000), "E7.2": st.integers(0, 9_000),
    "E21": st.integers(0, 9_000), "FAM1.6": st.integers(0, 12), "E57.2": st.integers(0, 9_000),
    "C10": st.integers(0, 900), "domicile.town": st.just("Z003"), "F7.1": st.integers(0, 50_000),
    **dict.fromkeys(("C17.1", "C18", "C4.3", "E29.2", "G1.2", "M37.1", "T41.3", "W6.4"), st.integers(0, 9_000)),
}  # fmt: skip


@settings(max_examples=200)
@given(YEARS, people(), st.sampled_from(sorted(CHANGES)), st.data())
def test_a_line_that_is_not_provisional_survives_any_answer(form, year, person, cell, data):
    cells = filled(form, year, person)
    before = form.compute(year, cells, [cell])
    after = values(form.compute(year, cells | {cell: data.draw(CHANGES[cell])}))
    firm = {name: line.value for name, line in before.lines.items() if not line.provisional_on}
    assert firm == {name: after[name] for name in firm}


@given(YEARS, people())
def test_the_payments_add_up_to_the_outcome(form, year, person):
    result = form.compute(year, filled(form, year, person | {"domicile.regional_surtax": 100}))
    line = values(result)
    summer = sum(each.amount for each in result.payments) - line["november_payment"]
    # A credit of substitute taxes is refunded by the tax agency, and pays no other debt.
    apart = max(-line["substitute_settled"], 0)
    assert max(line["outcome"], 0) <= summer <= max(line["outcome"] + apart, 0)


@given(YEARS, people(), st.sampled_from(("M32.1=900 M32.2=26", "T12.3=900", "W5.3=2 W5.5=100 W5.8=9000 W5.10=365")))
def test_a_substitute_tax_never_touches_irpef(form, year, person, words):
    more = dict(word.split("=") for word in words.split())
    before, after = (values(form.compute(year, filled(form, year, each))) for each in (person, person | more))
    assert [after[name] for name in ("total_income", "irpef_balance")] == [
        before["total_income"],
        before["irpef_balance"],
    ]
    assert after["outcome"] is None or after["outcome"] >= before["outcome"] - 12
