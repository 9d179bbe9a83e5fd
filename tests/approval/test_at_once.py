from collections import Counter
from functools import partial

from bozza.approval.attempts import counted
from bozza.approval.refusals import Refusal
from bozza.drafts.action_kinds import ActionKind
from tests.support.at_once import at_once


def test_one_signature_gives_one_grant(desk):
    ticket, options = desk.challenge()
    approve = partial(desk.approvals.approve, desk.action.id, "anna", ticket, desk.passkey.get(options))
    assert Counter(at_once(desk.store, *[approve] * 3))["approval_used"] == 2


def test_two_grants_send_once(desk):
    at_once(desk.store, *(partial(desk.execute, desk.approve()) for _ in range(3)))
    assert desk.ledger == ["uncertain"]


def test_one_submission_stands_however_many_propose_it(desk):
    desk.approvals.decline(desk.action.id, "anna")
    propose = partial(desk.actions.propose, ActionKind.SUBMIT_RETURN, desk.reviews.get(desk.action.review_id), "mcp")
    assert len({action.id for action in at_once(desk.store, *[propose] * 4)}) == 1


def test_an_action_is_declined_or_carried_out_but_not_both(desk):
    decline = partial(desk.approvals.decline, desk.action.id, "bruno")
    at_once(desk.store, partial(desk.execute, desk.approve()), decline)
    assert (desk.actions.get(desk.action.id).status, len(desk.ledger)) in (("declined", 0), ("done", 1))


def test_guesses_made_together_get_no_more_tries(store):
    def guess():
        with counted(store, "anna"):
            raise Refusal("approval_invalid")

    assert Counter(at_once(store, *[guess] * 8)) == {"approval_invalid": 5, "approval_locked": 3}
