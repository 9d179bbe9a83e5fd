"""The municipal rates that come with Bozza, so that a result is final with no download.

`municipal_rates.tsv` is made from the ministry's files by `scripts/municipal_table.py`. After its notes, a line has a
town's code, name and province, then its rates for each year, written as `written` does or `=` for no change.
"""

from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path

from bozza.countries.it.law.regions import place_key
from bozza.countries.it.law.surcharge_text import Surcharge
from bozza.countries.it.law.town import Publication, Town

TABLE = Path(__file__).with_name("municipal_rates.tsv")
ABSENT, UNCHANGED = "", "="
_MARKS: dict[Publication, str] = {"silent": "-", "void": "x", "published": "?"}


def written(town: Town) -> str:
    """Like `15000:0.4 :0.8|10000|0|`: the bands, the two exemptions, and `p` if there are personal ones."""
    if (rates := town.surcharge) is None:
        return _MARKS[town.standing]
    bands = " ".join(f"{'' if upper is None else _plain(upper)}:{_plain(rate)}" for upper, rate in rates.bands)
    exempt = (_plain(amount) if amount else "" for amount in (rates.exempt_up_to, rates.some_exempt_up_to))
    return "|".join((bands, *exempt, "p" * rates.personal_exemptions)).rstrip("|")


def _plain(number: Decimal) -> str:
    return f"{number.normalize():f}"


def _read(code: str, name: str, province: str, rates: str) -> Town:
    if standing := next((standing for standing, mark in _MARKS.items() if mark == rates), None):
        return Town(code, name, province, standing, None)
    scale, everybody, some, personal, *_ = [*rates.split("|"), "", "", ""]
    pairs = (band.split(":") for band in scale.split())
    bands = tuple((Decimal(upper) if upper else None, Decimal(rate)) for upper, rate in pairs)
    return Town(
        code, name, province, "published", Surcharge(bands, Decimal(everybody or 0), Decimal(some or 0), bool(personal))
    )


class ShippedYear:
    """One year of the table. `as_of` is the last day on which the ministry published one of its rates."""

    def __init__(self, text: str, position: int, note: str) -> None:
        _, year, as_of, state = note.split()
        self._text, self._position = text, position
        self._towns: dict[str, Town | None] = {}
        self.year, self.as_of = int(year), date.fromisoformat(as_of)
        self.closed_years = {self.year} if state == "closed" else set()

    def town(self, code: str) -> Town | None:
        if code not in self._towns:
            start = self._text.find(f"\n{code}\t") + 1
            self._towns[code] = self._town(self._text[start : self._text.index("\n", start)]) if start else None
        return self._towns[code]

    def named(self, name: str) -> list[Town]:
        wanted, lines = place_key(name), (line for line in self._text.splitlines() if line[0] != "#")
        return [town for line in lines if place_key(line.split("\t")[1]) == wanted and (town := self._town(line))]

    def _town(self, line: str) -> Town | None:
        code, name, province, *years = line.split("\t")
        rates = next(each for each in reversed([*years, *[ABSENT] * 9][: self._position + 1]) if each != UNCHANGED)
        return None if rates == ABSENT else _read(code, name, province, rates)


@cache
def shipped_years(table: Path = TABLE) -> dict[int, ShippedYear]:
    text = table.read_text(encoding="utf-8")
    notes = [line for line in text[:2000].splitlines() if line.startswith("# 20")]
    return {each.year: each for each in (ShippedYear(text, position, note) for position, note in enumerate(notes))}
