"""`bozza update`: fetching rates, trusted lists and revocation lists."""

from collections.abc import Iterator
from enum import StrEnum
from typing import Annotated, Any

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag, print_json, printable
from bozza.i18n import Text, tr

app = typer.Typer()

# One thing fetched: its JSON object, its name, and what went wrong or else a summary.
Fetched = tuple[dict[str, Any], Text, Text]

_FETCHED = tr("updated")


class Part(StrEnum):
    """What `--only` can name."""

    RATES = "rates"
    TRUST = "trust"
    REVOCATION = "revocation"


@app.command(
    help=tr("Download the municipal surcharge rates, the EU trusted lists and the revocation lists.").say(spoken())
)
def update(
    only: Annotated[
        Part | None,
        typer.Option(help=tr("Fetch just one of the three.").say(spoken())),
    ] = None,
    rates_url: Annotated[
        str | None, typer.Option(metavar="URL", help=local("A mirror of the rates, with {year} in place of the year."))
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    if rates_url is not None and "{year}" not in rates_url:
        raise typer.BadParameter(local("Put {year} where the year goes."), param_hint="--rates-url")
    fetchers = {Part.RATES: lambda: _rates(rates_url), Part.TRUST: _trusted_lists, Part.REVOCATION: _revocation_lists}
    failed = False
    for part in [only] if only else Part:
        for outcome, name, summary in fetchers[part]():
            failed |= outcome["error"] is not None
            if as_json:
                print_json({"part": part, **outcome})
            elif outcome["error"]:
                line = tr("{name}: not updated. {why}")
                print(printable(line.format(name=name, why=summary).say(spoken())))
            else:
                print(printable(Text.joined((name, summary), ": ").say(spoken())))
    raise typer.Exit(INPUT_FAILED if failed else 0)


def _rates(url: str | None) -> Iterator[Fetched]:
    from bozza.app.rates import fetch_rates
    from bozza.settings import Settings

    for each in fetch_rates(Settings(), url):
        summary = tr("{towns} municipalities, {with_rates} with rates").format(
            towns=each.towns, with_rates=each.with_rates
        )
        name = tr("Municipal rates {year}").format(year=each.year)
        yield each.model_dump(mode="json"), name, each.error.text if each.error else summary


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
        counted = tr("{count} authorities").format(count=each.authorities)
        summary = _dated(counted if each.authorities else _FETCHED, stale=each.stale)
        name = tr("Trusted list {territory}").format(territory=each.territory)
        yield each.model_dump(mode="json"), name, each.error.text if each.error else summary


def _revocation_lists() -> Iterator[Fetched]:
    from bozza.signatures.revocation_lists import update_revocation_lists, uruguayan_sources
    from bozza.signatures.settings import SignatureSettings

    for each in update_revocation_lists(SignatureSettings().revocation_cache, uruguayan_sources()):
        name = tr("Revocation list of {authority}")
        summary = each.error.text if each.error else _dated(_FETCHED, stale=each.stale)
        yield each.model_dump(mode="json"), name.format(authority=each.authority), summary


def _dated(summary: Text, *, stale: bool) -> Text:
    return Text.joined((summary, tr(", past its renewal date")), "") if stale else summary
