import time
from contextlib import suppress

import psycopg

from bozza.store.engines import FRESH_SECONDS
from bozza.store.values import Person
from tests.support.office import TAX_CODE, office_at


def test_work_goes_on_after_postgresql_drops_its_connections(tmp_path, new_postgres_database):
    with office_at(tmp_path, database_url=(url := new_postgres_database())) as office:
        client = office.clients.add(Person(name="Mario Rossi"), "test")
        with psycopg.connect(url, autocommit=True) as server:
            dropped = server.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity"
                " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            ).fetchall()
        time.sleep(FRESH_SECONDS)
        assert dropped
        assert office.clients.get(client.id).person.name == "Mario Rossi"


def test_a_failed_write_leaves_nothing_in_postgresql(tmp_path, new_postgres_database):
    with office_at(tmp_path, database_url=new_postgres_database()) as office:
        with suppress(InterruptedError), office.store.writing() as session:
            office.clients.add_in(session, Person(tax_code=TAX_CODE))
            session.flush()
            raise InterruptedError
        assert office.clients.with_tax_code(TAX_CODE) is None
