import json
import os
import socket

import httpx
import psycopg
from prometheus_client.parser import text_string_to_metric_families

from bozza.intake.decisions import Decisions
from bozza.store.tables.papers import PaperRow, ProposalRow, SourceRow
from bozza.store.tables.returns import ReturnRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import Arrival, Person
from tests.support.intake import count, receipt, rows, until
from tests.support.office import TAX_CODE, office_at, pending_proposals
from tests.support.programs import PLAIN

PHONE = "393331234567"
PERSONAL = (TAX_CODE, "Rossi", PHONE, "FARMACO")
MARIO = Person(name="Mario Rossi", tax_code=TAX_CODE, contacts=(PHONE,))


def queue(office, papers):
    for number in range(papers):
        office.inbox.receive(receipt(number), Arrival(name=f"Rossi {number}.pdf", sender=PHONE), "upload", "test")


def failing(web):
    response = web.get("/health/ready")
    failed = {name for name, passed in response.json()["checks"].items() if not passed}
    assert response.status_code == (503 if failed else 200)
    return failed


def figures(web):
    families = text_string_to_metric_families(web.get("/metrics").text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_a_scan_becomes_a_proposal_and_only_counts_are_told(tmp_path, start):
    (scans := tmp_path / "scans").mkdir()
    with office_at(tmp_path / "home") as office:
        client = office.clients.add(MARIO, "test")
        desk = start("serve", "--port", "0", watch_folder=scans)
        with httpx.Client(base_url=desk.address(), timeout=120, **PLAIN) as web:
            assert (web.get("/health/live").json(), failing(web)) == ({"status": "live"}, set())
            (scans / f"Rossi {TAX_CODE}.pdf").write_bytes(receipt())
            until(lambda: figures(web).get(("bozza_runs", "done")))
            assert pending_proposals(office)[0].match.client_id == client.id
            now = figures(web)
            assert now["bozza_step_seconds_count", "pending", "propose"] == 1
            assert now["bozza_proposals", "pending"] == now["bozza_runs", "done"] == now["bozza_workers",] == 1

            web.get(f"/clients/{TAX_CODE}?q=Rossi")
            with socket.create_connection(("127.0.0.1", web.base_url.port)) as connection:
                connection.sendall(b"Mario Rossi\r\n\r\n")
                connection.recv(100)
            told = web.get("/metrics").text

            for name, place in (("folder", scans), ("vault", tmp_path / "home" / "vault")):
                place.rename(tmp_path / "away")
                assert failing(web) == {name}
                (tmp_path / "away").rename(place)
            assert failing(web) == set()
        assert (desk.stop(), office.workers.count()) == (0, 0)
    assert [line["step"] for line in desk.log if line["event"] == "step_pending"] == ["propose"]
    assert not any(secret in told + json.dumps(desk.log) for secret in PERSONAL)


def test_the_desk_is_not_ready_while_the_database_is_down_and_recovers(tmp_path, start, new_postgres_database):
    url = new_postgres_database()
    server, _, name = url.rpartition("/")
    desk = start("serve", "--port", "0", database_url=url)
    with (
        httpx.Client(base_url=desk.address(), timeout=120, **PLAIN) as web,
        psycopg.connect(f"{server}/postgres", autocommit=True) as postgres,
    ):
        assert failing(web) == set()
        postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        postgres.execute("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = %s", [name])
        assert failing(web) >= {"database", "worker"}
        assert (web.get("/health/live").status_code, figures(web)["bozza_database_up",]) == (200, 0)
        postgres.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        until(lambda: not failing(web))
        with office_at(tmp_path / "home", database_url=url) as office:
            queue(office, 1)
            until(lambda: pending_proposals(office))
    assert desk.stop() == 0
    assert any(line["level"] == "error" for line in desk.log)


def test_sigterm_in_the_middle_of_a_queue_spoils_no_paper(tmp_path, start):
    with office_at(tmp_path / "home") as office:
        queue(office, 40)
        worker = start("worker")
        until(lambda: count(office, ProposalRow))
        assert (worker.stop(), office.workers.count(), count(office, RunRow, status="running")) == (0, 0, 0)
        assert start("worker", "--until-idle", "0").process.wait(300) == 0
        assert [(paper.kind, paper.reading.error) for paper in rows(office, PaperRow)] == [
            ("it.pharmacy_receipt", None)
        ] * 40


def test_several_workers_share_postgresql_and_leave_nothing_readable(tmp_path, start, new_postgres_database):
    url, papers = new_postgres_database("template0"), 24
    with office_at(tmp_path / "home", database_url=url) as office:
        return_id = office.returns.open(office.clients.add(MARIO, "test").id, 2025)
        workers = [start("worker", database_url=url) for _ in range(2)]
        until(lambda: office.workers.count() == len(workers))
        queue(office, papers)
        until(lambda: not office.runs.any_unfinished() and not office.returns.stale())
        assert [os.getpriority(os.PRIO_PROCESS, each.process.pid) > os.nice(0) for each in workers] == [True, True]
        assert [worker.stop() for worker in workers] == [0, 0]
        assert count(office, SourceRow) == count(office, ProposalRow) == papers
        assert rows(office, ReturnRow)[0].cells == office.returns.view(return_id).draft.cells != {}
        assert all(any("step" in line for line in worker.log) for worker in workers)
        assert sum("step" in line for worker in workers for line in worker.log) == 5 * papers
        for proposal in pending_proposals(office):
            Decisions(office.store, office.kinds, [office.memory.remember]).accept(proposal.id, 1, "anna")
        assert len(office.memory.recall("farmacia", limit=100)) == papers
    with psycopg.connect(url) as postgres:
        tables = postgres.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
        stored = str([postgres.execute(f"SELECT * FROM {table}").fetchall() for (table,) in tables]).encode()
        assert postgres.execute("SELECT DISTINCT pg_typeof(embedding)::text FROM memories").fetchall() == [("vector",)]
    assert b"it.pharmacy_receipt" in stored
    stored += b"".join(path.read_bytes() for path in (tmp_path / "home" / "vault").glob("*/*"))
    assert not any(secret.encode() in stored for secret in (*PERSONAL, "%PDF-1"))
