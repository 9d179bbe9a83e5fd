"""Edits with receipts, and what happens after an approval."""

import pytest
from starlette.responses import JSONResponse

from bozza.connectors.portal.dispatch import dispatch
from bozza.connectors.portal.service import propose_verification
from bozza.core.errors import BozzaError
from bozza.demo.portal.agency import USER
from bozza.demo.portal.naming import USUAL
from bozza.drafts.action_kinds import ActionKind
from tests.support.refusals import refused


@pytest.fixture
def quadri():
    return "E"


def test_a_save_that_fails_with_only_a_banner_is_uncertain_and_locks_the_draft(practice, joined):
    edit = (joined.return_id, "E1.2", "0", joined.portal.read(joined.return_id).version)
    with refused("draft_mutation_uncertain"):
        joined.editor.type_in(*edit)
    with refused("draft_mutation_uncertain"):
        joined.editor.type_in(*edit)
    assert practice.requests.count(("POST", practice.naming.api)) == 1
    assert joined.editor.settle(joined.return_id) is False


def test_the_persons_turn_voids_receipts_and_grants(practice, window, joined):
    edited = joined.editor.type_in(joined.return_id, "E21", "500", joined.portal.read(joined.return_id).version)
    grant = joined.approve(joined.propose())
    window.take_back()
    window.hand_over()
    with refused("identity_changed"):
        joined.editor.revert(edited.receipt, edited.draft.version)
    with refused("snapshot_changed"):
        dispatch(joined.home, grant)
    assert practice.agency.ledger == []


@pytest.mark.parametrize("quadri", ["BCE"])
def test_a_cell_changed_in_the_portal_after_approval_voids_the_grant(practice, joined):
    grant = joined.approve(joined.propose())
    practice.draft["E1.2"] = "311"
    with refused("snapshot_changed"):
        dispatch(joined.home, grant)
    practice.draft["E1.2"] = "310"
    with refused("approval_used"):
        dispatch(joined.home, grant)
    assert practice.agency.ledger == []


def test_a_grant_lets_one_request_through_however_many_the_page_makes(practice, joined):
    practice.add_script(
        "addEventListener('click', ({target}) => target.id === 'btn-conferma'"
        " && ['stampa', 'f24', 'invia', 'invia'].forEach((action) => act(action)), true)"
    )
    assert dispatch(joined.home, joined.approve(joined.propose())).action.status == "done"
    assert [(effect.action, effect.taxpayer) for effect in practice.agency.ledger] == [("invia", USER)]


def test_a_connection_lost_after_the_effect_is_unknown_and_nobody_sends_again(practice, joined):
    def hang_up(effect):
        for connection in list(practice.server.server_state.connections):
            connection.transport.abort()

    # A read just before the send leaves a used connection, on which Chromium would repeat a failed request.
    practice.add_script(
        "addEventListener('click', () => { const read = new XMLHttpRequest();"
        "read.open('GET', site.api + '/utente', false); read.send() }, true)"
    )
    practice.agency.on_effect = hang_up
    grant = joined.approve(joined.propose())
    outcome = dispatch(joined.home, grant)
    assert (outcome.action.status, outcome.trouble.code) == ("uncertain", "outcome_unknown")
    with refused("approval_used"):
        dispatch(joined.home, grant)
    assert len(practice.agency.ledger) == 1


@pytest.mark.parametrize(
    ("route", "answer", "status", "code"),
    [
        (("POST", USUAL.api), JSONResponse({"ok": True}), "uncertain", "outcome_unknown"),
        (("GET", f"{USUAL.pages}/invio"), JSONResponse({}, 404), "failed", "portal_changed"),
    ],
)
def test_a_send_without_a_receipt_is_never_called_done(practice, joined, route, answer, status, code):
    practice.answers[route] = answer
    outcome = dispatch(joined.home, joined.approve(joined.propose()))
    assert (outcome.action.status, outcome.action.reference, outcome.trouble.code) == (status, None, code)


def test_with_an_unverified_map_the_person_gets_the_window_to_press_send(practice, window, workspace):
    workspace.verify(window.map.model_copy(update={"notes": "Approving another map does not count."}))
    details = [line.en for line in propose_verification(workspace.office.store, window.map).details]
    assert "Only saves the draft: POST /PrecomWeb/api/dichiarazione azione=salva campi=*" in details
    with workspace.joined_to(window):
        with pytest.raises(BozzaError, match="only reads"):
            workspace.portal.write(workspace.return_id, "E21", 500, 0)
        outcome = dispatch(workspace.home, workspace.approve(workspace.propose()))
    assert (outcome.action.status, outcome.trouble.code) == ("uncertain", "handed_to_person")
    assert (window.driver, window.page.url) == ("person", window.map.origin + window.map.send.path)
    assert practice.agency.ledger == []


def test_a_grant_for_another_action_does_not_send_the_return(practice, joined):
    outcome = dispatch(joined.home, joined.approve(joined.propose(ActionKind.RESET_RETURN)))
    assert outcome.trouble.code == "handed_to_person"
    assert practice.agency.ledger == []
