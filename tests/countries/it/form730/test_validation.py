import pytest

from bozza.core.errors import BozzaError
from bozza.countries.it.form730.findings import FINDINGS

SOUND = "employment_income=30000 irpef_withheld=4000 municipality=Z001 "
FAULTS = {
    "out_of_scope": SOUND + "scope.business=yes",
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
    "cells_exclusive": SOUND + "C4.3=900 C4.7=yes C4.8=yes",
    "over_its_base": SOUND + "D5.1=2 D5.2=100 D5.3=101",
    "column_not_allowed": SOUND + "M31.1=H M31.3=100 M31.7=yes",
    "continues_nothing": SOUND + "A1.2=1 A1.8=yes",
    "taxation_not_chosen": SOUND + "C4.3=900",
    "moved_without_work": "pension_income=12000 E72.1=365 E72.2=100",
    "reliefs_exclusive": SOUND + "tenant_type=1 G10.1=1 G10.2=4000",
    "not_at_campione": SOUND + "L2.1=4 L2.2=30000",
    "kept_less_than_used": SOUND + "F10.1=60 I1.1=50",
    "not_for_this_year": SOUND + "E14.1=2021-01-04 E14.3=900",
    "state_missing": SOUND + "W1.3=1 W1.8=900",
    "credits_lost": "employment_income=9000 health_expenses=2000",
    "better_ceiling_order": "employment_income=200000 onlus_donation_26=4000 mortgage_interest=4000 mortgage_year=2025",
}


def test_a_sound_draft_has_no_findings(form, cells):
    assert form.validate(2025, cells(SOUND + "health_expenses=500 spouse_months=12")) == []


@pytest.mark.parametrize("code", sorted(FINDINGS.keys() - {"bad_value", "not_on_form"}))
def test_each_fault_is_found(form, cells, code):
    assert code in [finding.code for finding in form.validate(2025, cells(FAULTS[code]))]


def test_a_private_university_over_its_cap_is_found(form, cells):
    found = form.validate(2025, cells(SOUND + "E8.1=13 E8.2=2501 E8.course=4 E8.zone=3"))
    assert [(each.code, each.field) for each in found] == [("over_cap", "E8.2")]


def test_a_malformed_cell_is_reported_instead_of_computed(form):
    found = form.validate(2025, {"C1.3": "many", "C5.1": 400})
    assert [(each.code, each.field) for each in found] == [("bad_value", "C1.3"), ("bad_value", "C5.1")]


def test_a_stored_cell_that_the_form_lacks_fails_a_check_and_cannot_be_typed(form):
    assert [(each.code, each.field) for each in form.validate(2025, {"G7.1": 500})] == [("not_on_form", "G7.1")]
    with pytest.raises(BozzaError, match="not a cell"):
        form.parse_cell("G7.1", "500")


@pytest.mark.parametrize("words", ["E71.1=1 E71.2=365 E72.1=365", "E71.1=1 E72.2=100"])
def test_two_tenant_credits_for_the_same_days_are_found(form, cells, words):
    assert "days_over_year" in [finding.code for finding in form.validate(2025, cells(SOUND + words))]


def test_the_late_option_of_the_2022_superbonus_is_no_mismatch(form, cells):
    assert form.validate(2025, cells(SOUND + "E61.1=30 E61.2=2022 E61.7=3 E61.8=9000")) == []


def test_a_finding_calls_a_cell_that_is_not_on_the_form_by_its_label(form, cells):
    [found] = form.validate(2025, cells(FAULTS["region_mismatch"]))
    assert "domicile" not in found.text.it
    assert "regione al 1° gennaio" in found.text.it
