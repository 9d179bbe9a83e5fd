from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import delete, func, select, update

from bozza.approval.execution import NotPerformed, SignOff, is_map_verified, void_after_restore
from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import ActionKind
from bozza.store.tables.approvals import ActionRow, GrantRow
from bozza.store.tables.audit import AuditRow
from bozza.store.tables.returns import ReturnRow
from tests.support.authenticator import PRESENT, Authenticator
from tests.support.office import accept_all
from tests.support.refusals import refused


def test_intent_is_recorded_before_the_one_effect(desk):
    done = desk.execute(desk.approve())
    assert (done.status, done.reference, desk.ledger) == ("done", "26-0001", ["uncertain"])
    assert desk.propose(ActionKind.SUBMIT_RETURN) == done
    with desk.store.reading() as session:
        events = session.scalars(select(AuditRow.event).order_by(AuditRow.number)).all()
    assert events[-3:] == ["action.approved", "action.intended", "action.done"]


def test_a_changed_snapshot_voids_the_grant_for_good(desk):
    grant = desk.approve()
    desk.add_paper()
    with refused("snapshot_changed"):
        desk.execute(grant)
    with refused("approval_used"):
        desk.execute(grant)


def test_other_action(desk):
    ticket, options = desk.challenge()
    with refused("wrong_action"):
        desk.approvals.approve(desk.propose(ActionKind.RESET_RETURN).id, "anna", ticket, desk.passkey.get(options))
    with refused("wrong_action"):
        desk.execute(desk.approve(desk.propose(ActionKind.SIGN_OFF)))


def test_expired(desk, later):
    grant, (ticket, options) = desk.approve(), desk.challenge()
    later(5)
    with refused("approval_expired"):
        desk.execute(grant)
    with refused("approval_expired"):
        desk.approvals.approve(desk.action.id, "anna", ticket, desk.passkey.get(options))
    assert desk.execute(desk.approve()).status == "done"


def test_replayed(desk):
    ticket, options = desk.challenge()
    answer = desk.passkey.get(options)
    desk.approvals.approve(desk.action.id, "anna", ticket, answer)
    with refused("approval_used"):
        desk.approvals.approve(desk.action.id, "anna", ticket, answer)
    with refused("approval_invalid"):
        desk.approvals.approve(desk.action.id, "anna", desk.challenge().ticket, answer)


def test_used_twice_at_once(desk):
    with ThreadPoolExecutor(8) as pool:
        runs = [pool.submit(desk.execute, grant) for grant in [desk.approve(), desk.approve()] * 4]
    assert sum(isinstance(run.exception(), BozzaError) for run in runs) == 7
    assert len(desk.ledger) == 1


@pytest.mark.parametrize("how", [{"origin": "http://localhost:9999"}, {"flags": PRESENT}])
def test_other_origin_or_unverified_user(desk, how):
    with refused("approval_invalid"):
        desk.approve(**how)


def test_unaccepted_evidence_is_refused_on_the_record(desk):
    desk.add_paper()
    with refused("unaccepted_evidence"):
        desk.approve(desk.propose(ActionKind.SUBMIT_RETURN))
    with desk.store.reading() as session:
        entry = session.scalars(select(AuditRow).filter_by(event="approval.refused")).one()
    assert (entry.actor, entry.details["code"]) == ("anna", "unaccepted_evidence")


def test_a_grant_row_written_straight_into_the_database(desk):
    genuine = desk.approve()
    with desk.store.writing() as session:
        signed = session.get(GrantRow, genuine).signed
        for name, text in {"empty": "{}", "copied": signed, "edited": signed.replace(genuine, "edited")}.items():
            session.add(GrantRow(id=name, action_id=desk.action.id, status="issued", signed=text))
    for name, code in {"empty": "approval_invalid", "copied": "wrong_action", "edited": "approval_invalid"}.items():
        with refused(code):
            desk.execute(name)
    assert not desk.ledger


def test_five_failures_lock_for_a_time(desk, later):
    genuine, desk.passkey = desk.passkey, Authenticator()
    for answer in ("", "[]", "{}", '{"id": 1}', desk.passkey.get(desk.challenge().options)):
        with refused("approval_invalid"):
            desk.approvals.approve(desk.action.id, "anna", desk.challenge().ticket, answer)
    desk.passkey = genuine
    with refused("approval_locked"):
        desk.approve()
    later(15)
    assert desk.execute(desk.approve()).status == "done"


def test_a_crash_is_uncertain_until_a_person_reconciles_it(desk):
    grant, desk.failure = desk.approve(), SystemExit()
    with pytest.raises(SystemExit):
        desk.execute(grant)
    with refused("approval_used"):
        desk.execute(grant)
    desk.failure = None
    desk.add_paper()
    accept_all(desk.office)
    again = desk.propose(ActionKind.SUBMIT_RETURN)
    with refused("action_uncertain"):
        desk.approve(again)
    desk.approvals.record_outcome(desk.action.id, "anna", happened=False)
    assert desk.execute(desk.approve(again)).status == "done"


@pytest.mark.parametrize(("error", "status"), [(NotPerformed, "failed"), (BozzaError, "uncertain")])
def test_only_a_certain_failure_is_a_failure(desk, error, status):
    desk.failure = error("portal_failed", "")
    assert desk.execute(desk.approve()).status == status


def test_declining_stops_a_grant(desk):
    grant = desk.approve()
    desk.approvals.decline(desk.action.id, "anna")
    with refused("action_closed"):
        desk.execute(grant)


def test_a_map_stays_verified_under_its_own_hash_only(desk, later):
    action = desk.actions.propose_map("a" * 64, [], "terminal")
    assert not is_map_verified(desk.store, "a" * 64)
    desk.execute(desk.approve(action), SignOff())
    later(1000)
    assert is_map_verified(desk.store, "a" * 64)
    with desk.store.writing() as session:
        session.execute(update(ActionRow).filter_by(id=action.id).values(subject="b" * 64))
    assert not is_map_verified(desk.store, "b" * 64)


def test_a_restore_voids_grants(desk):
    grant = desk.approve()
    void_after_restore(desk.store, "terminal")
    assert desk.actions.get(desk.action.id).status == "uncertain"
    with refused("approval_used"):
        desk.execute(grant)


def test_erasing_a_return_erases_its_actions_and_grants(desk):
    desk.approve()
    with desk.store.writing() as session:
        session.execute(delete(ReturnRow))
        assert session.scalar(select(func.count(GrantRow.id))) == 0
    assert desk.actions.find() == []
