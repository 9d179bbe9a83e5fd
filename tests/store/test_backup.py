import hashlib
import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from sqlalchemy import create_engine, inspect, text, update

from bozza.app.restoring import restore_backup
from bozza.app.wiring import open_office
from bozza.approval.execution import SignOff, execute
from bozza.settings import Settings
from bozza.store import archive
from bozza.store.backup import back_up
from bozza.store.integrity import examine
from bozza.store.keys import Keys
from bozza.store.phrase import keys_from, phrase_of
from bozza.store.restore import restore
from bozza.store.tables.returns import MutationRow
from bozza.store.values import Arrival, Person
from bozza.store.workspace import open_workspace, workspace_exists
from tests.support.office import work_off, worker_for
from tests.support.programs import run_bozza
from tests.support.records import CHANGED_BY_RESTORE, MARIO, blobs_of, files_in, receipt, rows_of
from tests.support.refusals import refused
from tests.support.terminal import at_terminal


@pytest.fixture
def empty(tmp_path, database_url):
    return Settings(home=tmp_path / "another machine", database_url=database_url)


@pytest.fixture
def taken(embedded, tmp_path):
    """A backup's path and keys."""
    with closing(open_workspace(embedded)) as store:
        back_up(store, embedded.home, tmp_path / "office.backup", "test")
    return tmp_path / "office.backup", store.keys


def test_every_row_and_file_comes_back_on_either_database(full, empty, tmp_path):
    with closing(open_workspace(full)) as store:
        before, blobs = rows_of(store), blobs_of(store)
        back_up(store, full.home, tmp_path / "office.backup", "test")
    assert [name for name, rows in before.items() if not rows] == [], "give it a row in tests/support/records.py"
    restore_backup(empty, tmp_path / "office.backup", store.keys, "test")
    with open_office(empty) as office:
        after = rows_of(office.store)
        assert blobs_of(office.store) == blobs
        assert examine(office.store, empty.home).problems == ()
        assert office.memory.recall("farmacia")
        office.clients.add(Person(name="Nuovo Cliente"), "test")
    held = {"operators"} if full.database_url else set()
    assert {name for name in before if before[name] != after[name]} == CHANGED_BY_RESTORE | held
    assert all(entry in after["audit"] for entry in before["audit"])
    (taught,) = full.home.glob("portal/*.json")
    assert (empty.home / "portal" / taught.name).read_bytes() == taught.read_bytes()


def test_a_restore_lets_nothing_happen_twice(embedded, empty, tmp_path):
    with closing(open_workspace(embedded)) as store:
        with store.writing() as session:
            session.execute(update(MutationRow).filter_by(field="E3").values(status="intended"))
        unused = [grant["id"] for grant in rows_of(store)["grants"] if grant["status"] == "issued"]
        back_up(store, embedded.home, tmp_path / "office.backup", "test")
    restore_backup(empty, tmp_path / "office.backup", store.keys, "test")
    with open_office(empty) as office:
        rows = rows_of(office.store)
        sender = SignOff(kinds={"submit_return"})
        with refused("approval_used"):
            execute(office.store, office.reviews, unused[0], sender)
    assert {(row["kind"], row["status"]) for row in rows["actions"]} == {
        ("sign_off", "done"),
        ("submit_return", "uncertain"),
    }
    assert {row["status"] for row in rows["grants"]} == {"consumed", "void"}
    assert {row["status"] for row in rows["mutations"] if row["field"] == "E3"} == {"uncertain"}
    assert {(row["status"], row["due_at"]) for row in rows["whatsapp_replies"]} == {("uncertain", None)}
    assert [row["status"] for row in rows["cms_submissions"]] == ["queued"]
    assert rows["sign_ins"] == rows["operator_invitations"] == []


def test_a_backup_taken_under_load_restores_with_the_same_hashes(full, tmp_path):
    """The backup is another process. Papers keep arriving, and a worker reading them, from before it until after."""
    handed_in, stop, begun = {}, threading.Event(), threading.Barrier(3, timeout=120)

    def hand_in(office, first):
        for day in range(first, 10_000, 2):
            data = receipt(MARIO.tax_code, day) if day < 16 else f"nota,{day}\n".encode()
            handed_in[office.inbox.receive(data, Arrival(name=f"{day}"), "upload", "test")] = data
            if day == first:
                begun.wait()
            if stop.wait(0.15):
                return

    place = {"BOZZA_HOME": full.home, "BOZZA_DATABASE_URL": full.database_url or ""}
    with open_office(full) as office, worker_for(office) as worker:
        with worker.running(), ThreadPoolExecutor() as pool:
            writers = [pool.submit(hand_in, office, first) for first in (10, 11)]
            begun.wait()
            surely_in = set(handed_in)
            done = run_bozza("backup", tmp_path, "--json", **place)
            stop.set()
        assert [writer.result() for writer in writers] == [None, None]
        source, blobs = rows_of(office.store), blobs_of(office.store)
    assert done.returncode == 0, done.stderr
    copy = Settings(home=tmp_path / "copy")
    restore_backup(copy, tmp_path / json.loads(done.stdout)["file"], office.store.keys, "test")
    with open_office(copy) as office:
        rows = rows_of(office.store)
        assert blobs_of(office.store).items() <= blobs.items()
        assert examine(office.store, copy.home).problems == ()
        files = {file["id"]: file for file in rows["files"] if file["id"] in handed_in}
        assert surely_in < files.keys()
        for file_id, file in files.items():
            assert office.store.vault.get(file["blob"]) == handed_in[file_id]
            assert file["sha256"] == hashlib.sha256(handed_in[file_id]).hexdigest()
        # One moment: each file came with its run or its paper, and its audit entry, and no entry without its file.
        earlier = [entry for entry in rows["audit"] if entry["event"] not in ("restored", "grants.voided")]
        assert all(entry in source["audit"] for entry in earlier)
        received = {entry["details"]["file"] for entry in earlier if entry["event"] == "file_received"}
        assert received & handed_in.keys() == files.keys()
        assert {row["file_id"] for row in (*rows["open_runs"], *rows["papers"])} >= files.keys()
        work_off(office)
        assert sorted(record.file.id for record in office.papers.in_files(files)) == sorted(files)


