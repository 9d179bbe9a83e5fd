"""Where a draft lives: in the workspace, or in the tax agency's portal."""

from typing import Protocol

from bozza.core.errors import BozzaError
from bozza.core.model import Value
from bozza.rules.dossier import Cells, CellValue


class DraftState(Value):
    """A draft's cells at one version.

    `version` rises by one with each write. `identity` and `delegation` are masked.

    `login` is opaque and changes with each login or change of user, which voids earlier receipts.
    `map_sha256` is the hash of the portal map through which the draft was read; `practice`: that is no real one.
    """

    declaration_id: str
    provider: str
    version: int
    cells: Cells
    identity: str
    delegation: str | None = None
    login: str | None = None
    map_sha256: str | None = None
    synthetic_data: bool = False
    practice: bool = False


class WriteRefused(BozzaError):
    """The provider is certain that nothing was written."""


class DraftProvider(Protocol):
    """Reads and writes drafts where they live."""

    @property
    def name(self) -> str: ...

    def read(self, declaration_id: str) -> DraftState: ...

    def write(self, declaration_id: str, field: str, value: CellValue | None, expected_version: int) -> None:
        """Set one cell, or empty it. Any failure other than `WriteRefused` means that it may have been written."""
