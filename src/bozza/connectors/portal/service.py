"""The window joined to a workspace: everything that it offers on its socket."""

from collections.abc import Callable

from bozza.approval.execution import execute, is_map_verified
from bozza.connectors.portal.check import check_map
from bozza.connectors.portal.client import PROVIDER, Seen
from bozza.connectors.portal.dispatch import Dispatched
from bozza.connectors.portal.draft import Owner, PortalDraft
from bozza.connectors.portal.executor import PortalExecutor
from bozza.connectors.portal.link import Operations
from bozza.connectors.portal.maps import Download, PortalMap
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.drafts.actions import Action, Actions
from bozza.drafts.office import Office
from bozza.drafts.portal_edits import mismatches
from bozza.i18n import Text, tr
from bozza.store.store import Store, found
from bozza.store.tables.returns import ReturnRow
from bozza.store.values import Arrival

_FILE_NAMES: dict[Download, str] = {"prefilled": "precompilata", "health_expenses": "spese sanitarie"}
_MAP = tr("Map {name} of {origin}: {pages} pages, {cells} cells.")
_READS = tr("Changes nothing: {route}")
_SAVES = tr("Only saves the draft: {route}")
_SENDS = tr("Sends, and needs an approval to pass: {route}")
_TICKS = tr("To save {path} it ticks and confirms: {controls}")
_SENT = tr("The return was sent. Its protocol number is on the desk.")
_PRACTISED = tr("The practice sending worked. Nothing reached the tax agency.")
_DIFFERS = tr("  {cell} {label}: {portal} in the portal, {papers} from the papers")
_NO_PAPER = tr("  {cell} {label}: {portal} in the portal; the papers are not enough to confirm or remove it")


class PortalService:
    """The operations that other processes may ask of the window. `tell` speaks to the person at the window."""

    def __init__(self, office: Office, window: Window, tell: Callable[[Text], object]) -> None:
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
            "seen": lambda declaration_id: self.draft.seen(declaration_id, self._is_cell),
            "write": self.draft.write,
            "download": self._download,
            "check": lambda: check_map(self.draft.window),
            "execute": self._execute,
        }

    def compare_glimpse(self) -> list[Text]:
        """For the terminal: how the quadro that was open differs from the papers of whoever it belongs to."""
        office, year = self._office, self.draft.window.map.year
        client = office.clients.with_tax_code(self.draft.glimpse().people[-1])
        ours = [each.id for each in office.returns.of_client(client.id) if each.year == year] if client else []
        if not ours:
            return [tr("This taxpayer has no draft here to compare it with. Make one with `bozza prepare`.")]
        state = self.draft.seen(ours[0], self._is_cell)
        editable = set(state.mapped) - set(state.computed)
        lines = [
            (_DIFFERS if founded else _NO_PAPER).format(
                cell=offer.field, label=office.form.label(offer.field), portal=there or "–", papers=offer.value or "–"
            )
            for offer, there, founded in mismatches(office.store, office.returns.view(ours[0], Seen(state)))
            if offer.field in editable
        ]
        summary = tr("Cells read in the open quadro: {read}. Unlike the papers: {count}.")
        return [summary.format(read=len(state.mapped), count=len(lines)), *lines]

    def _is_cell(self, name: str) -> bool:
        try:
            self._office.form.label(name)
        except BozzaError:
            return False
        return self._office.form.on_form(name)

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
        self._tell(trouble.text if trouble else _PRACTISED if self.draft.window.map.is_practice else _SENT)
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
        *(
            _TICKS.format(path=page.path, controls=", ".join(controls))
            for page in portal_map.pages
            if (controls := (*page.save_ticks, *page.save_confirms, *(["confirm()"] if page.save_asks else [])))
        ),
        *([_SENDS.format(route=portal_map.send.request)] if portal_map.send else []),
        *(_READS.format(route=route) for route in portal_map.reads),
    ]
    return Actions(store).propose_map(portal_map.sha256, details, PROVIDER)
