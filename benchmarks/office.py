"""Identifying a client among many, what the workflow adds to reading a paper, and what an idle daemon costs.

It uses the embedded database, or the empty PostgreSQL one named by BOZZA_DATABASE_URL. Idle CPU needs Linux.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from sqlalchemy import func, select, text, update

from bozza.app.kinds import KIND_PACKAGES
from bozza.app.wiring import build_identifier, open_office
from bozza.core.reading import Field, Reading
from bozza.demo.specimens.dossier import TAXPAYER
from bozza.demo.specimens.expenses import pharmacy_receipt
from bozza.documents.reader import Reader
from bozza.intake.steps import Steps
from bozza.intake.worker import Worker
from bozza.settings import Settings
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verifier import Verifier
from bozza.store.columns import now
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, ProposalRow
from bozza.store.values import Arrival, Person
from bozza.tools.registry import Registry
from tests.support.office import add_paper, reading

CLIENTS, PAPERS, WAITING, IDLE_SECONDS = 50_000, 100, 2000, 15
SYLLABLES = ("ba", "sha", "ri", "qu", "na", "za", "mir", "had", "fa", "li", "ta", "sul", "ja", "ved", "ik", "ram")
# As in a Pakistani practice, where two clients in five are a Muhammad and one in eight a Khan.
COMMON = (("Muhammad", 0.4), ("Ali", 0.1), ("Khan", 0.125))


def person(number):
    dice = random.Random(number)
    words = [word if dice.random() < share else "".join(dice.choices(SYLLABLES, k=3)).title() for word, share in COMMON]
    return Person(name=" ".join(words), identifiers=(f"35202{number:07}1",), contacts=(f"+92300{number:07}",))


def report(what, wall, cpu, target):
    ninety_fifth = statistics.quantiles(wall, n=20)[-1]
    print(
        f"{what}: median {1000 * statistics.median(wall):.1f} ms ({1000 * statistics.median(cpu):.1f} ms of CPU), "
        f"95th percentile {1000 * ninety_fifth:.1f} ms (target: under {target})",
        flush=True,
    )


def identification(office):
    for first in range(0, CLIENTS, 1000):
        with office.store.writing() as session:
            office.clients.add_all_in(session, [(person(first + each), None) for each in range(1000)])
    with office.store.writing() as session:
        # An office grows over months. For 90 seconds after a change, the desk keeps looking at the client.
        session.connection().execute(update(ClientRow).values(changed_at=now() - timedelta(days=1)))
        if office.store.engine.dialect.name == "postgresql":
            # Autovacuum would, a minute later.
            session.execute(text("ANALYZE"))
    identifier, sample = build_identifier(office), [person(number) for number in range(0, CLIENTS, CLIENTS // 200)]
    for what, values in {
        "by identifier": lambda each: {"cnic": each.identifiers[0]},
        "by name": lambda each: {"name": each.name},
        "by the commonest name": lambda each: {"name": "Muhammad Ali Khan"},
        "by identifier and name": lambda each: {"cnic": each.identifiers[0], "name": each.name},
    }.items():
        wall, cpu = [], []
        for each in sample:
            paper = Reading(kind="pk.cnic", fields={k: Field(value=v, sure=False) for k, v in values(each).items()})
            began, used = time.perf_counter(), time.process_time()
            with office.store.reading() as session:
                match = identifier.match(
                    session, identifier.confirmed(session, paper), FileRow(arrival=Arrival(name=""))
                )
            wall.append(time.perf_counter() - began)
            cpu.append(time.process_time() - used)
            assert match.candidates
        report(f"One of {CLIENTS} clients, {what}", wall, cpu, 20)


class TimedReader:
    """Adds up the time spent reading, which a paper would cost without any workflow."""

    def __init__(self, reader):
        self._reader, self.seconds = reader, 0

    def __getattr__(self, step):
        def timed(*arguments):
            began = time.perf_counter()
            result = getattr(self._reader, step)(*arguments)
            self.seconds += time.perf_counter() - began
            return result

        return timed


def overhead(office):
    office.clients.add(Person(tax_code=TAXPAYER), "benchmark")
    with Reader(KIND_PACKAGES, 1, 60) as real, Verifier(SignatureSettings()) as verifier:
        reader, wall, cpu = TimedReader(real), [], []
        steps = Steps(office.store, reader, verifier, build_identifier(office), office.memory)
        with Worker(office.store, Registry(steps.tools()), threads=1).running() as executor:
            for number in range(PAPERS):
                data = pharmacy_receipt(TAXPAYER, date(2025, 3, 1), [("FARMACO AIC 012745093", Decimal(5 + number))])
                began, used, reader.seconds = time.perf_counter(), time.process_time(), 0
                office.inbox.receive(data, Arrival(name=f"{number}.pdf"), "upload", "benchmark")
                executor.look()
                executor.wait(60)
                wall.append(time.perf_counter() - began - reader.seconds)
                cpu.append(time.process_time() - used)
    assert proposals(office) == PAPERS
    report("Workflow overhead a paper, from receiving to proposing", wall, cpu, 50)


def proposals(office):
    with office.store.reading() as session:
        return session.scalar(select(func.count()).select_from(ProposalRow))


def cpu_seconds(pid):
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def idling(office, scratch):
    client = office.clients.with_tax_code(TAXPAYER)
    for number in range(WAITING - proposals(office)):
        add_paper(office, client.id, reading("receipt", total=f"{number}.00"))
    (scans := scratch / "scans").mkdir()
    env = os.environ | {"BOZZA_WATCH_FOLDER": str(scans)}
    command = [sys.executable, "-m", "bozza", "serve", "--port", "0"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as daemon:
        try:
            assert daemon.stdout.readline()
            time.sleep(5)
            before = cpu_seconds(daemon.pid)
            time.sleep(IDLE_SECONDS)
            share = (cpu_seconds(daemon.pid) - before) / IDLE_SECONDS
            assert daemon.poll() is None
        finally:
            daemon.terminate()
    print(
        f"Idle `bozza serve`, watching a folder, {proposals(office)} waiting: {share:.2%} of a core (target: under 2%)"
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(BOZZA_HOME=f"{scratch}/home", BOZZA_KEY_FILE=f"{scratch}/key")
        with open_office(Settings(), create=True) as office:
            identification(office)
            overhead(office)
            idling(office, Path(scratch))


if __name__ == "__main__":
    main()
