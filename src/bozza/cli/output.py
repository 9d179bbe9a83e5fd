"""What every command shares: the `--json` flag, printing, and the exit statuses."""

import json
import sys
from typing import Annotated

import typer

from bozza.cli.language import local

INPUT_FAILED = 1
WRONG_USAGE = 2

JsonFlag = Annotated[bool, typer.Option("--json", help=local("Print JSON only; progress goes to standard error."))]


def print_json(value: object) -> None:
    """One JSON value on one line."""
    sys.stdout.write(json.dumps(value) + "\n")
    sys.stdout.flush()


def printable(text: str) -> str:
    """Text from a paper or a file's name is never a terminal's control code."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
