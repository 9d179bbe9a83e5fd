"""`bozza calc`: a what-if without papers."""

from typing import Annotated

import typer

from bozza.cli.language import SYSTEM_LANGUAGE, LanguageOption, local
from bozza.cli.output import INPUT_FAILED, JsonFlag

app = typer.Typer()


@app.command(help=local("Compute a Modello 730 from figures, without papers. What is not given is taken as absent."))
def calc(
    inputs: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME=VALUE...",
            help=local(
                "Cells (C1.3=30000) or plain names (employment_income=30000); or - for JSON lines on standard input."
            ),
        ),
    ],
    year: Annotated[int | None, typer.Option(help=local("The year of the income."))] = None,
    explain: Annotated[
        list[str] | None, typer.Option(metavar="LINE", help=local("Show how a line is worked out; may be repeated."))
    ] = None,
    language: LanguageOption = SYSTEM_LANGUAGE,
    as_json: JsonFlag = False,
) -> None:
    from bozza.cli import what_if

    if inputs == ["-"]:
        done = what_if.answer_lines(year)
    else:
        done = what_if.answer_arguments(year, inputs, explain or [], language, as_json=as_json)
    raise typer.Exit(0 if done else INPUT_FAILED)
