"""Children whom a person adds without a paper, alone and in a joint return."""

import pytest

from tests.support.dossiers import tax_code
from tests.support.office import final_return, office_at

STUDENT, PUPIL = tax_code("RSSMTT00C03F205"), tax_code("RSSSFO12D44F205")


@pytest.fixture
def office():
    with office_at() as opened:
        yield opened


@pytest.fixture
def couple(office):
    mine, theirs = final_return(office), final_return(office, tax_code=tax_code("BNCNNA82A41F205"), name="Anna Bianchi")
    office.returns.join(mine, office.returns.view(theirs).client_id, "test")
    return mine, theirs


def add_child(office, return_id, code, share):
    facts = {"relation": "child", "tax_code": code, "months": "12", "share": share}
    return office.interview.add(return_id, "dependant", facts, "test").after


def child_credit(view):
    return view.computation.lines["children_credit"].value


def test_the_eldest_is_marked_as_the_first_child(office):
    mine = final_return(office)
    assert add_child(office, mine, PUPIL, "100").cells["FAM2.1"] == "F1"
    cells = add_child(office, mine, STUDENT, "100").cells
    assert (cells["FAM2.1"], cells["FAM3.1"]) == ("F", "F1")


@pytest.mark.parametrize(("answer", "share"), [("yes", 50), ("no", None)])
def test_the_other_half_of_a_childs_credit_is_offered_to_the_spouse(office, couple, answer, share):
    mine, theirs = couple
    assert (credit := child_credit(add_child(office, mine, STUDENT, "50"))) > 0
    [question] = office.returns.view(theirs).questions
    office.returns.answer(theirs, question.key, answer, "test")
    view = office.returns.view(theirs)
    assert (view.cells.get("FAM2.7"), view.questions, child_credit(view)) == (share, (), credit if share else 0)


def test_nothing_is_asked_of_a_spouse_who_has_no_credit_to_gain_or_has_added_the_child(office, couple):
    mine, theirs = couple
    add_child(office, mine, PUPIL, "50")
    add_child(office, mine, tax_code("RSSLCU99C03F205"), "100")
    add_child(office, mine, STUDENT, "50")
    view = add_child(office, theirs, STUDENT, "50")
    assert (view.questions, view.cells["FAM2.7"], "FAM3.1" in view.cells) == ((), 50, False)
