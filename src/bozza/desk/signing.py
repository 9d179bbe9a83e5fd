"""A form that the operator signs. With a passkey, its script first posts it once to ask for the challenge."""

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

from fastapi.responses import JSONResponse

from bozza.approval.credentials import Challenge
from bozza.core.errors import BozzaError
from bozza.desk.access import Elsewhere
from bozza.desk.visit import Visit
from bozza.i18n import tr


class Signature(NamedTuple):
    """What an operator answered to a challenge, and the ticket that names that challenge."""

    ticket: str
    answer: str


def signature(v: Visit, challenge: Callable[[], Challenge]) -> Signature:
    """A passphrase comes with the form, so its challenge is made now, and a slow reader never finds it expired."""
    if wants_options(v):
        ticket, options = challenge()
        send_options(options, ticket)
    if not v.secret("answer"):
        raise BozzaError(
            "unsigned", tr("The approval passphrase is missing, or the passkey's answer, which needs JavaScript.")
        )
    return Signature(v.text("ticket") or challenge().ticket, v.secret("answer"))


def wants_options(v: Visit) -> bool:
    return v.text("step") == "options"


def send_options(options: dict[str, Any] | None, ticket: str = "") -> NoReturn:
    if options is None:
        raise BozzaError("stale_form", tr("The page had expired, and nothing was saved. Reload it and try again."))
    raise Elsewhere(JSONResponse({"ticket": ticket, "options": options}))
