"""Listing proposed actions, and handing a grant to whoever acts on it. The assistant never loads this module."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import func, select

from bozza.app.client_details import plain
from bozza.approval.approvals import Approvals, check_approvable
from bozza.approval.execution import ByHand, SignOff, approved_terms, execute
from bozza.approval.grant import Terms
from bozza.approval.outcomes import as_recorded
from bozza.connectors.portal.dispatch import dispatch
from bozza.core.errors import BozzaError
from bozza.core.identifiers import valid_number
from bozza.drafts.action_kinds import DESCRIBED, RECORD_ONLY, ActionKind, ActionStatus
from bozza.drafts.action_rules import NotAllowed, unpaid_dates
from bozza.drafts.actions import WAITING, Action, Actions
from bozza.drafts.lifecycle import Life
from bozza.drafts.lives import life_of
from bozza.drafts.office import Office
from bozza.drafts.provider import DraftProvider
from bozza.i18n import Text, tr
from bozza.rules.result import Payment
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import ReturnRow

PAGE_SIZE = 50


class Decided(NamedTuple):
    """An action, who approved it and when, its standing in the life cycle, and what keeps it from being approved."""

    action: Action
    terms: Terms | None
    standing: str
    about: Action | None
    obstacle: Text | None

    @property
    def seen(self) -> str:
        return as_recorded(self.action)


def decided(office: Office, action: Action) -> Decided:
    store, obstacle = office.store, None
    life = life_of(store, office.returns, action.return_id or "", practice=action.practice)
    if action.status == ActionStatus.PROPOSED:
        try:
            with store.reading() as session:
                check_approvable(session, action)
        except NotAllowed as refusal:
            obstacle = refusal.text
    about = Actions(store).get(action.particulars.about) if action.particulars and action.particulars.about else None
    return Decided(action, approved_terms(store, action), life.standing(action.id) or action.status, about, obstacle)


def possible(life: Life, owed: Sequence[Payment]) -> list[ActionKind]:
    """What is worth offering on a package, the likeliest first."""
    paying = [ActionKind.PAY_F24, ActionKind.SEND_F24] if unpaid_dates(life, owed) else []
    if life.filing:
        first = [*paying, ActionKind.AMEND_RETURN, ActionKind.CANCEL_RETURN]
    else:
        first = [ActionKind.SUBMIT_RETURN, *paying, ActionKind.RESET_RETURN, ActionKind.JOIN_SPOUSES]
    others = [kind for kind in ActionKind if kind in DESCRIBED and kind is not ActionKind.JOIN_SPOUSES]
    return [*first, ActionKind.SIGN_OFF, *others]


def described(kind: ActionKind, typed: str) -> list[Text]:
    """A person's words for what an action will do, where its package does not say."""
    if kind not in DESCRIBED:
        return []
    if not (words := plain(typed, "description")):
        raise BozzaError(
            "details_needed",
            tr("Write exactly what will be done."),
            "description",
        )
    if kind is ActionKind.CHANGE_IBAN and not valid_number(words, "iban"):
        raise BozzaError(
            "bad_iban",
            tr("Write the new IBAN alone: this one is not valid."),
            "description",
        )
    return [Text.verbatim(words)]


def listed_actions(office: Office, page: int, *, closed: bool) -> tuple[int, list[tuple[Decided, str, int]]]:
    """How many wait, or are closed, and one page of them with their client and year. Unknown outcomes come first."""
    which = ~WAITING if closed else WAITING
    query = select(ActionRow, ReturnRow.client_id, ReturnRow.year).outerjoin(ReturnRow).where(which)
    query = query.order_by(ActionRow.status != ActionStatus.UNCERTAIN, ActionRow.created_at.desc())
    with office.store.reading() as session:
        total = session.scalar(select(func.count(ActionRow.id)).where(which)) or 0
        rows = session.execute(query.limit(PAGE_SIZE).offset(page * PAGE_SIZE)).all()
    return total, [(decided(office, Action.of(row)), client_id, year) for row, client_id, year in rows]


def carry_out(office: Office, home: Path, action: Action, grant_id: str, provider: DraftProvider | None) -> str | None:
    """Returns the code of what kept the portal's window from finishing. This process never sends anything itself."""
    try:
        if action.kind in RECORD_ONLY:
            execute(office.store, office.reviews, grant_id, SignOff(provider))
        elif provider is None:
            execute(office.store, office.reviews, grant_id, ByHand())
        elif trouble := dispatch(home, grant_id).trouble:
            return trouble.code
    except BozzaError:
        Approvals(office.store, office.reviews).void(grant_id)
        raise
    return None
