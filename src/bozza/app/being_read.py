"""How many of some clients' files are still being read."""

from collections.abc import Collection

from sqlalchemy import func, select

from bozza.store.store import Store
from bozza.store.tables.papers import FileRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import UNFINISHED


def being_read(store: Store, client_ids: Collection[str]) -> int:
    query = select(func.count()).select_from(FileRow).join(RunRow)
    with store.reading() as session:
        return session.scalar(query.where(FileRow.client_id.in_(client_ids), RunRow.status.in_(UNFINISHED))) or 0
