import pytest

from bozza.countries.it.form730.findings import FINDINGS

SOUND = "employment_income=30000 irpef_withheld=4000 municipality=Z001 "
FAULTS = {
    "out_of_scope": SOUND + "scope.joint=yes",
    "row_incomplete": SOUND + "E7.2=900",
    "days_missing": "C1.1=1 C1.3=20000",
    "days_without_income": SOUND + "C5.2=10",
    "days_over_year": SOUND + "pension_income=900 pension_days=1",
    "withheld_too_high": SOUND + "C10=4460",
    "wedge_missing": "C1.1=2 C1.3=30000 C5.1=365",
    "wedge_over_work": SOUND + "C14.6=31000",
    "paid_code_mismatch": SOUND + "C14.1=2 C14.2=1200",
    "child_share": SOUND + "children_with_credit=1 children_share_pct=70",
    "credit_months": SOUND + "FAM2.1=F1 FAM2.6=5 FAM2.10=6",
    "lone_parent_with_spouse": SOUND + "spouse_months=12 children_with_credit=1 first_child_as_spouse=yes",
    "flat_tax_use": SOUND + "B1.1=500 B1.2=1 B1.11=1",
    "short_let_rate": SOUND + "B1.1=5 B1.2=3 B1.6=900 B1.11=2 B2.1=5 B2.2=3 B2.6=900 B2.11=2",
    "over_cap": SOUND + "vet_expenses=551",
    "under_franchise": SOUND + "health_expenses=129",
    "gift_reliefs_mixed": SOUND + "onlus_donation_26=100 ngo_donation=100",
    "instalment_mismatch": SOUND + "E41.1=2023 E41.8=2 E41.9=900",
    "instalments_ended": SOUND + "E41.1=2020 E41.2=6 E41.8=6 E41.9=900",
    "furniture_without_works": SOUND + "furniture_spend=900",
    "credit_overused": SOUND + "F3.1=10 F3.2=20",
    "region_mismatch": SOUND + "region=Lazio",
    "credits_lost": "employment_income=9000 health_expenses=2000",
    "better_ceiling_order": "employment_income=200000 onlus_donation_26=4000 mortgage_interest=4000 mortgage_year=2025",
}


def test_a_sound_draft_has_no_findings(form, cells):
    assert form.validate(2025, cells(SOUND + "health_expenses=500 spouse_months=12")) == []


@pytest.mark.parametrize("code", sorted(FINDINGS.keys() - {"bad_value"}))
def test_each_fault_is_found(form, cells, code):
    assert code in [finding.code for finding in form.validate(2025, cells(FAULTS[code]))]


def test_a_private_university_over_its_cap_is_found(form, cells):
    found = form.validate(2025, cells(SOUND + "E8.1=13 E8.2=2501 E8.course=4 E8.zone=3"))
    assert [(each.code, each.field) for each in found] == [("over_cap", "E8.2")]


def test_a_malformed_cell_is_reported_instead_of_computed(form):
    found = form.validate(2025, {"C1.3": "many", "C5.1": 400})
    assert [(each.code, each.field) for each in found] == [("bad_value", "C1.3"), ("bad_value", "C5.1")]
