from concurrent.futures import ThreadPoolExecutor

import pytest

from bozza.drafts.action_kinds import DESCRIBED, ActionKind
from tests.desk.approving import AS_SCRIPT, PASSPHRASE, enrol_passphrase, form_of, ready_review, said, with_passkey
from tests.support.authenticator import Authenticator
from tests.support.desk import html, running_desk, text
from tests.support.office import start_return

pytestmark = pytest.mark.usefixtures("unclear_rates")


@pytest.fixture
def review(desk):
    return ready_review(desk)


@pytest.fixture
def passkey(desk):
    return Authenticator().enrol(desk.office.store, "anna")


@pytest.fixture
def anna(desk):
    return desk.client()


@pytest.fixture
def page(anna, review, passkey):
    return anna.get(f"/reviews/{review.id}")


def states(desk):
    return [(action.kind, action.status) for action in desk.desk.actions.find()]


def signed(desk, anna, page, passkey):
    """The address and values of a sign-off that is ready to post."""
    address, values = form_of(page, "/sign-off")
    asked = anna.post(address, data=values | {"step": "options"}, headers=AS_SCRIPT).json()
    return address, values | {"ticket": asked["ticket"], "answer": passkey.get(asked["options"], desk.url)}


def test_evidence_is_accepted_and_the_proposal_approved_in_one_sitting(tmp_path, database_url):
    with running_desk(tmp_path, database_url=database_url) as desk:
        office, anna = desk.office, desk.client()
        enrol_passphrase(desk)
        return_id = start_return(office)
        office.returns.answer(return_id, "domicile.rate", "0.8", "assistant", confirmed=False)
        first = office.reviews.freeze(return_id, "assistant")
        action = desk.desk.actions.propose(ActionKind.SIGN_OFF, first, "assistant")
        early = anna.send_form(f"/approvals/{action.id}/approve", seen=action.sha256, answer=PASSPHRASE)
        assert "not accepted" in said(early, "error")
        page = anna.get(html(anna.get("/approvals")).xpath("//td/a/@href")[0])
        assert not html(page).xpath("//input[@name='answer']")
        page = anna.submit(anna.submit(page, "/papers"), "/answers/accept")
        page = anna.submit(page, "/approve", answer=PASSPHRASE)
        assert "Proposed by the assistant" in text(page)
        assert "Approved by anna" in text(page)
        assert states(desk) == [("sign_off", "done"), ("sign_off", "superseded")]
        assert said(anna.get(f"/reviews/{first.id}"), "outdated")
        assert "Nothing to approve" in text(anna.get("/approvals"))
        assert "Mario Rossi" in text(anna.get("/approvals?show=closed"))


def test_the_address_of_a_package_is_no_credential(desk, review):
    for path in (f"/reviews/{review.id}", f"/reviews/{review.id}/report", f"/returns/{review.return_id}"):
        answer = desk.stranger().get(path)
        assert (answer.url.path, "Rossi" in answer.text) == ("/sign-in", False)


@pytest.mark.parametrize(
    ("headers", "changes", "code"),
    [
        ({"origin": "http://localhost:1"}, {}, "other_origin"),
        ({"authorization": "Bearer the-assistants-token"}, {}, "people_only"),
        ({}, {"csrf": ""}, "stale_form"),
    ],
)
def test_a_good_signature_from_the_wrong_sender_approves_nothing(desk, anna, page, passkey, headers, changes, code):
    address, values = signed(desk, anna, page, passkey)
    answer = anna.post(address, data=values | changes, headers=AS_SCRIPT | headers)
    assert (answer.status_code, answer.json()["error"]["code"]) == (403, code)
    assert states(desk) == [("sign_off", "proposed")]
    anna.post(address, data=values)
    assert states(desk) == [("sign_off", "done")]


def test_a_passkey_that_signed_on_another_origin_or_for_another_operator_is_refused(desk, anna, page, passkey):
    assert "not accepted" in said(with_passkey(anna, page, "/sign-off", passkey, "http://localhost:1"), "error")
    address, values = signed(desk, anna, page, passkey)
    borrowed = desk.client("bruno").send_form(address, ticket=values["ticket"], answer=values["answer"])
    assert "not for this action" in said(borrowed, "error")
    assert states(desk) == [("sign_off", "proposed")]


