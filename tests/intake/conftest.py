import pytest

from bozza.store.values import Person
from tests.support.intake import Workflow
from tests.support.office import TAX_CODE, office_at, warm_reader


@pytest.fixture
def office(tmp_path, database_url):
    with office_at(tmp_path / "home", database_url=database_url) as office:
        yield office


@pytest.fixture
def flow(office):
    return Workflow(office, warm_reader())


@pytest.fixture
def mario(office):
    return office.clients.add(Person(name="Mario Rossi", tax_code=TAX_CODE), "test").id
