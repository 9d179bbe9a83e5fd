"""The yearly files of municipal surcharge rates that the Dipartimento delle Finanze publishes."""

import csv
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from pathlib import Path

from bozza.core.errors import BozzaError
from bozza.countries.it.law.regions import place_key
from bozza.countries.it.law.shipped import ShippedYear, shipped_years
from bozza.countries.it.law.surcharge_text import Surcharge, read_surcharge
from bozza.countries.it.law.town import Town
from bozza.countries.it.law.years import YEARS
from bozza.documents.text import decode
from bozza.i18n import cause_of, tr

MOST_BYTES = 20_000_000
_HEADER = re.compile(r"^.*CODICE[_ ]CATASTALE.*$", re.IGNORECASE | re.MULTILINE)
_CODE = re.compile(r"[A-Z]\d{3}")
_COLUMNS = ("CODICE_CATASTALE", "COMUNE", "PR", "NOTE", "ALIQUOTA", "FASCIA")
_NOT_PUBLISHED = "0*"
_NO_SURCHARGE = Surcharge(((None, Decimal(0)),))


class RateFile:
    """One year's file. Only the rows asked for are parsed."""

    def __init__(self, content: bytes, name: str) -> None:
        self._text = (decode(content) or "").replace("\r\n", "\n").replace("\r", "\n")
        header = _HEADER.search(self._text[:10_000])
        self._separator = max(";,\t|", key=header[0].count) if header else ";"
        self._columns = [title.upper().replace(" ", "_") for title in self._split(header[0])] if header else []
        if missing := [column for column in _COLUMNS if column not in self._columns]:
            raise BozzaError(
                "bad_rates_file",
                tr(
                    "{name} is not the ministry's file of municipal rates: it has no column {missing}. "
                    "Replace it, or remove it and run `bozza update`."
                ).format(name=name, missing=missing[0]),
            )
        self._towns: dict[str, Town | None] = {}

    def town(self, code: str) -> Town | None:
        if code not in self._towns:
            found = (town for town in self._parse(self._lines_with(code)) if town.code == code)
            self._towns[code] = next(found, None)
        return self._towns[code]

    def towns(self) -> Iterator[Town]:
        return self._parse(iter(self._text.split("\n")))

    def named(self, name: str) -> list[Town]:
        wanted, position = place_key(name), self._columns.index("COMUNE")
        rows = ((line, self._split(line)[position : position + 1]) for line in self._text.split("\n"))
        return list(self._parse(line for line, names in rows if names and place_key(names[0]) == wanted))

    @cached_property
    def closed_years(self) -> set[int]:
        """On 20 December the ministry lists every rate that was silently renewed, which completes the year."""
        return {year for year in YEARS if f"20/12/{year}" in self._text or f"{year}-12-20" in self._text}

    def _lines_with(self, code: str) -> Iterator[str]:
        at = self._text.find(code)
        while at >= 0:
            yield self._text[self._text.rfind("\n", 0, at) + 1 : at + 20_000].partition("\n")[0]
            at = self._text.find(code, at + 1)

    def _split(self, line: str) -> list[str]:
        return [cell.strip() for cell in next(csv.reader([line[:20_000]], delimiter=self._separator), [])]

    def _parse(self, lines: Iterator[str]) -> Iterator[Town]:
        for cells in map(self._split, lines):
            row = dict(zip(self._columns, cells, strict=False))
            if _CODE.fullmatch(row.get("CODICE_CATASTALE", "")):
                yield _town(row) if len(row) == len(self._columns) else _cut_short(row)


def _cut_short(row: dict[str, str]) -> Town:
    """Its rates are asked for. Passing over the row would give those of the year before."""
    return Town(row["CODICE_CATASTALE"], row.get("COMUNE", ""), row.get("PR", ""), "published", None)


def _town(row: dict[str, str]) -> Town:
    pairs = [
        (rate, row.get(column.replace("ALIQUOTA", "FASCIA"), ""))
        for column, rate in row.items()
        if column.startswith("ALIQUOTA") and rate
    ]
    place = row["CODICE_CATASTALE"], row["COMUNE"], row["PR"]
    if "INAPPLICABIL" in row["NOTE"].upper():
        return Town(*place, "void", None)
    if row["ALIQUOTA"] == _NOT_PUBLISHED:
        return Town(*place, "silent", None)
    return Town(*place, "published", read_surcharge(pairs))


def file_name(year: int) -> str:
    return f"Add_comunale_irpef{year}.csv"


@lru_cache(maxsize=8)
def _open(path: Path, size: int, _changed: int) -> RateFile:
    """The size and time are part of the cache's key, so a running server sees what `bozza update` wrote."""
    if size > MOST_BYTES:
        raise BozzaError(
            "bad_rates_file",
            tr("{path} is over {most_bytes} MB: it is not a file of rates.").format(
                path=path, most_bytes=MOST_BYTES // 10**6
            ),
        )
    return RateFile(path.read_bytes(), str(path))


class MunicipalRates:
    """The files in these folders, then the table that Bozza ships. For each year, the first that has a town wins."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._paths = {
            year: [folder / file_name(year) for folder in folders] for year in range(YEARS[0] - 2, YEARS[-1] + 1)
        }

    def surcharge(self, code: str, year: int) -> tuple[Surcharge, int] | None:
        """The town's surcharge and the year that it was published for; `None` when it has to be asked.

        Rates stay in force until they are changed (L. 296/2006 art. 1(169)), so a year with nothing takes those of
        the year before. A town that no complete year lists any rate for has no surcharge.
        """
        for source_year in range(year, year - 3, -1):
            listed = ((file, town) for file in self._files(source_year) if (town := file.town(code)))
            if (found := next(listed, None)) is None:
                continue
            file, town = found
            if town.standing == "published":
                return (town.surcharge, source_year) if town.surcharge else None
            if town.standing == "silent" and source_year in file.closed_years:
                return _NO_SURCHARGE, source_year
        return None

    def town(self, code: str) -> Town | None:
        return next((town for file in self._newest_first() if (town := file.town(code))), None)

    def province(self, code: str) -> str | None:
        return town.province if (town := self.town(code)) else None

    def name_of(self, code: str) -> str:
        return town.spelled if (town := self.town(code)) else code

    def code_of(self, name: str) -> str:
        """The cadastral code of the town called `Forlì`, or `Castro (LE)` where several share a name."""
        bare, _, province = name.partition("(")
        for file in self._newest_first():
            towns = [town for town in file.named(bare) if place_key(province) in ("", town.province.lower())]
            if len(towns) > 1:
                listed = ", ".join(town.spelled for town in towns)
                raise BozzaError(
                    "bad_value",
                    tr("Several municipalities are called {name!r}. Write one of: {listed}.").format(
                        name=name, listed=listed
                    ),
                )
            if towns:
                return towns[0].code
        raise BozzaError(
            "bad_value",
            tr("No municipality is called {name!r}. Check the name, or write its cadastral code, like F205.").format(
                name=name[:60]
            ),
        )

    def _newest_first(self) -> Iterator[RateFile | ShippedYear]:
        return (file for year in reversed(self._paths) for file in self._files(year))

    def _files(self, year: int) -> Iterator[RateFile | ShippedYear]:
        for path in self._paths.get(year, ()):
            try:
                status = path.stat()
                yield _open(path, status.st_size, status.st_mtime_ns)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise BozzaError(
                    "bad_rates_file", tr("{path} cannot be read: {why}.").format(path=path, why=cause_of(error))
                ) from error
        if year in shipped_years():
            yield shipped_years()[year]
