"""Numbers, money and dates as people write them."""

from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache

from babel import Locale
from babel.dates import format_date, format_datetime
from babel.numbers import format_currency, format_decimal

from bozza.i18n.text import Language

_LOCALES = {"it": Locale("it"), "en": Locale("en")}
# Day first in both languages, as on the papers and in what people type.
_DAY = "dd/MM/y"


def local_number(number: Decimal | int, language: Language) -> str:
    """`1.234,50` in Italian and `1,234.50` in English, with the decimals that the number has."""
    return format_decimal(number, _digits(Decimal(number)), _LOCALES[language])


def euros_text(amount: Decimal | int | str, language: Language, *, signed: bool = False) -> str:
    number, locale = Decimal(amount), _LOCALES[language]
    sign = "−" if number < 0 else "+" if signed and number else ""
    pattern = locale.currency_formats["standard"].pattern.replace("#,##0.00", _digits(number))
    return sign + format_currency(abs(number), "EUR", pattern, locale, currency_digits=False)


# A list shows the same few days on every row.
@lru_cache(maxsize=1024)
def day(when: date | None) -> str:
    return format_date(when, _DAY, _LOCALES["it"]) if when else ""


def moment(when: datetime) -> str:
    return format_datetime(when.astimezone(), f"{_DAY} HH:mm", locale=_LOCALES["it"])


def _digits(number: Decimal) -> str:
    decimals = max(-int(number.as_tuple().exponent), 0)
    return f"#,##0.{'0' * decimals}" if decimals else "#,##0"
