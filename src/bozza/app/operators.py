"""Named operators: invited by a one-time link, then signed in by a password."""

import hmac
import re
import secrets
import unicodedata
from datetime import datetime, timedelta
from typing import NamedTuple

from cryptography.hazmat.primitives.kdf.scrypt import Scrypt
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from bozza.approval.access import HELD, changing_access
from bozza.approval.attempts import counted, forgive
from bozza.approval.codes import void_recovery
from bozza.approval.enrolment import Enrolment
from bozza.core.errors import BozzaError
from bozza.core.hashing import canonical_json, new_id
from bozza.i18n import tr
from bozza.store.columns import now
from bozza.store.store import Store, changed, found
from bozza.store.tables.approvals import CredentialRow
from bozza.store.tables.operators import InvitationRow, OperatorRow, SignInRow

SHORTEST_PASSWORD = 10

_INVITATION_LIFETIME = timedelta(hours=24)
_SIGN_IN_LIFETIME = timedelta(hours=12)
# The audit trail gives these names to actors that are not people.
_RESERVED = frozenset({"assistant", "cli", "executor", "papers", "portal", "terminal", "workflow"})


def _as_name(typed: str) -> str:
    """Someone who types `Niccolò D'Angelo` is `niccolo.dangelo`."""
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", typed.lower()))
    return ".".join("".join(each for each in letters if not unicodedata.combining(each)).split())


def operator_name(typed: str) -> str:
    name = _as_name(typed)
    if not re.fullmatch(r"[a-z][a-z0-9._-]{1,31}", name) or name in _RESERVED:
        raise BozzaError(
            "bad_operator", tr("Choose another name, of 2 to 32 letters or digits: Anna Rossi, for example."), "name"
        )
    return name


class SignIn(NamedTuple):
    id: str
    operator: str


