"""`bozza check`: whether the workspace is sound."""

from contextlib import closing
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json

app = typer.Typer()


@app.command(help=local("Look for damaged, missing or orphaned originals, damaged records and a broken audit trail."))
def check(
    remove_orphans: Annotated[
        bool,
        typer.Option("--remove-orphans", help=local("Delete stored files, over an hour old, that no record needs.")),
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    from bozza.settings import Settings
    from bozza.store.integrity import examine
    from bozza.store.workspace import open_workspace

    settings = Settings()
    with closing(open_workspace(settings)) as store:
        found = examine(store, settings.home, remove_orphans=remove_orphans)
    if as_json:
        print_json({"ok": not found.problems, **found.model_dump(mode="json")})
    else:
        for problem in found.problems:
            print(problem.text.say(spoken()))
        verdict = f"Problems: {len(found.problems)}." if found.problems else local("All is sound.")
        print(
            local("Checked {blobs} stored files and {audit_entries} audit entries. {verdict}").format(
                blobs=found.blobs, audit_entries=found.audit_entries, verdict=verdict
            )
        )
        if found.removed:
            print(local("Orphans removed: {removed}.").format(removed=found.removed))
        if found.orphans:
            print(local("Stored files that no record needs: {count}.").format(count=len(found.orphans)))
            print(local("--remove-orphans deletes them once they are an hour old, if all else is sound."))
    if found.problems:
        raise typer.Exit(INPUT_FAILED)
