"""The server over HTTP: loopback only, behind a bearer token and the SDK's Host and Origin checks."""

import hmac
from typing import Any

import uvicorn
from mcp.server import Server
from mcp.server.auth.provider import AccessToken
from mcp.server.auth.settings import AuthSettings
from mcp.server.transport_security import TransportSecuritySettings
from pydantic import AnyHttpUrl
from starlette.applications import Starlette

from bozza.core.errors import UsageError
from bozza.i18n import tr
from bozza.ports import listener_at

LOOPBACK = "127.0.0.1"


class _OneToken:
    def __init__(self, token: str) -> None:
        self._token = token

    async def verify_token(self, token: str) -> AccessToken | None:
        if hmac.compare_digest(token.encode(), self._token.encode()):
            return AccessToken(token=token, client_id="assistant", scopes=[])
        return None


def http_app(server: Server[Any], port: int, token: str) -> Starlette:
    # The SDK's default would let a page on any other local port in.
    hosts = [f"{LOOPBACK}:{port}", f"localhost:{port}"]
    origins = [f"http://{host}" for host in hosts]
    return server.streamable_http_app(
        transport_security=TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins),
        auth=AuthSettings(issuer_url=AnyHttpUrl(origins[0]), resource_server_url=None),
        token_verifier=_OneToken(token),
    )


def serve_http(server: Server[Any], port: int, token: str) -> None:
    try:
        listener = listener_at(LOOPBACK, port)
    except OSError as error:
        raise UsageError(
            "port_in_use",
            tr("Port {port} cannot be used ({why}). Give another --port.").format(port=port, why=error.strerror),
        ) from None
    config = uvicorn.Config(http_app(server, port, token), log_level="warning", timeout_graceful_shutdown=3)
    with listener:
        uvicorn.Server(config).run([listener])
