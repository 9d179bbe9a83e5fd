from datetime import timedelta

import pytest

from bozza.approval.approvals import Approvals
from bozza.approval.execution import execute
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Actions
from bozza.store.columns import now
from tests.support.authenticator import ORIGIN, Authenticator
from tests.support.office import accept_all, add_paper, cu, office_at, start_return


class Sitting:
    """An operator at the desk with one action to approve, and an executor that keeps a ledger."""

    kinds, provider, failure = frozenset({ActionKind.SUBMIT_RETURN}), None, None

    def __init__(self, office):
        self.office, self.store, self.reviews, self.ledger = office, office.store, office.reviews, []
        self.actions, self.approvals = Actions(self.store), Approvals(self.store, self.reviews)
        self.return_id = start_return(office)
        accept_all(office)
        self.action = self.propose(ActionKind.SUBMIT_RETURN)

    def add_paper(self):
        add_paper(self.office, self.office.returns.view(self.return_id).client_id, cu(employer_tax_code="00488410010"))

    def propose(self, kind):
        return self.actions.propose(kind, self.reviews.freeze(self.return_id, "assistant"), "assistant")

    def challenge(self, action=None):
        action = action or self.action
        return self.approvals.challenge(action.id, action.sha256, "anna", ORIGIN)

    def approve(self, action=None, **how):
        ticket, options = self.challenge(action)
        return self.approvals.approve((action or self.action).id, "anna", ticket, self.passkey.get(options, **how))

    def execute(self, grant_id, executor=None):
        return execute(self.store, self.reviews, grant_id, executor or self)

    def perform(self, action, review):
        self.ledger.append(self.actions.get(action.id).status)
        if self.failure:
            raise self.failure
        return "26-0001"


@pytest.fixture
def office(tmp_path, database_url):
    with office_at(tmp_path, database_url=database_url) as opened:
        yield opened


@pytest.fixture
def store(office):
    return office.store


@pytest.fixture
def unenrolled(office):
    return Sitting(office)


@pytest.fixture
def desk(unenrolled):
    unenrolled.passkey = Authenticator().enrol(unenrolled.store, "anna")
    return unenrolled


@pytest.fixture
def later(monkeypatch):
    def move(minutes):
        for module in ("attempts", "credentials", "codes", "execution"):
            monkeypatch.setattr(f"bozza.approval.{module}.now", lambda: now() + timedelta(minutes=minutes))

    return move
