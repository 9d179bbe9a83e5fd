"""The practice identity provider: a password, a one-time code, and a form that posts itself back to the portal."""

import secrets
from typing import Annotated

from fastapi import APIRouter, Form, Request
from fastapi.responses import HTMLResponse, RedirectResponse, Response

from bozza.demo.portal.agency import ONE_TIME_CODE, PASSWORD, PEOPLE, USER, Agency

COOKIE = "sessione"
Typed = Annotated[str, Form()]


def page(body: str) -> HTMLResponse:
    return HTMLResponse(
        '<!doctype html><html lang="it"><meta charset="utf-8"><title>Portale di prova</title>'
        f'<link rel="icon" href="data:,"><link rel="stylesheet" href="/static/portal.css"><body>{body}</body></html>'
    )


def login_address(request: Request) -> str:
    """The same server under another name, which to a browser is another site."""
    return f"http://localhost:{request.url.port}/idp/login"


def _step(action: str, fields: str) -> HTMLResponse:
    return page(f'<main><h1>SPID di prova</h1><form method="post" action="{action}">{fields}</form></main>')


def identity_provider(agency: Agency) -> APIRouter:
    router = APIRouter()
    awaiting_code: dict[str, str] = {}
    assertions: dict[str, str] = {}

    @router.get("/idp/login")
    async def ask_password() -> Response:
        return _step(
            "/idp/login",
            f"<p>Non usare mai qui le credenziali vere. La password di prova è <code>{PASSWORD}</code>.</p>"
            f'<label>Codice fiscale <input name="user" value="{USER}"></label>'
            '<label>Password <input name="password" type="password"></label><button>Entra con SPID</button>',
        )

    @router.post("/idp/login")
    async def ask_code(user: Typed = "", password: Typed = "") -> Response:
        if (user := user.strip().upper()) not in PEOPLE or password != PASSWORD:
            return RedirectResponse("/idp/login", 303)
        awaiting_code[attempt := secrets.token_urlsafe()] = user
        return _step(
            "/idp/code",
            f'<p>Il codice di prova è <code>{ONE_TIME_CODE}</code>.</p><input type="hidden" name="attempt" '
            f'value="{attempt}"><label>Codice <input name="code"></label><button>Autorizza</button>',
        )

    @router.post("/idp/code")
    async def vouch(request: Request, attempt: Typed = "", code: Typed = "") -> Response:
        user = awaiting_code.pop(attempt, None)
        if not user or code.strip() != ONE_TIME_CODE:
            return RedirectResponse("/idp/login", 303)
        assertions[assertion := secrets.token_urlsafe()] = user
        return _step(
            f"http://127.0.0.1:{request.url.port}/sp/acs",
            f'<input type="hidden" name="assertion" value="{assertion}"><script>document.forms[0].submit()</script>',
        )

    @router.post("/sp/acs")
    async def admit(assertion: Typed = "") -> Response:
        response = RedirectResponse("/", 303)
        if user := assertions.pop(assertion, None):
            response.set_cookie(COOKIE, agency.log_in(user), httponly=True)
        return response

    return router
