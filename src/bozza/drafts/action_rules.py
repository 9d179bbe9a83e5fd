"""Which actions a return's life cycle allows. Proposing, approving, acting and recording an outcome all ask here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date

from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import FILINGS, PAYMENTS, SENDINGS, ActionKind, ActionStatus, family
from bozza.drafts.lifecycle import Life, Particulars
from bozza.drafts.snapshot import Snapshot
from bozza.i18n import tr
from bozza.rules.result import Payment

_NEED_A_FILING = (ActionKind.AMEND_RETURN, ActionKind.CANCEL_RETURN)
_NEED_NO_FILING = (ActionKind.SUBMIT_RETURN, ActionKind.RESET_RETURN, ActionKind.JOIN_SPOUSES)
_REASONS = {
    "already_sent": tr("The return has been sent already. To change it, cancel that sending or send an amendment."),
    "not_sent": tr("No sending stands to be amended or cancelled."),
    "nothing_to_amend": tr("This version has the figures of the one that was sent: there is nothing to amend."),
    "blocking_error": tr("The return has a blocking error. Correct it, then review it again."),
    "nothing_to_pay": tr("This return has no F24 to pay for that due date."),
    "already_paid": tr(
        "This F24 has been paid already, in whole or in part. For a difference, choose “Another action”."
    ),
    "filing_changed": tr("The return was sent, amended or cancelled after this was proposed. Propose it anew."),
    "details_needed": tr("It does not say exactly what will be done. Propose it anew, with its details."),
    "action_uncertain": tr("An earlier attempt may have gone through. Check in the portal and record what happened."),
    "later_filing": tr("Another sending or cancellation came after this one: correct that one's outcome first."),
}


class NotAllowed(BozzaError):
    """The life cycle's refusal of an action."""

    def __init__(self, code: str) -> None:
        super().__init__(code, _REASONS[code])


def check_allowed(life: Life, kind: ActionKind, particulars: Particulars) -> None:
    """Whether it can follow what is known to have been done."""
    check_not_twice(life, kind, particulars)
    if kind in _NEED_A_FILING and not life.filing:
        raise NotAllowed("not_sent")
    if kind in FILINGS | PAYMENTS and particulars.about != (life.filing.id if life.filing else None):
        raise NotAllowed("filing_changed")


def check_not_twice(life: Life, kind: ActionKind, particulars: Particulars) -> None:
    if kind in _NEED_NO_FILING and life.filing:
        raise NotAllowed("already_sent")
    if kind in PAYMENTS and any(line.due == particulars.due for line in life.paid):
        raise NotAllowed("already_paid")


def check_spouse(spouse: Life, kind: ActionKind, particulars: Particulars) -> None:
    """A joint return is the spouse's too, who may have filed alone."""
    check_certain(spouse, kind)
    if kind in SENDINGS and spouse.filing and spouse.filing.id != particulars.about:
        raise NotAllowed("already_sent")


def check_certain(life: Life, kind: ActionKind) -> None:
    """An F24 also waits for the sending that it pays for, which may have carried the debit with it."""
    if life.having(ActionStatus.UNCERTAIN, family(kind) | (FILINGS if kind in PAYMENTS else frozenset())):
        raise NotAllowed("action_uncertain")


def check_package(kind: ActionKind, package: Snapshot) -> None:
    if kind in SENDINGS | {ActionKind.SIGN_OFF} and has_error(package):
        raise NotAllowed("blocking_error")


def check_last_filing(life: Life, action_id: str) -> None:
    """Turning round the outcome of any earlier one would leave those after it resting on nothing."""
    acted = [each for each in life.events if each.kind in FILINGS and each.status != ActionStatus.PROPOSED]
    later = acted[[each.id for each in acted].index(action_id) + 1 :]
    if any(each.status != ActionStatus.FAILED for each in later):
        raise NotAllowed("later_filing")


def has_error(package: Snapshot) -> bool:
    return any(finding.severity == "error" for half in package.halves for finding in half.findings)


def unpaid_dates(life: Life, owed: Sequence[Payment]) -> list[date]:
    return sorted({line.due for line in owed} - {line.due for line in life.paid})


def f24_lines(life: Life, owed: Sequence[Payment], due: date | None) -> tuple[Payment, ...]:
    """The F24 for one due date, by default the first that is unpaid."""
    due = due or next(iter(unpaid_dates(life, owed) or [line.due for line in owed]), None)
    if not (lines := tuple(line for line in owed if line.due == due)):
        raise NotAllowed("nothing_to_pay")
    # An amendment may have spread over new dates what was paid in one go.
    paid = _by_tax([*life.paid, *lines])
    if any(paid[tax] > _by_tax(owed)[tax] for tax in _by_tax(lines)):
        raise NotAllowed("already_paid")
    return lines


def _by_tax(lines: Iterable[Payment]) -> Counter[tuple[str, int, str | None]]:
    totals = Counter[tuple[str, int, str | None]]()
    for line in lines:
        totals[line.code, line.year, line.place] += line.amount
    return totals
