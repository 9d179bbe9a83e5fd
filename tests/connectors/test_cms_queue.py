"""Proposals on their way to the reference CMS, and decisions on their way back."""

from contextlib import closing

import pytest
from sqlalchemy import delete, update

from bozza.app.erasure import erase
from bozza.connectors.backlog import backlog
from bozza.connectors.cms import proposals
from bozza.connectors.cms.api import AgentApi
from bozza.connectors.cms.contract import Closing
from bozza.connectors.cms.queue import CmsQueue
from bozza.connectors.outbox import OUTBOX, back_off, next_due, settling
from bozza.connectors.remote import NoAnswer
from bozza.core.hashing import new_id
from bozza.intake.accuracy import AUTOMATIC, accuracy_by_kind
from bozza.intake.decisions import Decisions
from bozza.store.columns import now
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.connections import SubmissionRow
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import Arrival, Match, Person, Step
from tests.support.connections import make_due
from tests.support.intake import count, receipt, rows
from tests.support.office import TAX_CODE, add_paper, pending_proposals, reading
from tests.support.papers import pdf_of, rows_of
from tests.support.signed import plain_pdf

KIND = "it.pharmacy_receipt"
OTHER_CODE = "VRDLGU75C12H501D"


class Killed(BaseException):
    pass


@pytest.fixture
def queue(office, cms, workflow):
    cms.add_client("c-1", "Mario Rossi", tax_code=TAX_CODE)
    with closing(CmsQueue(office, cms.settings(), workflow.decisions)) as queue:
        yield queue


@pytest.fixture
def settle(office, queue, workflow):
    """Runs the workflow and the CMS's outbox until neither has anything to do."""

    def settle():
        while office.runs.any_unfinished() or queue.work_next() or queue.gather():
            if office.runs.any_unfinished():
                workflow.worker().drain()

    return settle


@pytest.fixture
def offer(cms, workflow, settle):
    def offer(data=None, **arrival):
        workflow.receive(data or receipt(), **arrival)
        settle()
        (entry,) = cms.waiting()
        return entry

    return offer


def the_paper(office):
    (paper,) = [paper for paper in rows(office, PaperRow) if paper.status != "superseded"]
    return paper


def dying_after(monkeypatch, owner, name, death=Killed):
    """Its next call has its effect, but the caller never learns of it."""
    real = getattr(owner, name)

    def once(*arguments, **options):
        monkeypatch.setattr(owner, name, real)
        real(*arguments, **options)
        raise death

    monkeypatch.setattr(owner, name, once)


def test_a_paper_is_matched_uploaded_accepted_and_filed_on_both_sides(database_url, office, cms, offer, settle):
    entry = offer(name="scontrino è.pdf")
    shown = entry["proposal"]
    assert (shown["kind"], shown["client_id"], shown["concerns"], shown["replaces"]) == (KIND, "c-1", [], None)
    assert shown["fields"]["total"] == {"value": "5.00", "sure": True}
    assert shown["original"]["name"] == "scontrino è.pdf"
    assert cms.uploads() == [receipt()]
    assert (the_paper(office).status, cms.records("documents")) == ("proposed", [])
    assert [each.status for each in backlog(office.store)["cms_proposals"]] == ["submitted"]

    cms.decide(entry, "accepted")
    settle()
    paper = the_paper(office)
    assert (paper.status, office.clients.get(paper.client_id).person.name) == ("filed", "Mario Rossi")
    assert [(each.decided_by, each.corrected) for each in rows(office, ProposalRow, status="accepted")] == [
        ("cms:user:7", [])
    ]
    assert [each["client_id"] for each in cms.staff("documents")] == ["c-1"]
    assert all(each.body is None and each.status == "closed" for each in rows(office, SubmissionRow))


