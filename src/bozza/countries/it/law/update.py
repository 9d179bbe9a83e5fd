"""Fetching the ministry's files of municipal rates."""

from pathlib import Path

import httpx

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError
from bozza.core.model import Problem, PublicProblem, Value
from bozza.countries.it.law.municipal import MOST_BYTES, RateFile, file_name
from bozza.countries.it.law.years import YEARS
from bozza.fetching import download, new_client
from bozza.i18n import tr

MINISTRY = (
    "https://www1.finanze.gov.it/finanze2/dipartimentopolitichefiscali/fiscalitalocale/nuova_addcomirpef/download/"
    "download.php?anno={year}"
)
# Italy has about 7,900 municipalities, and the file lists those without a rate too.
_FEWEST_TOWNS = 7_500


class RatesOutcome(Value):
    """With an `error`, the copy from the last update stays in use, if there is one."""

    year: int
    towns: int = 0
    with_rates: int = 0
    error: PublicProblem | None = None


def update_rates(folder: Path, url: str = MINISTRY) -> list[RatesOutcome]:
    """`url` has `{year}` in place of the year. One year's failure does not stop the others."""
    outcomes = []
    with new_client() as client:
        for year in YEARS:
            try:
                outcomes.append(_update(client, url.replace("{year}", str(year)), folder, year))
            except BozzaError as error:
                outcomes.append(RatesOutcome(year=year, error=Problem.of(error)))
    return outcomes


def _update(client: httpx.Client, url: str, folder: Path, year: int) -> RatesOutcome:
    content = download(client, url, MOST_BYTES)
    try:
        towns = list(RateFile(content, url).towns())
    except BozzaError:
        towns = []
    if len(towns) < _FEWEST_TOWNS:
        message = tr("{url} is not the whole file of rates: it lists {count} municipalities. Try again later.").format(
            url=url, count=len(towns)
        )
        raise BozzaError("bad_rates_file", message)
    write_whole(folder / file_name(year), content)
    return RatesOutcome(year=year, towns=len(towns), with_rates=sum(bool(town.surcharge) for town in towns))
