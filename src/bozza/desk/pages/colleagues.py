"""Who may sign in: inviting, listing and removing colleagues."""

from fastapi import APIRouter, Response

from bozza.app.operators import operator_name
from bozza.approval.credentials import Credentials
from bozza.approval.enrolment import Change, Enrolment
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.signing import signature
from bozza.desk.visit import Visit, go
from bozza.i18n import tr

router = APIRouter(prefix="/colleagues")


@router.get("")
def show(v: SignedIn) -> Response:
    return _page(v)


@router.post("/invite")
def invite(v: SignedIn) -> Response:
    """The link is in this answer alone."""
    v.again = lambda: _page(v)
    name = operator_name(v.text("name"))
    _confirm(v, "admit", name)
    return _page(v, name, f"{v.origin}/welcome?code={v.desk.operators.invite(name, v.operator)}")


@router.post("/withdraw")
def withdraw(v: SignedIn) -> Response:
    v.desk.operators.withdraw(operator_name(v.text("operator")), v.operator)
    return go("/colleagues", done="invitation_withdrawn")


@router.post("/remove")
def remove(v: SignedIn) -> Response:
    v.again = lambda: _page(v)
    if (name := operator_name(v.text("operator"))) == v.operator:
        raise BozzaError(
            "own_removal",
            tr("You cannot remove yourself: ask a colleague."),
        )
    _confirm(v, "dismiss", name)
    v.desk.operators.remove(name, v.operator)
    return go("/colleagues", done="colleague_removed")


def _confirm(v: Visit, change: Change, name: str) -> None:
    """Once anyone can approve, a password alone neither lets someone in nor ends their credentials."""
    enrolment = Enrolment(v.desk.store)
    if Credentials(v.desk.store).any_enrolled():
        signed = signature(v, lambda: enrolment.challenge(v.operator, change, name, v.origin))
        enrolment.confirm(v.operator, change, name, *signed)


def _page(v: Visit, invited: str = "", link: str = "") -> Response:
    credentials = Credentials(v.desk.store)
    return v.page(
        "colleagues",
        names=v.desk.operators.names(),
        invitations=v.desk.operators.invitations(),
        approvers={credential.operator for credential, _ in credentials.in_use()},
        signing=credentials.any_enrolled(),
        method=credentials.method(v.operator),
        invited=invited,
        link=link,
    )
