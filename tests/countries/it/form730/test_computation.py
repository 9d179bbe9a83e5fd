from datetime import date

import pytest

from bozza.core.errors import BozzaError

EMPLOYEE = "employment_income=35000 municipality=Z001 "


def provisional(form, cells, *open_cells):
    return {name for name, line in form.compute(2025, cells, open_cells).lines.items() if line.provisional_on}


def unknown(result):
    return {name for name, line in result.lines.items() if line.value is None}


@pytest.mark.parametrize("row", ["E7", "E8", "E1.2"])
def test_an_open_expense_leaves_gross_tax_and_surcharges_firm(form, cells, row):
    lines = provisional(form, cells(EMPLOYEE), row)
    assert {"expense_credit", "net_tax", "outcome"} <= lines
    assert not lines & {"gross_tax", "employment_credit", "regional_surtax", "municipal_surtax", "renovation_credit"}


def test_an_open_mortgage_that_could_cancel_the_tax_reaches_the_surcharges(form, cells):
    assert "regional_surtax" in provisional(form, cells("employment_income=11000 municipality=Z001"), "E7")


def test_an_open_withholding_leaves_the_tax_firm(form, cells):
    assert provisional(form, cells(EMPLOYEE), "C10") == {"regional_balance", "regional_settled", "outcome"}


def test_an_open_question_of_scope_leaves_nothing_firm(form, cells):
    assert "gross_tax" in provisional(form, cells(EMPLOYEE), "scope.business")


@pytest.mark.parametrize(
    ("year", "words", "asked", "line"),
    [
        (2025, "region=10", ["domicile.town"], "municipal_surtax"),
        (2025, "region=10 municipality=Z999", ["domicile.rate", "domicile.threshold"], "municipal_surtax"),
        (2025, "region=10 municipality=Z999 domicile.rate=0,5", ["domicile.threshold"], "municipal_surtax"),
        (2025, "municipality=Z999 domicile.rate=0,5 domicile.threshold=0", ["domicile.region"], "regional_surtax"),
        (2025, "municipality=Z004", ["domicile.threshold"], "municipal_surtax"),
        (2024, "municipality=Z001 region=Lazio", ["domicile.regional_surtax"], "regional_surtax"),
        (2025, "municipality=Z001 E8.1=77 E8.2=100", ["E8.1"], "expense_credit"),
        (2025, "municipality=Z001 E41.1=2023 E41.2=15 E41.9=900", ["E41.1"], "renovation_credit"),
        (2025, "municipality=Z001 E61.1=13 E61.2=2025 E61.8=900", ["E61.2"], "energy_credit"),
        (2025, "municipality=Z001 E61.1=30 E61.2=2024 E61.8=900", ["E61.6"], "energy_credit"),
        (2025, "municipality=Z001 G4.1=94 G4.2=2024 G4.3=900 G4.4=90", ["G4.5"], "other_credits_used"),
        (2025, "municipality=Z001 E8.2=100", ["E8.1"], "expense_credit"),
        (2025, "municipality=Z001 E8.1=13 E8.2=4000 E8.course=1", ["E8.zone"], "expense_credit"),
    ],
)
def test_what_is_missing_is_asked_by_its_cell(form, cells, year, words, asked, line):
    result = form.compute(year, cells(f"employment_income=14000 {words}", year))
    assert [question.key for question in result.questions] == asked
    assert {line, "outcome"} <= unknown(result)
    assert "gross_tax" not in unknown(result)
    assert not result.payments


@pytest.mark.parametrize(
    ("words", "asked", "line", "likeliest"),
    [
        ("E71.1=1", ["E71.2", "E71.3"], "tenant_credit", 300),
        ("C16.3=500 C16.6=1", ["C16.1"], "reference_income", 14500),
        ("B1.1=1000 B1.2=1 B1.3=365", ["B1.4"], "building_income", 1050),
        ("A1.2=1 A1.3=100 A1.5=100", ["A1.4"], "land_income", 221),
        ("W1.3=15 W1.5=100 W1.8=100000", ["W1.11"], "ivie", 1060),
    ],
)
def test_days_and_share_that_are_left_out_are_asked(form, cells, words, asked, line, likeliest):
    result = form.compute(2025, cells(f"employment_income=14000 municipality=Z001 {words}"))
    assert [question.key for question in result.questions] == asked
    assert (result.lines[line].value, list(result.lines[line].provisional_on)) == (likeliest, asked)
    assert result.lines["outcome"].provisional_on


def test_a_stated_rate_settles_the_surcharge_and_its_advance(form, cells):
    result = form.compute(
        2025, cells("employment_income=20000 region=10 municipality=Z999 domicile.rate=0,5 domicile.threshold=0")
    )
    assert (result.lines["municipal_surtax"].value, result.lines["municipal_advance"].value) == (100, 30)
    assert not unknown(result)


