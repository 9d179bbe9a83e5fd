"""An operator's means of approving: passkeys, a passphrase, and the code that replaces them if they are lost."""

from fastapi import APIRouter, Response

from bozza.approval.credentials import Credentials
from bozza.approval.enrolment import Change, Enrolment
from bozza.approval.passphrase import SHORTEST
from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.pages import colleagues
from bozza.desk.signing import Signature, send_options, signature, wants_options
from bozza.desk.visit import Visit, go
from bozza.i18n import tr

router = APIRouter()
router.include_router(colleagues.router)

_LONGEST_LABEL = 40


@router.get("/account")
def account(v: SignedIn) -> Response:
    return _page(v)


@router.post("/account/credentials")
def enrol(v: SignedIn) -> Response:
    v.again = lambda: _page(v)
    enrolment, code = Enrolment(v.desk.store), v.text("code")
    if wants_options(v):
        send_options(enrolment.passkey_options(v.operator, code, v.origin))
    if v.text("method") == "passkey":
        if not v.secret("answer"):
            raise BozzaError(
                "unsigned", tr("The approval passphrase is missing, or the passkey's answer, which needs JavaScript.")
            )
        label = v.text("label")[:_LONGEST_LABEL]
        recovery = enrolment.enrol_passkey(v.operator, code, v.origin, v.secret("answer"), label)
    elif v.secret("passphrase") != v.secret("repeated"):
        raise BozzaError("passphrases_differ", tr("The two passphrases differ."), "repeated")
    elif v.desk.operators.is_password(v.operator, v.secret("passphrase")):
        why = tr("The approval passphrase must differ from the password with which you sign in.")
        raise BozzaError("passphrase_is_password", why, "passphrase")
    else:
        recovery = enrolment.enrol_passphrase(v.operator, code, v.secret("passphrase"))
    return _page(v, recovery_code=recovery) if recovery else go("/account", done="credential_enrolled")


@router.post("/account/invitations")
def invite(v: SignedIn) -> Response:
    v.again = lambda: _page(v)
    if (operator := v.text("operator")) not in v.desk.operators.names():
        raise BozzaError("stale_form", tr("The page had expired, and nothing was saved. Reload it and try again."))
    code = Enrolment(v.desk.store).invite(v.operator, operator, *_signed(v, "invite", operator))
    return _page(v, invited=operator, code=code)


@router.post("/account/recovery")
def renew_recovery(v: SignedIn) -> Response:
    v.again = lambda: _page(v)
    code = Enrolment(v.desk.store).renew_recovery(v.operator, *_signed(v, "recovery", v.operator))
    return _page(v, recovery_code=code)


@router.post("/account/credentials/remove")
def remove(v: SignedIn) -> Response:
    v.again = lambda: _page(v)
    credential_id = v.text("credential")
    Enrolment(v.desk.store).remove(v.operator, credential_id, *_signed(v, "remove", credential_id))
    return go("/account", done="credential_removed")


def _signed(v: Visit, change: Change, subject: str) -> Signature:
    return signature(v, lambda: Enrolment(v.desk.store).challenge(v.operator, change, subject, v.origin))


def _page(v: Visit, recovery_code: str = "", invited: str = "", code: str = "") -> Response:
    """A code is in this answer alone: never in an address, where the browser's history would keep it."""
    credentials = Credentials(v.desk.store)
    return v.page(
        "approvals/account",
        listed=credentials.in_use(),
        method=credentials.method(v.operator),
        colleagues=[name for name in v.desk.operators.names() if name != v.operator],
        shortest=SHORTEST,
        longest_label=_LONGEST_LABEL,
        recovery_code=recovery_code,
        invited=invited,
        code=code,
    )
