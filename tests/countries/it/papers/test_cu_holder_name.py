import pytest

from bozza.core.reading import Field
from bozza.countries.it.papers.cu.holder_name import holder_name
from bozza.store.values import Person
from tests.support.office import TAX_CODE, cu, office_at
from tests.support.typed import typed_page


@pytest.mark.parametrize(
    ("line", "code", "name"),
    [
        ("1 RSSMRA80A01F205X 2 ROSSI 3 MARIO", TAX_CODE, "ROSSI MARIO"),
        ("Dipendente Mario Rossi nato a Milano", TAX_CODE, "Mario Rossi"),
        ("Cognome DELLA PROVA Nome NICCOLÒ", "DLLNCL88S21F205X", "DELLA PROVA NICCOLÒ"),
        ("OFFICINE ESEMPIO BIANCHI LAURA", TAX_CODE, None),
    ],
)
def test_the_name_is_the_one_that_gives_the_tax_code(line, code, name):
    found = holder_name(typed_page(line), Field(value=code, sure=True))
    assert (found and found.value) == name


def test_only_a_client_without_a_name_takes_that_of_their_own_cu():
    with office_at() as office:
        client = office.clients.add(Person(tax_code=TAX_CODE), "test")
        for theirs in ("ROSSI MARIO", "ROSSI MARIA"):
            office.clients.name_from(client.id, [cu("SMPMRT85D52F205A", name="ESEMPIO MARTA"), cu(name=theirs)], "test")
            assert office.clients.get(client.id).person.name == "Rossi Mario"
