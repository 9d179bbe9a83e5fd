"""`bozza sample`: invented papers to try Bozza on."""

from pathlib import Path
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import JsonFlag, print_json
from bozza.i18n import cause_of, tr

app = typer.Typer()


@app.command(help=local("Write the tax papers of an invented person, to try Bozza on."))
def sample(
    folder: Annotated[Path, typer.Argument(help=local("A new folder, or one that holds only the sample."))],
    couple: Annotated[
        bool,
        typer.Option(
            "--couple",
            help=tr("Add the spouse's papers, for a joint return.").say(spoken()),
        ),
    ] = False,
    json: JsonFlag = False,
) -> None:
    import shlex

    from bozza.core.errors import BozzaError, UsageError
    from bozza.demo.specimens.dossier import TAXPAYER, YEAR
    from bozza.demo.specimens.family import SPOUSE, family_dossier
    from bozza.documents.files import files_under

    files = family_dossier(couple=couple)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        # Invented papers must neither mix with real ones nor overwrite one that has the same name.
        if any(files.get(path.name) != path.read_bytes() for path in files_under(folder)):
            raise UsageError(
                "folder_not_empty", tr("{folder} holds other files. Name a new or empty folder.").format(folder=folder)
            )
        for name, content in files.items():
            (folder / name).write_bytes(content)
    except OSError as error:
        raise BozzaError(
            "cannot_write",
            tr("Cannot write in {folder}: {why}. Name another folder.").format(folder=folder, why=cause_of(error)),
        ) from error
    if json:
        print_json(
            {"folder": str(folder), "taxpayer": TAXPAYER, "tax_year": YEAR, "files": list(files)}
            | ({"spouse": SPOUSE} if couple else {})
        )
    else:
        typer.echo(
            local("Wrote {count} synthetic papers. Next: bozza prepare {folder} --year {year}").format(
                count=len(files), folder=shlex.quote(str(folder)), year=f"{YEAR} --spouse {SPOUSE}" if couple else YEAR
            )
        )
