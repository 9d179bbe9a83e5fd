"""A workspace joined to a window, and the person who approves in it."""

from contextlib import contextmanager

from bozza.approval.approvals import Approvals
from bozza.approval.execution import SignOff, execute
from bozza.connectors.portal.client import PortalClient
from bozza.connectors.portal.link import offering
from bozza.connectors.portal.service import PortalService, propose_verification
from bozza.demo.portal.agency import USER
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Actions
from tests.support.authenticator import ORIGIN, Authenticator
from tests.support.office import accept_all, cu, office_at, start_return

OPERATOR = "anna"


class Workspace:
    """Its client is the practice portal's taxpayer, whose CU has 420 of regional surcharge where the portal has 414."""

    def __init__(self, office, home):
        self.office = office
        self.home = home
        self.portal = PortalClient(home)
        self.actions = Actions(office.store)
        self.approvals = Approvals(office.store, office.reviews)
        self.editor = office.editor("session", "assistant", self.portal)
        self.told = []
        self.return_id = start_return(
            office, cu(USER, box_1="28500.00", box_21="3550.00", box_22="420.00"), tax_code=USER
        )
        accept_all(office)
        self._passkey = Authenticator().enrol(office.store, OPERATOR)

    @contextmanager
    def joined_to(self, window):
        with offering(self.home, PortalService(self.office, window, self.told.append).operations, self.told.append):
            yield self

    def approve(self, action):
        """The grant's id."""
        challenge = self.approvals.challenge(action.id, action.sha256, OPERATOR, ORIGIN, self.portal)
        answer = self._passkey.get(challenge.options)
        return self.approvals.approve(action.id, OPERATOR, challenge.ticket, answer, self.portal)

    def verify(self, portal_map):
        grant = self.approve(propose_verification(self.office.store, portal_map))
        execute(self.office.store, self.office.reviews, grant, SignOff())

    def propose(self, kind=ActionKind.SUBMIT_RETURN):
        review = self.office.reviews.freeze(self.return_id, "assistant", self.portal)
        return self.actions.propose(kind, review, "assistant")


@contextmanager
def workspace_at(home):
    with office_at(home) as office:
        yield Workspace(office, home)
