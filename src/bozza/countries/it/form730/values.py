"""A cell's value from what a person typed."""

import re
from collections.abc import Callable
from decimal import Decimal

from bozza.core.dates import parse_date
from bozza.core.errors import BozzaError
from bozza.core.money import parse_amount, whole_euros
from bozza.countries.it.form730.cells import Column, column
from bozza.countries.it.law.regions import region_code
from bozza.i18n import Text, tr
from bozza.rules.dossier import CellValue

MOST_MONEY = 999_999_999
_TICKS = dict.fromkeys(("1", "x", "yes", "y", "true", "si", "sì", "s"), 1) | dict.fromkeys(("0", "no", "n", "false"), 0)


def parse_cell(cell: str, typed: str) -> CellValue:
    return parse_value(cell, column(cell), typed)


def parse_value(name: str, kind: Column, typed: str) -> CellValue:
    """Read `typed` as a value for a column of this kind; errors speak of `name`."""
    text = typed.strip()
    if kind.codes:
        listed = {str(code): code for code in kind.codes}
        if (code := listed.get(text.upper().lstrip("0"))) is not None:
            return code
    if kind.codes and kind.type == "code":
        value, wanted = None, tr("one of {codes}").format(codes=", ".join(listed))
    else:
        read, wanted = _READERS[kind.type]
        value = read(text)
    if value is None:
        raise BozzaError(
            "bad_value",
            tr("{name} cannot be {text!r}. Write {wanted}.").format(name=name, text=text[:40], wanted=wanted),
        )
    return value


def read_amount(text: str) -> Decimal:
    """As people write money, or with the four decimals of a computed number, which cannot mean thousands."""
    return Decimal(text) if re.fullmatch(r"[0-9]{1,15}\.[0-9]{4}", text) else parse_amount(text)


def _money(text: str) -> int | None:
    try:
        amount = read_amount(text)
    except BozzaError:
        return None
    return whole_euros(amount) if 0 <= amount <= MOST_MONEY else None


def _whole(least: int, most: int) -> Callable[[str], int | None]:
    return lambda text: int(text) if re.fullmatch("[0-9]{1,4}", text) and least <= int(text) <= most else None


def _days(text: str) -> int | None:
    """A whole year counts 365 days, a leap year too."""
    return 365 if text == "366" else _whole(0, 365)(text)


def _percentage(most: int) -> Callable[[str], CellValue | None]:
    def read(text: str) -> CellValue | None:
        match = re.fullmatch(r"([0-9]{1,3}|[0-9]{0,3}[.,][0-9]{1,4})\s*%?", text)
        if not match or (number := Decimal(match[1].replace(",", "."))) > most:
            return None
        return int(number) if number == int(number) else str(number.normalize())

    return read


def _town(text: str) -> str | None:
    return text.upper() if re.fullmatch("[A-Za-z][0-9]{3}", text) else None


def _date(text: str) -> str | None:
    try:
        return parse_date(text).isoformat()
    except BozzaError:
        return None


def _state(text: str) -> str | None:
    return text.zfill(3) if re.fullmatch("[0-9]{1,3}", text) and int(text) else None


_READERS: dict[str, tuple[Callable[[str], CellValue | None], Text]] = {
    "money": (_money, tr("an amount from 0 to 999.999.999, like 1.234,56 or 1234.56")),
    "days": (_days, tr("a number of days from 0 to 365")),
    "months": (_whole(0, 12), tr("a number of months from 0 to 12")),
    "share": (_percentage(100), tr("a percentage from 0 to 100, like 50 or 33,33")),
    "rate": (_percentage(2), tr("a percentage from 0 to 2, like 0,8")),
    "year": (_whole(1950, 2100), tr("a year, like 2025")),
    "date": (_date, tr("a date, like 31/03/2025")),
    "state": (
        _state,
        tr("the foreign state's code from table 10 of the instructions, like 069"),
    ),
    "instalment": (_whole(1, 10), tr("the number of the instalment, from 1 to 10")),
    "code": (_whole(0, 99), tr("the numeric code from the form's instructions")),
    "tick": (lambda text: _TICKS.get(text.lower()), tr("yes or no")),
    "region": (region_code, tr("a region's name, or its code from 01 to 21")),
    "town": (_town, tr("the municipality's cadastral code, like F205")),
}
