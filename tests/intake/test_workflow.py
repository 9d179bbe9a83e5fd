import re
import time
from datetime import date, timedelta
from decimal import Decimal

import pytest

from bozza.core.errors import BozzaError
from bozza.demo.specimens.expenses import fatturapa
from bozza.i18n import Text
from bozza.intake.archive import archive_runs
from bozza.intake.runs import ATTEMPTS
from bozza.store.tables.papers import PaperRow, ProposalRow, SourceRow
from bozza.store.tables.runs import ArchivedRunRow, RunRow
from bozza.store.values import Arrival, Step
from bozza.tools.tool import Done, Failed, Pending
from tests.support.intake import count, fall_silent, receipt, rows, until
from tests.support.office import TAX_CODE, pending_proposals
from tests.support.papers import pdf_of, rows_of

STEPS = ["read", "classify", "extract", "identify", "propose"]
TILL = ["Bar Centrale", "DOCUMENTO COMMERCIALE", "TOTALE COMPLESSIVO 12,50", "Pagamento contante 12,50", "14-03-2025"]


def claimed_by(worker_id, office):
    office.runs.heartbeat(worker_id)
    return office.runs.claim(worker_id)


def refuse(*_):
    raise BozzaError("cms_down", Text.verbatim("No answer."))


def test_a_paper_ends_pending_with_a_person_and_is_not_filed(flow, mario):
    proposal = flow.propose(receipt())
    assert [(step, type(result)) for step, result in flow.results] == [
        *((step, Done) for step in STEPS[:-1]),
        ("propose", Pending),
    ]
    paper = flow.paper(proposal)
    assert (paper.status, paper.kind, paper.client_id) == ("proposed", "it.pharmacy_receipt", mario)
    assert flow.receive(receipt()) == paper.file_id
    assert not flow.office.runs.any_unfinished()


def test_a_dead_workers_run_resumes_after_whichever_step_it_finished(flow, office):
    for finished in range(len(STEPS)):
        file_id = flow.receive(receipt(finished))
        run = claimed_by("doomed", office)
        for step in STEPS[:finished]:
            flow.call(step, run)
        assert claimed_by("other", office) is None
        fall_silent(office)
        flow.results.clear()
        flow.finish()
        assert flow.ran == STEPS[finished:]
        assert count(office, SourceRow, file_id=file_id) == count(office, PaperRow, file_id=file_id) == 1
    assert count(office, ProposalRow) == len(STEPS)


def test_a_worker_that_was_presumed_dead_stores_nothing(flow, office):
    flow.receive(receipt())
    slow = claimed_by("slow", office)
    fall_silent(office)
    assert claimed_by("other", office).id == slow.id
    assert flow.call("read", slow) == Failed("run_taken_over")
    office.runs.release(slow, "run_taken_over")
    assert (count(office, SourceRow), office.runs.get(slow.id).status) == (0, "running")


def test_a_worker_that_leaves_hands_its_run_back_at_once(flow, office):
    flow.receive(receipt())
    run = claimed_by("leaving", office)
    office.runs.leave("leaving")
    assert flow.call("read", run) == Failed("run_taken_over")
    assert claimed_by("other", office).attempts == 1


def test_a_run_that_keeps_failing_gives_up_in_sight_and_can_be_retried(flow, office):
    flow.on_proposal.append(refuse)
    flow.receive(receipt())
    flow.worker().drain()
    [run] = office.runs.gave_up()
    assert (run.step, run.error, flow.ran.count("propose")) == ("propose", "cms_down", ATTEMPTS)
    assert count(office, ProposalRow) == archive_runs(office.store, timedelta(0)) == 0
    flow.on_proposal.clear()
    flow.results.clear()
    office.runs.retry(run.id, "anna")
    flow.finish()
    assert (flow.ran, office.runs.gave_up(), count(office, ProposalRow)) == (["propose"], [], 1)


def test_a_file_that_kills_every_worker_does_not_hold_up_the_next(flow, office):
    poison, _ = flow.receive(receipt(1)), flow.receive(receipt(2))
    for attempt in range(ATTEMPTS):
        assert claimed_by(f"doomed {attempt}", office).file_id == poison
        fall_silent(office)
    assert flow.paper(flow.finish()).reading.value("total") == "7.00"
    assert [(run.file_id, run.error) for run in office.runs.gave_up()] == [(poison, "worker_died")]


