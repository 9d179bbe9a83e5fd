"""`bozza mcp`."""

import gc
import sys
from contextlib import ExitStack
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.i18n import tr

app = typer.Typer()

SHORTEST_TOKEN = 16
# With Python 3.11's 700, the collector spends a good part of the start walking what was just imported.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@app.command(help=local("Serve an AI assistant over MCP. It can read and draft, and sees no name and no paper's text."))
def mcp(
    toolsets: Annotated[
        str | None,
        typer.Option(metavar="LIST", help=local("Some of documents,drafts,portal,signatures. Default: all.")),
    ] = None,
    read_only: Annotated[
        bool, typer.Option("--read-only", help=local("Offer only the tools that change nothing."))
    ] = False,
    synthetic: Annotated[
        bool, typer.Option("--synthetic", help=local("Work on an invented return, in memory."))
    ] = False,
    http: Annotated[bool, typer.Option("--http", help=local("Listen on loopback, behind BOZZA_MCP_TOKEN."))] = False,
    port: Annotated[int, typer.Option(min=1, max=65535, help=local("The port for --http."))] = 8731,
) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from importlib.metadata import version

    from bozza.app.logs import log_step, start_logging
    from bozza.assistant.catalog import chosen_toolsets, listed_tools
    from bozza.assistant.composition import Composition

    start_logging()
    chosen = chosen_toolsets(toolsets, synthetic=synthetic)
    with ExitStack() as stack:
        composition = Composition(stack, chosen, synthetic=synthetic, read_only=read_only)

        from bozza.assistant.server import build_server, serve_stdio

        tools = listed_tools(chosen, read_only=read_only)
        server = build_server(tools, lambda: composition.registry(log_step), version("bozza"))
        if http:
            from bozza.assistant.http import LOOPBACK, serve_http

            token = _token(composition.settings.mcp_token)
            said = tr("Serving MCP at {address}")
            print(said.format(address=f"http://{LOOPBACK}:{port}/mcp").say(spoken()), file=sys.stderr)
            serve_http(server, port, token)
        else:
            serve_stdio(server)


def _token(configured: str | None) -> str:
    import secrets

    from bozza.core.errors import UsageError

    if configured is None:
        token = secrets.token_urlsafe(32)
        said = tr("Bearer token for this run (set BOZZA_MCP_TOKEN to keep one): {token}")
        print(said.format(token=token).say(spoken()), file=sys.stderr)
        return token
    if len(configured) < SHORTEST_TOKEN:
        raise UsageError(
            "bad_setting",
            tr("BOZZA_MCP_TOKEN needs {shortest_token} characters or more.").format(shortest_token=SHORTEST_TOKEN),
        )
    return configured