def test_a_caveat_appears_only_where_its_parameter_is_used(form, cells):
    def caveats(year, line):
        lines = form.compute(year, cells(EMPLOYEE + "school_expenses=900", year)).lines
        return " ".join(caveat.en for caveat in lines[line].caveats)

    assert "2024 cap on school" in caveats(2024, "expense_credit")
    assert "those of 2025 are used" in caveats(2026, "municipal_surtax")
    assert caveats(2025, "expense_credit") == caveats(2025, "municipal_surtax") == caveats(2024, "gross_tax") == ""


@pytest.mark.parametrize(
    ("words", "code", "named"),
    [
        ("scope.vat_number=yes", "redditi_pf", "VAT number"),
        ("B1.2=3 B1.11=2 B2.2=3 B2.11=3 B3.2=3 B3.11=3", "redditi_pf", "2 flats"),
    ],
)
def test_a_case_out_of_scope_is_refused_by_name(form, cells, words, code, named):
    result = form.compute(2026, cells(EMPLOYEE + words, 2026))
    assert result.refusal.code == code
    assert named in result.refusal.message
    assert unknown(result) == set(result.lines)


@pytest.mark.parametrize(
    ("year", "words", "line", "said"),
    [
        (2025, "university_expenses=2500", "expense_credit", None),
        (2025, "university_expenses=2501", "expense_credit", "taken as a state one"),
        (2024, "E8.1=13 E8.2=5000 E8.course=1 E8.zone=1", "expense_credit", None),
        (2025, "E8.1=13 E8.2=5000 E8.course=1 E8.zone=1", "expense_credit", "2024 caps"),
        (2025, "region=Marche FAM2.1=D FAM2.7=100", "regional_surtax", None),
        (2025, "region=Marche FAM2.1=D FAM2.7=50", "regional_surtax", "add up to 50000"),
        (2024, "", "regional_surtax", "regional rates of 2024"),
    ],
)
def test_an_assumption_is_stated_where_it_could_matter(form, cells, year, words, line, said):
    caveats = [each.en for each in form.compute(year, cells(EMPLOYEE + words, year)).lines[line].caveats]
    assert [said in caveat for caveat in caveats] == ([True] if said else [])


def test_papers_are_kept_five_years_after_the_year_of_filing(form):
    assert [form.keep_until(year) for year in (2024, 2025)] == [date(2030, 12, 31), date(2031, 12, 31)]


def test_a_year_without_rules_is_an_error(form):
    with pytest.raises(BozzaError, match="2024, 2025, 2026"):
        form.compute(2023, {})


def test_refunds_offset_debts_in_the_f24(form, cells):
    filled = cells("employment_income=60000 irpef_withheld=17440 region=16 regional_withheld=838 municipality=Z002")
    assert [(each.code, each.year, each.amount, each.due) for each in form.compute(2025, filled).payments] == [
        ("4001", 2025, 900, date(2026, 6, 30)),
        ("3844", 2025, 480, date(2026, 6, 30)),
        ("4033", 2026, 400, date(2026, 6, 30)),
        ("3843", 2026, 144, date(2026, 6, 30)),
        ("4034", 2026, 600, date(2026, 11, 30)),
    ]


def test_instalments_bear_interest(form, cells):
    filled = cells("employment_income=60000 irpef_withheld=15439 domicile.regional_surtax=0 F7.2=1 F6.1=yes F6.7=3")
    paid = [(each.code, each.amount) for each in form.compute(2025, filled).payments]
    assert paid == [("4001", 1001), ("4001", 1000), ("1668", 2), ("4001", 1000), ("1668", 5)]


def test_f24_lines_carry_their_place_and_instalment(form, cells):
    filled = cells("employment_income=60000 irpef_withheld=18440 municipality=Z002 municipality_next_year=Z001 F6.7=2")
    first = [(each.code, each.section, each.place, each.instalment) for each in form.compute(2025, filled).payments]
    assert first[:4] == [
        ("3801", "region", "16", "0102"),
        ("3844", "town", "Z002", "0102"),
        ("3843", "town", "Z001", "0102"),
        ("3801", "region", "16", "0202"),
    ]


def test_substitute_taxes_are_paid_by_f24_after_the_refund_is_spent(form, cells):
    employee = "employment_income=60000 irpef_withheld=18540 domicile.regional_surtax=0 F7.2=1 "
    abroad = "T11.1=2000 T11.2=1000 W1.3=2 W1.5=100 W1.8=200000 W1.10=365 W6.4=150"
    result = form.compute(2025, cells(employee + abroad))
    paid = [(each.code, each.year, each.amount, each.always) for each in result.payments]
    assert paid == [
        ("1100", 2025, 160, True),
        ("4043", 2025, 250, True),
        ("4047", 2026, 160, True),
        ("4048", 2026, 240, True),
    ]
    kept = form.compute(2025, cells(f"{employee}{abroad} I1.2=yes"))
    assert (result.lines["outcome"].value, kept.lines["outcome"].value, kept.payments[0].amount) == (570, 670, 260)
