import json
import os
from contextlib import closing

from sqlalchemy import text

from bozza.store.integrity import examine
from bozza.store.workspace import open_workspace
from tests.support.programs import run_bozza
from tests.support.records import rows_of


def old_orphan(store):
    os.utime(store.vault.path(blob := store.vault.put(b"left by a crash")), (0, 0))
    return blob


def test_each_kind_of_damage_is_named_and_no_orphan_is_removed_meanwhile(full):
    with closing(open_workspace(full)) as store:
        assert examine(store, full.home).problems == ()
        rows, orphan = rows_of(store), old_orphan(store)
        file, source = rows["files"][0], rows["sources"][0]
        original = store.vault.get(file["blob"])
        store.vault.path(file["blob"]).write_bytes(b"rot")
        store.vault.path(source["blob"]).unlink()
        with store.writing() as session:
            session.execute(text("UPDATE audit SET actor = 'someone' WHERE number = 3"))
            session.execute(text("UPDATE cms_clients SET cms_id = :rot"), {"rot": b"rot"})
        found = examine(store, full.home, remove_orphans=True)
        messages = {problem.code: problem.message for problem in found.problems}
        assert messages.keys() == {"damaged_file", "missing_file", "audit_broken", "damaged_record"}
        assert file["id"] in messages["damaged_file"]
        assert "Entry 3" in messages["audit_broken"]
        assert (found.orphans, found.removed) == ((orphan,), 0)
        store.vault.put(original)
        assert "damaged_file" not in {problem.code for problem in examine(store, full.home).problems}


def test_only_old_orphans_are_removed(embedded):
    with closing(open_workspace(embedded)) as store:
        old_orphan(store)
        arriving = store.vault.put(b"its row is on its way")
    done = run_bozza("check", "--remove-orphans", "--json", BOZZA_HOME=embedded.home)
    found = json.loads(done.stdout)
    assert (done.returncode, found["ok"], found["removed"], found["orphans"]) == (0, True, 1, [arriving])


def test_a_damaged_page_of_the_database_is_reported_in_words(embedded):
    with (embedded.home / "bozza.db").open("r+b") as database:
        database.seek(-2000, os.SEEK_END)
        database.write(b"rot")
    done = run_bozza("check", BOZZA_HOME=embedded.home)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "The database is damaged" in done.stdout + done.stderr
