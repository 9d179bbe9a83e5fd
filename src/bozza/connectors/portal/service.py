"""The window joined to a workspace: everything that it offers on its socket."""

from collections.abc import Callable

from bozza.approval.execution import execute, is_map_verified
from bozza.connectors.portal.check import check_map
from bozza.connectors.portal.client import PROVIDER
from bozza.connectors.portal.dispatch import Dispatched
from bozza.connectors.portal.draft import Owner, PortalDraft
from bozza.connectors.portal.executor import PortalExecutor
from bozza.connectors.portal.link import Operations
from bozza.connectors.portal.maps import Download, PortalMap
from bozza.connectors.portal.window import Window
from bozza.core.model import Problem
from bozza.drafts.actions import Action, Actions
from bozza.drafts.office import Office
from bozza.i18n import tr
from bozza.store.store import Store, found
from bozza.store.tables.returns import ReturnRow
from bozza.store.values import Arrival

_FILE_NAMES: dict[Download, str] = {"prefilled": "precompilata", "health_expenses": "spese sanitarie"}
_MAP = tr("Map {name} of {origin}: {pages} pages, {cells} cells.")
_READS = tr("Changes nothing: {route}")
_SAVES = tr("Only saves the draft: {route}")
_SENDS = tr("Sends, and needs an approval to pass: {route}")


class PortalService:
    """`tell` speaks to the person at the window."""

    def __init__(self, office: Office, window: Window, tell: Callable[[str], object]) -> None:
        self._office = office
        self._tell = tell
        self.draft = PortalDraft(
            window, office.form.parse_cell, self._owner_of, lambda: is_map_verified(office.store, window.map.sha256)
        )

    @property
    def operations(self) -> Operations:
        """None of them navigates, clicks, runs a script or changes who drives."""
        return {
            "session": self.draft.session,
            "read": self.draft.read,
            "write": self.draft.write,
            "download": self._download,
            "check": lambda: check_map(self.draft.window),
            "execute": self._execute,
        }

    def _download(self, declaration_id: str) -> str:
        inbox, declaration = self._office.inbox, self._declaration(declaration_id)
        arrivals = {kind: Arrival(name=f"{name} {declaration.year}") for kind, name in _FILE_NAMES.items()}
        files = self.draft.download(declaration_id).items()
        return inbox.bundle(
            [inbox.receive(data, arrivals[kind], PROVIDER, PROVIDER, declaration.client_id) for kind, data in files]
        )

    def _execute(self, grant_id: str) -> Dispatched:
        executor = PortalExecutor(self.draft)
        # No edit may come between reading the return again and sending it.
        with self.draft.lock:
            action = execute(self._office.store, self._office.reviews, grant_id, executor)
        trouble = executor.trouble
        self._tell(trouble.message if trouble else "The return was sent. Its protocol number is on the desk.")
        return Dispatched(action=action, trouble=Problem.of(trouble) if trouble else None)

    def _declaration(self, declaration_id: str) -> ReturnRow:
        with self._office.store.reading() as session:
            return found(session, ReturnRow, declaration_id)

    def _owner_of(self, declaration_id: str) -> Owner:
        declaration = self._declaration(declaration_id)
        return Owner(self._office.clients.get(declaration.client_id).person.tax_code or "", declaration.year)


def propose_verification(store: Store, portal_map: PortalMap) -> Action | None:
    """Put a map that could write before the desk, unless it is verified. It lists every request that it would allow."""
    if not (portal_map.saves or portal_map.send) or is_map_verified(store, portal_map.sha256):
        return None
    cells = sum(len(page.cells) for page in portal_map.pages)
    details = [
        _MAP.format(name=portal_map.name, origin=portal_map.origin, pages=len(portal_map.pages), cells=cells),
        *(_SAVES.format(route=route) for route in portal_map.saves),
        *([_SENDS.format(route=portal_map.send.request)] if portal_map.send else []),
        *(_READS.format(route=route) for route in portal_map.reads),
    ]
    return Actions(store).propose_map(portal_map.sha256, details, PROVIDER)
