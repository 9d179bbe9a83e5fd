"""`bozza read`: what each paper is, and what it says."""

from typing import Annotated

import typer

from bozza.cli.language import local
from bozza.cli.output import INPUT_FAILED, JsonFlag

app = typer.Typer()


@app.command(help=local("Say what each paper is and what is written on it. Stores nothing."))
def read(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=local("Files, or folders to read all of."))],
    password: Annotated[
        list[str] | None, typer.Option(help=local("For locked PDFs and ZIPs. May be repeated."))
    ] = None,
    taxpayer: Annotated[str | None, typer.Option(help=local("A codice fiscale, tried as a password."))] = None,
    json: JsonFlag = False,
) -> None:
    from bozza.cli.reading import read_and_print

    passwords = [*(password or ()), *(["".join(taxpayer.split())] if taxpayer else ())]
    if not read_and_print(files, passwords, as_json=json):
        raise typer.Exit(INPUT_FAILED)
