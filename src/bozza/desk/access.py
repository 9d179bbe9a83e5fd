"""The checks that every page passes: host, origin, sign-in and form token."""

import hmac
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.formparsers import MultiPartException, MultiPartParser

from bozza.core.errors import BozzaError
from bozza.desk.unsent_form import UnsentForm
from bozza.desk.visit import Visit, go
from bozza.documents.limits import FILE_BYTES, MEGABYTE
from bozza.i18n import tr

_LOOPBACK_ADDRESSES = ("127.0.0.1", "::1")


class Elsewhere(Exception):
    """Raised by a check to answer with another page, such as the sign-in."""

    def __init__(self, response: Response) -> None:
        self.response = response


class _InMemory(MultiPartParser):
    """A paper must not pass through an unencrypted temporary file."""

    spool_max_size = FILE_BYTES + MEGABYTE


async def _anyone(request: Request) -> AsyncIterator[Visit]:
    visit = await _admitted(request)
    if request.method == "POST":
        visit.form = await _form(request, MEGABYTE)
    yield visit
    await visit.form.close()


async def _operator(request: Request) -> AsyncIterator[Visit]:
    visit = await _admitted(request)
    if visit.sign_in is None:
        raise Elsewhere(await _to_sign_in(visit))
    if request.method == "POST":
        visit.form = await _form(request, _InMemory.spool_max_size)
        if not hmac.compare_digest(visit.text("csrf").encode(), visit.csrf.encode()):
            # The origin is ours, so the page is one from before the operator signed in again in another tab.
            if _is_typed(visit) and (held := UnsentForm.of(visit.address, visit.form)):
                raise Elsewhere(_refusing(visit, "send_again", held))
            raise BozzaError("stale_form", tr("The page had expired, and nothing was saved. Reload it and try again."))
    yield visit
    await visit.form.close()


async def _to_sign_in(visit: Visit) -> Response:
    if _is_typed(visit) and (held := UnsentForm.of(visit.address, await _form(visit.request, MEGABYTE))):
        return _refusing(visit, "sign_in", held)
    return go("/sign-in", next=visit.here if visit.here != "/" else None)


def _is_typed(visit: Visit) -> bool:
    """A form without files, sent by a person and not by a script."""
    plain = visit.request.headers.get("content-type", "").startswith("application/x-www-form-urlencoded")
    return visit.request.method == "POST" and plain and not visit.wants_json


def _refusing(visit: Visit, template: str, held: UnsentForm) -> Response:
    visit.form = FormData()
    response = visit.page(template, held=held)
    response.status_code = 403
    return response


Anyone = Annotated[Visit, Depends(_anyone)]
SignedIn = Annotated[Visit, Depends(_operator)]


async def _admitted(request: Request) -> Visit:
    visit = request.state.visit = Visit(request, request.app.state.desk)
    visit.origin = _origin(request, visit.desk.url)
    if request.headers.get("authorization", "").lower().startswith("bearer"):
        raise BozzaError("people_only", tr("These pages are for people: no token opens them."))
    if request.method == "POST" and request.headers.get("origin") != visit.origin:
        raise BozzaError("other_origin", tr("The request did not come from one of Bozza's pages."))
    if "\0" in request.scope["path"] or "%00" in request.url.query:
        # PostgreSQL would refuse the query itself.
        raise BozzaError("not_found", tr("There is no such page."))
    if token := request.cookies.get(visit.desk.cookie):
        visit.sign_in = await run_in_threadpool(visit.desk.operators.signed_in, token)
    return visit


def _origin(request: Request, public: str | None) -> str:
    """Any other host may be a web site that has pointed its own name at this machine."""
    host, url = request.headers.get("host", "").lower(), request.url
    if public and host == public.partition("://")[2]:
        return public
    name, _, port = host.partition(":")
    if name == "localhost" and (port.isdecimal() or not port):
        return f"http://{host}"
    if url.hostname in _LOOPBACK_ADDRESSES and request.method == "GET":
        # A passkey belongs to a name, and browsers refuse an address.
        raise Elsewhere(go(str(url.replace(hostname="localhost"))))
    raise BozzaError("other_host", tr("Bozza does not answer at this address. Use localhost, or set BOZZA_DESK_URL."))


async def _form(request: Request, most_bytes: int) -> FormData:
    length = request.headers.get("content-length", "")
    if not length.isdecimal() or int(length) > most_bytes or "transfer-encoding" in request.headers:
        raise BozzaError(
            "too_large", tr("Too large: the limit is {most} MB at a time.").format(most=most_bytes // MEGABYTE)
        )
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        return await request.form()
    try:
        return await _InMemory(request.headers, request.stream()).parse()
    except (MultiPartException, ValueError):
        raise BozzaError(
            "stale_form", tr("The page had expired, and nothing was saved. Reload it and try again.")
        ) from None
