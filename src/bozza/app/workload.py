"""How much work there is, counted over the whole office."""

from typing import NamedTuple

from sqlalchemy import func, select

from bozza.store.columns import now
from bozza.store.store import Store
from bozza.store.tables.papers import ProposalRow
from bozza.store.tables.runs import RunRow
from bozza.store.values import ProposalStatus, RunStatus


class Workload(NamedTuple):
    """Runs and proposals by status, and the age in seconds of the oldest queued run."""

    runs: dict[str, int]
    proposals: dict[str, int]
    longest_wait: float


def workload(store: Store) -> Workload:
    with store.reading() as session:
        runs, proposals = (
            dict(session.execute(select(status, func.count()).group_by(status)).all())
            for status in (RunRow.status, ProposalRow.status)
        )
        oldest = session.scalar(select(func.min(RunRow.created_at)).filter_by(status=RunStatus.QUEUED))
    return Workload(
        {status: runs.get(status, 0) for status in RunStatus},
        {status: proposals.get(status, 0) for status in ProposalStatus},
        (now() - oldest).total_seconds() if oldest else 0,
    )
