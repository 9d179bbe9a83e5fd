import pytest

from bozza.core.errors import BozzaError
from bozza.drafts.typed_answers import canonical_answer
from bozza.i18n import Text
from bozza.rules.dossier import Choice, Question
from tests.support.office import accept_all, add_paper, cu, office_at, settle, start_return

pytestmark = pytest.mark.usefixtures("unclear_rates")

WORDS = Text(it="Casa", en="Home")


@pytest.fixture
def office():
    with office_at() as opened:
        yield opened


def edit(office, return_id, cell, typed):
    version = office.returns.view(return_id).draft.version
    return office.editor("desk", "anna").type_in(return_id, cell, typed, version)


def second_job(office, return_id):
    other = cu(employer_tax_code="09116610552", box_1="1000.00", box_21="100.00", box_22="10.00")
    add_paper(office, office.returns.view(return_id).client_id, other, "second.pdf")


def conflicts(view):
    return [question for question in view.questions if question.key.startswith("conflict.")]


def test_every_cell_from_the_papers_is_a_versioned_mutation(office):
    office.returns.catch_up(return_id := start_return(office))
    view = office.returns.view(return_id)
    history = office.editor("desk", "anna").history(view.id)
    assert {(row.receipt["from_version"], row.receipt["to_version"]) for row in history} == {(0, view.draft.version)}
    assert {row.field: row.receipt["after"] for row in history} == view.draft.cells


def test_a_new_paper_changes_the_draft_and_keeps_an_edit(office):
    return_id = start_return(office)
    edit(office, return_id, "E1.2", "1.234,56")
    second_job(office, return_id)
    view = office.returns.view(return_id)
    assert (view.draft.cells["C9.1"], view.draft.cells["E1.2"], conflicts(view)) == (4600, 1235, [])


@pytest.mark.parametrize(("choice", "withheld"), [("keep", 4400), ("papers", 4600)])
def test_a_cell_that_both_sides_changed_becomes_a_question(office, choice, withheld):
    return_id = start_return(office)
    edit(office, return_id, "C9.1", "4400")
    second_job(office, return_id)
    view = office.returns.view(return_id)
    [question] = conflicts(view)
    assert view.draft.cells["C9.1"] == 4400
    assert "difference" in view.provisional

    office.returns.answer(return_id, question.key, choice, "anna")
    view = office.returns.view(return_id)
    assert (view.draft.cells["C9.1"], conflicts(view)) == (withheld, [])


def test_a_relayed_answer_cannot_overwrite_a_persons_edit(office):
    return_id = start_return(office)
    edit(office, return_id, "C9.1", "4400")
    second_job(office, return_id)
    [question] = conflicts(office.returns.view(return_id))
    office.returns.answer(return_id, question.key, "papers", "assistant", confirmed=False)
    settle(office, return_id)
    view = office.returns.view(return_id)
    assert (view.draft.cells["C9.1"], conflicts(view), view.final) == (4400, [], False)

    office.returns.accept_answer(return_id, question.key, "papers", "anna")
    assert office.returns.view(return_id).draft.cells["C9.1"] == 4600


def test_a_revert_does_not_bring_back_an_answer_that_was_since_replaced(office):
    return_id, editor = start_return(office), office.editor("desk", "anna")
    office.returns.answer(return_id, "domicile.rate", "0.8", "anna")
    edited = editor.type_in(return_id, "domicile.rate", "0.5", office.returns.view(return_id).draft.version)
    version = office.returns.answer(return_id, "domicile.rate", "0.7", "anna").view.draft.version
    assert version == edited.receipt.to_version
    with pytest.raises(BozzaError, match="has changed since"):
        editor.revert(edited.receipt, version)


def test_a_refusal_is_given_in_both_languages(office):
    return_id = start_return(office)
    edit(office, return_id, "scope.business", "X")
    view = office.returns.view(return_id)
    why = view.computation.refusal.text
    assert ("impresa" in why.it, why.en) == (True, view.computation.refusal.message)


def test_a_relayed_answer_stays_provisional_until_a_person_gives_it(office):
    return_id = start_return(office)
    office.returns.answer(return_id, "domicile.rate", "0,8", "assistant", confirmed=False)
    settle(office, return_id)
    assert not office.returns.view(return_id).final
    assert office.reviews.unaccepted(office.reviews.freeze(return_id, "anna")).answers == ("domicile.rate",)

    office.returns.answer(return_id, "domicile.rate", "0.8", "anna")
    assert office.returns.view(return_id).final
    with pytest.raises(BozzaError, match="only they can change it"):
        office.returns.answer(return_id, "domicile.rate", "0.1", "assistant", confirmed=False)


def test_the_assistant_cannot_set_a_cell_through_an_answer(office):
    with pytest.raises(BozzaError, match="no such question"):
        office.returns.answer(start_return(office), "E1.2", "9000", "assistant", confirmed=False)


def test_a_package_survives_acceptance_but_not_an_edit(office):
    return_id = start_return(office)
    review = office.reviews.freeze(return_id, "anna")
    assert office.reviews.unaccepted(review)
    accept_all(office)
    assert not office.reviews.unaccepted(review)
    assert office.reviews.freeze(return_id, "anna").id == review.id

    edit(office, return_id, "E1.2", "500")
    assert not office.reviews.is_current(review)
    assert office.reviews.get(review.id).snapshot == review.snapshot


def question(kind, **more):
    return Question(key="k", field="E7", text=WORDS, type=kind, **more)


@pytest.mark.parametrize(
    ("asked", "typed", "stored"),
    [
        (question("yes_no"), " Sì", "yes"),
        (question("money"), "1.234,5", "1234.50"),
        (question("percent"), "0,8 %", "0.8"),
        (question("percent"), "100", "100"),
        (question("integer", maximum=365), "365", "365"),
        (question("date"), "3/4/2021", "2021-04-03"),
        (question("choice", choices=(Choice(value="main", label=WORDS),)), "casa", "main"),
    ],
)
def test_answers_as_people_type_them(asked, typed, stored):
    assert canonical_answer(asked, typed) == stored


@pytest.mark.parametrize(
    ("asked", "typed"),
    [
        (question("yes_no"), "maybe"),
        (question("money"), "-5"),
        (question("percent"), "101"),
        (question("integer", maximum=365), "366"),
        (question("integer"), "1,5"),
        (question("code", pattern="[A-Z][0-9]{3}"), "Milano"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(asked, typed):
    with pytest.raises(BozzaError) as raised:
        canonical_answer(asked, typed)
    assert raised.value.code == "bad_answer"
