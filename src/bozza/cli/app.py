"""The `bozza` command."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys

import typer

from bozza.cli import commands
from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, WRONG_USAGE, print_json
from bozza.core.errors import BozzaError, UsageError

COLLECT_AFTER = 100_000


def build_app() -> typer.Typer:
    app = typer.Typer(
        help=local("Tax papers in, an explained Modello 730 draft out. Start with: bozza prepare FOLDER --year 2025"),
        no_args_is_help=True,
        add_completion=False,
        # Rich help doubles the start-up time, and rich tracebacks print local values, which hold identities.
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for entry in pkgutil.iter_modules(commands.__path__):
        app.add_typer(importlib.import_module(f"{commands.__name__}.{entry.name}").app)
    return app


def main() -> None:
    # By default a quarter of a short command goes on looking for garbage among the imports, at its start and its end.
    gc.set_threshold(COLLECT_AFTER)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected on Windows, it would take a code page that has neither our marks nor an Urdu file name.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        build_app()(prog_name="bozza")
    except BozzaError as error:
        message = error.text.say(spoken())
        if "--json" in sys.argv:
            print_json({"error": {"code": error.code, "message": message}})
        print(f"bozza: {message}", file=sys.stderr)
        sys.exit(WRONG_USAGE if isinstance(error, UsageError) else INPUT_FAILED)
