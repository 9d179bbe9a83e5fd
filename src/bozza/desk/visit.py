"""One request to the desk: who made it, what they typed, and the page that they get back."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any
from urllib.parse import quote, urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from starlette.datastructures import FormData, UploadFile

from bozza.app.corrections import field_text
from bozza.app.operators import SignIn
from bozza.app.proposal_queue import Item, Waiting, item, waiting
from bozza.core.errors import BozzaError
from bozza.desk import words
from bozza.desk.desk import Desk
from bozza.i18n import Language, tr
from bozza.i18n.templates import templates
from bozza.store.values import ProposalStatus

LANGUAGE_COOKIE = "bozza-language"
THEME_COOKIE = "bozza-theme"
# What was typed into a stale page is dropped, or sending it again would overwrite the newer work after all.
STALE = frozenset({"version_conflict", "already_decided"})


@dataclass
class Visit:
    """What a handler gets: the request, its operator and form, and the means to answer.

    A handler sets `again` to the page that should show its error, with the form as it was typed.
    """

    request: Request
    desk: Desk
    origin: str = ""
    sign_in: SignIn | None = None
    form: FormData = field(default_factory=FormData)
    error: BozzaError | None = None
    again: Callable[[], Response] | None = None

    @property
    def operator(self) -> str:
        return self.sign_in.operator if self.sign_in else ""

    @property
    def session(self) -> str:
        return self.sign_in.id if self.sign_in else ""

    @property
    def csrf(self) -> str:
        return self.desk.store.keys.digest("csrf", self.session)

    @property
    def language(self) -> Language:
        wanted = self.request.cookies.get(LANGUAGE_COOKIE) or self.request.headers.get("accept-language", "it")
        return "it" if wanted.lower().startswith("it") else "en"

    @property
    def address(self) -> str:
        return _local(str(self.request.url))

    @property
    def here(self) -> str:
        """The page to come back to: this one, or the one whose form was sent."""
        return self.address if self.request.method == "GET" else _local(self.request.headers.get("referer", "")) or "/"

    @property
    def back(self) -> str:
        """The page that sent the visitor here, and wants them back."""
        return ours(self.asked("back"))

    @property
    def year(self) -> int:
        """The tax year that was chosen on the board, or the one being filed now."""
        return self.number("year") if self.number("year") in self.desk.office.form.years else self.desk.year

    @cached_property
    def in_year(self) -> str:
        """What carries the chosen year to another page."""
        return "" if self.year == self.desk.year else f"?year={self.year}"

    @property
    def notice(self) -> str:
        code, count = self.asked("done"), self.request.query_params.get("n", "")
        if not words.known("done", code):
            return ""
        return words.word("done", code).format(n=count if count.isdecimal() else "").say(self.language)

    @cached_property
    def waiting(self) -> Waiting:
        return waiting(self.desk.store)

    @property
    def wants_json(self) -> bool:
        return self.request.headers.get("accept") == "application/json"

    @property
    def last_decided(self) -> Item | None:
        """The paper that this operator has just accepted or rejected, while that can be undone."""
        with suppress(BozzaError):
            found = item(self.desk.store, self.asked("paper"))
            closed = found.proposal.status in (ProposalStatus.ACCEPTED, ProposalStatus.REJECTED)
            return found if closed and found.proposal.decided_by == self.operator else None
        return None

    def asked(self, name: str) -> str:
        return self.request.query_params.get(name, "").strip()

    def secret(self, name: str) -> str:
        value = self.form.get(name, "")
        return value if isinstance(value, str) else ""

    def text(self, name: str) -> str:
        return self.secret(name).strip()

    def number(self, name: str) -> int:
        """From the form or the address; 0 for anything that is not a number."""
        digits = self.text(name) or self.asked(name)
        return int(digits) if digits.isdecimal() and len(digits) < 10 else 0

    def files(self) -> list[tuple[str, bytes]]:
        chosen = [each for each in self.form.getlist("files") if isinstance(each, UploadFile) and each.filename]
        if not chosen:
            raise BozzaError("no_file", tr("Choose a file first."))
        return [(each.filename or "", each.file.read()) for each in chosen]

    def typed(self, name: str, stored: object = "") -> object:
        """An input's value: what was typed if the form came back with a mistake."""
        kept = self.error and self.error.code not in STALE and name in self.form
        return self.secret(name) if kept else stored

    def wrong(self, name: str) -> bool:
        return self.error is not None and self.error.field == name

    def link(self, **changes: object) -> str:
        """This page's address with other parameters."""
        parameters = {
            **self.request.query_params,
            "done": "",
            "n": "",
            "paper": "",
            "page": "",
            "undo": "",
            "line": "",
            **changes,
        }
        return "?" + urlencode({name: value for name, value in parameters.items() if value})

    def page(self, template: str, **context: Any) -> Response:
        return HTMLResponse(environment_for(self.language).get_template(f"{template}.html").render(v=self, **context))


def go(path: str, anchor: str = "", **parameters: object) -> Response:
    query = urlencode({name: value for name, value in parameters.items() if value})
    return RedirectResponse(path + (query and f"?{query}") + (anchor and f"#{anchor}"), 303)


def go_back(address: str) -> Response:
    """To an address from a form, if it is one of ours."""
    return RedirectResponse(ours(address) or "/", 303)


def _local(url: str) -> str:
    return ours(re.sub(r"^https?://[^/]*", "", url))


def ours(address: str) -> str:
    local = address.startswith("/") and not address.startswith(("//", "/\\")) and address.isprintable()
    return address if local else ""


def download(content: bytes, name: str) -> Response:
    """Saved and never shown, so that nothing in it can run."""
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='', errors='replace')}",
        "Content-Security-Policy": "sandbox; default-src 'none'",
    }
    return Response(content, media_type="application/octet-stream", headers=headers)


@cache
def environment_for(language: Language) -> Environment:
    environment = templates(__package__, language)
    environment.globals.update(
        theme_cookie=THEME_COOKIE,
        t=lambda italian, english: italian if language == "it" else english,
        word=lambda *key: words.word(*key).say(language),
        explained=lambda error: words.explained(error).say(language),
        field_text=partial(field_text, language=language),
        choices=partial(words.choices, language=language),
        item_text=partial(words.item_text, language=language),
    )
    return environment
