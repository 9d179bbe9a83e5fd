"""`bozza read`: files through the reader, side by side, and out in the order given."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from bozza.app.kinds import KIND_PACKAGES
from bozza.cli.language import local, spoken
from bozza.cli.output import print_json, printable
from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import Field, Reading
from bozza.documents.files import files_under, load
from bozza.documents.reader import Reader, reading_json
from bozza.settings import Settings
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verifier import Verifier


def read_and_print(given: Sequence[str], passwords: Sequence[str], *, as_json: bool) -> bool:
    """Whether every file could be read."""
    settings, files, failed = Settings(), list(_expand(given)), False
    page, status = Console(highlight=False), Console(stderr=True)
    columns = *Progress.get_default_columns()[:2], MofNCompleteColumn()
    with ExitStack() as stack:
        threads = ThreadPoolExecutor(settings.max_workers)
        reader = stack.enter_context(Reader(KIND_PACKAGES, settings.max_workers, settings.timeout))
        verifier = stack.enter_context(Verifier(SignatureSettings()))
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        bar = Progress(*columns, console=status, transient=True, redirect_stdout=False, disable=not status.is_terminal)
        task = stack.enter_context(bar).add_task(local("Reading"), total=len(files))
        for file, readings in zip(files, threads.map(partial(_read, reader, verifier, passwords), files), strict=True):
            bar.stop()
            for reading in readings:
                failed = failed or reading.error is not None
                if as_json:
                    print_json(reading_json(file, reading, spoken()))
                else:
                    _show(page, file, reading)
            bar.advance(task)
            bar.start()
    return not failed


def _expand(given: Sequence[str]) -> Iterator[str]:
    for name in given:
        # Unlike Path.is_dir, this says no to a name that is too long.
        inside = sorted(files_under(Path(name))) if os.path.isdir(name) else []  # noqa: PTH112
        yield from map(str, inside) if inside else [name]


def _read(reader: Reader, verifier: Verifier, passwords: Sequence[str], file: str) -> list[Reading]:
    try:
        data = load(Path(file))
    except BozzaError as error:
        return [Reading(error=Problem.of(error))]
    readings = []
    for outcome in reader.read(data, passwords):
        found, signed = outcome.readings, outcome.signed
        tainted = signed and any(each.fields for each in found) and verifier.verify_bytes(signed).tainted
        readings += [reading.doubted("signature_not_intact") for reading in found] if tainted else found
    return readings


def _plain(text: str, style: str = "") -> Text:
    """Text from a paper or a file's name is never markup or a terminal's control code."""
    return Text(printable(text), style)


def _value(field: Field | None) -> Text:
    if field is None:
        return Text()
    return (
        _plain(field.value) if field.sure else _plain(local("{field} (not sure)").format(field=field.value), "yellow")
    )


def _show(console: Console, file: str, reading: Reading) -> None:
    where = f"{file} > {reading.member}" if reading.member else file
    outcome = _plain(reading.error.text.say(spoken()), "red") if reading.error else _plain(reading.kind, "cyan")
    console.print(_plain(f"{where}:", "bold"), outcome, soft_wrap=True)
    fields = Table(box=None, show_header=False, padding=(0, 0, 0, 2))
    for name, field in reading.fields.items():
        fields.add_row(_plain(name, "dim"), _value(field))
    if reading.warnings:
        fields.add_row(_plain("warnings", "dim"), _plain(", ".join(reading.warnings), "yellow"))
    if fields.rows:
        console.print(fields)
    if reading.items:
        # A column that only repeats a field above would crowd out the others.
        cells = ((name, field.value) for item in reading.items for name, field in item.items())
        names = list(dict.fromkeys(name for name, value in cells if value != reading.value(name)))
        items = Table(box=None, header_style="dim", padding=(0, 0, 0, 2))
        for name in names:
            items.add_column(_plain(name), overflow="fold")
        for item in reading.items:
            items.add_row(*(_value(item.get(name)) for name in names))
        console.print("", items)
    console.print()
