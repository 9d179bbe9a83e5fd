"""The first things that people ask an assistant, through the real process."""

import json
import subprocess
from types import SimpleNamespace

import pytest

from bozza.core.reading import Field
from bozza.drafts.snapshot import relayed_answers
from tests.support.assistant import assistant_at
from tests.support.office import TAX_CODE, add_paper, final_return, office_at, reading
from tests.support.programs import BOZZA


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    home = tmp_path_factory.mktemp("conversations") / "home"
    with office_at(home) as office, assistant_at(home) as assistant:
        yield SimpleNamespace(office=office, assistant=assistant, home=home, mine=final_return(office))


@pytest.fixture
def scene(served):
    yield served
    for answer in served.office.returns.view(served.mine).answers:
        if answer.addition:
            served.office.returns.forget(served.mine, answer.key, "test")


def call(scene, tool, **arguments):
    return scene.assistant.call(tool, declaration_id=scene.mine, **arguments)


def test_i_also_paid_600_euro_of_school_fees(scene):
    before = call(scene, "get_declaration_draft")["lines"]["outcome"]
    assert {"topic": "school", "state": "open"}.items() <= next(
        each for each in call(scene, "get_interview")["topics"] if each["topic"] == "school"
    ).items()
    assert "name" not in call(scene, "get_interview", topic="school")["topics"][0]["facts"]
    added = call(scene, "add_item", topic="school", facts={"amount": 600})
    assert (added["effect"], added["outcome"], added["confirmed"]) == (-114, before - 114, False)
    [question] = added["questions"]
    call(scene, "answer_question", key=question["key"], answer=True)
    assert not call(scene, "validate_declaration")["final"]
    assert call(scene, "prepare_review")["unaccepted_answers"] == 2
    for answer in relayed_answers(scene.office.returns.view(scene.mine)):
        scene.office.returns.accept_answer(scene.mine, answer.key, answer.value, "anna")
    draft = call(scene, "get_declaration_draft")
    assert (draft["cells"]["E8.1"], draft["cells"]["E8.2"], draft["final"]) == (12, 600, True)


def test_what_if_i_paid_2000_into_a_pension_fund(scene):
    before = call(scene, "get_declaration_draft")
    tried = call(scene, "what_if", topic="pension_fund", facts={"amount": 2000})
    assert tried["lines"]["gross_tax"] == before["lines"]["gross_tax"] - 700  # at 35%
    assert tried["effect"] == tried["outcome"] - before["lines"]["outcome"] < -700
    assert call(scene, "get_declaration_draft") == before
    assert call(scene, "add_item", topic="pension_fund", facts={"amount": "2000.000"})["effect"] == tried["effect"]
    assert "next_year" in {each["kind"] for each in call(scene, "list_suggestions")["suggestions"]}


def test_why_is_my_refund_lower(scene):
    which = {"declaration_id": scene.mine, "against": "last_year"}
    assert scene.assistant.refusal("compare_declarations", **which) == "no_last_year"
    returns = scene.office.returns
    earlier = returns.open(returns.view(scene.mine).client_id, 2024)
    for cell, value in {"C1.1": "2", "C1.3": "30000", "C5.1": "365", "C9.1": "5500", "E1.2": "1129"}.items():
        returns.answer(earlier, cell, value, "anna")
    change = scene.assistant.call("compare_declarations", **which)["last_year"]
    assert sum(each["effect"] for each in change["causes"]) == change["now"] - change["before"]
    assert [(each["row"], each["worth"]) for each in change["absent"]] == [("E1", 190)]


@pytest.mark.parametrize(
    ("facts", "code"), [({"name": "Lia"}, "identity_refused"), ({"amount": "2,000"}, "bad_answer")]
)
def test_an_identity_or_an_ambiguous_number_is_refused(scene, facts, code):
    assert scene.assistant.refusal("add_item", declaration_id=scene.mine, topic="school", facts=facts) == code


def test_which_paper_is_the_problem(scene, monkeypatch):
    bill = reading("it.vet_receipt", tax_code=TAX_CODE, issuer_vat="00743110157", date="2025-03-10", total="300.00")
    bill = bill.model_copy(update={"fields": bill.fields | {"deductible": Field(value="300.00", sure=False)}})
    paper = add_paper(scene.office, scene.office.returns.view(scene.mine).client_id, bill, "the cat.pdf")
    [cited] = call(scene, "get_declaration_draft")["questions"][0]["documents"]
    assert [cited[key] for key in ("document_id", "expense", "date", "amount")] == [
        paper,
        "vet",
        "2025-03-10",
        "300.00",
    ]
    assert cited["url"] == f"http://localhost:8730/papers/{paper}"
    monkeypatch.setenv("BOZZA_HOME", str(scene.home))
    resolved = subprocess.run([*BOZZA, "resolve", paper, "--json"], capture_output=True, check=True)
    assert json.loads(resolved.stdout)["file"] == "the cat.pdf"

    proposed = call(scene, "propose_setting_aside", document_id=paper)
    assert (proposed["effect"], proposed["open_questions"]) == (32, 0)  # 19% of 300 less 129.11
    assert not call(scene, "validate_declaration")["final"]
    scene.office.returns.accept_answer(scene.mine, f"aside.{paper}", "yes", "anna")
    assert call(scene, "validate_declaration")["final"]
