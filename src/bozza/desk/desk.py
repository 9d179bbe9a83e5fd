"""What the pages work with."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bozza.app.client_import import Plan
from bozza.app.client_list import ClientList
from bozza.app.directory import Directory
from bozza.app.kept_board import KeptBoard
from bozza.app.operators import Operators
from bozza.app.proposal_queue import match_again
from bozza.approval.approvals import Approvals
from bozza.connectors.portal.client import PortalClient
from bozza.desk.settings import DeskSettings
from bozza.documents.reader import Reader
from bozza.drafts.actions import Action, Actions
from bozza.drafts.office import Office
from bozza.drafts.provider import DraftProvider
from bozza.intake.decisions import Decisions, OnDecision
from bozza.settings import Settings


@dataclass
class Import:
    """A list of clients that was read, and once it is imported, what that did."""

    id: str
    listed: ClientList
    done: Plan | None = None


class Desk:
    """The services and settings that every page shares.

    `reader` opens client lists. `demo_password` is shown to every visitor, so only a throwaway office has one.
    `year` fixes the tax year, for an office whose papers do not move with the calendar.
    """

    def __init__(
        self,
        office: Office,
        settings: Settings,
        reader: Reader,
        *,
        listeners: Sequence[OnDecision] = (),
        demo_password: str | None = None,
        year: int | None = None,
    ) -> None:
        self.office = office
        self.store = office.store
        self.home = settings.home
        self.url = DeskSettings().desk_url
        self.reader = reader
        self.demo_password = demo_password
        self._year = year
        self.operators = Operators(office.store)
        self.directory = Directory(office.store)
        self.board = KeptBoard(office, self.directory)
        self.decisions = Decisions(office.store, office.kinds, listeners)
        self.actions = Actions(office.store)
        self.approvals = Approvals(office.store, office.reviews)
        self.portal = PortalClient(settings.home)
        # Each operator's latest, in memory only.
        self.imports: dict[str, Import] = {}
        # Browsers share cookies among the ports of localhost, so each workspace names its own.
        self.cookie = f"bozza-{office.store.keys.digest('desk', 'cookie')[:8]}"

    @property
    def year(self) -> int:
        """The tax year being filed now."""
        years = self.office.form.years
        return self._year or max((year for year in years if year < date.today().year), default=min(years))

    def match_again(self) -> None:
        match_again(self.store, self.office.clients, self.office.kinds)

    def provider(self, name: str) -> DraftProvider | None:
        return self.portal if name == self.portal.name else None

    def provider_of(self, action: Action) -> DraftProvider | None:
        if action.review_id is None:
            return None
        return self.provider(self.office.reviews.get(action.review_id).snapshot.draft.provider)
