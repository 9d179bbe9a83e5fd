"""`bozza serve`: the desk, with a worker."""

import signal
import sys
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.i18n import tr

app = typer.Typer()


@app.command(help=local("Open the desk, where people decide and approve, and read the papers that arrive."))
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help=local("0 takes any free port."))] = 8730,
    host: Annotated[
        str, typer.Option(help=local("The address to listen on, for a container or a proxy."))
    ] = "127.0.0.1",
    demo: Annotated[bool, typer.Option("--demo", help=local("Open a throwaway office of invented clients."))] = False,
) -> None:
    from bozza.app.operators import Operators
    from bozza.app.wiring import open_office
    from bozza.cli.phrase import show_phrase_once
    from bozza.desk.server import listen, run
    from bozza.desk.serving import serving
    from bozza.desk.settings import DeskSettings
    from bozza.settings import Settings

    # The server raises the signal again once it has stopped; exiting from here unwinds the worker too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(listen(host, port))
        address = DeskSettings().address(listener.getsockname()[1])
        if demo:
            from bozza.demo.office import demo_office
            from bozza.demo.specimens.dossier import YEAR

            print(local("Inventing an office…"), flush=True)
            office, settings, password = stack.enter_context(demo_office())
            year: int | None = YEAR
        else:
            settings, password, year = Settings(), None, None
            office = stack.enter_context(open_office(settings, create=True))
            show_phrase_once(settings)
        application = stack.enter_context(serving(office, settings, password, year))
        print(local("The desk is at {address}. Press Ctrl+C to stop it.").format(address=address), flush=True)
        operators = Operators(office.store)
        if not operators.names():
            if sys.stdin.isatty() and sys.stdout.isatty():
                link = f"{address}/welcome?code={operators.invite(None, 'terminal')}"
                welcome = tr("No one can sign in yet. Open this link to choose your name and password:")
                print(f"{welcome.say(spoken())}\n\n  {link}\n")
            else:
                print(local("No one can sign in yet. Run this in a terminal: bozza operators invite NAME"), flush=True)
        run(application, listener)
