from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.core.errors import BozzaError
from bozza.i18n import Text
from bozza.rules.advice import Filer, changed
from bozza.rules.dossier import ListedExpense
from tests.countries.it.form730.people import YEARS, filled, people

TOWN = " municipality=Z001"
OF_THE_YEAR = ("irpef", "regional", "municipal", "flat_tax", "bonus_tax", "separate_tax", "substitute")
CHILD = {"FAM2.4": "RSSMRA02A01F205X"}


def tax(form, year, cells):
    lines = form.compute(year, cells).lines
    return sum(lines[f"{name}_settled"].value for name in OF_THE_YEAR)


def errors(form, year, cells):
    return {(each.code, each.field) for each in form.validate(year, cells) if each.severity == "error"}


@pytest.mark.parametrize(
    ("words", "code", "saving", "kind"),
    [
        # The income stays within the work credit, so the 5% withheld comes back.
        ("employment_income=6000 wedge_eligible=no C4.3=1000 C4.4=50 C4.8=1", "bonus_ordinary", 50, "choice"),
        # 2000 x (43% + 1.73% + 0.8% - 5%)
        ("employment_income=60000 C4.2=2000 C4.7=1", "bonus_flat", 811, "if_true"),
        # 1000 x (43% + 1.73% + 0.8% - 30%)
        ("employment_income=60000 E8.1=71 E8.2=1000", "gift_deduction", 156, "choice"),
        # 1000 x (30% - 23% - 1.58% - 0.8%)
        ("employment_income=25000 E36.1=1000", "gift_credit", 46, "choice"),
        # 9500 x 45.53% - 10000 x 21%
        ("employment_income=60000 B1.1=9 B1.2=3 B1.3=365 B1.4=100 B1.6=9500", "rent_flat", 2226, "next_year"),
        ("employment_income=25000", "tenant_credit", 150, "if_true"),
        # 4165 x 45.53%
        ("employment_income=60000 E27.1=1000", "pension_fund_room", 1897, "next_year"),
        ("employment_income=9000 health_expenses=2000", "credits_lost", 0, "note"),
    ],
)
def test_a_choice_is_found_with_its_saving(form, cells, words, code, saving, kind):
    [found] = (each for each in form.suggestions(2025, Filer(cells(words + TOWN))) if each.code == code)
    assert (found.saving, found.kind) == (pytest.approx(saving, abs=1), kind)


def test_large_health_costs_are_worth_spreading_only_when_the_tax_is_too_small(form, cells):
    def spread(income):
        found = form.suggestions(2025, Filer(cells(f"pension_income={income} health_expenses=20129" + TOWN)))
        return [(each.later, each.changes) for each in found if each.code == "spread_health_costs"]

    # 20000 x 19% = 3800, of which three instalments of 950 are put off.
    assert (spread(14000), spread(60000)) == ([(2850, {"E1.spread": 1})], [])


def test_a_home_owner_is_not_told_of_the_tenants_credit(form, cells):
    owner = cells("pension_income=20000 building1_cadastral_income=500 building1_use=1" + TOWN)
    assert form.suggestions(2025, Filer(owner)) == []


def test_spouses_are_told_who_should_take_the_child_and_the_costs(form, cells):
    child = " FAM2.1=F1 FAM2.6=12 FAM2.7=50 FAM2.10=12 E8.1=13 E8.2=1000" + TOWN
    fees = ListedExpense(
        type="university", label=Text("", ""), amount="1000.00", sure=True, row="E8", dependant="FAM2", papers=()
    )
    couple = [Filer(cells(f"employment_income={income}{child}"), [fees], CHILD) for income in (8000, 38000)]
    found = {each.code: each for each in form.suggestions(2025, *couple) if each.spouse_changes}
    assert (found["children_credit"].saving, found["shared_costs"].saving) == (285, 190)
    assert (found["shared_costs"].changes, found["shared_costs"].spouse_changes) == (
        {"E8.1": None, "E8.2": None},
        {"E8.2": 2000},
    )
    for each in found.values():
        pairs = zip(couple, (each.changes, each.spouse_changes), strict=True)
        saved = sum(tax(form, 2025, one.cells) - tax(form, 2025, changed(one.cells, new)) for one, new in pairs)
        assert saved == each.saving


@settings(max_examples=120)
@given(YEARS, people())
def test_taking_a_suggestion_saves_exactly_what_it_said(form, year, person):
    cells = filled(form, year, person | {"region": 10})
    for suggestion in form.suggestions(year, Filer(cells)):
        after = changed(cells, suggestion.changes)
        assert tax(form, year, cells) - tax(form, year, after) == suggestion.saving
        assert suggestion.kind == "note" or suggestion.saving + suggestion.later > 0
        assert errors(form, year, after) <= errors(form, year, cells)


