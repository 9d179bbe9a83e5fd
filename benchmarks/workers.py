"""How many papers 16 worker processes finish on PostgreSQL, against one, when reading a paper is a one-second wait."""

import argparse
import multiprocessing
import os
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from bozza.app.daemon import give_way, refreshing
from bozza.app.wiring import build_identifier
from bozza.core.hashing import canonical_hash
from bozza.documents.source import Segment, Source
from bozza.intake.steps import Steps
from bozza.intake.worker import Worker
from bozza.store.tables.papers import ProposalRow
from bozza.store.values import Arrival, Person
from bozza.tools.registry import Registry
from tests.support.databases import running_postgres
from tests.support.intake import count, until
from tests.support.office import TAX_CODE, office_at, reading

WORKERS, TARGET = 16, 12


class Waiting:
    """In the reader's place. Each file holds the tax code of the client whose receipt it is, and a number."""

    def open(self, data, passwords):
        time.sleep(1)
        return [Source(sha256=canonical_hash(data.decode()), member=data.decode())]

    def classify(self, source, kind):
        return [Segment(kind="it.pharmacy_receipt", pages=(), score=1)]

    def extract(self, source, segment):
        tax_code, number = source.member.split()
        return [reading(segment.kind, tax_code=tax_code, date="2025-02-11", total=f"{number}.00")]

    def verify_bytes(self, data):
        raise AssertionError("Nothing here is signed.")


def worker_in(office, **options):
    steps = Steps(office.store, Waiting(), Waiting(), build_identifier(office), office.memory)
    return Worker(office.store, Registry(steps.tools()), threads=1, outboxes=[refreshing(office, **options)]).running()


def work(settings, stop):
    # As `bozza worker` when it runs as a service.
    os.setsid()
    give_way()
    with office_at(**settings) as office, worker_in(office):
        stop.wait()


def hand_in(office, tax_codes):
    for number, tax_code in enumerate(tax_codes, time.time_ns() % 10**5):
        office.inbox.receive(f"{tax_code} {number}".encode(), Arrival(name=f"{number}.pdf"), "folder", "benchmark")


@contextmanager
def working(office, settings, workers):
    """Until they have all started, and got past their first papers, which load the kinds and compile the queries."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.support.intake", "bozza.intake.executor"])
    stop = context.Event()
    processes = [context.Process(target=work, args=(settings, stop)) for _ in range(workers)]
    for process in processes:
        process.start()
    try:
        until(lambda: time.sleep(0.5) or office.workers.count() == workers)
        warm = count(office, ProposalRow) + 3 * workers
        until(lambda: time.sleep(0.5) or count(office, ProposalRow) >= warm)
        yield
    finally:
        stop.set()
        for process in processes:
            process.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=20)
    seconds, rates = parser.parse_args().seconds, {}
    with tempfile.TemporaryDirectory() as scratch, running_postgres(durable=True) as new_database:
        settings = {"home": Path(scratch, "home"), "key_file": Path(scratch, "key"), "database_url": new_database()}
        with office_at(**settings) as office:
            # One client for all of them, so that they do meet on a row.
            office.clients.add(Person(tax_code=TAX_CODE), "benchmark")
            hand_in(office, [TAX_CODE] * (WORKERS + 1) * (seconds + 25))
            for workers in (1, WORKERS):
                with working(office, settings, workers):
                    began, before = time.monotonic(), count(office, ProposalRow)
                    time.sleep(seconds)
                    rates[workers] = (count(office, ProposalRow) - before) / (time.monotonic() - began)
                    assert office.runs.any_unfinished(), "They ran out of work."
                assert rates[workers], "No paper got through."
                print(f"{workers:2} workers: {rates[workers]:.2f} papers a second (load {os.getloadavg()[0]:.1f})")
            with office.store.reading() as session:
                assert office.store.audit.verify(session).fault is None
    print(f"{rates[WORKERS] / rates[1]:.1f} times as many (target: at least {TARGET})")


if __name__ == "__main__":
    main()
