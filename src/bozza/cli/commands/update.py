from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from bozza.cli.language import local
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json

app = typer.Typer()

# One thing fetched: its JSON object, which has an `error`, and its name and summary for people.
Fetched = tuple[dict[str, Any], str, str]


class Part(StrEnum):
    RATES = "rates"
    TRUST = "trust"


@app.command(help=local("Download the municipal surcharge rates and the EU trusted lists."))
def update(
    only: Annotated[Part | None, typer.Option(help=local("Fetch just one of the two."))] = None,
    rates_url: Annotated[
        str | None, typer.Option(metavar="URL", help=local("A mirror of the rates, with {year} in place of the year."))
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    if rates_url is not None and "{year}" not in rates_url:
        raise typer.BadParameter(local("Put {year} where the year goes."), param_hint="--rates-url")
    failed = False
    for part in [only] if only else Part:
        for outcome, name, summary in _rates(rates_url) if part is Part.RATES else _trusted_lists():
            error = outcome["error"]
            failed |= error is not None
            if as_json:
                print_json({"part": part, **outcome})
            else:
                print(f"{name}: {'not updated. ' + error['message'] if error else summary}")
    raise typer.Exit(INPUT_FAILED if failed else 0)


def _rates(url: str | None) -> Iterator[Fetched]:
    from bozza.app.rates import fetch_rates
    from bozza.settings import Settings

    for each in fetch_rates(Settings(), url):
        summary = local("{towns} municipalities, {with_rates} with rates").format(
            towns=each.towns, with_rates=each.with_rates
        )
        yield each.model_dump(mode="json"), local("Municipal rates {year}").format(year=each.year), summary


def _trusted_lists() -> Iterator[Fetched]:
    from bozza.core.errors import BozzaError
    from bozza.core.model import Problem
    from bozza.signatures.eu_lists import ListOutcome, update_eu_lists
    from bozza.signatures.settings import SignatureSettings

    cache = SignatureSettings().eu_lists
    try:
        outcomes = update_eu_lists(cache)
    except BozzaError as error:
        outcomes = [ListOutcome(territory="EU", error=Problem.of(error))]
    for each in outcomes:
        summary = f"{each.authorities} authorities" if each.authorities else "updated"
        stale = local(", past its renewal date") if each.stale else ""
        yield (
            each.model_dump(mode="json"),
            local("Trusted list {territory}").format(territory=each.territory),
            summary + stale,
        )
