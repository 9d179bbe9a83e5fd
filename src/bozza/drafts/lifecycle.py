"""A return's one life cycle, worked out from its actions. The board, the pages, the report and the assistant read it.

    drafting ─► to approve ─► signed off ─► uncertain ─► sent ─► sent, then changed
                                                          └────► cancelled ─► to approve …

A sign-off or a proposal holds only while the draft has the figures that it had then. A sending stands, whatever
becomes of the draft, until it is amended or cancelled.
"""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from bozza.core.model import Value
from bozza.drafts.action_kinds import FILINGS, PAYMENTS, SENDINGS, ActionKind, ActionStatus
from bozza.i18n import Text, tr
from bozza.rules.result import Payment

Filed = Literal["not_sent", "uncertain", "this_version_sent", "other_version_sent", "cancelled"]

_SENTENCES: dict[Filed, Text] = {
    "uncertain": tr("The outcome of a sending or a cancellation is not known yet: check the portal's receipts."),
    "this_version_sent": tr("This is the version that was sent."),
    "other_version_sent": tr("The return has been sent: the version that was sent counts, not this draft."),
    "cancelled": tr("The sending was cancelled: until you send it again, no return counts as filed."),
    "not_sent": tr("This is a draft: nothing has been filed."),
}


class Stage(StrEnum):
    """Where a return stands. `CHANGED` is sent, with a draft that no longer matches what was sent."""

    NOT_STARTED = "not_started"
    MISSING = "missing"
    QUESTIONS = "questions"
    TO_CHECK = "to_check"
    READY = "ready"
    TO_APPROVE = "to_approve"
    UNCERTAIN = "uncertain"
    SIGNED_OFF = "signed_off"
    SENT = "sent"
    CHANGED = "changed"
    CANCELLED = "cancelled"


class Basis(Value):
    """The workspace's draft when an action was proposed. `cells` is a hash, and `version` spares working it out."""

    version: int
    cells: str
    outcome: int | None
    questions: int


class Particulars(Value):
    """What an action would do, beyond its kind and its package. An approval binds to them.

    `about` is the sending that stood when it was proposed: the one to cancel, to amend or to pay for.
    `outcomes` are the package's results and `bases` the drafts, by return: a joint one has two.
    """

    outcomes: dict[str, int | None] = {}
    payments: tuple[Payment, ...] = ()
    about: str | None = None
    practice: bool = False
    bases: dict[str, Basis] = {}

    @property
    def outcome(self) -> int | None:
        parts = self.outcomes.values()
        return None if None in parts else sum(filter(None, parts))

    @property
    def due(self) -> date | None:
        return self.payments[0].due if self.payments else None


class Event(NamedTuple):
    """An action as the life cycle of one return sees it.

    `outcome` is this person's result in the package, and `partner` the other return of a joint one.
    `outgrown`: the draft's figures have changed since it was proposed.
    """

    id: str
    kind: ActionKind
    status: ActionStatus
    subject: str
    review_id: str | None
    particulars: Particulars
    outcome: int | None
    partner: str | None
    outgrown: bool


@dataclass(frozen=True)
class Life:
    """What has been signed off, sent, cancelled and paid for one return.

    `events` are oldest first. What was done on the practice portal has a life of its own.
    """

    events: tuple[Event, ...] = ()

    def having(self, status: ActionStatus, kinds: frozenset[ActionKind] = frozenset(ActionKind)) -> list[Event]:
        return [event for event in self.events if event.status == status and event.kind in kinds]

    def without(self, action_id: str) -> "Life":
        return Life(tuple(event for event in self.events if event.id != action_id))

    @cached_property
    def _last_filing(self) -> Event | None:
        return next(reversed(self.having(ActionStatus.DONE, FILINGS)), None)

    @property
    def filing(self) -> Event | None:
        """The sending or amendment that the agency holds."""
        return self._last_filing if self._last_filing and self._last_filing.kind in SENDINGS else None

    @property
    def cancelled(self) -> bool:
        return self._last_filing is not None and self.filing is None

    @property
    def paid(self) -> list[Payment]:
        return [line for event in self.having(ActionStatus.DONE, PAYMENTS) for line in event.particulars.payments]

    def stage(self, drafting: Stage, outcome: int | None) -> Stage:
        """`drafting` and `outcome` are the draft's own, which count while nothing was decided about it."""
        if self.having(ActionStatus.UNCERTAIN):
            return Stage.UNCERTAIN
        if filing := self.filing:
            return Stage.CHANGED if filing.outgrown or filing.outcome != outcome else Stage.SENT
        if any(not event.outgrown for event in self.having(ActionStatus.PROPOSED)):
            return Stage.TO_APPROVE
        if self.cancelled:
            return Stage.CANCELLED
        signed = self.having(ActionStatus.DONE, frozenset({ActionKind.SIGN_OFF}))
        holds = any(not event.outgrown and event.outcome == outcome for event in signed)
        return Stage.SIGNED_OFF if holds else drafting

    def figure(self, outcome: int | None) -> int | None:
        """The result to show beside the stage: what was sent, if anything was."""
        return self.filing.outcome if self.filing else outcome

    def standing(self, action_id: str) -> str | None:
        """An action's status, or why one that was done no longer holds: `cancelled`, `amended` or `outgrown`."""
        event = next((each for each in self.events if each.id == action_id), None)
        if event is None or event.status != ActionStatus.DONE:
            return event.status if event else None
        if event.kind in SENDINGS and event is not self.filing:
            done = self.having(ActionStatus.DONE, FILINGS)
            later = done[done.index(event) + 1 :]
            return "cancelled" if any(each.kind is ActionKind.CANCEL_RETURN for each in later) else "amended"
        return "outgrown" if event.kind is ActionKind.SIGN_OFF and event.outgrown else event.status

    def filed(self, package: str | None = None) -> Filed:
        """What the agency holds, as seen from the package with this hash, or from the draft."""
        if self.having(ActionStatus.UNCERTAIN, FILINGS):
            return "uncertain"
        if self.filing:
            return "this_version_sent" if self.filing.subject == package else "other_version_sent"
        return "cancelled" if self.cancelled else "not_sent"

    def sentence(self, package: str | None = None) -> Text:
        return _SENTENCES[self.filed(package)]