def test_corrections_come_back_and_are_remembered(office, cms, offer, settle):
    cms.add_client("c-2", "Luigi Verdi")
    cms.decide(offer(receipt(0, OTHER_CODE)), "accepted", client_id="c-2", fields={"total": "1.234,50"})
    settle()
    paper = the_paper(office)
    assert (paper.reading.value("total"), office.clients.get(paper.client_id).person.name) == ("1234.50", "Luigi Verdi")
    assert [(each.right, each.corrected) for each in accuracy_by_kind(office.store)] == [(0, 1)]
    assert offer(receipt(1, OTHER_CODE))["proposal"]["client_id"] == "c-2"


def test_a_rejection_comes_back(office, cms, offer, settle):
    cms.decide(entry := offer(), "rejected", note="Non è suo", fields={})
    settle()
    assert [each.note for each in rows(office, ProposalRow, status="rejected")] == ["Non è suo"]
    assert (the_paper(office).status, cms.closed(entry), cms.records("documents")) == ("rejected", "applied", [])


@pytest.mark.parametrize("where", ["cms", "desk"])
def test_work_that_is_sent_back_returns_under_a_fresh_key(database_url, office, cms, workflow, offer, settle, where):
    first = offer()
    workflow.results.clear()
    if where == "cms":
        cms.decide(first, "sent_back", step="extract")
    else:
        (proposal,) = pending_proposals(office)
        workflow.decisions.send_back(proposal.id, proposal.version, "anna", Step.EXTRACT)
    settle()
    (second,) = cms.waiting()
    assert workflow.ran == ["extract", "identify", "propose"]
    assert second["proposal"]["replaces"] == first["key"] != second["key"]
    assert cms.closed(first) == {"cms": "applied", "desk": "withdrawn"}[where]


@pytest.mark.parametrize(
    ("decision", "code"),
    [
        ({"outcome": "accepted", "fields": {"tax_code": "RSSMRA80A01F205Y"}}, "bad_identifier"),
        ({"outcome": "accepted", "fields": {"total": "9,00", "colour": "red"}}, "unknown_field"),
        ({"outcome": "accepted", "client_id": "nobody"}, "client_needed"),
        ({"outcome": "sent_back", "kind": "it.nothing"}, "unknown_kind"),
        ({"outcome": "postponed"}, "bad_decision"),
    ],
)
def test_a_decision_that_cannot_be_applied_goes_back_with_the_reason(office, cms, offer, settle, decision, code):
    cms.decide(first := offer(), **decision)
    settle()
    (second,) = cms.waiting()
    assert (cms.closed(first), second["proposal"]["refusal"]["code"]) == ("refused", code)
    assert second["proposal"]["fields"] == first["proposal"]["fields"]
    assert (the_paper(office).status, cms.records("documents")) == ("proposed", [])


def test_an_acceptance_of_values_that_have_since_changed_is_not_applied(office, cms, workflow, offer, settle):
    cms.decide(first := offer(), "accepted")
    (proposal,) = pending_proposals(office)
    workflow.decisions.correct(proposal.id, proposal.version, "anna", fields={"total": "7,00"})
    settle()
    (second,) = cms.waiting()
    assert (cms.closed(first), second["proposal"]["fields"]["total"]["value"]) == ("withdrawn", "7.00")
    assert (the_paper(office).status, cms.records("documents")) == ("proposed", [])


@pytest.mark.parametrize("call", ["upload", "submit"])
def test_a_lost_answer_doubles_nothing(office, cms, workflow, settle, monkeypatch, call):
    dying_after(monkeypatch, AgentApi, call, NoAnswer("no_answer"))
    workflow.receive(receipt())
    settle()
    assert [each.error for each in rows(office, SubmissionRow, status="queued")] == ["no_answer"]
    make_due(office, SubmissionRow)
    settle()
    assert (len(cms.records("proposals")), count(office, SubmissionRow, status="submitted")) == (1, 1)


@pytest.mark.parametrize(("owner", "name"), [(Decisions, "accept"), (AgentApi, "close_proposal")])
def test_a_worker_that_dies_while_applying_loses_nothing(office, cms, offer, settle, monkeypatch, owner, name):
    cms.decide(entry := offer(), "accepted", fields={"total": "6,00"})
    dying_after(monkeypatch, owner, name)
    with pytest.raises(Killed):
        settle()
    make_due(office, SubmissionRow)
    settle()
    assert (cms.closed(entry), len(cms.records("documents")), cms.waiting()) == ("applied", 1, [])
    assert (the_paper(office).status, the_paper(office).reading.value("total")) == ("filed", "6.00")


