import pytest

from tests.support.cms import ReferenceCms
from tests.support.intake import Workflow
from tests.support.office import office_at, warm_reader


@pytest.fixture
def office(request, tmp_path):
    """On each database if the test asks for `database_url`."""
    url = request.getfixturevalue("database_url") if "database_url" in request.fixturenames else None
    with office_at(tmp_path / "home", database_url=url) as office:
        yield office


@pytest.fixture
def workflow(office):
    return Workflow(office, warm_reader())


@pytest.fixture
def cms(tmp_path):
    with ReferenceCms(tmp_path / "cms") as cms:
        yield cms
