"""The web application."""

import mimetypes
from collections.abc import Awaitable, Callable
from contextlib import suppress

from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from bozza.core.errors import BozzaError
from bozza.desk.access import Elsewhere
from bozza.desk.desk import Desk
from bozza.desk.pages import account, activity, approvals, board, clients, entry, interview, papers, queue, returns
from bozza.desk.visit import STALE, Visit
from bozza.desk.words import explained
from bozza.i18n import tr
from bozza.tools.registry import log_failure

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "frame-src 'self'; form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_STATUSES = {
    **dict.fromkeys(("other_host", "other_origin", "people_only", "stale_form"), 403),
    **dict.fromkeys(STALE, 409),
    "not_found": 404,
    "too_large": 413,
    "internal_error": 500,
    "database_unavailable": 503,
}


def create_app(desk: Desk) -> FastAPI:
    """A route added to it later gets the headers, but none of the checks in `access`."""
    app = FastAPI(openapi_url=None)
    app.state.desk = desk
    for part in (entry, board, clients, queue, papers, returns, interview, approvals, account, activity):
        app.include_router(part.router)
    # Windows takes these from its registry, and a browser runs no script that is called `text/plain`.
    for media_type, suffix in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
        mimetypes.add_type(media_type, suffix)
    app.mount("/static", StaticFiles(packages=[("bozza.desk", "static")]))
    app.get("/health/live")(_live)
    app.middleware("http")(_guarded)
    for kind in (BozzaError, Elsewhere, 404, 405):
        app.add_exception_handler(kind, _refused)
    return app


async def _live() -> dict[str, str]:
    return {"status": "live"}


async def _guarded(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    try:
        response = await answer(request)
    except Exception as error:
        # The server's own traceback would quote the error's message, which may hold an identity.
        log_failure("desk", error)
        response = _refused(
            request, BozzaError("internal_error", tr("Something went wrong inside Bozza. The server's log says where."))
        )
    caching = "no-cache" if request.url.path.startswith("/static/") else "no-store"
    for name, value in (_HEADERS | {"Cache-Control": caching}).items():
        response.headers.setdefault(name, value)
    return response


def _refused(request: Request, error: Exception) -> Response:
    if isinstance(error, Elsewhere):
        return error.response
    visit: Visit = getattr(request.state, "visit", None) or Visit(request, request.app.state.desk)
    visit.error = error if isinstance(error, BozzaError) else BozzaError("not_found", tr("There is no such page."))
    status = error.status_code if isinstance(error, HTTPException) else _STATUSES.get(visit.error.code, 422)
    if visit.wants_json:
        problem = {"code": visit.error.code, "message": explained(visit.error).say(visit.language)}
        return JSONResponse({"error": problem}, status)
    response = None
    if visit.again and status < 500:
        with suppress(BozzaError):
            response = visit.again()
    response = response or visit.page("refused")
    response.status_code = status
    return response
