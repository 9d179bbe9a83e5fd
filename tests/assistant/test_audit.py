import json

import pytest
from sqlalchemy import text

from bozza.store.tables.audit import AuditRow
from tests.support.assistant import registry_for
from tests.support.intake import rows
from tests.support.office import office_at, start_return
from tests.support.programs import run_bozza

SWAP = [f"UPDATE audit SET number = {to} WHERE number = {was}" for was, to in ((2, 99), (3, 2), (99, 3))]
CUT = "DELETE FROM audit WHERE number > 3"
FORGED_HEAD = "UPDATE audit_head SET number = 3, link = (SELECT link FROM audit WHERE number = 3)"
TAMPERINGS = [
    (["UPDATE audit SET actor = 'someone' WHERE number = 2"], "Entry 2 was edited"),
    (["UPDATE audit SET details = '{\"step\": 9}' WHERE number = 2"], "Entry 2 was edited"),
    (["UPDATE audit SET at = '2020-01-01 00:00:00.000000' WHERE number = 5"], "Entry 5 was edited"),
    (["UPDATE audit SET link = 'è' WHERE number = 1"], "Entry 1 was edited"),
    (["DELETE FROM audit WHERE number = 2"], "Entry 2 was removed"),
    (["DELETE FROM audit WHERE number = 2", "UPDATE audit SET number = 2 WHERE number = 3"], "Entry 2 was edited"),
    (SWAP, "Entry 2 was edited or moved"),
    ([CUT], "cut off after entry 3"),
    ([CUT, FORGED_HEAD], "cut off after entry 3"),
    (["DELETE FROM audit", "DELETE FROM audit_head"], "cut off after entry 0"),
]


def fill(store):
    for step in range(5):
        store.record("test", "something_happened", step=step)


def run(store, *statements):
    with store.writing() as session:
        for statement in statements:
            session.execute(text(statement))


def check(store, earlier_head=None):
    with store.reading() as session:
        return store.audit.verify(session, earlier_head)


def test_each_kind_of_tampering_is_found(tmp_path, database_url):
    with office_at(tmp_path, database_url=database_url) as office:
        fill(store := office.store)
        for statements, fault in TAMPERINGS:
            with store.writing() as session:
                trial = session.begin_nested()
                for statement in statements:
                    session.execute(text(statement))
                found = store.audit.verify(session).fault
                assert fault in found.en, statements
                assert found.it != found.en
                trial.rollback()
            assert (check(store).entries, check(store).fault) == (5, None)


@pytest.mark.parametrize("statements", [[CUT], [CUT, FORGED_HEAD], ["UPDATE audit SET details = '{' WHERE number = 2"]])
def test_later_entries_do_not_heal_the_trail(statements):
    with office_at() as office:
        fill(office.store)
        run(office.store, *statements)
        fill(office.store)
        assert check(office.store).fault


def test_only_a_head_kept_elsewhere_shows_an_older_copy():
    with office_at() as office:
        fill(store := office.store)
        old = check(store).head
        run(store, "CREATE TABLE copy AS SELECT * FROM audit_head")
        fill(store)
        new = check(store).head
        assert check(store, old).fault is None
        run(store, "DELETE FROM audit WHERE number > 5", "DELETE FROM audit_head")
        run(store, "INSERT INTO audit_head SELECT * FROM copy")
        assert check(store).fault is None
        assert "older copy" in check(store, new).fault.en


def test_calls_and_refusals_are_recorded_and_the_command_checks_them(office, tmp_path):
    return_id, tools = start_return(office), registry_for(office)
    tools.call("get_declaration_draft", {"declaration_id": return_id})
    tools.call("explain_line", {"declaration_id": return_id, "line": "no such line"})
    tools.call("approve", {})
    called, *refused = sorted(rows(office, AuditRow, actor="assistant"), key=lambda entry: entry.number)
    assert (called.event, called.details["declaration"]) == ("tool_called", return_id)
    assert [(entry.event, entry.details) for entry in refused] == [
        ("tool_refused", {"tool": "explain_line", "code": "unknown_line"}),
        ("tool_refused", {"tool": "unknown", "code": "unknown_tool"}),
    ]
    sound = run_bozza("audit", "verify", "--json", BOZZA_HOME=tmp_path / "home")
    assert (sound.returncode, json.loads(sound.stdout)["entries"]) == (0, refused[-1].number)
    run(office.store, f"DELETE FROM audit WHERE number = {called.number}")
    broken = run_bozza("audit", "verify", BOZZA_HOME=tmp_path / "home")
    assert broken.returncode == 1
    assert f"Entry {called.number} was removed" in broken.stdout
    as_json = run_bozza("audit", "verify", "--json", BOZZA_HOME=tmp_path / "home")
    assert json.loads(as_json.stdout)["fault"] == f"Entry {called.number} was removed."