def test_a_person_restores_with_the_phrase_that_only_a_terminal_shows(embedded, tmp_path):
    first = run_bozza("backup", tmp_path / "a.backup", BOZZA_HOME=embedded.home)
    assert (first.returncode, "--show-phrase" in first.stderr) == (0, True)
    piped = run_bozza("backup", "--show-phrase", BOZZA_HOME=embedded.home)
    assert (piped.returncode, piped.stdout) == (2, "")
    _, shown = at_terminal("backup", "--show-phrase", BOZZA_HOME=embedded.home)
    words = re.findall(r"\d\. (\w+)", shown)
    typing = [("from word 1 ", " ".join(words[:12])), ("from word 13", " ".join(words[12:]))]
    status, shown = at_terminal("restore", tmp_path / "a.backup", replies=typing, BOZZA_HOME=tmp_path / "new")
    assert (status, " ".join(words[:2]) in shown) == (0, False)
    with open_office(Settings(home=tmp_path / "new")) as office:
        assert office.clients.with_tax_code(MARIO.tax_code).person == MARIO


def test_the_phrase_as_people_write_it_down():
    words = phrase_of(keys := Keys(bytes(range(32))))
    numbered = "\r\n".join(f"{place}. {word.upper()}," for place, word in enumerate(words, 1))
    assert keys_from("\ufeff" + numbered).master == keys.master
    assert keys_from(" ".join(word[:4] for word in words)).master == keys.master
    for wrong in (words[1:], ["abandonn", *words[1:]], [words[1], words[0], *words[2:]], []):
        with refused("bad_phrase"):
            keys_from(" ".join(wrong))


def test_a_backup_shows_nothing_and_replaces_nothing(embedded, taken):
    content = taken[0].read_bytes()
    assert not any(word in content for word in (MARIO.tax_code.encode(), b"Rossi", b"%PDF", b"clients"))
    with closing(open_workspace(embedded)) as store, refused("backup_exists"):
        back_up(store, embedded.home, taken[0], "test")
    before = files_in(embedded.home)
    with refused("workspace_exists"):
        restore_backup(embedded, *taken, "test")
    assert (files_in(embedded.home), taken[0].read_bytes()) == (before, content)


def test_a_refused_restore_leaves_nothing_behind(taken, empty, tmp_path):
    path, keys = taken
    good, middle = path.read_bytes(), path.stat().st_size // 2
    archive.write_archive(tmp_path / "later", keys, [{"revision": "9999"}])
    for content, key, code in (
        (good, Keys.generate(), "wrong_key"),
        (good[:-1], keys, "damaged_backup"),
        (good[:middle] + bytes([good[middle] ^ 1]) + good[middle + 1 :], keys, "damaged_backup"),
        (good.partition(b"\n")[0] + b"\n", keys, "damaged_backup"),
        (good.replace(b"bozza-backup ", b"bozza-backup 9", 1), keys, "newer_backup"),
        ((tmp_path / "later").read_bytes(), keys, "newer_backup"),
        (b"", keys, "not_a_backup"),
    ):
        path.write_bytes(content)
        with refused(code):
            restore_backup(empty, path, key, "test")
        assert files_in(empty.home) == {}
    path.write_bytes(good)
    with pytest.raises(ZeroDivisionError):
        restore(empty, path, keys, "test", lambda *_: 1 / 0)
    assert not workspace_exists(empty)
    restore_backup(empty, path, keys, "test")


def test_a_database_in_use_is_not_restored_into(taken, tmp_path, new_postgres_database):
    settings = Settings(home=tmp_path / "new", database_url=(url := new_postgres_database("template0")))
    engine = create_engine(url.replace("postgresql", "postgresql+psycopg"))
    with engine.begin() as connection:
        connection.execute(text("CREATE TABLE payroll (id int)"))
    with refused("workspace_exists"):
        restore_backup(settings, *taken, "test")
    assert inspect(engine).get_table_names() == ["payroll"]
    engine.dispose()


def test_one_damaged_original_does_not_stop_the_backup_of_the_rest(embedded, tmp_path):
    with closing(open_workspace(embedded)) as store:
        file, blobs = rows_of(store)["files"][0], blobs_of(store)
        store.vault.path(file["blob"]).write_bytes(b"rot")
        copied = back_up(store, embedded.home, tmp_path / "office.backup", "test")
    assert (list(copied.damaged), copied.blobs) == ([f"files {file['id']}"], len(blobs) - 1)


def test_a_restore_gives_back_a_lost_key(embedded, taken, tmp_path):
    restore_backup(Settings(home=tmp_path / "spare", key_file=tmp_path / "key"), *taken, "test")
    with open_office(Settings(home=embedded.home, key_file=tmp_path / "key")) as office:
        assert office.clients.with_tax_code(MARIO.tax_code)
