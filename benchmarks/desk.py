"""How long the desk's pages take in a large office, over HTTP: by default 5,000 clients and 100,000 papers."""

import argparse
import gc
import os
import random
import statistics
import tempfile
import time
from contextlib import ExitStack
from datetime import date, timedelta
from pathlib import Path

from sqlalchemy import insert, update
from stdnum.it.codicefiscale import calc_check_digit

from benchmarks.workers import hand_in, worker_in, working
from bozza.app.erasure import erase
from bozza.cli.app import COLLECT_AFTER
from bozza.core.hashing import new_id
from bozza.desk.server import favour_pages
from bozza.desk.warming import kept_warm
from bozza.store.columns import now
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.tables.returns import ReturnRow
from bozza.store.values import Arrival, Candidate, Match, Person
from tests.support.databases import running_postgres
from tests.support.desk import running_desk
from tests.support.office import cu, reading

TARGET_MS = 200
BUSY_SECONDS = 90
# One paper in ten still waits, which is a far longer queue than an office lets grow.
WAITING_ONE_IN = 10
ROUNDS = 9
SURNAMES = ("Rossi", "Russo", "Ferrari", "Esposito", "Bianchi", "Romano", "Colombo", "Ricci", "Marino", "D'Angelo")
NAMES = ("Maria", "Giuseppe", "Anna", "Giovanni", "Rosa", "Antonio", "Niccolò", "Lucia", "Luigi", "Carmela")


def person(number, chance):
    stem = f"RSSMRA{number % 100:02}A{number // 100 % 28 + 1:02}F{100 + number // 2800}"
    name = f"{chance.choice(SURNAMES)} {chance.choice(NAMES)}"
    household = f"{name.split()[0]} {number // 2}" if number % 3 else ""
    return Person(name=name, tax_code=stem + calc_check_digit(stem), household=household, contacts=(f"333{number:07}",))


def rows_of(client, chance, start, papers):
    """The rows that the workflow would have left, without reading a file."""
    amounts = dict.fromkeys(("total", "deductible", "eligible"), "31.50")
    receipt = reading("it.pharmacy_receipt", tax_code=client.person.tax_code, date="2025-02-11", **amounts)
    candidate = Candidate(client_id=client.id, score=0.95, reasons=("identifier",))
    for read in (cu(client.person.tax_code), *[receipt] * (papers - 1)):
        file, source, paper = new_id("fi"), new_id("sr"), new_id("pa")
        waits, at = not chance.randrange(WAITING_ONE_IN), start + timedelta(seconds=chance.randrange(10**7))
        owner = None if waits and not chance.randrange(10) else client.id
        stored = {"blob": file, "sha256": file}
        arrival = {"size": 1, "channel": "upload", "arrival": Arrival(name="scan.pdf")}
        yield FileRow, {"id": file, "digest": file, **stored, **arrival}
        yield SourceRow, {"id": source, "file_id": file, "pages": (), **stored}
        about = {"kind": read.kind, "reading": read, "fingerprint": paper, "status": "proposed" if waits else "filed"}
        yield PaperRow, {"id": paper, "file_id": file, "source_id": source, "client_id": owner, **about}
        match = {"match": Match(client_id=owner, candidates=(candidate,)), "proposed_by": "workflow"}
        state = {"status": "pending" if waits else "accepted", "created_at": at, "decided_by": None if waits else "a"}
        yield ProposalRow, {"id": new_id("pr"), "paper_id": paper, "kind": read.kind, **match, **state}
    return_id = new_id("re")
    summary = {"outcome": chance.randrange(-2000, 900), "open_questions": chance.randrange(3), "revision": 0}
    yield ReturnRow, {"id": return_id, "client_id": client.id, "year": 2025, "form": "730", **summary}
    if chance.randrange(2):
        action = {"kind": "sign_off", "subject": "", "identity": "", "proposed_by": "a", "status": "done"}
        basis = {"version": 0, "cells": "", "outcome": summary["outcome"], "questions": summary["open_questions"]}
        action["particulars"] = {"outcomes": {return_id: summary["outcome"]}, "bases": {return_id: basis}}
        yield ActionRow, {"id": new_id("ac"), "return_id": return_id, "details": (), **action}


