"""The portal as other processes see it. It loads no browser and has no way to send."""

from pathlib import Path
from typing import Literal

from bozza.connectors.portal.link import call
from bozza.core.errors import BozzaError
from bozza.core.model import Value
from bozza.drafts.provider import DraftState, WriteRefused
from bozza.i18n import tr
from bozza.rules.dossier import Cells, CellValue

PROVIDER = "portal"


class PortalSession(Value):
    """The state of the portal's window, and who is logged in.

    `identity` is the user's masked tax code, and `delegation` that of whoever they act for.

    Until it is `taught` the portal's pages, Bozza has only the quadro that was open at the hand-over.
    """

    state: Literal["closed", "person_driving", "assistant_driving", "login_expired", "portal_changed"]
    identity: str | None = None
    delegation: str | None = None
    practice: bool | None = None
    map_sha256: str | None = None
    map_verified: bool | None = None
    taught: bool | None = None


class PortalDraftState(DraftState):
    """A draft as the portal holds it.

    `computed` are the cells that the portal works out by itself, and that nobody can edit.

    `mapped` names every cell that the map can see, filled or not. Of any other, nothing is known.
    """

    computed: Cells = {}
    mapped: tuple[str, ...] = ()


class PortalClient:
    """A `DraftProvider` whose drafts are in the open window."""

    name = PROVIDER

    def __init__(self, home: Path) -> None:
        self._home = home

    def session(self) -> PortalSession:
        try:
            return PortalSession.model_validate(call(self._home, "session"))
        except BozzaError as error:
            if error.code != "portal_closed":
                raise
        return PortalSession(state="closed")

    def read(self, declaration_id: str) -> PortalDraftState:
        return PortalDraftState.model_validate(call(self._home, "read", declaration_id=declaration_id))

    def seen(self, declaration_id: str) -> PortalDraftState:
        """For comparing only: as `read`, or on a portal that was not taught, the one quadro of the hand-over."""
        return PortalDraftState.model_validate(call(self._home, "seen", declaration_id=declaration_id))

    def download(self, declaration_id: str) -> str:
        """Have the pre-filled return and the health expenses put in the workspace. Returns the batch to follow."""
        return str(call(self._home, "download", declaration_id=declaration_id))

    def write(self, declaration_id: str, field: str, value: CellValue | None, expected_version: int) -> None:
        call(
            self._home,
            "write",
            declaration_id=declaration_id,
            field=field,
            value=value,
            expected_version=expected_version,
        )


class Seen:
    """A `DraftProvider` of a draft that has been read already, and may be only a part of the return."""

    name = PROVIDER

    def __init__(self, state: PortalDraftState) -> None:
        self._state = state

    def read(self, declaration_id: str) -> PortalDraftState:
        return self._state

    def write(self, declaration_id: str, field: str, value: CellValue | None, expected_version: int) -> None:
        raise WriteRefused("field_not_in_portal", tr("This is only a reading."))