def test_a_stale_page_approves_nothing_and_leads_to_the_current_package(desk, anna, review, passkey):
    desk.desk.actions.propose(ActionKind.SUBMIT_RETURN, review, "assistant")
    address, values = form_of(anna.get(f"/reviews/{review.id}"), "/approve")
    asked = anna.post(address, data=values | {"step": "options"}, headers=AS_SCRIPT).json()
    desk.office.editor("session", "bruno").type_in(review.return_id, "E1.2", "900", review.snapshot.draft.version)
    page = anna.post(
        address, data=values | {"ticket": asked["ticket"], "answer": passkey.get(asked["options"], desk.url)}
    )
    assert "has changed" in said(page, "error")
    assert "has changed" in said(anna.send_form(f"/reviews/{review.id}/sign-off", step="options"), "error")
    assert "900" in said(anna.submit(page, "/refresh"), "cell-E1.2")
    assert states(desk) == [("submit_return", "proposed"), ("submit_return", "superseded")]


def test_one_signature_posted_many_times_at_once_approves_once(desk, anna, page, passkey):
    address, values = signed(desk, anna, page, passkey)
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: anna.post(address, data=values).status_code, range(4)))
    assert sorted(answers) == [200, 422, 422, 422]
    assert states(desk) == [("sign_off", "done")]


def test_five_wrong_passphrases_lock_and_none_is_shown_back(desk, review):
    enrol_passphrase(desk)
    anna = desk.client(language="it")
    page = anna.get(f"/reviews/{review.id}")
    for _ in range(5):
        page = anna.submit(page, ("/sign-off", "/approve")[bool(states(desk))], answer="sette tigri sbagliate")
        assert ("non è stata accettata" in said(page, "error"), "tigri" in page.text) == (True, False)
    assert "Cinque tentativi" in said(anna.submit(page, "/approve", answer=PASSPHRASE), "error")
    assert states(desk) == [("sign_off", "proposed")]


def test_without_a_credential_the_page_says_where_to_get_one(anna, review):
    assert html(anna.get(f"/reviews/{review.id}")).xpath("//*[@id='sign-off']//a/@href") == ["/account"]


def test_every_kind_with_legal_effect_can_be_proposed_read_and_declined(desk, anna, page):
    kinds = [ActionKind.SUBMIT_RETURN, ActionKind.RESET_RETURN, *sorted(DESCRIBED)]
    for kind in kinds:
        page = anna.submit(page, "/actions", kind=kind, description="IT60X0542811101000000123456")
        assert kind.words.en in said(page, desk.desk.actions.find()[0].id)
    italian = html(desk.client(language="it").get("/approvals")).xpath("//td/a/text()")
    assert len(set(italian) - {kind.replace("_", " ") for kind in kinds}) == len(kinds)
    anna.submit(page, "/decline")
    assert "no longer waiting" in said(anna.submit(page, "/decline"), "error")
    assert anna.submit(page, "/actions", kind="verify_portal_map").status_code == 403


def test_what_is_done_by_hand_is_uncertain_until_its_receipt_is_recorded(desk, anna, page, passkey, review):
    page = with_passkey(anna, anna.submit(page, "/actions"), "/approve", passkey, desk.url)
    assert ("It is your turn" in text(page), states(desk)) == (True, [("submit_return", "uncertain")])
    page = anna.submit(page, "/reconcile", happened="no", reference="26052912345678901 - 000001")
    assert html(page).xpath("//input[@aria-invalid]/@value") == ["26052912345678901 - 000001"]
    page = anna.submit(page, "/reconcile", happened="yes")
    assert "Protocol number 26052912345678901 - 000001" in text(page)
    assert "This is the version that was sent" in said(anna.get(f"/returns/{review.return_id}"), "result")


def test_the_version_that_was_sent_is_the_one_to_keep_until_it_is_cancelled(desk, anna, page, passkey, review):
    def carry_out(page, kind):
        page = with_passkey(anna, anna.submit(page, "/actions", kind=kind), "/approve", passkey, desk.url)
        return anna.submit(page, "/reconcile", happened="yes")

    page = carry_out(page, "submit_return")
    anna.submit(page, "/actions", kind="submit_return")
    assert states(desk) == [("submit_return", "done")]
    desk.office.editor("session", "anna").type_in(review.return_id, "E1.2", "900", review.snapshot.draft.version)
    page = anna.get(f"/returns/{review.return_id}")
    assert form_of(page, "/dossier")[0] == f"/reviews/{review.id}/dossier"
    carry_out(anna.submit(page, "/reviews"), "cancel_return")
    page = anna.get(page.url)
    assert "The sending was cancelled" in said(page, "result")
    assert anna.submit(page, f"/returns/{review.return_id}/dossier").content.startswith(b"PK")
