"""`bozza add`: adding what no paper shows."""

from typing import Annotated

import typer

from bozza.cli.commands.prepare import Taxpayer, Year
from bozza.cli.language import SYSTEM_LANGUAGE, LanguageOption, spoken
from bozza.cli.output import JsonFlag
from bozza.i18n import tr

app = typer.Typer()

_ADD = tr("Add a cost, a home, a dependant or an income that has no paper. Alone, it holds the interview.")
_TOPIC = tr("A topic, such as school, rent, home or dependant.")
_FACTS = tr("What you know, such as amount=650. The rest becomes a question.")
_EDIT = tr("Change this added item. NAME= clears a fact.")
_UNDO = tr("Remove this added item.")
_WHAT_IF = tr("Show the effect, and store nothing.")
_DONE = tr("Close the interview: there is nothing else.")


@app.command(help=_ADD.say(spoken()))
def add(
    topic: Annotated[str | None, typer.Argument(metavar="[TYPE]", help=_TOPIC.say(spoken()))] = None,
    facts: Annotated[list[str] | None, typer.Argument(metavar="[NAME=VALUE]...", help=_FACTS.say(spoken()))] = None,
    edit: Annotated[str | None, typer.Option(metavar="ITEM", help=_EDIT.say(spoken()))] = None,
    undo: Annotated[str | None, typer.Option(metavar="ITEM", help=_UNDO.say(spoken()))] = None,
    what_if: Annotated[bool, typer.Option("--what-if", help=_WHAT_IF.say(spoken()))] = False,
    nothing_else: Annotated[bool, typer.Option("--nothing-else", help=_DONE.say(spoken()))] = False,
    year: Year = None,
    taxpayer: Taxpayer = None,
    language: LanguageOption = SYSTEM_LANGUAGE,
    as_json: JsonFlag = False,
) -> None:
    from bozza.cli.adding import Wish, add_and_print

    words = [*filter(None, [topic]), *(facts or ())]
    add_and_print(Wish(words, edit, undo, what_if, nothing_else), year, taxpayer, language, as_json=as_json)
