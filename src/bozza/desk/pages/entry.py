"""Signing in and out, and a visitor's language and theme."""

from fastapi import APIRouter, Response

from bozza.app.operators import SHORTEST_PASSWORD
from bozza.approval.refusals import Refusal
from bozza.core.errors import BozzaError
from bozza.desk.access import Anyone, SignedIn
from bozza.desk.unsent_form import UnsentForm
from bozza.desk.visit import LANGUAGE_COOKIE, THEME_COOKIE, Visit, go, go_back, ours
from bozza.i18n import tr

router = APIRouter()

_A_YEAR = 365 * 24 * 3600
_PREFERENCES = {"language": (LANGUAGE_COOKIE, ("it", "en")), "theme": (THEME_COOKIE, ("auto", "light", "dark"))}


@router.get("/sign-in")
def sign_in_form(v: Anyone) -> Response:
    return v.page("sign_in", held=_held(v))


@router.post("/sign-in")
def sign_in(v: Anyone) -> Response:
    v.again = lambda: sign_in_form(v)
    return _signed_in(v, v.text("name"))


@router.get("/welcome")
def welcome(v: Anyone) -> Response:
    code = v.text("code") or v.asked("code")
    return v.page("welcome", code=code, name=v.desk.operators.invited(code), shortest=SHORTEST_PASSWORD)


@router.post("/welcome")
def join(v: Anyone) -> Response:
    v.again = lambda: welcome(v)
    if v.secret("password") != v.secret("repeated"):
        raise BozzaError("not_repeated", tr("The two passwords differ."), "repeated")
    return _signed_in(v, v.desk.operators.join(v.text("code"), v.text("name"), v.secret("password")))


@router.post("/sign-out")
def sign_out(v: SignedIn) -> Response:
    v.desk.operators.sign_out(v.session)
    response = go("/sign-in")
    response.delete_cookie(v.desk.cookie)
    return response


@router.post("/preferences")
def prefer(v: Anyone) -> Response:
    response = go_back(v.text("next"))
    for name, (cookie, choices) in _PREFERENCES.items():
        if v.text(name) in choices:
            response.set_cookie(cookie, v.text(name), max_age=_A_YEAR, httponly=True)
    return response


def _held(v: Visit) -> UnsentForm | None:
    return UnsentForm.unpacked(ours(v.text("next")), v.text("held"))


def _signed_in(v: Visit, name: str) -> Response:
    try:
        token = v.desk.operators.sign_in(name, v.secret("password"))
    except Refusal:
        raise BozzaError(
            "sign_in_locked", tr("Too many attempts with this name. Try again in a quarter of an hour.")
        ) from None
    v.sign_in, held = v.desk.operators.signed_in(token), _held(v)
    response = v.page("send_again", held=held) if held else go_back(v.text("next"))
    # Lax, so that a link from the assistant's chat opens signed in. No GET changes anything.
    response.set_cookie(v.desk.cookie, token, httponly=True, samesite="lax", secure=v.origin.startswith("https:"))
    return response
