"""The readers and reconciling must agree on the names of fields, so these go from real files to cells."""

from datetime import date
from decimal import Decimal

from bozza.countries.it.form import Form730
from bozza.demo.specimens import f24
from bozza.demo.specimens.dossier import NAME, TAXPAYER, YEAR, sample_dossier
from bozza.demo.specimens.expenses import medical_invoice, mortgage_statement
from bozza.demo.specimens.form730 import form_730
from bozza.rules.dossier import Dossier
from tests.support.dossiers import cells, left_out, paper
from tests.support.typed import read_file

FORM = Form730([])


def reconciled(files):
    papers = [
        paper(name, "", {}).model_copy(update={"reading": reading})
        for name, content in files.items()
        for reading in read_file(content)
    ]
    return FORM.reconcile(Dossier(taxpayer=TAXPAYER, year=YEAR, papers=papers))


def test_the_sample_needs_no_question_and_differs_in_health_costs():
    result = reconciled(sample_dossier(photos=False))
    assert (sorted(left_out(result).values()), result.questions) == (["duplicate", "wrong year"], ())
    [difference] = FORM.compare(YEAR, cells(result), result.prefilled).differences
    assert (difference.field, difference.ours, difference.prefilled, difference.effect) == ("E1.2", 573, 391, -34)


def test_last_years_return_an_f24_a_mortgage_and_a_visit_paid_in_cash():
    person = {"tax_code": TAXPAYER, "name": NAME}
    last_year = {"B1.1": 600, "B1.2": 1, "B1.3": 365, "B1.4": 100, "E41.1": 2021, "E41.8": 4, "E41.9": 20000}
    loan = {"contract_date": date(2023, 5, 17), "capital": Decimal(90000)}
    files = {
        "last": form_730(**person, year=YEAR - 1, cells=last_year, prefilled=False),
        "f24": f24.f24(**person, rows=[f24.Row("4033", YEAR, debit="245.00")], paid_on="2025-06-30"),
        "loan": mortgage_statement([(NAME, TAXPAYER)], YEAR, Decimal(1800), **loan),
        "cash": medical_invoice(TAXPAYER, date(2025, 3, 3), Decimal(70), cash=True),
    }
    carried = {"domicile.town": "F205", "domicile.region": "10", "E41.8": 5}
    assert cells(reconciled(files)) == last_year | carried | {"F1.1": 245, "E7.1": 48, "E7.2": 1800}
