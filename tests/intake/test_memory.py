import pytest

from bozza.app.wiring import build_identifier
from bozza.core.errors import BozzaError, UsageError
from bozza.intake.embedding import MemorySettings
from bozza.intake.memory import Memory
from bozza.intake.summaries import masked_facts
from bozza.store.tables.memories import MemoryRow
from bozza.store.tables.papers import FileRow
from bozza.store.values import Arrival, Person, Step
from tests.support.intake import Workflow, count, receipt, rows
from tests.support.office import TAX_CODE, add_paper, cu, office_at, pending_proposals, reading, warm_reader
from tests.support.papers import pdf_of, rows_of

GYM = "Palestra Olimpia associazione sportiva, quota mensile corso nuoto ragazzi presso piscina comunale"
PHONES = ("923000000001", "923000000002")
LETTER = "Gentile cliente, la informiamo che gli uffici resteranno chiusi durante tutte le prossime feste"


class Synonyms:
    """Knows that a chemist is a pharmacy, which trigrams cannot."""

    name, alike = "synonyms", 0.9

    def embed(self, text):
        topics = (("chemist", "pharmacy"), ("palestra",), ("",))
        first = next(at for at, words in enumerate(topics) if any(word in text.lower() for word in words))
        return [float(at == first) for at in range(len(topics))]


def slip(wording, number):
    return pdf_of(rows_of([*wording.split(", "), f"Tessera {number}"]))


def test_a_decision_is_remembered_masked_and_recalled(flow, office, mario):
    proposal = flow.propose(receipt())
    flow.decisions.reject(proposal.id, 1, "anna", note="Mario's wife says it is hers")
    other = office.clients.add(Person(name="Anna Neri"), "test").id
    add_paper(office, other, cu())
    flow.decisions.accept(pending_proposals(office)[0].id, 1, "anna")
    best = office.memory.recall("scontrino farmacia")[0]
    assert (best.paper_id, best.client_id, best.decision) == (proposal.paper_id, mario, "rejected")
    assert best.summary.en.endswith("date 2025-03-14, total 5.00, tax code ************205X: rejected.")
    assert [each.kind for each in office.memory.recall("certificazione unica 2025", client_id=other)] == ["it.cu"]
    assert office.memory.recall("zzz qqq") == office.memory.recall("") == []
    stored = str([each.summary for each in rows(office, MemoryRow)])
    assert not any(secret in stored for secret in (TAX_CODE[:6], "Mario", "wife"))


def test_restricted_keys_are_refused_and_text_in_an_allowed_one_is_masked():
    for key in ("name", "transcript", "password", "date_of_birth"):
        with pytest.raises(BozzaError, match="Memory takes only"):
            masked_facts({"total": "5.00", key: "x"})
    facts = masked_facts({"cnic": "61101-4829173-5", "total": "6110148291735", "date": "Mario Rossi"})
    assert [each.en for each in facts] == ["CNIC **********735", "total **********735", "date ********SI"]


def test_a_corrected_kind_is_proposed_next_time_until_the_decision_is_taken_back(flow, office, mario):
    first = flow.propose(slip(GYM, 1), client_id=mario)
    assert first.kind == "unknown"
    flow.decisions.correct(first.id, 1, "anna", kind="receipt")
    assert flow.propose(slip(GYM, 2)).kind == "unknown"
    flow.decisions.accept(first.id, 2, "anna")
    paper = flow.paper(flow.propose(slip(GYM, 3)))
    assert (paper.kind, paper.reading.warnings[-1]) == ("receipt", "kind_remembered")
    assert flow.propose(slip(LETTER, 4)).kind == "unknown"
    flow.decisions.reopen(first.id, 3, "anna")
    assert (flow.propose(slip(GYM, 5)).kind, count(office, MemoryRow)) == ("unknown", 0)


def test_a_kind_given_when_sending_back_is_learnt_too(flow, mario):
    sent = flow.propose(receipt(1))
    flow.decisions.send_back(sent.id, 1, "anna", Step.EXTRACT, kind="receipt")
    flow.decisions.accept(flow.finish().id, 1, "anna", client_id=mario)
    paper = flow.paper(flow.propose(receipt(2)))
    assert (paper.kind, paper.reading.value("total"), paper.reading.fields["total"].sure) == ("receipt", "7.00", False)


def test_a_chosen_client_is_proposed_for_the_same_number_or_sender(flow, mario):
    child, phone = "RSSLCU15A41F205D", "393470000001"
    first = flow.propose(receipt(1, child), sender=phone)
    assert first.match.concerns == ("no_client",)
    flow.decisions.accept(first.id, 1, "anna", client_id=mario)
    by_number, by_sender = flow.propose(receipt(2, child)), flow.propose(slip(LETTER, 1), sender=phone)
    assert [(each.match.client_id, each.match.candidates[0].reasons) for each in (by_number, by_sender)] == [
        (mario, ("remembered_identifier",)),
        (mario, ("remembered_sender",)),
    ]


def test_another_embedder_takes_over_what_was_remembered(flow, office, mario):
    flow.decisions.accept(flow.propose(receipt()).id, 1, "anna")
    flow.decisions.accept(flow.propose(slip(GYM, 1)).id, 1, "anna", kind="receipt", client_id=mario)
    assert office.memory.recall("chemist") == []
    office.memory = Memory(office.store, office.kinds, Synonyms())
    assert office.memory.recall("chemist") == []
    assert [office.memory.catch_up(), office.memory.catch_up()] == [2, 0]
    assert [each.kind for each in office.memory.recall("chemist")] == ["it.pharmacy_receipt"]
    assert Workflow(office, warm_reader()).propose(slip(f"Palestra, {LETTER}", 2)).kind == "receipt"


def test_the_embedder_is_a_setting(monkeypatch):
    monkeypatch.setenv("BOZZA_EMBEDDER", f"{__name__}:Synonyms")
    with office_at() as office:
        add_paper(office, office.clients.add(Person(), "test").id, cu())
        Workflow(office, None).decisions.accept(pending_proposals(office)[0].id, 1, "anna")
        assert [each.embedder for each in rows(office, MemoryRow)] == ["synonyms"]
    for wrong in ("no_such_module:Embedder", "json:Missing", "builtins:object", "not a name"):
        with pytest.raises(UsageError, match="BOZZA_EMBEDDER"):
            MemorySettings(embedder=wrong).chosen()


def test_an_accepted_papers_account_is_remembered_though_nobody_changed_its_client(flow, office):
    first, second = (office.clients.add(Person(name="Ali Khan", contacts=(phone,)), "t").id for phone in PHONES)
    statement = reading("pk.bank_statement", iban="PK36SCBL0000001123456702", name="Ali Khan")

    def match(sender):
        with office.store.reading() as session:
            return build_identifier(office).match(session, statement, FileRow(arrival=Arrival(name="a", sender=sender)))

    assert match(PHONES[1]).client_id == second
    add_paper(office, first, statement)
    (proposal,) = pending_proposals(office)
    flow.decisions.accept(proposal.id, proposal.version, "anna")
    assert (match(PHONES[1]).client_id, match(PHONES[1]).concerns[0]) == (None, "sender_differs")
    assert match(PHONES[0]).client_id == first


def test_the_same_bytes_from_another_sender_are_remarked_on(flow, mario):
    data = receipt(1)
    assert flow.propose(data, sender=PHONES[0]).match.concerns == ()
    again = flow.propose(data, sender=PHONES[1]).match
    assert (again.client_id, again.concerns) == (mario, ("received_before",))
