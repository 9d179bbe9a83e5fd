"""Workers die by SIGKILL at seeded points. CRASH_KILLS sets how many on each database; add -s for a summary."""

import json
import os
import signal
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from bozza.intake.decisions import Decisions
from bozza.store.tables.connections import MessageRow, ReplyRow
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow, SourceRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import Person, Step
from tests.support.intake import count, fall_silent, receipt, rows, until
from tests.support.office import TAX_CODE, office_at, pending_proposals
from tests.support.programs import BOZZA
from tests.support.whatsapp import MetaSimulator, hand_in

KILLS = int(os.environ.get("CRASH_KILLS", "12"))
BACKLOG = 8
REDONE = (Step.CLASSIFY, Step.EXTRACT, Step.IDENTIFY)

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGKILL")


class Trial:
    def __init__(self, office, whatsapp, scans):
        self.office, self.whatsapp, self.scans = office, whatsapp, scans
        self.papers, self.senders, self.sent_back, self.gave_up = 0, set(), 0, 0

    def keep_busy(self):
        self.papers += 1
        self.senders.add(sender := f"39333{self.papers:07}")
        message = self.whatsapp.document(receipt(self.papers), "paper.pdf", sender=sender)
        hand_in(self.office, self.whatsapp, message, message)
        while self.papers + self.sent_back - count(self.office, ProposalRow) < BACKLOG:
            self.papers += 1
            (self.scans / f"{self.papers}.pdf").write_bytes(receipt(self.papers))

    def send_one_back(self):
        for proposal in pending_proposals(self.office)[:1]:
            step = REDONE[self.sent_back % len(REDONE)]
            Decisions(self.office.store, self.office.kinds).send_back(proposal.id, proposal.version, "anna", step)
            self.sent_back += 1

    def let_time_pass(self):
        """The dead are missed, and a person retries what gave up."""
        fall_silent(self.office)
        for run in self.office.runs.gave_up():
            assert run.error == "worker_died"
            self.office.runs.retry(run.id, "anna")
            self.gave_up += 1

    def is_over(self):
        errands = [*rows(self.office, MessageRow), *rows(self.office, ReplyRow)]
        arrived = count(self.office, FileRow) >= self.papers and not any(each.due_at for each in errands)
        return arrived and not count(self.office, RunRow)


@contextmanager
def running(command, env):
    """In a process group of its own, so that nothing it started outlives the test."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, env=env, cwd=Path(__file__).parents[2], start_new_session=True, **pipes) as process:
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def kill_workers(trial, env):
    points = Counter()
    with running([sys.executable, "-m", "tests.support.doomed"], env) as workers:
        for seed in range(KILLS // 2):
            trial.keep_busy()
            if seed % 3 == 2:
                trial.send_one_back()
            print(seed, file=workers.stdin, flush=True)
            point = json.loads(workers.stdout.readline())
            assert isinstance(point, str), "A worker stopped by itself."
            assert json.loads(workers.stdout.readline()) == [-signal.SIGKILL] * 2
            points[point] += 1
            trial.let_time_pass()
    return points


def test_no_paper_is_lost_no_proposal_doubled_and_no_message_sent_twice(tmp_path, database_url):
    (scans := tmp_path / "scans").mkdir()
    env = os.environ | {"BOZZA_HOME": str(tmp_path / "home"), "BOZZA_DATABASE_URL": database_url or ""}
    env |= {"BOZZA_WATCH_FOLDER": str(scans), "BOZZA_MAX_WORKERS": "1"}
    with office_at(tmp_path / "home", database_url=database_url) as office, MetaSimulator() as whatsapp:
        client = office.clients.add(Person(tax_code=TAX_CODE), "test")
        trial, env = Trial(office, whatsapp, scans), env | whatsapp.environment()
        points = kill_workers(trial, env)
        with running([*BOZZA, "worker"], env) as survivor:
            until(office.workers.anyone)
            until(lambda: trial.is_over() or office.runs.gave_up(), 180 + KILLS)
            survivor.terminate()
            assert survivor.wait(60) == 0
        if office.runs.gave_up():
            trial.let_time_pass()
            subprocess.run([*BOZZA, "worker", "--until-idle", "0"], env=env, check=True, timeout=180 + KILLS)

        totals = sorted(float(record.paper.reading.value("total")) for record in office.papers.of_client(client.id))
        assert totals == [5 + number for number in range(1, trial.papers + 1)]
        assert count(office, FileRow) == count(office, SourceRow) == len(pending_proposals(office)) == trial.papers
        assert count(office, ProposalRow) == trial.papers + trial.sent_back
        assert count(office, PaperRow, status="extracted") == 0

        said = Counter((body["to"].lstrip("+"), body["text"]["body"]) for body in whatsapp.sent)
        assert set(said.values()) == {1}
        replies = {reply.recipient.lstrip("+"): reply.status for reply in rows(office, ReplyRow)}
        assert (replies.keys(), set(replies.values()) - {"uncertain"}) == (trial.senders, {"sent"})
        assert {sender for sender, status in replies.items() if status == "sent"} <= {sender for sender, _ in said}
        with office.store.reading() as session:
            assert office.store.audit.verify(session).fault is None
    about = {"papers": trial.papers, "sent back": trial.sent_back, "gave up and retried": trial.gave_up}
    print(f"\n{KILLS} kills, half of them at {dict(points)}: {about}, replies {dict(Counter(replies.values()))}")
