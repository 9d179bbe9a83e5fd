"""What only a person may see or do is kept from scripts and assistants, which have no terminal."""

import sys

from bozza.core.errors import UsageError
from bozza.i18n import tr

ACTOR = "terminal"


def is_person() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def need_person(what: str) -> None:
    if not is_person():
        raise UsageError(
            "not_a_terminal", tr("{what} only on an interactive terminal. Run this yourself.").format(what=what)
        )
