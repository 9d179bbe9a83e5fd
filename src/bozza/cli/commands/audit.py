"""`bozza audit verify`."""

from contextlib import closing
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json
from bozza.i18n import tr

app = typer.Typer()
audit = typer.Typer(help=local("The record of every tool call, refusal and decision."), no_args_is_help=True)
app.add_typer(audit, name="audit")


@audit.command()
def verify(
    head: Annotated[
        str | None,
        typer.Option(metavar="HASH", help=local("The head that an earlier check printed; it must still be there.")),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Check that no entry was edited, removed or moved, and that the end was not cut off."""
    from bozza.settings import Settings
    from bozza.store.workspace import open_workspace

    with closing(open_workspace(Settings())) as store, store.reading() as session:
        check = store.audit.verify(session, head and head.strip().lower())
    if as_json:
        print_json({"ok": check.fault is None, **check.model_dump(), "fault": check.fault and check.fault.en})
    elif check.fault:
        print(
            local("The audit trail is broken. {fault} Keep this database, and compare it with a backup.").format(
                fault=check.fault.say(spoken())
            )
        )
    else:
        print(
            local("The audit trail is intact. Entries: {entries}. Head: {head}").format(
                entries=check.entries, head=check.head or tr("none yet").say(spoken())
            )
        )
    if check.fault:
        raise typer.Exit(INPUT_FAILED)
