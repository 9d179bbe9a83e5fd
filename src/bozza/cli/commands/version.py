"""`bozza version`: which Bozza this is."""

import typer

from bozza.cli.language import local

app = typer.Typer()


@app.command(help=local("Print the installed version."))
def version() -> None:
    from importlib import metadata

    print(metadata.version("bozza"))
