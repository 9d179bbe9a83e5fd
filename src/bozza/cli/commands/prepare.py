"""The commands that take a folder of papers to a draft."""

from pathlib import Path
from typing import Annotated

import typer

from bozza.cli.language import SYSTEM_LANGUAGE, LanguageOption, local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json
from bozza.i18n import tr

app = typer.Typer()

_SPOUSE = tr("The spouse's codice fiscale, for a joint return.")
_ALONE = tr("Separate a return that was joint.")

Year = Annotated[
    int | None, typer.Option(help=local("The year of the income, if the workspace holds several returns."))
]
Taxpayer = Annotated[str | None, typer.Option(metavar="CODE", help=local("The codice fiscale whose return it is."))]


@app.command(help=local("Create the workspace. `prepare` and `serve` do so too."))
def init(as_json: JsonFlag = False) -> None:
    from bozza.cli.phrase import show_phrase_once
    from bozza.settings import Settings
    from bozza.store.workspace import create_workspace, key_file, read_manifest

    settings = Settings()
    create_workspace(settings)
    manifest = read_manifest(settings.home)
    if as_json:
        print_json({"home": str(settings.home), "key": manifest.key})
    else:
        place = local("the system keyring") if manifest.key == "keyring" else key_file(settings, manifest.id)
        print(
            tr("The workspace is {home}. Its key is in {place}").format(home=settings.home, place=place).say(spoken())
        )
        show_phrase_once(settings)


@app.command(help=local("Read a folder of papers and draft the Modello 730. Running it again adds only what is new."))
def prepare(
    folder: Annotated[Path, typer.Argument(help=local("The papers, in any format and any subfolder."))],
    year: Annotated[int, typer.Option(help=local("The year of the income: 2025 for the 730/2026."))],
    taxpayer: Taxpayer = None,
    spouse: Annotated[str | None, typer.Option(metavar="CODE", help=_SPOUSE.say(spoken()))] = None,
    alone: Annotated[bool, typer.Option("--alone", help=_ALONE.say(spoken()))] = False,
    password: Annotated[
        list[str] | None, typer.Option(help=local("For locked PDFs and ZIPs. May be repeated."))
    ] = None,
    out: Annotated[Path, typer.Option(help=local("The folder for the report."))] = Path(),
    language: LanguageOption = SYSTEM_LANGUAGE,
    drop_removed: Annotated[
        bool, typer.Option("--drop-removed", help=local("Leave out papers that were in this folder and no longer are."))
    ] = False,
    ask: Annotated[bool, typer.Option(help=local("On a terminal, put the questions at a prompt."))] = True,
    as_json: JsonFlag = False,
) -> None:
    import sys

    from bozza.app.prepare import Request
    from bozza.cli.phrase import show_phrase_once
    from bozza.cli.prepare import prepare_and_print
    from bozza.settings import Settings

    interactive = ask and not as_json and sys.stdin.isatty() and sys.stdout.isatty()
    request = Request(folder, year, out, language, taxpayer, spouse, alone, tuple(password or ()), drop_removed)
    succeeded = prepare_and_print(request, interactive=interactive, as_json=as_json)
    if not as_json:
        show_phrase_once(Settings())
    if not succeeded:
        raise typer.Exit(INPUT_FAILED)


@app.command(help=local("Answer a draft's questions. Alone, it asks them at a prompt or lists them."))
def answer(
    answers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[KEY=VALUE]...", help=local("A question's key, or a cell such as E1.2. KEY= takes it back.")
        ),
    ] = None,
    year: Year = None,
    taxpayer: Taxpayer = None,
    language: LanguageOption = SYSTEM_LANGUAGE,
    as_json: JsonFlag = False,
) -> None:
    from bozza.cli.questions import answer_and_print

    answer_and_print(answers or [], year, taxpayer, language, as_json=as_json)


@app.command(help=local("Show how a line of a draft is worked out, and under which article."))
def explain(
    line: Annotated[str, typer.Argument(help=local("A line's name (net_tax) or its number on the 730-3 (50)."))],
    year: Year = None,
    taxpayer: Taxpayer = None,
    language: LanguageOption = SYSTEM_LANGUAGE,
    as_json: JsonFlag = False,
) -> None:
    from bozza.app.selection import choose_return
    from bozza.app.wiring import open_office
    from bozza.cli.explanation import find_line, print_explanation
    from bozza.settings import Settings

    with open_office(Settings()) as office:
        view = office.returns.view(choose_return(office, year, taxpayer))
    lines = view.computation.lines
    if as_json:
        print_json(find_line(lines, line).model_dump(mode="json"))
    else:
        print_explanation(find_line(lines, line), lines, view.cells, view.form.label, language)
