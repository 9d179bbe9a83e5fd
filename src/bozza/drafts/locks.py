"""Locking a return against other writers."""

from sqlalchemy import or_, select
from sqlalchemy.orm import Session

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.store.locks import lock_clients
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import CoupleRow, ReturnRow


def lock_returns(session: Session, *return_ids: str | None) -> set[str]:
    """With the other half of any joint one. Call it once, before reading them. Returns their clients' ids."""
    ids = list(filter(None, return_ids))
    spouses = select(CoupleRow.spouse_return_id).where(CoupleRow.return_id.in_(ids))
    declarants = select(CoupleRow.return_id).where(CoupleRow.spouse_return_id.in_(ids))
    query = select(ReturnRow.client_id).where(or_(*(ReturnRow.id.in_(each) for each in (ids, spouses, declarants))))
    lock_clients(session, clients := set(session.scalars(query)))
    if not (concerned := set(session.scalars(query))) <= clients:
        # They were joined while this waited, and one more lock now would be out of order.
        raise BozzaError("version_conflict", tr("The draft has changed. Look again, then retry."))
    return concerned


def lock_action(session: Session, action_id: str) -> None:
    """Every return that it is about: what may be done next depends on all their actions together."""
    about = select(ActionRow.return_id, ActionRow.spouse_return_id).filter_by(id=action_id)
    lock_returns(session, *session.execute(about).first() or ())
