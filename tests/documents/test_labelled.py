import subprocess
import sys

import pytest

from bozza.documents.labelled.amounts import money
from bozza.documents.labelled.dates import without_laws
from bozza.documents.labelled.entries import entries
from bozza.documents.labelled.words import any_of, plain
from tests.support.typed import typed_page


@pytest.mark.parametrize("misread", ["T0TALE lVA", "TotaIe 1VA", "TOTA1E IVA", "Totale-iva", "TOTALEIVA"])
def test_a_label_is_found_through_the_slips_of_ocr(misread):
    assert any_of("totale iva").fullmatch(plain(misread))


def test_every_pattern_compiles_though_no_paper_may_have_needed_it():
    code = """
import gc, importlib, pkgutil
from bozza import countries, documents
from bozza.documents.labelled.words import Labels
for package in (countries, documents):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        importlib.import_module(module.name)
print(len([each.compiled for each in gc.get_objects() if type(each) is Labels]))
"""
    assert int(subprocess.check_output([sys.executable, "-W", "error", "-c", code])) > 400


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("2 x 1.234,50 22% il 03/02/2025", ["1234.50"]),
        ("RM 1,234.50 -0.05", ["1234.50", "-0.05"]),
        ("la somma di € 70 per 2 sedute", ["70.00"]),
        ("tel. 050 123456, ore 10.30.15", []),
    ],
)
def test_money(text, found):
    assert [value for value, _, _ in money(text)] == found


@pytest.mark.parametrize("law", ["legge n. 388 del 23/12/2000", "D.P.R. 22 dicembre 2000", "D.Lgs. 47/2000"])
def test_a_laws_year_is_blanked_and_no_other(law):
    text = f"Ai sensi della {law}. Data di emissione 03/02/2025"
    assert ("2000" in without_laws(text), without_laws(text)[-28:]) == (False, text[-28:])


def test_till_words_apply_only_in_their_language():
    italian = entries([typed_page("Fattura del corso\nMaster di primo livello 900,00\nTotale 900,00")])
    english = entries([typed_page("Receipt\nTotal 9.00\nMaster 9.00")])
    assert (italian[1].role, english[2].role) == ("item", "tender")