def test_a_failed_run_pauses_while_others_go_ahead(flow, office):
    flow.on_proposal.append(refuse)
    first, second = flow.receive(receipt(1)), flow.receive(receipt(2))
    worker = flow.worker()
    office.runs.heartbeat(worker.id)
    assert worker.work_once(pause=3600)
    flow.on_proposal.clear()
    assert [worker.work_once(), worker.work_once()] == [True, False]
    assert {run.file_id: run.status for run in rows(office, RunRow)} == {first: "running", second: "done"}


def test_a_running_worker_outlasts_a_passing_fault(flow, office):
    tries = []

    def fail_once(*_):
        tries.append(time.monotonic())
        if len(tries) == 1:
            refuse()

    flow.on_proposal.append(fail_once)
    flow.receive(receipt())
    with flow.worker().running():
        until(lambda: pending_proposals(office))
    assert tries[1] - tries[0] >= 1
    assert not office.runs.any_worker()


def test_work_sent_back_reruns_from_that_step_under_a_fresh_key(flow, office, mario):
    keys = []
    flow.on_proposal.append(lambda _, proposal, __: keys.append(proposal.id))
    proposal = flow.propose(receipt())
    for at, step in enumerate(STEPS[:-1]):
        flow.results.clear()
        flow.decisions.send_back(proposal.id, proposal.version, "anna", Step(step))
        proposal = flow.finish()
        assert flow.ran == STEPS[at:]
        assert len(pending_proposals(office)) == len(office.papers.of_client(mario)) == 1
    assert len(set(keys)) == 5
    assert count(office, ProposalRow, status="sent_back") == 4


def test_an_upload_and_a_rework_go_ahead_of_an_import(flow, office):
    sent = flow.propose(receipt())
    imported = office.inbox.receive(receipt(1), Arrival(name="1.pdf"), "folder", "test", bulk=True)
    uploaded = flow.receive(receipt(2))
    flow.decisions.send_back(sent.id, sent.version, "anna", Step.READ)
    assert [claimed_by("one", office).file_id for _ in range(3)] == [uploaded, flow.paper(sent).file_id, imported]


def test_only_finished_old_runs_are_archived(flow, office):
    proposal = flow.propose(receipt(1))
    waiting = flow.receive(receipt(2))
    assert archive_runs(office.store) == 0
    assert archive_runs(office.store, timedelta(0)) == count(office, ArchivedRunRow) == 1
    assert [run.file_id for run in rows(office, RunRow)] == [waiting]
    flow.decisions.send_back(proposal.id, proposal.version, "anna", Step.EXTRACT)
    flow.finish()
    assert len(pending_proposals(office)) == 2


def test_a_damaged_file_reaches_a_person_with_its_error(flow):
    paper = flow.paper(flow.propose(receipt()[:200]))
    assert (paper.kind, bool(paper.reading.error)) == ("unknown", True)


def test_an_unknown_client_is_refused_before_anything_is_queued(flow, office):
    with pytest.raises(BozzaError, match="cl_none"):
        flow.receive(receipt(), client_id="cl_none")
    assert count(office, RunRow) == 0


def test_one_invoice_of_a_lot_is_sent_back_without_doubling_the_other(flow, office):
    invoice = fatturapa(TAX_CODE, date(2025, 5, 2), Decimal(100))
    [body] = re.findall(rb"<FatturaElettronicaBody>.*</FatturaElettronicaBody>", invoice, re.DOTALL)
    sent = flow.propose(invoice.replace(body, body + body.replace(b"<Numero>7<", b"<Numero>8<")), name="lot.xml")
    for step in (Step.EXTRACT, Step.READ):
        flow.decisions.send_back(sent.id, sent.version, "anna", step)
        sent = flow.finish()
        assert sorted(flow.paper(each).reading.value("number") for each in pending_proposals(office)) == ["7", "8"]


def test_a_locked_file_is_read_once_a_person_gives_its_password(flow):
    sent = flow.propose(pdf_of(rows_of(TILL), password="sesamo"))
    assert flow.paper(sent).reading.error.code == "locked"
    flow.decisions.send_back(sent.id, sent.version, "anna", Step.READ, password="sesamo")
    assert flow.paper(flow.finish()).reading.value("total") == "12.50"
