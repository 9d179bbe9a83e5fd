import pytest

from bozza.approval.outcomes import record_performed
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.action_rules import NotAllowed
from bozza.store.values import Reported
from tests.desk.approving import ready_review
from tests.office_day.steps import board_row, press, says
from tests.support.desk import assert_accessible
from tests.support.office import accept_all, cu, settle
from tests.support.people import new_tax_code


def owing(desk):
    code = new_tax_code()
    return ready_review(desk, cu(code, box_21="3000.00"), tax_code=code)


@pytest.fixture
def review(desk, page):
    review = owing(desk)
    page.goto(f"/reviews/{review.id}")
    return review


def offered(page):
    return page.locator("[name=kind] option").evaluate_all("all => all.map(each => each.value)")


def propose(page, kind):
    page.locator("#proposing").evaluate("box => box.open = true")
    page.select_option("[name=kind]", kind)
    press(page, "Prepare the approval")


def record(page, outcome, protocol=""):
    card = page.locator("section.action").first
    card.evaluate("card => card.querySelector('details')?.setAttribute('open', '')")
    card.get_by_label(outcome).check()
    card.get_by_label("Protocol number").fill(protocol)
    press(page, "Record the outcome", card)


def do(page, kind, protocol=""):
    propose(page, kind)
    press(page, "Approve with")
    record(page, "It was done", protocol)


def edit(desk, return_id, cell="E1.2", value="900"):
    version = desk.office.returns.view(return_id).draft.version
    desk.office.editor("session", "bruno").type_in(return_id, cell, value, version)


def refusal(desk, kind, return_id):
    with pytest.raises(NotAllowed) as caught:
        desk.desk.actions.propose(kind, desk.office.reviews.freeze(return_id, "assistant"), "assistant")
    return caught.value.code


def test_a_sent_return_is_sent_again_only_once_cancelled(desk, page, review):
    code, sent = review.snapshot.taxpayer, f"€{review.snapshot.outcome:,}"
    assert ("amend_return" in offered(page), refusal(desk, ActionKind.AMEND_RETURN, review.return_id)) == (
        False,
        "not_sent",
    )
    do(page, "submit_return", "111")
    assert "Questa è la versione inviata" in page.request.get(f"/reviews/{review.id}/report").text()
    edit(desk, review.return_id)
    assert f"Sent, then changed {sent}" in board_row(page, code)
    page.goto(f"/returns/{review.return_id}")
    assert sent not in says(page, ".figure")
    assert f"not this draft. The version sent, and its receipt: To pay {sent}" in says(page, "#standing")
    press(page, "Review and approve")
    assert ("submit_return" in offered(page), page.locator("#sign-off").count()) == (False, 0)
    assert refusal(desk, ActionKind.SUBMIT_RETURN, review.return_id) == "already_sent"
    do(page, "cancel_return", "222")
    assert sent in says(page, "section.action")
    do(page, "submit_return", "333")
    assert "This is the version that was sent" in says(page, "#standing")
    page.goto(f"/reviews/{review.id}")
    assert "Cancelled since" in says(page, "section.action")


def test_an_f24_shows_what_it_pays_and_is_paid_once(desk, page, review):
    june = [line for line in review.snapshot.computation.payments if line.due.month == 6]
    propose(page, "send_f24")
    assert all(f"{line.code}" in says(page, ".f24") for line in june)
    assert f"due on 30/06/2026 €{sum(line.amount for line in june):,}" in says(page, ".f24")
    assert_accessible(page)
    press(page, "Approve with")
    propose(page, "pay_f24")
    assert "An earlier attempt may have gone through" in says(page, "section.action")
    assert not page.get_by_role("button", name="Approve with").count()
    desk.desk.approvals.record_outcome(
        desk.desk.actions.find("uncertain")[0].id, "anna", happened=True, reference="9-1"
    )
    page.reload()
    assert "Superseded" in says(page, "section.action")
    do(page, "pay_f24", "9 - 1")
    assert "recorded for another action" in says(page, ".reason")
    record(page, "It was done", "9-2")
    assert ("30/11/2026" in says(page, ".f24"), "pay_f24" in offered(page)) == (True, False)
    assert refusal(desk, ActionKind.PAY_F24, review.return_id) == "already_paid"


def test_a_sign_off_lasts_as_long_as_its_figures(desk, page):
    code = new_tax_code()
    paper = cu(code)
    doubtful = paper.model_copy(update={"fields": paper.fields | {"box_21": paper.fields["box_21"].doubted()}})
    review = ready_review(desk, doubtful, tax_code=code)
    [answer] = [each for each in review.snapshot.answers if each.key.endswith("box_21")]
    page.goto(f"/reviews/{review.id}")
    press(page, "Approve with")
    assert "Signed off" in board_row(page, review.snapshot.taxpayer)
    desk.office.returns.forget(review.return_id, answer.key, "bruno")
    assert "Open questions ≈ €" in board_row(page, review.snapshot.taxpayer)
    page.goto(f"/returns/{review.return_id}")
    assert "Client's sign-off For earlier figures" in says(page, "#actions")


def test_a_declined_or_faulty_package_offers_no_approval(desk, page, review):
    propose(page, "submit_return")
    press(page, "Decline")
    page.reload()
    assert not page.get_by_role("button", name="Approve with").count()
    edit(desk, review.return_id, "C1.3", "")
    page.goto(f"/returns/{review.return_id}")
    press(page, "Review and approve")
    propose(page, "submit_return")
    assert "blocking error" in says(page, "#error")
    assert not page.get_by_role("button", name="Approve with").count()


def test_an_outcome_is_corrected_by_a_person_and_never_by_the_executor(desk, page, review):
    do(page, "submit_return", "123")
    record(page, "It was done", "132")
    assert "Protocol number 132" in says(page, "section.action")
    record(page, "It was not done")
    [action] = desk.desk.actions.find(return_id=review.return_id)
    record_performed(desk.office.store, action.id, Reported(happened=True, reference="456"))
    page.reload()
    assert "Recorded: Not done Portal: Done 456" in says(page, "section.action")
    assert "Outcome uncertain" in says(page, "#standing")
    record(page, "It was done", "456")
    assert "Sent €" in board_row(page, review.snapshot.taxpayer)


def test_an_action_says_exactly_what_it_will_do(page, review):
    propose(page, "change_iban")
    assert "exactly what will be done" in says(page, ".reason")
    page.get_by_label("Exactly what").fill("IT60 X054 2811 1010 0000 0123 456")
    press(page, "Prepare the approval")
    assert "IT60 X054" in says(page, "section.action")


def test_a_joint_sending_stands_for_both_spouses_even_once_separated(desk, page, review):
    spouse, office = owing(desk), desk.office
    office.returns.join(review.return_id, office.clients.of_return(spouse.return_id).id, "anna")
    for return_id in (review.return_id, spouse.return_id):
        settle(office, return_id)
    accept_all(office)
    page.goto(f"/reviews/{office.reviews.freeze(spouse.return_id, 'anna').id}")
    do(page, "submit_return")
    assert "Sent €" in board_row(page, spouse.snapshot.taxpayer)
    office.returns.separate(review.return_id, "anna")
    assert refusal(desk, ActionKind.SUBMIT_RETURN, spouse.return_id) == "already_sent"
