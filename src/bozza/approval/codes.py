"""One-time codes that enrol a credential: from the terminal, from a sponsor, or kept on paper for recovery."""

import base64
import hmac
import re
import secrets
from datetime import timedelta

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from bozza.approval.attempts import counted
from bozza.approval.refusals import Refusal
from bozza.core.hashing import canonical_json
from bozza.store.columns import now
from bozza.store.store import Store, changed
from bozza.store.tables.approvals import EnrolmentCodeRow

_INVITATION_LIFETIME = timedelta(minutes=15)
_RECOVERY_LIFETIME = timedelta(days=100 * 365)
# A recovery code's sponsor is this and its owner's name. No operator's name holds a colon.
_RECOVERY = "recovery:"


class Codes:
    """Making and recognising one-time codes."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def invitation(self, session: Session, code_id: str, operator: str, sponsor: str | None) -> str:
        return self._issue(session, code_id, operator, sponsor, _INVITATION_LIFETIME)

    def recovery(self, session: Session, code_id: str, operator: str) -> str:
        """It takes the place of the operator's earlier one."""
        void_recovery(session, operator)
        return self._issue(session, code_id, operator, _RECOVERY + operator, _RECOVERY_LIFETIME)

    def matching(self, operator: str, code: str) -> EnrolmentCodeRow:
        live = select(EnrolmentCodeRow).filter_by(used=False).where(EnrolmentCodeRow.expires_at > now())
        with counted(self._store, operator):
            with self._store.reading() as session:
                rows = session.scalars(live).all()
            for row in rows:
                if hmac.compare_digest(row.digest, self._digest(row, operator, code)):
                    return row
            raise Refusal("wrong_code")

    def _issue(self, session: Session, code_id: str, operator: str, sponsor: str | None, lifetime: timedelta) -> str:
        """Where a signature asked for the code, `code_id` is its nonce, so that one signature gives one code."""
        if session.get(EnrolmentCodeRow, code_id):
            raise Refusal("approval_used")
        code = "-".join(re.findall("....", base64.b32encode(secrets.token_bytes(10)).decode()))
        row = EnrolmentCodeRow(id=code_id, sponsor=sponsor, expires_at=now() + lifetime)
        row.digest = self._digest(row, operator, code)
        session.add(row)
        return code

    def _digest(self, row: EnrolmentCodeRow, operator: str, code: str) -> str:
        # Copied from paper, these digits are the letters that they resemble: no code holds them.
        typed = re.sub(r"[\s-]", "", code).upper().translate(str.maketrans("018", "OIB"))
        return self._store.keys.digest("enrolment", canonical_json([typed, operator, row.sponsor, row.expires_at]))


def is_recovery(row: EnrolmentCodeRow) -> bool:
    return (row.sponsor or "").startswith(_RECOVERY)


def has_recovery(session: Session, operator: str) -> bool:
    return session.scalar(select(EnrolmentCodeRow.id).filter_by(sponsor=_RECOVERY + operator, used=False)) is not None


def spend(session: Session, row: EnrolmentCodeRow) -> None:
    if not changed(session, update(EnrolmentCodeRow).filter_by(id=row.id, used=False).values(used=True)):
        raise Refusal("wrong_code")


def use_up(session: Session, nonce: str) -> None:
    """A signature that asks for no code is kept as a used one, so that it cannot be sent twice."""
    if session.get(EnrolmentCodeRow, nonce):
        raise Refusal("approval_used")
    session.add(EnrolmentCodeRow(id=nonce, digest="", expires_at=now(), used=True))


def void_recovery(session: Session, operator: str) -> None:
    changed(session, update(EnrolmentCodeRow).filter_by(sponsor=_RECOVERY + operator).values(used=True))


def void_invitations(session: Session) -> None:
    """Recovery codes stay: a restore on a new machine is when they are needed."""
    invitations = EnrolmentCodeRow.sponsor.is_(None) | ~EnrolmentCodeRow.sponsor.startswith(_RECOVERY)
    changed(session, update(EnrolmentCodeRow).where(invitations).values(used=True))
