"""`bozza demo`."""

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import JsonFlag, print_json

app = typer.Typer()


@app.command(
    help=local(
        "Watch what an assistant can do, on an invented return in memory. No file is written and nothing is sent."
    )
)
def demo(as_json: JsonFlag = False) -> None:
    from contextlib import ExitStack

    from bozza.assistant.catalog import SYNTHETIC_TOOLSETS
    from bozza.assistant.composition import Composition
    from bozza.demo.tour import take_tour

    with ExitStack() as stack:
        parts = Composition(stack, SYNTHETIC_TOOLSETS, synthetic=True)
        summary = take_tour(
            parts.registry(),
            parts.workbench.office.returns,
            tell=(lambda _: None) if as_json else lambda said: print(said.say(spoken())),
        )
    if as_json:
        print_json(summary)
