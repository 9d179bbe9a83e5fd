"""From the desk to the practice portal's ledger, through the window's socket."""

import pytest

from bozza.connectors.portal.link import offering
from bozza.connectors.portal.service import PortalService, propose_verification
from bozza.connectors.portal.window import Window
from bozza.demo.portal.agency import USER
from tests.desk.approving import ready_review, said, send, with_passkey
from tests.support.authenticator import Authenticator
from tests.support.desk import text
from tests.support.office import cu
from tests.support.portal import headless_browser, log_in, practice_portal


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with practice_portal() as practice, Window(practice.map, headless_browser(tmp_path_factory.mktemp("b"))) as window:
        log_in(window)
        window.hand_over()
        yield practice, window


@pytest.fixture
def practice(portal):
    yield portal[0]
    portal[0].reset()


@pytest.fixture
def anna(desk):
    client, passkey = desk.client(), Authenticator().enrol(desk.office.store, "anna")
    client.approve = lambda page: with_passkey(client, page, "/approve", passkey, desk.url)
    return client


@pytest.fixture
def page(desk, portal, anna):
    """The portal's draft with its sending proposed, once the map has been approved on the desk."""
    window, told = portal[1], []
    review = ready_review(desk, cu(USER, box_1="28500.00", box_21="3550.00", box_22="420.00"), tax_code=USER)
    with offering(desk.desk.home, PortalService(desk.office, window, told.append).operations, told.append):
        page = anna.get(f"/approvals/{propose_verification(desk.office.store, window.map).id}")
        assert ("Only saves the draft: POST" in text(page), desk.desk.portal.session().map_verified) == (True, False)
        anna.approve(page)
        assert desk.desk.portal.session().map_verified
        page = send(anna, anna.get(f"/returns/{review.return_id}"), "/reviews", {"provider": "portal"})
        yield anna.submit(page, "/actions", kind="submit_return")


def test_an_approval_on_the_desk_sends_exactly_once(desk, practice, anna, page):
    assert "C10 Regional surcharge withheld 414 420" in said(page, "unlike")
    assert practice.agency.ledger == []
    receipt = anna.approve(page)
    assert anna.submit(page, "/approve", step="options").status_code == 422
    [effect] = practice.agency.ledger
    assert (effect.action, effect.taxpayer) == ("invia", USER)
    assert f"Protocol number {effect.protocol}" in text(receipt)
    assert "Practice done. Nothing reached the tax agency" in text(receipt)
    assert "Ready" in said(anna.get("/"), "board")

    practice.draft["E1.2"] = "311"
    back = anna.get(f"/returns/{desk.desk.actions.find()[0].return_id}")
    assert "nothing has been filed" in said(back, "standing")
    again = anna.submit(send(anna, back, "/reviews", {"provider": "portal"}), "/actions", kind="submit_return")
    assert ("has been sent already" in said(again, "error"), len(practice.agency.ledger)) == (True, 1)
    desk.desk.actions.forget_practice()
    assert anna.submit(again, "/actions", kind="submit_return").is_success


def test_a_change_in_the_portal_stops_the_approval(practice, anna, page):
    practice.draft["E1.2"] = "311"
    refused = anna.submit(page, "/approve", step="options")
    assert "has changed" in said(refused, "error")
    reloaded = anna.get(page.url)
    assert said(reloaded, "outdated")
    assert "/approve" not in reloaded.text
    assert "311" in said(anna.submit(refused, "/refresh"), "cell-E1.2")
    assert practice.agency.ledger == []


def test_an_unknown_outcome_is_shown_and_a_person_settles_it(desk, practice, anna, page):
    def hang_up(effect):
        for connection in list(practice.server.server_state.connections):
            connection.transport.abort()

    practice.agency.on_effect = hang_up
    page = anna.approve(page)
    assert "Bozza will not try again" in text(page)
    assert "Outcome to check" in text(anna.get("/approvals"))
    [effect] = practice.agency.ledger
    anna.submit(page, "/reconcile", happened="yes", reference=effect.protocol)
    sent = desk.desk.actions.find()[0]
    assert (sent.status, sent.reference, len(practice.agency.ledger)) == ("done", effect.protocol, 1)
