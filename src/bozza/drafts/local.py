"""The draft that lives in the workspace."""

from sqlalchemy.orm import Session

from bozza.core.identifiers import mask
from bozza.drafts.locks import lock_returns
from bozza.drafts.provider import DraftProvider, DraftState, WriteRefused
from bozza.i18n import tr
from bozza.rules.dossier import CellValue
from bozza.store.store import Store, found
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.returns import ReturnRow

LOCAL = "local"


def outside_draft(return_id: str, provider: DraftProvider | None) -> DraftState | None:
    """Another provider's draft. It is read before any transaction begins, because that can be slow."""
    return provider.read(return_id) if provider and provider.name != LOCAL else None


def local_state(row: ReturnRow, client: ClientRow, *, synthetic: bool) -> DraftState:
    return DraftState(
        declaration_id=row.id,
        provider=LOCAL,
        version=row.version,
        cells=row.cells,
        identity=mask(client.person.tax_code or ""),
        synthetic_data=synthetic,
    )


def set_cell(row: ReturnRow, field: str, value: CellValue | None) -> None:
    cells = row.cells | {field: value}
    row.cells = {name: each for name, each in cells.items() if each is not None}
    row.version += 1


class LocalDrafts:
    """The `DraftProvider` of the workspace."""

    name = LOCAL

    def __init__(self, store: Store) -> None:
        self._store = store

    def read(self, declaration_id: str) -> DraftState:
        with self._store.reading() as session:
            return self.state(session, found(session, ReturnRow, declaration_id))

    def write(self, declaration_id: str, field: str, value: CellValue | None, expected_version: int) -> None:
        with self._store.writing_rows() as session:
            lock_returns(session, declaration_id)
            row = found(session, ReturnRow, declaration_id)
            if row.version != expected_version:
                raise WriteRefused("version_conflict", tr("The draft has changed. Look again, then retry."))
            set_cell(row, field, value)
            # Its summary and its conflicts with the papers are now out of date.
            row.revision = -1

    def state(self, session: Session, row: ReturnRow) -> DraftState:
        return local_state(row, found(session, ClientRow, row.client_id), synthetic=self._store.synthetic)