class Operators:
    def __init__(self, store: Store) -> None:
        self._store = store

    def names(self) -> list[str]:
        with self._store.reading() as session:
            return _active(session)

    def held(self) -> list[str]:
        """Those whom a restore brought back without knowing whether they have been removed since."""
        query = select(OperatorRow.name).where(OperatorRow.password.startswith(HELD)).order_by("name")
        with self._store.reading() as session:
            return list(session.scalars(query))

    def confirm(self, name: str, actor: str, *, secrets_hold: bool) -> None:
        """Let a held operator in again. Unless their `secrets_hold`, all of them end."""
        with changing_access(self._store) as session:
            row = found(session, OperatorRow, name)
            row.password = (row.password or "").removeprefix(HELD) if secrets_hold else None
            if not secrets_hold:
                changed(session, delete(CredentialRow).filter_by(operator=name))
                void_recovery(session, name)
            self._store.audit.record(
                session, actor, "operator_confirmed" if secrets_hold else "operator_removed", operator=name
            )

    def invite(self, name: str | None, actor: str) -> str:
        """The code of a link that sets this operator's password. With no name, it works until someone has one."""
        name, code = name and operator_name(name), secrets.token_urlsafe(24)
        self._check_confirmed(name)
        with self._store.writing() as session:
            changed(session, delete(InvitationRow).filter_by(name=name))
            session.add(InvitationRow(digest=self._digest(code), name=name, expires_at=now() + _INVITATION_LIFETIME))
            self._store.audit.record(session, actor, "operator_invited", operator=name)
        return code

    def invited(self, code: str) -> str | None:
        """The name that an invitation is for, if it has one."""
        with self._store.reading() as session:
            return self._invitation(session, code).name

    def join(self, code: str, typed_name: str, password: str) -> str:
        """Spend an invitation, and end the operator's earlier sign-ins and any lock-out. Returns their name."""
        name = self.invited(code) or operator_name(typed_name)
        if len(password) < SHORTEST_PASSWORD:
            raise BozzaError(
                "short_password",
                tr("The password needs at least {least} characters.").format(least=SHORTEST_PASSWORD),
                "password",
            )
        salt = secrets.token_bytes(16)
        stretched = self._stretched(name, password, salt)
        with changing_access(self._store) as session:
            spent = delete(InvitationRow).filter_by(digest=self._invitation(session, code).digest)
            if not changed(session, spent):
                raise BozzaError(
                    "bad_invitation",
                    tr("This link has expired or was already used. For a new one: bozza operators invite NAME"),
                )
            changed(session, delete(SignInRow).filter_by(operator=name))
            forgive(session, self._attempts(name))
            session.merge(OperatorRow(name=name, salt=salt, password=stretched))
            self._store.audit.record(session, name, "operator_joined")
        return name

    def invitations(self) -> dict[str, datetime]:
        """Those who hold a link that still works, and until when."""
        query = select(InvitationRow).where(InvitationRow.expires_at > now()).order_by("name")
        with self._store.reading() as session:
            return {row.name: row.expires_at for row in session.scalars(query) if row.name}

    def withdraw(self, name: str, actor: str) -> None:
        with self._store.writing() as session:
            if changed(session, delete(InvitationRow).filter_by(name=name)):
                self._store.audit.record(session, actor, "invitation_withdrawn", operator=name)

    def remove(self, typed_name: str, actor: str) -> None:
        """End someone's password, sign-ins, invitation and credentials, whichever of them they have."""
        name = _as_name(typed_name)
        with changing_access(self._store) as session:
            invited = changed(session, delete(InvitationRow).filter_by(name=name))
            if (row := session.get(OperatorRow, name)) is None and not invited:
                why = tr("No operator or invitation has the name {name}. `bozza operators list` lists them.")
                raise BozzaError("not_found", why.format(name=name))
            if row:
                row.password = None
                Enrolment(self._store).end_all(session, name)
            changed(session, delete(SignInRow).filter_by(operator=name))
            # The first operator's link would work again once nobody is left.
            changed(session, delete(InvitationRow).filter_by(name=None))
            self._store.audit.record(session, actor, "operator_removed", operator=name)

    def is_password(self, name: str, password: str) -> bool:
        """An unknown name costs the same time."""
        with self._store.reading() as session:
            row = session.get(OperatorRow, name) if name.isprintable() else None
        stretched = self._stretched(name, password, row.salt if row else bytes(16))
        return row is not None and hmac.compare_digest(stretched, (row.password or "").removeprefix(HELD))

    def sign_in(self, typed_name: str, password: str) -> str:
        """The token for the cookie. An unknown name gets the same answer as a wrong password."""
        name, token = _as_name(typed_name), secrets.token_urlsafe(32)
        with counted(self._store, self._attempts(name)):
            if not self.is_password(name, password):
                raise BozzaError("wrong_password", tr("Wrong name or password."), "password")
        self._check_confirmed(name)
        with self._store.writing_rows("sign-ins") as session:
            changed(session, delete(SignInRow).where(SignInRow.expires_at < now()))
            until = now() + _SIGN_IN_LIFETIME
            session.add(SignInRow(id=new_id("si"), digest=self._digest(token), operator=name, expires_at=until))
            self._store.audit.record(session, name, "signed_in")
        return token

    def signed_in(self, token: str) -> SignIn | None:
        query = select(SignInRow).filter_by(digest=self._digest(token)).where(SignInRow.expires_at > now())
        with self._store.one_query() as session:
            row = session.scalar(query)
        return SignIn(row.id, row.operator) if row else None

    def sign_out(self, sign_in_id: str) -> None:
        with self._store.writing_rows("sign-ins") as session:
            changed(session, delete(SignInRow).filter_by(id=sign_in_id))

    def _check_confirmed(self, name: str | None) -> None:
        if name in self.held():
            why = tr(
                "This workspace comes from a backup, and who may sign in must be confirmed. On a terminal: "
                "bozza operators confirm"
            )
            raise BozzaError("unconfirmed_operator", why)

    def _invitation(self, session: Session, code: str) -> InvitationRow:
        row = session.get(InvitationRow, self._digest(code))
        if row is None or row.expires_at < now() or (row.name is None and _active(session)):
            raise BozzaError(
                "bad_invitation",
                tr("This link has expired or was already used. For a new one: bozza operators invite NAME"),
            )
        return row

    def _stretched(self, name: str, password: str, salt: bytes) -> str:
        typed = unicodedata.normalize("NFKC", password).encode()
        key = Scrypt(salt=salt, length=32, n=2**15, r=8, p=3).derive(typed)
        return self._digest(canonical_json([name, key.hex()]))

    def _attempts(self, name: str) -> str:
        return f"sign-in:{self._digest(name)}"

    def _digest(self, secret: str | bytes) -> str:
        return self._store.keys.digest("desk", secret)


def _active(session: Session) -> list[str]:
    return list(session.scalars(select(OperatorRow.name).where(OperatorRow.password.is_not(None)).order_by("name")))