def test_papers_wait_while_the_cms_is_down(office, cms, queue, workflow, settle):
    cms.stop()
    queue.check()
    workflow.receive(receipt())
    settle()
    assert [(each.status, each.error) for each in backlog(office.store)["cms_proposals"]] == [("queued", "unreachable")]
    cms.start()
    make_due(office, SubmissionRow)
    settle()
    assert len(cms.waiting()) == 1


def test_a_restored_workspace_learns_what_was_decided_since(office, cms, offer, settle):
    cms.decide(entry := offer(), "accepted")
    with closing(AgentApi(cms.settings())) as api:
        api.close_proposal(entry["key"], Closing(outcome="applied"))
    with office.store.writing() as session:
        session.execute(update(SubmissionRow).filter_by(id=entry["key"]).values(status="queued", due_at=now()))
    settle()
    assert (the_paper(office).status, len(cms.records("proposals"))) == ("filed", 1)


def test_a_decision_about_an_erased_paper_is_closed(office, cms, offer, settle, tmp_path):
    cms.decide(entry := offer(), "accepted")
    erase(office, tmp_path / "home", the_paper(office).client_id, "anna")
    settle()
    assert (cms.closed(entry), cms.records("documents")) == ("withdrawn", [])


def test_a_search_does_not_bring_an_erased_client_back_but_a_reviewer_can(office, cms, offer, settle, tmp_path):
    cms.decide(offer(), "accepted")
    settle()
    erase(office, tmp_path / "home", the_paper(office).client_id, "anna")
    entry = offer()
    assert (count(office, ClientRow), entry["proposal"]["client_id"]) == (0, None)
    cms.decide(entry, "accepted", client_id="c-1")
    settle()
    assert the_paper(office).client_id == office.clients.with_tax_code(TAX_CODE).id


def test_two_records_with_one_number_go_to_a_person(cms, offer):
    cms.add_client("c-2", "Rossi Mario", tax_code=TAX_CODE)
    shown = offer()["proposal"]
    assert (shown["client_id"], shown["concerns"]) == (None, ["ambiguous"])
    assert {each["client_id"] for each in shown["candidates"]} == {"c-1", "c-2"}


def test_a_client_who_was_here_already_is_not_doubled(office, offer):
    ours = office.clients.add(Person(tax_code=TAX_CODE, contacts=("333 1234567",)), "anna")
    assert offer()["proposal"]["client_id"] == "c-1"
    assert [(each.id, each.person.name, each.person.contacts) for each in rows(office, ClientRow)] == [
        (ours.id, "Mario Rossi", ("333 1234567",))
    ]


def test_a_locked_file_is_offered_without_its_passwords(office, cms, settle):
    arrival = Arrival(name="cu.pdf", passwords=("wrong-password",))
    office.inbox.receive(pdf_of(rows_of(["CU"]), password="right"), arrival, "upload", "test")
    settle()
    (entry,) = cms.waiting()
    assert entry["proposal"]["error"]["code"] == "locked"
    assert "wrong-password" not in str(entry)


def earn(office, right):
    """As if people had accepted this many pharmacy receipts just as they were proposed."""
    paper_id = add_paper(office, None, reading(KIND))
    with office.store.writing() as session:
        session.execute(delete(ProposalRow).filter_by(paper_id=paper_id))
        decided = {"kind": KIND, "status": "accepted", "decided_by": "anna", "proposed_by": "workflow"}
        session.add_all(ProposalRow(id=new_id("pr"), paper_id=paper_id, match=Match(), **decided) for _ in range(right))


@pytest.fixture
def earned(office, cms, monkeypatch):
    monkeypatch.setattr(proposals, "SPOT_CHECK", 2**130)
    cms.staff("grant", KIND)
    earn(office, 200)


