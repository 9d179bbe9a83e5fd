import pytest

from bozza.drafts.editor import MutationUncertain
from bozza.drafts.local import LocalDrafts
from tests.desk.approving import said, send
from tests.support.desk import html, text
from tests.support.office import add_paper, cu, settle, start_return

pytestmark = pytest.mark.usefixtures("unclear_rates")

RATE = "domicile.rate"


@pytest.fixture
def return_id(desk):
    return start_return(desk.office)


@pytest.fixture
def anna(desk):
    return desk.client()


def cells(desk, return_id):
    return desk.office.returns.view(return_id).cells


def answers(desk, return_id):
    return {each.key: (each.value, each.confirmed) for each in desk.office.returns.view(return_id).answers}


def edit(client, page, cell, typed):
    return send(client, page, "/cells", {"field": cell}, **{f"cell.{cell}": typed})


def test_the_result_is_provisional_until_the_questions_are_answered(desk, return_id):
    anna = desk.client(language="it")
    page = anna.get(f"/returns/{return_id}")
    assert "Provvisorio" in said(page, "result")
    page = send(anna, page, "/answers", {"key": RATE}, **{f"answer.{RATE}": "0,8 %"})
    assert "0,8 %" in said(page, "answers")
    settle(desk.office, return_id)
    page = anna.get(f"/returns/{return_id}")
    outcome = desk.office.returns.view(return_id).computation.lines["outcome"].value
    assert f"{'Rimborso' if outcome < 0 else 'Da pagare'} {abs(outcome)} € Definitivo" in said(page, "result")
    assert "30.000" in said(page, "line-taxable_income")


@pytest.mark.parametrize(
    ("key", "typed", "cure"), [(RATE, "boh", "numero da 0 a 2"), ("domicile.threshold", "1,2,3", "1.234,56")]
)
def test_a_wrong_answer_is_kept_and_explained_in_italian(desk, return_id, key, typed, cure):
    anna = desk.client(language="it")
    page = send(anna, anna.get(f"/returns/{return_id}"), "/answers", {"key": key}, **{f"answer.{key}": typed})
    assert page.status_code == 422
    assert cure in said(page, "error")
    assert html(page).xpath("//input[@aria-invalid]/@value") == [typed]
    assert answers(desk, return_id) == {}


def test_a_stale_page_overwrites_neither_an_answer_nor_a_cell(desk, return_id, anna):
    stale = anna.get(f"/returns/{return_id}")
    bruno = desk.client("bruno")
    page = send(bruno, bruno.get(stale.url), "/answers", {"key": RATE}, **{f"answer.{RATE}": "0.8"})
    edit(bruno, page, "C1.3", "31000")
    assert send(anna, stale, "/answers", {"key": RATE}, **{f"answer.{RATE}": "0.5"}).status_code == 409
    refused = edit(anna, stale, "C1.3", "1")
    assert refused.status_code == 409
    assert html(refused).xpath("//input[@name='cell.C1.3']/@value") == ["31000"]
    assert (answers(desk, return_id), cells(desk, return_id)["C1.3"]) == ({RATE: ("0.8", True)}, 31000)


def test_relayed_answers_are_accepted_one_by_one_and_only_as_shown(desk, return_id, anna):
    def relay(key, value):
        desk.office.returns.answer(return_id, key, value, "assistant", confirmed=False)

    relay(RATE, "0.8")
    relay("domicile.threshold", "100")
    page = anna.get(f"/returns/{return_id}")
    relay(RATE, "0.1")
    page = send(anna, page, "/answers/accept", {"key": RATE})
    assert (page.status_code, answers(desk, return_id)[RATE]) == (409, ("0.1", False))
    page = send(anna, page, "/answers/accept", {"key": RATE})
    assert answers(desk, return_id) == {RATE: ("0.1", True), "domicile.threshold": ("100.00", False)}
    page = anna.send_form(f"/returns/{return_id}/answers/withdraw", key="domicile.threshold", seen="100.00")
    assert (list(answers(desk, return_id)), said(page, "relayed")) == ([RATE], "")
    assert "exempt" in said(page, "questions")


def test_a_cell_takes_an_italian_amount_and_the_edit_can_be_undone_and_redone(desk, return_id, anna):
    page = edit(anna, anna.get(f"/returns/{return_id}"), "C1.3", "31.234,56")
    assert "C1.3 30,000 → 31,235" in said(page, "history")
    assert "not from the papers" in said(page, "cell-C1.3")
    page = anna.submit(page, "/undo")
    assert cells(desk, return_id)["C1.3"] == 30000
    anna.submit(page, "/undo")
    assert cells(desk, return_id)["C1.3"] == 31235


@pytest.mark.parametrize("name", ["E1.2", "e1.2", " E1, 2 "])
def test_a_cell_is_added_by_its_name_as_people_write_it(desk, return_id, anna, name):
    anna.submit(anna.get(f"/returns/{return_id}"), "/cells/new", new_field=name, new_value="€ 1.200")
    assert cells(desk, return_id)["E1.2"] == 1200


@pytest.mark.parametrize(("name", "value", "wrong"), [("<b>Z9", "5", "<b>Z9"), ("C5.1", "400", "400")])
def test_a_wrong_cell_or_value_is_marked_and_changes_nothing(desk, return_id, anna, name, value, wrong):
    before = cells(desk, return_id)
    page = anna.submit(anna.get(f"/returns/{return_id}"), "/cells/new", new_field=name, new_value=value)
    assert html(page).xpath("//details[@open]//input[@aria-invalid]/@value") == [wrong]
    assert wrong in said(page, "error")
    assert cells(desk, return_id) == before


def test_an_uncertain_edit_locks_the_return_until_a_person_reconciles_it(desk, return_id, anna):
    class Unanswering(LocalDrafts):
        def write(self, *edit):
            super().write(*edit)
            raise OSError

    version = desk.office.returns.view(return_id).draft.version
    editor = desk.office.editor("session", "assistant", Unanswering(desk.office.store))
    with pytest.raises(MutationUncertain):
        editor.type_in(return_id, "C1.3", "32000", version)
    page = anna.submit(anna.get(f"/returns/{return_id}"), "/reviews")
    assert (page.status_code, "30,000 → 32,000" in said(page, "uncertain-1")) == (422, True)
    page = anna.submit(page, "/reconcile")
    assert "The edit had been saved" in text(page)
    assert edit(anna, page, "C1.3", "33000").status_code == 200


def test_a_name_from_a_paper_stays_text_on_the_page_and_in_the_report(desk, return_id, anna):
    name = '<script>alert(1)</script>"><img src=x>.pdf'
    add_paper(desk.office, desk.office.returns.view(return_id).client_id, cu(employer_tax_code="00488410010"), name)
    page = anna.get(f"/returns/{return_id}")
    report = anna.get(f"/returns/{return_id}/report")
    for shown in (page, anna.submit(page, "/reviews"), report):
        assert name in text(shown)
        assert not html(shown).xpath("//main//script | //img[@src='x']")
    assert report.headers["content-security-policy"].startswith("sandbox")


def test_a_return_without_papers_and_a_closed_portal_say_so(desk, anna):
    return_id = start_return(desk.office, cu(tax_year="2019"))
    page = anna.get(f"/returns/{return_id}")
    assert "Of another year" in said(page, "papers")
    assert "bozza portal open" in said(send(anna, page, "/reviews", {"provider": "portal"}), "error")
    assert anna.get("/returns/re_none").status_code == anna.get("/crops/pa_none?page=1&box=nan").status_code == 404
