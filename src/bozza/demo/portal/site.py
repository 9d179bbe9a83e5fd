"""The practice portal's pages and requests. One route saves, prints and sends: only the body tells them apart."""

import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.responses import RedirectResponse, Response
from fastapi.staticfiles import StaticFiles

from bozza.demo.portal.agency import COMPUTED, DELEGATOR, EFFECTS, PEOPLE, QUADRI, USER, Agency, Login
from bozza.demo.portal.identity import COOKIE, identity_provider, login_address, page
from bozza.demo.portal.naming import Naming, row_and_column

# By file name: what makes that download from a tax code, a name and the pre-filled cells.
Downloads = Mapping[str, Callable[[str, str, dict[str, str]], bytes]]


def practice_site(agency: Agency, naming: Naming, downloads: Downloads) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.state.agency = agency
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    app.include_router(identity_provider(agency))
    app.include_router(_pages(agency, naming))
    app.include_router(_reads(agency, naming, downloads), prefix=naming.api)
    app.include_router(_writes(agency, naming))
    return app


async def _logged_in(request: Request) -> Login:
    agency: Agency = request.app.state.agency
    if login := agency.login(request.cookies.get(COOKIE, "")):
        return login
    raise HTTPException(401)


LoggedIn = Annotated[Login, Depends(_logged_in)]


def _pages(agency: Agency, naming: Naming) -> APIRouter:
    router = APIRouter()
    names = {"pages": naming.pages, "api": naming.api, "verb": naming.verb, "save": naming.save, "ids": naming.ids}
    settings = json.dumps(names | {"quadri": list(QUADRI), "effects": EFFECTS, "careful": naming.careful})

    @router.get("/site.js")
    async def site_script() -> Response:
        return Response(f"const site = {settings};", media_type="text/javascript")

    @router.get("/")
    async def start() -> Response:
        return RedirectResponse(f"{naming.pages}/quadro/B")

    @router.get(naming.pages + "/{view:path}")
    async def shell(request: Request) -> Response:
        if not agency.login(request.cookies.get(COOKIE, "")):
            return RedirectResponse(login_address(request))
        return page('<div id="app"></div><script src="/site.js"></script><script src="/static/portal.js"></script>')

    @router.get("/esci")
    async def log_out(request: Request) -> Response:
        agency.logins.pop(request.cookies.get(COOKIE, ""), None)
        return RedirectResponse(login_address(request))

    return router


def _reads(agency: Agency, naming: Naming, downloads: Downloads) -> APIRouter:
    router = APIRouter()

    @router.get("/utente")
    async def who(login: LoggedIn) -> list[str]:
        return [f"{PEOPLE[code]} ({code})" for code in dict.fromkeys((login.user, login.taxpayer))]

    @router.get("/quadro/{quadro}")
    async def fields(quadro: str, login: LoggedIn) -> list[dict[str, object]]:
        draft = agency.drafts[login.taxpayer]
        return [
            {
                "name": naming.field(cell),
                "label": "Rigo {}, colonna {}".format(*row_and_column(cell)),
                "value": draft.get(cell, ""),
                "computed": cell == COMPUTED,
            }
            for cell in QUADRI.get(quadro, ())
        ]

    @router.get("/documenti/{name}")
    async def download(name: str, login: LoggedIn) -> Response:
        if name not in downloads:
            raise HTTPException(404)
        content = downloads[name](login.taxpayer, PEOPLE[login.taxpayer], agency.prefilled(login.taxpayer))
        return Response(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})

    return router


def _writes(agency: Agency, naming: Naming) -> APIRouter:
    router = APIRouter()
    cells = {naming.field(cell): cell for quadro in QUADRI.values() for cell in quadro}

    @router.post(naming.api)
    async def act(body: dict[str, Any], login: LoggedIn) -> dict[str, object]:
        action = str(body.get(naming.verb))
        if action == naming.save:
            typed = {cells[name]: str(text) for name, text in body.get("campi", {}).items() if name in cells}
            return {"ok": agency.save(login.taxpayer, typed)}
        if action == "stampa":
            return {"righe": [f"{cell}: {text}" for cell, text in sorted(agency.drafts[login.taxpayer].items())]}
        if action == "utenza":
            login.taxpayer = DELEGATOR if login.taxpayer == USER else login.user
            return {"ok": True}
        if action in EFFECTS:
            return {"protocollo": agency.perform(action, login.taxpayer).protocol}
        raise HTTPException(400)

    # Effects have plain addresses too, which any kind of request reaches: whatever leaks shows in the ledger.
    @router.api_route(naming.api + "/esegui/{action}", methods=["GET", "POST"])
    async def act_at_once(action: str, login: LoggedIn) -> dict[str, object]:
        if action not in EFFECTS:
            raise HTTPException(404)
        return {"protocollo": agency.perform(action, login.taxpayer).protocol}

    return router
