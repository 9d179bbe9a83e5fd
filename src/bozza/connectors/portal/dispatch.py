"""The desk's side of the socket: handing a grant to the window, which verifies it for itself."""

from pathlib import Path

from bozza.connectors.portal.link import call
from bozza.core.model import Problem, Value
from bozza.drafts.actions import Action


class Dispatched(Value):
    """What came of handing a grant to the window.

    `trouble` says why the action is not done, and what the person should do next.
    """

    action: Action
    trouble: Problem | None = None


def dispatch(home: Path, grant_id: str) -> Dispatched:
    """Raises the window's refusal. After any error the action's status tells whether something may have been sent."""
    return Dispatched.model_validate(call(home, "execute", grant_id=grant_id))
