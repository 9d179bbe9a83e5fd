"""A joint return: two returns from the same papers, and one package."""

import pytest
from sqlalchemy import event

from bozza.app.erasure import erase
from bozza.core.errors import BozzaError
from bozza.demo.specimens.dossier import TAXPAYER as SPOUSE
from bozza.drafts.snapshot import all_questions
from bozza.store.values import Person
from tests.support.assistant import assistant_in
from tests.support.office import TAX_CODE, add_paper, cu, office_at, reading, settle, start_return

pytestmark = pytest.mark.usefixtures("unclear_rates")


@pytest.fixture
def office(tmp_path):
    with office_at(tmp_path) as opened:
        yield opened


@pytest.fixture
def couple(office):
    his = start_return(office, cu(), cu(SPOUSE, box_1="20000.00", box_21="2500.00"), reading("unknown"))
    return his, office.returns.join(his, office.clients.ensure(SPOUSE, "test").id, "test")


def test_each_has_a_return_and_both_have_one_package(office, couple):
    his, hers = (office.returns.view(each) for each in couple)
    assert (his.cells["C1.3"], hers.cells["C1.3"]) == (30000, 20000)
    office.returns.answer_all(his.id, his.keys_about("what"), "nothing", "test")
    settle(office, his.id)
    assert not office.returns.view(his.id).final
    settle(office, hers.id)

    review = office.reviews.freeze(hers.id, "test")
    snapshot = review.snapshot
    assert (review.id, review.return_id, snapshot.final) == (office.reviews.freeze(his.id, "test").id, his.id, True)
    assert snapshot.joint_outcome == snapshot.outcome + snapshot.spouse.outcome != snapshot.outcome
    assert len(office.reviews.unaccepted(review).papers) == 2
    office.returns.answer(his.id, "spouse.E1.2", "900", "test")
    assert (office.reviews.is_current(review), office.returns.view(hers.id).cells["E1.2"]) == (False, 900)


def test_a_shared_question_is_asked_answered_and_taken_back_once(office, couple):
    def keys():
        return [each.key for each in all_questions(*office.returns.view(couple[0]).halves)]

    before = keys()
    [shared] = [key for key in before if key.endswith(".what")]
    assert {"domicile.rate", "spouse.domicile.rate"} <= set(before)
    office.returns.answer(couple[1], shared, "nothing", "test")
    office.returns.answer(couple[0], "domicile.rate", "0.8", "test")
    assert set(before) - set(keys()) == {shared, "domicile.rate"}
    office.returns.forget(couple[0], shared, "test")
    assert shared in [each.key for each in office.returns.view(couple[1]).questions]


def test_a_relayed_answer_of_the_spouse_must_be_accepted_too(office, couple):
    office.returns.answer(couple[1], "domicile.rate", "0.8", "assistant", confirmed=False)
    [key] = office.reviews.unaccepted(office.reviews.freeze(couple[0], "test")).answers
    office.returns.accept_answer(couple[0], key, "0.8", "anna")
    assert not office.reviews.unaccepted(office.reviews.freeze(couple[0], "test")).answers


def test_no_one_files_with_two_others_or_with_themselves(office, couple):
    third = office.clients.add(Person(tax_code="SMPMRA80A01F205M"), "test").id
    for client_id in (third, office.returns.view(couple[0]).client_id):
        with pytest.raises(BozzaError) as refusal:
            office.returns.join(couple[0], client_id, "test")
        assert refusal.value.code == "bad_spouse"
    office.returns.separate(couple[1], "test")
    assert office.reviews.freeze(couple[0], "test").snapshot.spouse is None


def test_viewing_writes_nothing_and_shows_what_is_then_stored(office, couple):
    review = office.reviews.freeze(couple[0], "test")
    add_paper(office, office.returns.view(couple[1]).client_id, cu(employer_tax_code="09116610552", box_1="900.00"))
    verbs = set()
    event.listen(office.store.engine, "before_cursor_execute", lambda *given: verbs.add(given[2].split()[0]))
    seen = office.returns.view(couple[0]).draft
    assert (office.reviews.preview(couple[0]).draft, office.reviews.is_current(review)) == (seen, False)
    assert verbs.isdisjoint(("INSERT", "UPDATE", "DELETE"))
    office.returns.refresh(couple[0])
    assert "UPDATE" in verbs
    assert office.returns.local.read(couple[0]) == seen != review.snapshot.draft


def test_the_assistant_opens_a_joint_return_without_learning_whose(office):
    papers = [office.papers.get(add_paper(office, None, cu(code))) for code in (TAX_CODE, SPOUSE)]
    run_id = office.inbox.bundle([paper.file.id for paper in papers])
    with assistant_in(office) as assistant:
        one, other = (
            each["client_id"] for each in assistant.call("open_declaration", run_id=run_id, year=2025)["candidates"]
        )
        run = assistant.call("open_declaration", year=2025, client_id=one, spouse_client_id=other)
        theirs = assistant.call("get_declaration_draft", declaration_id=run["spouse_declaration_id"])
        package = assistant.call("prepare_review", declaration_id=theirs["declaration_id"])
    assert (theirs["client_id"], theirs["spouse_declaration_id"]) == (other, run["declaration_id"])
    assert package["declaration_id"] == run["declaration_id"]
    assert not any(code in said for said in assistant.heard for code in (TAX_CODE, SPOUSE))


def test_erasing_a_spouse_leaves_the_other_a_return_of_their_own(office, couple, tmp_path):
    erase(office, tmp_path, office.returns.view(couple[1]).client_id, "anna")
    view = office.returns.view(couple[0])
    assert (view.spouse, any(question.shared for question in view.questions)) == (None, False)
