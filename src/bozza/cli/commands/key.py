"""`bozza key`: moving and recovering the workspace's key."""

import typer

from bozza.cli.language import spoken
from bozza.cli.output import JsonFlag, print_json
from bozza.i18n import tr

app = typer.Typer()
key = typer.Typer(no_args_is_help=True)
app.add_typer(key, name="key", help=tr("The workspace's key.").say(spoken()))


@key.command(
    help=tr("Move the key out of the workspace's folder, so that a copy of the folder does not open.").say(spoken())
)
def move(as_json: JsonFlag = False) -> None:
    from bozza.cli.phrase import show_phrase_once
    from bozza.settings import Settings
    from bozza.store.workspace import move_key

    settings = Settings()
    file = move_key(settings)
    if as_json:
        print_json({"moved": file is not None, "file": file and str(file)})
    elif file is None:
        print(tr("The key is already outside the workspace.").say(spoken()))
    else:
        moved = tr("The key is now in {file}. Earlier copies of the folder still hold it: delete them.")
        print(moved.format(file=file).say(spoken()))
        show_phrase_once(settings)


@key.command(
    help=tr("Make a lost key again from the recovery phrase. Asks for it, or reads it from a pipe.").say(spoken())
)
def recover(as_json: JsonFlag = False) -> None:
    from bozza.cli.recovery import ask_for_phrase
    from bozza.settings import Settings
    from bozza.store.workspace import read_manifest, recover_key

    settings = Settings()
    # Refuse what can be refused before anyone types 24 words.
    read_manifest(settings.home)
    file = recover_key(settings, ask_for_phrase())
    if as_json:
        print_json({"file": str(file)})
    else:
        done = tr("The workspace opens again. Its key is in {file}.")
        print(done.format(file=file).say(spoken()))