def test_a_lower_refund_is_split_by_cause(form, cells):
    pay = "pension_income=60000 irpef_withheld=18440 regional_withheld=941 municipal_withheld=480 F6.3=1" + TOWN
    last = cells(f"{pay} health_expenses=1129 vet_expenses=429 E57.1=10 E57.2=4000 social_contributions=0", 2025)
    found = form.year_on_year(2026, cells(f"{pay} health_expenses=629", 2026), last)
    assert (found.before, found.now, found.whole) == (-447, -535, True)
    # The second bracket fell by two points on 22000.
    assert [(each.code, each.effect) for each in found.causes] == [
        ("income", -440), ("works", 200), ("health", 95), ("expenses", 57),
    ]  # fmt: skip
    assert [(each.label.en, each.amount, each.worth, each.ended) for each in found.absent] == [
        ("Furniture for a renovated home", 4000, 200, True),
        ("Vet", 429, 57, False),
    ]


def test_a_surcharge_that_is_unknown_in_one_year_is_left_out_of_both(form, cells):
    this = cells("employment_income=30000" + TOWN)
    found = form.year_on_year(2025, this, cells("employment_income=30000 region=10 municipality=Z999", 2024))
    assert (found.whole, "surcharges" in [each.code for each in found.causes]) == (False, False)
    assert form.year_on_year(2024, this, this) is None


@settings(max_examples=60)
@given(st.sampled_from((2025, 2026)), people(), people())
def test_the_causes_add_up_to_the_difference_of_the_outcomes(form, year, person, earlier):
    cells, last = filled(form, year, person), filled(form, year - 1, earlier | {"region": 10})
    found = form.year_on_year(year, cells, last)
    outcomes = [form.compute(*each).lines["outcome"].value for each in ((year - 1, last), (year, cells))]
    assert [found.before, found.now] == outcomes
    assert sum(each.effect for each in found.causes) == found.now - found.before


@pytest.mark.parametrize(
    ("year", "today", "said"),
    [
        (2025, date(2026, 9, 30), None),
        (2025, date(2026, 10, 1), "same figures on the Redditi PF return by 02/11/2026"),
        (2025, date(2027, 1, 31), "by 31/01/2027, with a small penalty"),
        (2025, date(2027, 2, 1), "counts as omitted"),
        (2026, date(2026, 12, 31), "730/2027 is not published yet"),
    ],
)
def test_the_date_says_what_can_be_done(form, year, today, said):
    notice = form.notice(year, today)
    assert said in notice.en if said else notice is None


def test_the_sheet_to_type_has_each_box_on_its_sheet(form, cells):
    words = "FAM2.1=F1 dependent_children=1 renovation1_spend=60000 E8.1=12 E8.2=9 E8/2.1=29 E8/2.2=1200"
    known = {"FAM2.4": "RSSMRA02A01F205X", "FAM5.4": "GONE", "E51.6": "12", "a question": "yes"}
    entries = form.to_type(2025, cells(words + " E1.spread=1 FAM2.minor=1 municipality=Milano"), known)
    boxes = {
        each.field: (each.part.it, each.sheet, each.row, each.column, each.shown and each.shown.it) for each in entries
    }
    assert boxes["domicile.town"] == ("Frontespizio", 1, "", "", "Milano (MI), F205")
    assert boxes["FAM2.4"] == ("Familiari a carico", 1, "2", "4", "RSSMRA02A01F205X")
    assert boxes["E41.9"] == ("Quadro E", 1, "E41", "9", "60.000")
    assert (entries[-1].field, boxes["E8/2.2"]) == ("E8/2.2", ("Quadro E", 2, "E8", "2", "1.200"))
    assert [each.field for each in entries if each.value is None] == ["FAM3.4", "E51.3", "E51.4", "E51.7"]
    assert ("E1.spread" in boxes, "FAM2.minor" in boxes, "FAM5.4" in boxes) == (True, False, False)


def test_a_typed_tax_code_is_checked_and_is_no_cell(form):
    assert form.parse_detail("FAM2.4", "rssmra85t10a562s ") == "RSSMRA85T10A562S"
    assert (form.is_detail("FAM2.4"), form.is_detail("FAM2.6")) == (True, False)
    with pytest.raises(BozzaError, match="not a valid tax code"):
        form.parse_detail("FAM2.4", "RSSMRA85T10A562X")
    with pytest.raises(BozzaError, match="not a cell"):
        form.parse_cell("FAM2.4", "RSSMRA85T10A562S")
