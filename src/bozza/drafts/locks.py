"""Locking a return against other writers."""

from sqlalchemy import BindParameter, bindparam, select, union
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.store.locks import lock_clients
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import CoupleRow, ReturnRow

_IDS: BindParameter[list[str]] = bindparam("ids", expanding=True)
_SPOUSES = select(CoupleRow.spouse_return_id).where(CoupleRow.return_id.in_(_IDS))
_DECLARANTS = select(CoupleRow.return_id).where(CoupleRow.spouse_return_id.in_(_IDS))
# With OR in place of a union, PostgreSQL reads every return.
_CLIENTS = union(*(select(ReturnRow.client_id).where(ReturnRow.id.in_(each)) for each in (_IDS, _SPOUSES, _DECLARANTS)))


def lock_returns(session: Session, *return_ids: str | None) -> set[str]:
    """With the other half of any joint one. Call it once, before reading them. Returns their clients' ids."""
    which = {"ids": list(filter(None, return_ids))}
    lock_clients(session, clients := set(session.scalars(_CLIENTS, which)))
    if not (concerned := set(session.scalars(_CLIENTS, which))) <= clients:
        # They were joined while this waited, and one more lock now would be out of order.
        raise BozzaError("version_conflict", tr("The draft has changed. Look again, then retry."))
    return concerned


def lock_action(session: Session, action_id: str) -> None:
    """Every return that it is about: what may be done next depends on all their actions together."""
    about = select(ActionRow.return_id, ActionRow.spouse_return_id).filter_by(id=action_id)
    lock_returns(session, *session.execute(about).first() or ())
