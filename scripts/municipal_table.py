"""Make the table of municipal rates that Bozza ships: python -m scripts.municipal_table FOLDER

FOLDER holds the ministry's yearly files, as `bozza update` fetches them.
"""

import re
import sys
from datetime import date
from pathlib import Path

from bozza.countries.it.law.municipal import RateFile, file_name
from bozza.countries.it.law.shipped import ABSENT, TABLE, UNCHANGED, written
from bozza.countries.it.law.years import YEARS

_HEAD = "# Municipal IRPEF surcharges, from the Dipartimento delle Finanze. Made by scripts/municipal_table.py."


def _last_published(content: bytes, year: int) -> date:
    """The latest date in the file's columns, leaving out slips of the pen that lie years ahead."""
    found = re.findall(rb";(\d\d)/(\d\d)/(\d{4})(?=;)", content)
    return max(date(int(y), int(m), int(d)) for d, m, y in found if int(y) <= year + 1)


def table(folder: Path) -> str:
    notes, years = [_HEAD], []
    for year in YEARS:
        content = (folder / file_name(year)).read_bytes()
        file = RateFile(content, file_name(year))
        notes.append(f"# {year} {_last_published(content, year)} {'closed' if year in file.closed_years else 'open'}")
        years.append({town.code: town for town in file.towns()})
    lines = []
    for code, town in sorted({code: town for towns in years for code, town in towns.items()}.items()):
        rates = [written(towns[code]) if code in towns else ABSENT for towns in years]
        changes = [UNCHANGED if now == before else now for before, now in zip([None, *rates], rates, strict=False)]
        lines.append("\t".join((code, town.name, town.province, *changes)).rstrip("\t"))
    return "\n".join((*notes, *lines, ""))


if __name__ == "__main__":
    TABLE.write_text(table(Path(sys.argv[1])), encoding="utf-8")
