"""Fetching the ministry's municipal rates into the workspace."""

from collections.abc import Iterable

from bozza.countries.it.law.update import MINISTRY, RatesOutcome, update_rates
from bozza.settings import Settings


def fetch_rates(settings: Settings, url: str | None) -> Iterable[RatesOutcome]:
    return update_rates(settings.downloaded_rates, url or MINISTRY)
