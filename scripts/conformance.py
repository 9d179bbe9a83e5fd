"""Run the MCP conformance suite's general scenarios: `python -m scripts.conformance CONFORMANCE_COMMAND...`.

The suite cannot send a token, so one is added to its requests in front of the real application. The server is
synthetic, and its Host and Origin checks are the real ones.
"""

import secrets
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import ExitStack

import uvicorn

from bozza.assistant.catalog import SYNTHETIC_TOOLSETS, TOOLSETS, listed_tools
from bozza.assistant.composition import Composition
from bozza.assistant.http import LOOPBACK, http_app
from bozza.assistant.server import build_server

# The others call fixtures that only the suite's own example server has, or need capabilities that we do not declare.
SCENARIOS = (
    *("server-initialize", "ping", "tools-list", "resources-list", "prompts-list"),
    *("server-sse-multiple-streams", "dns-rebinding-protection"),
)


def with_token(app, token):
    async def authorised(scope, receive, send):
        if scope["type"] == "http":
            scope["headers"] = [*scope["headers"], (b"authorization", f"Bearer {token}".encode())]
        await app(scope, receive, send)

    return authorised


def main(command):
    with (
        ExitStack() as stack,
        socket.create_server((LOOPBACK, 0)) as listener,
        tempfile.TemporaryDirectory() as scratch,
    ):
        port, token = listener.getsockname()[1], secrets.token_urlsafe()
        tools = Composition(stack, SYNTHETIC_TOOLSETS, synthetic=True).registry
        app = http_app(build_server(listed_tools(TOOLSETS), tools, "conformance"), port, token)
        server = uvicorn.Server(
            uvicorn.Config(with_token(app, token), log_level="warning", timeout_graceful_shutdown=3)
        )
        (serving := threading.Thread(target=server.run, args=[[listener]])).start()
        try:
            run = [*command, "server", "--url", f"http://{LOOPBACK}:{port}/mcp", "--scenario"]
            failed = [name for name in SCENARIOS if subprocess.run([*run, name], cwd=scratch).returncode]
        finally:
            server.should_exit = True
            serving.join()
    print(f"{len(SCENARIOS) - len(failed)} of {len(SCENARIOS)} scenarios passed.", *failed)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["npx", "--yes", "@modelcontextprotocol/conformance"]))
