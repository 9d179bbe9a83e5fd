"""The return in the open window, as a draft with versions."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from bozza.connectors.portal.client import PROVIDER, PortalDraftState, PortalSession
from bozza.connectors.portal.glimpse import Glimpse
from bozza.connectors.portal.maps import Download, FormPage
from bozza.connectors.portal.visit import Sight, Visit, changed
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.core.hashing import new_id
from bozza.core.identifiers import mask
from bozza.drafts.provider import WriteRefused
from bozza.i18n import tr
from bozza.rules.dossier import Cells, CellValue


class Owner(NamedTuple):
    """Whose return a declaration is, and for which tax year."""

    taxpayer: str
    year: int


class PortalDraft:
    """The portal keeps no version, so this counts: one for each write, and one whenever a page is found changed.

    A change in any field counts, also in one that is no cell. Hold `lock` to do several things with none between.
    """

    name = PROVIDER

    def __init__(
        self,
        window: Window,
        parse_cell: Callable[[str, str], CellValue],
        owner_of: Callable[[str], Owner],
        is_verified: Callable[[], bool],
    ) -> None:
        self.window = window
        self.is_verified = is_verified
        self.lock = threading.RLock()
        self._map = window.map
        self._parse_cell = parse_cell
        self._owner_of = owner_of
        self._version = 0
        self._pages_seen: dict[str, dict[str, str]] = {}
        self._present: tuple[int, tuple[str, ...]] | None = None
        self._login = new_id("login")

    def session(self) -> PortalSession:
        about_map = PortalSession(
            state="assistant_driving",
            practice=self._map.is_practice,
            map_sha256=self._map.sha256,
            map_verified=self.is_verified(),
            taught=bool(self._map.pages),
        )
        if not self._map.pages:
            people = self.window.glimpse.people if self.window.glimpse else ()
            state = "assistant_driving" if self.window.driver == "assistant" else "person_driving"
            return about_map.model_copy(update={"state": state, **(_masked(people) if people else {})})
        try:
            with self.lock:
                people = self.window.visit(lambda visit: self._look(visit, self._first_page())).people
        except BozzaError as error:
            if error.code not in ("person_driving", "login_expired", "portal_changed"):
                raise
            return about_map.model_copy(update={"state": error.code})
        return about_map.model_copy(update=_masked(people))

    def read(self, declaration_id: str) -> PortalDraftState:
        owner = self._owner_of(declaration_id)
        with self.lock:
            return self.window.visit(lambda visit: self._read(visit, declaration_id, owner))

    def seen(self, declaration_id: str, is_cell: Callable[[str], bool]) -> PortalDraftState:
        """The whole return or, with a map that knows no page, the quadro that was open at the hand-over."""
        if self._map.pages:
            return self.read(declaration_id)
        glimpse = self.glimpse()
        self._check_owner(glimpse.people, self._owner_of(declaration_id))
        cells, computed, mapped = glimpse.cells(is_cell, self._parse_cell)
        about = {"declaration_id": declaration_id, "provider": PROVIDER, "version": 0, **_masked(glimpse.people)}
        return PortalDraftState.model_validate(about | {"cells": cells, "computed": computed, "mapped": mapped})

    def glimpse(self) -> Glimpse:
        if self.window.driver != "assistant":
            raise BozzaError("person_driving", tr("The person is driving. Press Enter in the portal's terminal."))
        if not (self.window.glimpse and self.window.glimpse.people):
            raise BozzaError(
                "no_quadro_open",
                tr(
                    "The open page showed no quadro with a tax code. Take the window back, open a quadro of the "
                    "ordinary 730, and hand it over again."
                ),
            )
        return self.window.glimpse

    def is_same_login(self, sight: Sight) -> bool:
        """Whether a page belongs to the login that was last read."""
        return (self.window.turn, sight.people) == self._present

    async def _read(self, visit: Visit, declaration_id: str, owner: Owner) -> PortalDraftState:
        self._first_page()
        sights = [await self._look(visit, page, owner) for page in self._map.pages]
        seen = {page.path: sight.values for page, sight in zip(self._map.pages, sights, strict=True)}
        if self._pages_seen and seen != self._pages_seen:
            self._version += 1
        self._pages_seen = seen
        cells: Cells = {}
        computed: Cells = {}
        for page in self._map.pages:
            cells |= self._cells(page.cells, seen[page.path])
            computed |= self._cells(page.computed, seen[page.path])
        return PortalDraftState(
            declaration_id=declaration_id,
            provider=PROVIDER,
            version=self._version,
            cells=cells,
            computed=computed,
            mapped=tuple(cell for page in self._map.pages for cell in (*page.cells.values(), *page.computed.values())),
            login=self._login,
            map_sha256=self._map.sha256,
            practice=self._map.is_practice,
            **_masked(sights[-1].people),
        )

    def write(self, declaration_id: str, field: str, value: CellValue | None, expected_version: int) -> None:
        visits: list[Visit] = []

        async def edit(visit: Visit) -> None:
            visits.append(visit)
            sight = await self._look(visit, page, owner)
            if expected_version != self._version or sight.values != self._pages_seen.get(page.path):
                raise BozzaError("version_conflict", tr("The return in the portal has changed. Read it again."))
            await visit.fill(name, text)
            await visit.save(page)

        with self.lock:
            try:
                page, name = self._place(field)
                text, owner = self._as_typed(field, value), self._owner_of(declaration_id)
                self.window.visit(edit)
            except BozzaError as error:
                if visits and visits[0].released:
                    raise
                raise WriteRefused(error.code, error.text) from None
            finally:
                if visits and visits[0].released:
                    self._version, self._pages_seen = self._version + 1, {}

    def download(self, declaration_id: str) -> dict[Download, bytes]:
        owner = self._owner_of(declaration_id)
        if not self._map.downloads:
            raise BozzaError(
                "no_portal_downloads", tr("The portal map lists no download. Download the files yourself.")
            )

        async def fetch(visit: Visit) -> dict[Download, bytes]:
            await self._look(visit, self._first_page(), owner)
            return {kind: await visit.download(path) for kind, path in self._map.downloads.items()}

        with self.lock:
            return self.window.visit(fetch)

    async def _look(self, visit: Visit, page: FormPage, owner: Owner | None = None) -> Sight:
        """Read a page, and start a new login if it shows other people or the person has had the window since."""
        try:
            sight = await visit.read(page)
        except BozzaError as error:
            if error.code == "login_expired":
                self._present = None
            raise
        if not self.is_same_login(sight):
            self._present, self._login = (self.window.turn, sight.people), new_id("login")
            self._version, self._pages_seen = self._version + bool(self._pages_seen), {}
        if owner:
            self._check_owner(sight.people, owner)
        return sight

    def _check_owner(self, people: tuple[str, ...], owner: Owner) -> None:
        if owner != Owner(people[-1], self._map.year):
            raise BozzaError(
                "wrong_taxpayer",
                tr(
                    "The portal shows the {shown_year} return of {shown}, and this one is the {year} return of "
                    "{owner}. Take the window back and use Cambia utenza."
                ).format(
                    shown_year=self._map.year, shown=mask(people[-1]), year=owner.year, owner=mask(owner.taxpayer)
                ),
            )

    def _first_page(self) -> FormPage:
        if not self._map.pages:
            raise BozzaError(
                "portal_not_taught",
                tr(
                    "Bozza does not know the portal's pages, so it can only compare the open quadro. For more: "
                    "`bozza portal learn`."
                ),
            )
        return self._map.pages[0]

    def _cells(self, fields: dict[str, str], values: dict[str, str]) -> Cells:
        """Only what the form accepts as a value gets through: no text of the page's own."""
        cells = {}
        for name, cell in fields.items():
            try:
                if values[name]:
                    cells[cell] = self._parse_cell(cell, values[name])
            except BozzaError:
                what = tr("the field {name!r} holds something that {cell} cannot be")
                raise changed(what.format(name=name, cell=cell)) from None
        return cells

    def _place(self, cell: str) -> tuple[FormPage, str]:
        """The page and the field of a cell that may be written."""
        if not self.is_verified():
            raise BozzaError("map_unverified", tr("This portal map only reads until it is approved on the desk."))
        for page in self._map.pages:
            if page.save_button and (names := [name for name, each in page.cells.items() if each == cell]):
                return page, names[0]
        raise BozzaError(
            "field_not_in_portal",
            tr("The portal map has no field to type {cell} into. Enter it yourself.").format(cell=cell),
        )

    def _as_typed(self, cell: str, value: CellValue | None) -> str:
        return "" if value is None else str(self._parse_cell(cell, str(value))).replace(".", ",")


def _masked(people: tuple[str, ...]) -> dict[str, str]:
    return {"identity": mask(people[0])} | ({"delegation": mask(people[-1])} if len(people) > 1 else {})
