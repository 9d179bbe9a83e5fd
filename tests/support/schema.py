"""Hundreds of tests make an embedded database. The real migrations make the first, and the others copy its schema.

Databases that already have Bozza's tables, those on PostgreSQL and those of other processes are migrated as usual.
"""

import pytest

from bozza.store import schema, store

_DEFINITIONS = "SELECT sql FROM sqlite_master WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite_%'"
_VERSIONS = ("alembic_version", "dbos_migrations", "dbos_datasource_migrations")


def _statements(connection):
    """Those that would make this database's tables, and note their versions."""
    definitions = connection.exec_driver_sql(_DEFINITIONS).scalars().all()
    return definitions + [
        f"INSERT INTO {table} VALUES ({version!r})"
        for table in _VERSIONS
        if connection.dialect.has_table(connection, table)
        for version in connection.exec_driver_sql(f"SELECT * FROM {table}").scalars()
    ]


def _once(made, connection, migrate):
    for statement in made:
        connection.exec_driver_sql(statement)
    if not made:
        before = _statements(connection)
        migrate()
        made.extend(each for each in _statements(connection) if each not in before)


@pytest.fixture(scope="session", autouse=True)
def _migrating_once():
    upgrade, make_tables, ours, of_dbos = schema.upgrade, store.make_tables, [], []

    def copying_ours(connection, revision):
        if (connection.dialect.name, revision) != ("sqlite", "head") or schema.current_revision(connection):
            upgrade(connection, revision)
        else:
            _once(ours, connection, lambda: upgrade(connection, revision))

    def copying_those_of_dbos(engine):
        with engine.begin() as connection:
            if engine.dialect.name == "sqlite" and not _statements(connection):
                if of_dbos:
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                return _once(of_dbos, connection, lambda: make_tables(engine))
        return make_tables(engine)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "upgrade", copying_ours)
        patch.setattr(store, "make_tables", copying_those_of_dbos)
        yield
