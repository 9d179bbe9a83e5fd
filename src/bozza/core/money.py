"""Money is `Decimal`: reading it as people write it, rounding it, and writing it back."""

import re
from decimal import ROUND_HALF_UP, Decimal

from bozza.core.errors import BozzaError
from bozza.i18n import tr

CENT = Decimal("0.01")

_CURRENCY = re.compile(r"€|euro?|[\s'’]", re.IGNORECASE)
_AMOUNT = re.compile(
    r"(?P<sign>[-+−]?)(?P<whole>\d{1,15}|[1-9]\d{0,2}(?P<group>[.,])\d{3}(?:(?P=group)\d{3}){0,3})"
    r"(?:(?P<mark>[.,])(?P<cents>\d{1,2}))?",
    re.ASCII,
)


def parse_amount(text: str) -> Decimal:
    """Read `1.234,56`, `1,234.56`, `1234.5` or `€ 12`. Money has at most two decimals, so `1.234` is thousands."""
    match = _AMOUNT.fullmatch(_CURRENCY.sub("", text))
    if not match or (match["group"] and match["group"] == match["mark"]):
        raise BozzaError(
            "bad_amount", tr("{text!r} is not an amount. Write it like 1.234,56 or 1234.56.").format(text=text)
        )
    amount = Decimal(f"{re.sub('[.,]', '', match['whole'])}.{match['cents'] or 0}").quantize(CENT)
    return -amount if match["sign"] in ("-", "−") else amount


def whole_euros(amount: Decimal) -> int:
    """Round as the tax forms do: half up."""
    return int(amount.quantize(Decimal(1), ROUND_HALF_UP))


def money_text(amount: Decimal) -> str:
    """The canonical form of money on a document: `28500.00`."""
    return str(amount.quantize(CENT, ROUND_HALF_UP) + 0)
