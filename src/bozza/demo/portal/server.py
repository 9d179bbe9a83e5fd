"""Running the practice portal, on loopback only."""

from contextlib import AbstractContextManager

import uvicorn
from starlette.types import ASGIApp

from bozza.connectors.listening import listening
from bozza.connectors.portal.maps import PortalMap


def serving(site: ASGIApp, port: int) -> AbstractContextManager[uvicorn.Server]:
    return listening(site, "127.0.0.1", port, "BOZZA_PRACTICE_PORT")


def at_port(practice_map: PortalMap, port: int) -> PortalMap:
    origin = f"http://127.0.0.1:{port}"
    return practice_map.model_copy(update={"origin": origin, "start": f"{origin}/"})