def test_a_granted_and_earned_kind_is_filed_without_a_person(earned, office, cms, workflow, settle):
    workflow.receive(receipt())
    settle()
    assert [each["client_id"] for each in cms.records("documents")] == ["c-1"]
    assert count(office, ProposalRow, status="accepted", decided_by=AUTOMATIC) == 1
    assert [each.decided for each in accuracy_by_kind(office.store)] == [200]


@pytest.mark.parametrize("lack", ["grant", "kind", "accuracy", "spot check", "client", "sender", "revoked"])
def test_anything_short_of_that_goes_to_a_person(earned, office, cms, queue, offer, monkeypatch, lack):
    if lack == "revoked":
        queue.check()
    if lack in ("grant", "revoked"):
        cms.offer_terms(write_kinds=[KIND])
    elif lack == "kind":
        cms.staff("grant", "it.cu")
    elif lack == "accuracy":
        with office.store.writing() as session:
            session.execute(delete(ProposalRow))
        earn(office, 100)
    elif lack == "spot check":
        monkeypatch.setattr(proposals, "SPOT_CHECK", 1)
    elif lack == "sender":
        cms.add_client("c-2", "Luigi Verdi", contacts=["333 1234567"])
    attempts, file = [], AgentApi.file
    monkeypatch.setattr(AgentApi, "file", lambda *call: attempts.append(call) or file(*call))
    entry = offer(receipt(0, OTHER_CODE if lack == "client" else TAX_CODE), sender="+393331234567")
    assert entry["proposal"]["accuracy"]["earned"] == (lack != "accuracy")
    assert (len(attempts), cms.records("documents")) == (lack == "revoked", [])


def test_what_a_person_reopened_is_not_filed_again_without_one(earned, office, cms, workflow, settle):
    workflow.receive(receipt())
    settle()
    (proposal,) = rows(office, ProposalRow, decided_by=AUTOMATIC)
    workflow.decisions.reopen(proposal.id, proposal.version, "anna")
    settle()
    assert len(cms.waiting()) == 1


def test_a_paper_with_another_clients_number_goes_back_once_and_teaches_nothing(office, cms, workflow, offer, settle):
    cms.add_client("c-2", "Luigi Verdi")
    cms.decide(first := offer(), "accepted", client_id="c-2")
    settle()
    (second,) = cms.waiting()
    assert (cms.closed(first), second["proposal"]["refusal"]["code"]) == ("refused", "number_of_another_client")
    cms.decide(second, "accepted", client_id="c-2")
    settle()
    assert office.clients.get(the_paper(office).client_id).person.name == "Luigi Verdi"
    later = offer(receipt(1))["proposal"]
    assert (later["client_id"], later["concerns"]) == ("c-1", [])


def test_a_locked_paper_names_no_flag_and_a_reason_for_rejecting_comes_back(office, cms, offer, settle):
    entry = offer(plain_pdf(encrypt="secret"))
    error = entry["proposal"]["error"]
    assert (error["code"], "--password" in error["message"], "desk" in error["message"]) == ("locked", False, True)
    cms.decide(entry, "rejected", reason="illegible")
    settle()
    assert [each.rejection for each in rows(office, ProposalRow, status="rejected")] == ["illegible"]


def test_a_submission_is_settled_though_a_second_worker_took_it_up_meanwhile(office, cms, workflow, queue, monkeypatch):
    search, late = AgentApi.search, []

    def overtaken(*arguments):
        with office.store.writing_rows(OUTBOX) as session:
            late.append(next_due(session, SubmissionRow))
        return search(*arguments)

    workflow.receive(receipt())
    workflow.worker().drain()
    queue.gather()
    monkeypatch.setattr(AgentApi, "search", overtaken)
    for _ in range(2):
        # The first round only brings in the client, and has the paper matched again.
        assert queue.work_next()
        workflow.worker().drain()
        queue.gather()
    assert len(cms.waiting()) == 1
    with settling(office.store, late[-1]) as (_, row):
        back_off(row, "too_late")
    assert {(row.status, row.error) for row in rows(office, SubmissionRow)} == {("closed", None), ("submitted", None)}
