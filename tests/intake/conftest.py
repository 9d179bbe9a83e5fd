import pytest

from bozza.app.kinds import KIND_PACKAGES
from bozza.documents.reader import Reader
from bozza.store.values import Person
from tests.support.intake import Workflow
from tests.support.office import TAX_CODE, office_at


@pytest.fixture(scope="session")
def warm_reader():
    with Reader(KIND_PACKAGES, 1, 300) as reader:
        yield reader


@pytest.fixture
def office(tmp_path, database_url):
    with office_at(tmp_path / "home", database_url=database_url) as office:
        yield office


@pytest.fixture
def flow(office, warm_reader):
    return Workflow(office, warm_reader)


@pytest.fixture
def mario(office):
    return office.clients.add(Person(name="Mario Rossi", tax_code=TAX_CODE), "test").id
