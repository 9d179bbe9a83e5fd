"""A large office's board, kept in memory: a page works out only the clients who have changed since the last."""

import sys
import threading
from collections.abc import Collection
from datetime import datetime
from itertools import permutations
from typing import Any

from sqlalchemy import bindparam, select, union, union_all
from sqlalchemy.orm import aliased

from bozza.app.board import FEW, BoardRow, board
from bozza.app.board_sheet import Chosen, Sheet, Wanted
from bozza.app.directory import Directory
from bozza.app.roll import Roll
from bozza.drafts.lifecycle import Stage
from bozza.drafts.local import LOCAL
from bozza.drafts.office import Office
from bozza.store.clock import OVERLAP, SecondsAgo
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.returns import CoupleRow, MutationRow, ReturnRow

# With more clients than this, working out the whole board for each page takes too long.
LARGE = 500
# Working out this many clients costs little more than one.
_LEFT_TO_A_PAGE = 50
_OPEN = (Stage.TO_APPROVE, Stage.UNCERTAIN)
_STAMPS = (
    select(ClientRow.id, ClientRow.changed_at),
    select(ReturnRow.client_id, ReturnRow.changed_at),
    *(
        select(ReturnRow.client_id, ActionRow.changed_at).join_from(ActionRow, ReturnRow, about == ReturnRow.id)
        for about in (ActionRow.return_id, ActionRow.spouse_return_id)
    ),
    # The many edits of the workspace's own draft stamp their return as well.
    select(ReturnRow.client_id, MutationRow.changed_at).join(ReturnRow).where(MutationRow.provider != LOCAL),
)
_CHANGES = union_all(*(each.where(each.selected_columns[1] > bindparam("since")) for each in _STAMPS))
_OTHER = aliased(ReturnRow)
# Those who file together with one of these clients, or once approved a return with them.
_PARTNERS = union(
    *(
        select(_OTHER.client_id)
        .join_from(ReturnRow, table, own == ReturnRow.id)
        .join(_OTHER, other == _OTHER.id)
        .where(ReturnRow.client_id.in_(bindparam("clients", expanding=True)))
        for table in (CoupleRow, ActionRow)
        for own, other in permutations((table.return_id, table.spouse_return_id))
    )
)


class KeptBoard:
    """The board of each year. A small office's is worked out anew for each page."""

    def __init__(self, office: Office, directory: Directory) -> None:
        self._office = office
        self._directory = directory
        self._lock = threading.Lock()
        self._sheets: dict[int, Sheet] = {}
        # For each sheet, the clients whose rows are out of date.
        self._stale: dict[int, set[str]] = {}
        self._looked_at: datetime | None = None
        self._seen: set[Any] = set()

    def choose(self, year: int, wanted: Wanted, page: int = 0, size: int = sys.maxsize) -> Chosen:
        """In a large office the counts trust each return's summary, which a worker renews within seconds."""
        with self._lock:
            if len((roll := self._directory.roll()).listings) > LARGE:
                self._look()
                chosen = self._up_to_date(year, roll).choose(wanted, page, size)
                return chosen._replace(lines=self._caught_up(chosen.lines, year, roll))
        (sheet := Sheet(roll)).put(board(self._office, roll.listings, year))
        return sheet.choose(wanted, page, size)

    def follow(self) -> None:
        """Called every so often, so that a page after a quiet hour does not have the hour's changes to work out."""
        if len(self._directory.entries()) <= LARGE:
            return
        with self._lock:
            self._look()
        for year in self._office.form.years:
            with self._lock:
                if year not in self._sheets or len(self._stale[year]) > _LEFT_TO_A_PAGE:
                    self._up_to_date(year, self._directory.roll())

    def _look(self) -> None:
        """Note whose rows have changed since the last look."""
        with self._office.store.one_query() as session:
            now = session.scalars(select(SecondsAgo(0))).one()
            since = {"since": (self._looked_at or now) - OVERLAP}
            recent: set[Any] = set(map(tuple, session.connection().execute(_CHANGES, since).all()))
        for stale in self._stale.values():
            stale.update(client_id for client_id, _ in recent - self._seen)
        self._looked_at, self._seen = now, recent

    def _up_to_date(self, year: int, roll: Roll) -> Sheet:
        if year not in self._sheets:
            self._sheets[year], self._stale[year] = Sheet(roll), set(roll.entries)
        sheet, stale = self._sheets[year], self._stale[year]
        stale |= (changed := sheet.follow(roll))
        if any(each not in roll.entries for each in changed):
            # An erasure takes others' open actions with it, and a deleted row leaves no stamp.
            stale.update(key for key, row in sheet.rows.items() if row.state in _OPEN)
        if stale:
            sheet.put(self._rows(stale, year, roll, afresh=False))
            stale.clear()
        return sheet

    def _caught_up(self, lines: list[BoardRow], year: int, roll: Roll) -> list[BoardRow]:
        """The rows that a person is about to see do not wait for the worker."""
        if not (behind := [line.client.id for line in lines if line.behind]):
            return lines
        self._sheets[year].put(self._rows(behind, year, roll, afresh=True))
        return [self._sheets[year].rows[line.client.id] for line in lines]

    def _rows(self, client_ids: Collection[str], year: int, roll: Roll, *, afresh: bool) -> list[BoardRow]:
        """With their partners'. Many are read with everyone's, so all are given."""
        if len(client_ids) > FEW:
            return board(self._office, roll.listings, year, afresh=afresh)
        with self._office.store.one_query() as session:
            partners = session.scalars(_PARTNERS, {"clients": list(client_ids)}).all()
        clients = [roll.entries[each] for each in {*client_ids, *partners} if each in roll.entries]
        return board(self._office, clients, year, afresh=afresh)