def fill(office, clients, papers):
    chance, start = random.Random(730), now() - timedelta(days=200)
    for first in range(0, clients, 500):
        with office.store.writing() as session:
            people = [(person(n, chance), date(2027, 12, 31)) for n in range(first, min(first + 500, clients))]
            tables = {}
            for client in office.clients.add_all_in(session, people):
                for table, row in rows_of(client, chance, start, papers):
                    tables.setdefault(table, []).append(row)
            for table, rows in tables.items():
                session.connection().execute(insert(table), rows)
    with office.store.writing() as session:
        # An office grows over months, not in the last minute.
        for table in (ClientRow, ReturnRow, ActionRow):
            session.connection().execute(update(table).values(changed_at=start))
    if office.store.engine.dialect.name == "postgresql":
        # Autovacuum would have done this long before an office grew so large.
        with office.store.one_query() as session:
            session.connection().exec_driver_sql("VACUUM ANALYZE")
    return client.id, next(row["id"] for row in tables[PaperRow] if row["status"] == "proposed")


def timed(client, address):
    """Milliseconds on the clock, and of this process's CPU, which holds both the server and the client."""
    clock, cpu = time.perf_counter(), time.process_time()
    client.get(address).raise_for_status()
    return 1000 * (time.perf_counter() - clock), 1000 * (time.process_time() - cpu)


def measure(client, client_id, paper_id):
    pages = {
        "board": "/?year=2025",
        "board, filtered and sorted": "/?year=2025&state=questions&sort=result&page=3",
        "search, one client": "/?year=2025&q=3330000123",
        "search, a common name": "/?year=2025&q=rossi",
        "queue": "/queue",
        "queue, last page": "/queue?page=9999",
        "queue, without a client": "/queue?client=none",
        "paper": f"/papers/{paper_id}",
        "client": f"/clients/{client_id}",
    }
    print(f"{'ms':28}{'first':>8}{'median':>8}{'worst':>8}{'CPU':>8}")
    for name, address in pages.items():
        first = timed(client, address)[0]
        clock, cpu = zip(*(timed(client, address) for _ in range(ROUNDS)), strict=True)
        figures = (first, statistics.median(clock), max(clock), statistics.median(cpu))
        print(f"{name:28}" + "".join(f"{each:8.0f}" for each in figures), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=5000)
    parser.add_argument("--papers-each", type=int, default=20)
    parser.add_argument("--postgresql", action="store_true", help="a throwaway server, in place of the embedded one")
    parser.add_argument("--workers", type=int, default=0, help="processes that each take in a paper a second meanwhile")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        url = stack.enter_context(running_postgres(durable=True))() if options.postgresql else None
        settings = {"home": Path(scratch, "home"), "key_file": Path(scratch, "key"), "database_url": url}
        desk = stack.enter_context(running_desk(**settings))
        client_id, paper_id = fill(desk.office, options.clients, options.papers_each)
        client = desk.client()
        if options.workers:
            chance = random.Random(1)
            people = (person(chance.randrange(options.clients), chance) for _ in range(options.workers * BUSY_SECONDS))
            hand_in(desk.office, [each.tax_code for each in people])
            stack.enter_context(working(desk.office, settings, options.workers))
        print(f"{options.clients:,} clients, {options.clients * options.papers_each:,} papers; target {TARGET_MS} ms")
        began = time.perf_counter()
        # As `bozza serve` does before it answers.
        stack.enter_context(worker_in(desk.office, at_desk=True))
        stack.enter_context(kept_warm(desk.app))
        gc.set_threshold(COLLECT_AFTER)
        favour_pages()
        print(f"{time.perf_counter() - began:.0f} s to start")
        measure(client, client_id, paper_id)
        assert not options.workers or desk.office.runs.any_unfinished(), "The workers ran out of work."
        print(f"{options.workers} workers, load {os.getloadavg()[0]:.1f}")
        if not options.workers:
            began = time.perf_counter()
            erase(desk.office, settings["home"], client_id, "benchmark")
            print(f"{time.perf_counter() - began:.0f} s to erase a client")


if __name__ == "__main__":
    main()
