"""Taxpayers for property tests, with every kind of row."""

from hypothesis import strategies as st

YEARS = st.sampled_from((2024, 2025, 2026))
EXPENSES = (
    "health_expenses", "vet_expenses", "school_expenses", "university_expenses", "student_rent", "onlus_donation_26",
    "mortgage_interest", "social_contributions", "ngo_donation", "renovation1_spend", "furniture_spend", "energy_spend",
)  # fmt: skip


# A `?` is any amount, and `a|b` one of the two.
RARER_ROWS = (
    "A1.1=? A1.2=1|2|3 A1.3=? A1.4=200 A1.5=50 A1.6=? A1.9=0|1 A1.10=0|1",
    "C3.1=3|4|7|8 C3.3=?",
    "C3.1=2 C3.3=? C3.4=5",
    "C4.1=1|2|3 C4.2=? C4.3=? C4.4=90 C4.5=0|900 C4.8=0|1",
    "C4/2.3=? C4/2.7=1",
    "C15.1=?",
    "C16.1=? C16.2=? C16.3=? C16.6=0|1",
    "C17.1=?",
    "C17/2.2=?",
    "C18=?",
    "D1.1=5 D1.2=? D1.4=90",
    "D2.1=1 D2.2=?",
    "D4.3=3|5|10 D4.4=?",
    "D4/2.2=1|2 D4/2.3=10 D4/2.4=?",
    "D4/3.3=7 D4/3.4=12000|33000 D4/3.6=?",
    "E14.1=2018-01-01 E14.3=?",
    "E29.2=?",
    "E32.1=2017-06-01 E32.2=? E32.3=?",
    "E33.1=?",
    "E36.1=?",
    "E10.1=24|47|71|81 E10.2=?",
    "E43.1=2022|2023 E43.2=8|16 E43.7=1 E43.9=?",
    "E56.1=1|2|4 E56.2=2021 E56.3=?",
    "E58.2=?",
    "E59.1=9 E59.2=?",
    "E62.1=2|30 E62.2=2023 E62.6=1|2 E62.8=?",
    "E83.1=1|2 E83.2=?",
    "F2.2=? F2.3=9",
    "F4.1=2020 F4.2=?",
    "F9.1=?",
    "F14.1=3|4 F14.2=?",
    "G1.2=?",
    "G2=?",
    "G4.1=94 G4.2=2024 G4.3=? G4.4=? G4.5=9000 G4.6=2000 G4.7=900",
    "G9.1=?",
    "G15.1=2|4|14|16 G15.2=?",
    "I1.1=?",
    "I2.2=1",
    "L2.1=4 L2.2=?",
    "M3.3=? M3.4=0|1",
    "M31.1=A|G|H M31.3=? M31.7=0|1",
    "M37.1=? M37.4=90",
    "T1.1=? T1.2=?",
    "T11.1=? T11.2=? T13=90",
    "T24.1=? T24.2=?",
    "T41.1=? T41.2=? T41.3=? T41.4=?",
    "W1.3=1|2|21 W1.5=50 W1.8=? W1.10=200 W6.4=20",
    "W2.3=15|19 W2.5=100 W2.8=90000 W2.11=7",
)


def _row(words):
    pairs = (word.split("=") for word in words.split())
    return st.fixed_dictionaries(
        {cell: st.integers(0, 9_000) if value == "?" else st.sampled_from(value.split("|")) for cell, value in pairs}
    )


def people(most_income=260_000):
    always = {
        "employment_income": st.integers(0, 45_000) | st.integers(0, most_income),
        "employment_days": st.integers(1, 365),
        "region": st.integers(1, 21),
        "municipality": st.sampled_from(("Z001", "Z002", "Z003")),
    }
    sometimes = {
        **dict.fromkeys(EXPENSES, st.integers(0, 9_000)),
        **dict.fromkeys(("pension_income", "other_assimilated_income", "irpef_withheld"), st.integers(0, 9_000)),
        **dict.fromkeys(("children_with_credit", "dependent_children", "ascendants"), st.integers(0, 5)),
        **dict.fromkeys(("fixed_term", "disabled_child", "first_child_as_spouse"), st.booleans()),
        "spouse_months": st.integers(0, 12),
        "mortgage_year": st.integers(2019, 2024),
        "renovation1_year": st.integers(2015, 2024),
        "tenant_type": st.sampled_from((1, 2, 4)),
        "building1_cadastral_income": st.integers(0, 1_500),
        "building1_rent_row_amount": st.integers(0, 1_500),
        "building1_imu_case": st.integers(0, 3),
        "building1_days": st.integers(1, 365),
    }
    use = {"building1_use": st.sampled_from((1, 2, 3, 4, 8, 9))}
    rarer = st.lists(st.sampled_from(RARER_ROWS).flatmap(_row), max_size=5)
    common = st.fixed_dictionaries(always | use, optional=sometimes)
    return st.builds(
        lambda person, rows: person | {cell: value for row in rows for cell, value in row.items()}, common, rarer
    )


def filled(form, year, person):
    return form.parse_inputs(year, {name: str(value) for name, value in person.items()})
