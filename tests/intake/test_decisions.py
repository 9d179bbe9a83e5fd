from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import pytest

from bozza.core.errors import BozzaError
from bozza.demo.specimens.expenses import medical_invoice
from bozza.intake.accuracy import AUTOMATIC, Accuracy, accuracy_by_kind
from bozza.store.tables.memories import MemoryRow
from bozza.store.values import Person, Step
from tests.support.intake import count, receipt
from tests.support.office import TAX_CODE, pending_proposals


def outcome(act, *arguments, **options):
    try:
        act(*arguments, **options)
    except BozzaError as error:
        return error.code
    return "done"


def test_no_one_decides_on_what_they_have_not_seen(flow, office, mario):
    proposal = flow.propose(receipt())
    version = flow.decisions.correct(proposal.id, 1, "anna", fields={"total": "1.234,5"})
    assert outcome(flow.decisions.accept, proposal.id, 1, "luca") == "version_conflict"
    with ThreadPoolExecutor(4) as people:
        results = people.map(lambda name: outcome(flow.decisions.accept, proposal.id, version, name), "abcd")
    assert sorted(results) == [*["already_decided"] * 3, "done"]
    assert (flow.paper(proposal).reading.value("total"), count(office, MemoryRow)) == ("1234.50", 1)


def test_a_client_is_not_changed_from_a_stale_page(office, mario):
    office.clients.update(mario, 1, Person(name="Mario Rossi Neri"), "anna", None)
    assert outcome(office.clients.update, mario, 1, Person(name="M. Rossi"), "luca", None) == "version_conflict"
    assert office.clients.get(mario).person.name == "Mario Rossi Neri"


def test_corrections_and_acceptance_stand_or_fall_together(flow, office):
    proposal = flow.propose(receipt())
    assert outcome(flow.decisions.accept, proposal.id, 1, "cms", fields={"total": "9"}) == "client_needed"
    assert flow.paper(proposal).reading.value("total") == "5.00"
    client = office.clients.add(Person(name="Anna Neri"), "test")
    flow.decisions.accept(proposal.id, 1, "cms", fields={"total": "9"}, client_id=client.id)
    paper = flow.paper(proposal)
    assert (paper.status, paper.client_id, paper.reading.value("total")) == ("filed", client.id, "9.00")


def test_accuracy_counts_peoples_first_decisions_only(flow, office, mario):
    for number in range(6):
        flow.receive(receipt(number))
    flow.finish()
    right, corrected, rejected, returned, unseen, _waiting = (each.id for each in pending_proposals(office))
    flow.decisions.accept(right, 1, "anna", fields={"total": "5,00"})
    flow.decisions.accept(corrected, 1, "anna", fields={"total": "99"})
    flow.decisions.reject(rejected, 1, "anna")
    flow.decisions.accept(unseen, 1, AUTOMATIC)
    flow.decisions.send_back(returned, 1, "anna", Step.EXTRACT)
    flow.decisions.accept(flow.finish().id, 1, "anna")
    [measured] = accuracy_by_kind(office.store)
    assert measured == Accuracy("it.pharmacy_receipt", right=1, corrected=1, sent_back=1, rejected=1)
    assert (measured.share, measured.earned) == (0.25, False)


@pytest.mark.parametrize(
    ("right", "corrected", "at_least", "earned"),
    [(0, 0, 0, False), (10, 0, 0.7225, False), (81, 182, 0.2553, False), (188, 0, 0.98, False), (189, 0, 0.9801, True)],
)
def test_automation_is_earned_by_the_lower_bound(right, corrected, at_least, earned):
    accuracy = Accuracy("receipt", right=right, corrected=corrected)
    assert (round(accuracy.at_least, 4), accuracy.earned) == (at_least, earned)


def test_the_deductible_part_follows_a_correction_and_stays_within_the_total(flow, mario):
    proposal = flow.propose(medical_invoice(TAX_CODE, date(2025, 5, 4), Decimal(120)))
    assert outcome(flow.decisions.correct, proposal.id, 1, "anna", fields={"deductible": "500"}) == "bad_amount"
    flow.decisions.correct(proposal.id, 1, "anna", fields={"total": "212"})
    assert flow.paper(proposal).reading.value("deductible") == "212.00"
    flow.decisions.correct(proposal.id, 2, "anna", fields={"payment": "cash"})
    assert flow.paper(proposal).reading.value("deductible") == "0.00"
