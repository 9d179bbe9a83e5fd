import pytest

from tests.support.dossiers import (
    CHILD,
    DOCTOR,
    STRANGER,
    answered,
    cells,
    cu,
    dependant,
    doubted,
    export,
    invoice,
    left_out,
    mortgage,
    paper,
    receipt,
    reconciled,
    row,
)

VISIT = {"issuer_vat": DOCTOR, "number": "41"}


def health(*papers):
    """The amount, and whether anything was asked."""
    result = reconciled(cu(items=[dependant("F1", CHILD, percent=100)]), *papers)
    return cells(result).get("E1.2", 0), bool(result.questions)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"total": "55.00"},
        {"number": None},
        {"number": "17"},
        {"date": "2025-08-10?"},
        {"issuer_vat": None, "tax_code": None},
        {"total": "48.00?", "deductible": "48.00?", "eligible": "48.00?"},
    ],
)
def test_a_receipt_that_is_also_a_row_counts_once(changes):
    assert health(receipt(**changes), export(row(), row("15.00", "AA"))) == (40, False)


def test_one_row_answers_for_one_receipt():
    assert health(receipt(), receipt("next week", date="2025-03-17", number="0049-0003"), export(row())) == (80, False)


def test_a_receipt_and_its_row_that_disagree_are_asked_about():
    papers = cu(), receipt(eligible="30.00", deductible="30.00"), export(row())
    assert (cells(reconciled(*papers))["E1.2"], doubted(reconciled(*papers))) == (40, {"E1.2"})
    assert cells(answered(*papers, amount="30.00"))["E1.2"] == 30


def test_of_two_photos_of_one_receipt_the_surer_counts():
    result = reconciled(cu(), receipt("blurred", deductible="46.00?", number=None), receipt())
    assert (left_out(result), cells(result)["E1.2"], result.questions) == ({"blurred": "duplicate"}, 40, ())


def test_overlapping_exports_count_each_row_once():
    later = row("10.00", payment_date="2025-09-01", number="7")
    assert health(export(row()), export(row(), later, name="again")) == (50, False)


def test_only_the_households_costs_of_the_year_count():
    child, stranger = receipt("child", tax_code=CHILD), receipt("stranger", "9.00", tax_code=STRANGER, number="3")
    paid_later = invoice("paid later", date="2024-12-20", payment_date="2025-01-08")
    paid_after = invoice("paid after", "70.00", date="2025-12-20", payment_date="2026-01-08", number="90")
    assert health(child, stranger, paid_later, paid_after) == (162, False)


def test_the_exports_day_of_payment_sets_the_year_of_an_invoice():
    assert health(invoice(date="2024-12-20"), export(row("122.00", "SR", **VISIT, payment_date="2025-01-08"))) == (
        122,
        False,
    )


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (row(type="FC", traced="no"), (40, False)),
        (row(type="TK", traced="no"), (40, False)),
        (row(type="SR", traced="no", issuer_name="DOTT. ESEMPIO"), (0, False)),
        (row(type="SR", traced="no", issuer_name="CENTRO ESEMPIO"), (0, True)),
        (row(type="SR", traced=None), (40, True)),
        (row(type="IC"), (0, True)),
        (row(type="AA"), (0, False)),
        (row(refunded="15.00"), (25, False)),
        (row(payment_date="2024-03-10"), (0, False)),
        (row(tax_code=STRANGER), (0, False)),
    ],
)
def test_a_row_counts_by_its_type_and_payment(entry, expected):
    assert health(export(entry)) == expected


def test_an_unrecognised_receipt_is_asked_about_unless_another_paper_explains_it():
    slip = paper("slip", "receipt", {"date": "2025-03-10", "total": "40.00"})
    assert (health(slip), health(slip, receipt()), health(slip, export(row()))) == ((0, True), (40, False), (40, False))
    assert cells(answered(cu(), slip, health="yes", deductible="30.00"))["E1.2"] == 30


def test_last_years_invoice_with_the_same_number_is_no_copy():
    assert health(invoice("a", date="2024-03-10", number="41/2024"), invoice("b")) == (122, False)
    assert health(invoice("b", date="2024-03-10", number="41/2024"), invoice("a")) == (122, False)


def test_a_cost_is_asked_about_when_the_dependants_code_was_misread():
    result = reconciled(cu(items=[dependant("F1", f"{CHILD[:-2]}00?", percent=100)]), receipt(tax_code=CHILD))
    assert (cells(result)["E1.2"], "E1.2" in doubted(result)) == (40, True)


@pytest.mark.parametrize(("public", "expected"), [("yes", (122, False)), ("no", (0, False)), ("no?", (0, True))])
def test_cash_counts_at_a_public_provider(public, expected):
    listed = export(row("122.00", "SR", **VISIT, traced="no"))
    assert health(invoice(payment="cash", public_provider=public), listed) == expected


def test_a_refund_is_netted():
    assert health(export(row(), row("-15.00", refund="yes", payment_date="2025-04-01"))) == (25, False)


def test_a_visit_counts_only_if_its_payment_is_traceable():
    assert health(invoice(deductible="0.00", payment="cash", warnings=["cash_payment"])) == (0, False)
    unknown = invoice(deductible="122.00?", payment="unknown", warnings=["payment_unknown"])
    assert health(unknown) == (122, True)
    assert "E1.2" not in cells(answered(cu(), unknown, traceable="no"))
    assert health(unknown, export(row("122.00", "SR", **VISIT))) == (122, False)


def test_veterinary_costs_share_one_row():
    vet = invoice("vet", "200.00", kind="it.vet_receipt")
    found = cells(reconciled(cu(), vet, export(row("200.00", "SV", **VISIT), row("30.00", "FV"))))
    assert (found["E8.1"], found["E8.2"], found.get("E1.2")) == (29, 230, None)


def test_what_a_health_fund_refunded_is_taken_off():
    assert cells(answered(cu(box_441="150.00"), invoice(), fund_refund="100.00"))["E1.2"] == 22


def test_a_mortgage_is_asked_about_and_shared():
    result = reconciled(cu(), mortgage(), mortgage("spouse's copy"))
    assert (cells(result)["E7.1"], cells(result)["E7.2"], doubted(result)) == (7, 2000, {"E7.1", "E7.2"})
    assert list(left_out(result).values()) == ["duplicate"]
    assert "E7.2" not in cells(answered(cu(), mortgage(), usual="no", main_home="no"))


def test_interest_on_more_than_the_house_cost_is_scaled_down():
    result = answered(
        cu(), mortgage(capital="200000.00"), usual="no", main_home="yes", share="100", covered="no", cost="100000.00"
    )
    assert (cells(result)["E7.2"], result.questions) == (2500, ())
