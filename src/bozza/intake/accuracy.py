"""How often Bozza's proposals are right, for each kind of paper, as people's decisions show."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass

from sqlalchemy import String, cast, func, select
from sqlalchemy.orm import aliased

from bozza.store.store import Store
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import ProposalStatus

# The actor of a filing that no person looked at, which so proves nothing.
AUTOMATIC = "cms:automatic"
EARNED_AT = 0.98
_Z_95 = 1.96


@dataclass(frozen=True)
class Accuracy:
    """How the proposals for one kind of paper fared with the people who decided them.

    `right` papers were accepted exactly as proposed. A rejection counts against, whatever its reason.
    """

    kind: str
    right: int = 0
    corrected: int = 0
    sent_back: int = 0
    rejected: int = 0

    @property
    def decided(self) -> int:
        return self.right + self.corrected + self.sent_back + self.rejected

    @property
    def share(self) -> float:
        return self.right / self.decided if self.decided else 0

    @property
    def at_least(self) -> float:
        """The lower end of Wilson's 95% interval: ten right out of ten do not prove much."""
        if not self.right:
            return 0
        spread = _Z_95 * math.sqrt(self.right * (1 - self.share) + _Z_95**2 / 4)
        return (self.right + _Z_95**2 / 2 - spread) / (self.decided + _Z_95**2)

    @property
    def earned(self) -> bool:
        return self.at_least >= EARNED_AT


def accuracy_by_kind(store: Store) -> list[Accuracy]:
    """By the kind first proposed. A second try, after a person sent the file back, is not counted."""
    earlier, sibling = aliased(ProposalRow), aliased(PaperRow)
    second_try = (
        select(earlier.id)
        .join(sibling, earlier.paper_id == sibling.id)
        .where(sibling.file_id == PaperRow.file_id, earlier.decided_at <= ProposalRow.created_at)
        .where(earlier.status == ProposalStatus.SENT_BACK, earlier.id != ProposalRow.id)
    )
    groups = (ProposalRow.kind, ProposalRow.status, cast(ProposalRow.corrected, String))
    query = select(*groups, func.count()).join(PaperRow).where(ProposalRow.decided_by != AUTOMATIC)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with store.reading() as session:
        for kind, status, corrected, count in session.execute(query.where(~second_try.exists()).group_by(*groups)):
            accepted = "right" if corrected == "[]" else "corrected"
            counts[kind][accepted if status == ProposalStatus.ACCEPTED else status] += count
    return [Accuracy(kind, **counts[kind]) for kind in sorted(counts)]
