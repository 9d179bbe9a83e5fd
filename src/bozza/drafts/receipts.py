"""The receipt of one change to one cell, and its row in the draft's history."""

from collections.abc import Sequence

from pydantic import ConfigDict
from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.hashing import new_id
from bozza.core.model import Value
from bozza.drafts.provider import DraftState
from bozza.rules.dossier import CellValue
from bozza.store.tables.returns import MutationRow
from bozza.store.values import MutationStatus


class Receipt(Value):
    """Good only if it equals, field for field, the one that was stored."""

    model_config = ConfigDict(extra="forbid")

    mutation_id: str
    session: str
    provider: str
    identity: str
    delegation: str | None
    login: str | None
    declaration_id: str
    field: str
    before: CellValue | None
    after: CellValue | None
    from_version: int
    to_version: int

    @classmethod
    def of(cls, draft: DraftState, field: str, value: CellValue | None, session: str) -> "Receipt":
        return cls(
            mutation_id=new_id("mu"),
            session=session,
            provider=draft.provider,
            identity=draft.identity,
            delegation=draft.delegation,
            login=draft.login,
            declaration_id=draft.declaration_id,
            field=field,
            before=draft.cells.get(field),
            after=value,
            from_version=draft.version,
            to_version=draft.version + 1,
        )

    def same_person(self, draft: DraftState) -> bool:
        return (self.identity, self.delegation, self.login) == (draft.identity, draft.delegation, draft.login)

    def shows_in(self, draft: DraftState) -> bool:
        """Whether this change is the last thing that happened to the draft."""
        return draft.version == self.to_version and draft.cells.get(self.field) == self.after

    def row(self, actor: str, status: MutationStatus, evidence: Sequence[str] = ()) -> MutationRow:
        return MutationRow(
            id=self.mutation_id,
            return_id=self.declaration_id,
            provider=self.provider,
            field=self.field,
            receipt=self.model_dump(mode="json"),
            evidence=list(evidence),
            actor=actor,
            status=status,
        )


def hold_on(provider: str, return_id: str) -> str:
    return f"{provider}:{return_id}"


def unsettled(session: Session, provider: str, return_id: str) -> MutationRow | None:
    """The edit under way or of unknown outcome. While there is one, the draft takes no other."""
    return session.scalar(select(MutationRow).filter_by(holds=hold_on(provider, return_id)))
