"""What results are made of. A string that came from a paper passes only if it has one of these shapes."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from bozza.core.errors import BozzaError
from bozza.core.model import Value
from bozza.i18n import tr
from bozza.rules.dossier import CellValue

WITHHELD = "withheld"
PAGE_BYTES = 7000

# Each is too short for a tax code, a VAT number, an account or a word with meaning.
NUMBER = r"-?[0-9]{1,9}(\.[0-9]{1,4})?"
DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
YEAR = r"[0-9]{4}"
FORM_CODE = r"[A-Z]{1,2}|[A-Z0-9][0-9]{0,3}"

Id = Annotated[str, Field(pattern=r"^[a-z]{2}_[0-9a-f]{16}$")]
Code = Annotated[str, Field(pattern=r"^[a-z0-9_.]{1,48}$")]
CellName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_./]{1,48}$")]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]
Cursor = Annotated[int, Field(ge=0, description="next_cursor of the page before")]
ProviderName = Literal["local", "portal"]


class View(Value):
    model_config = ConfigDict(extra="forbid")


Item = TypeVar("Item", bound=BaseModel)


def shaped(text: str | None, *shapes: str) -> str | None:
    return text if text is not None and re.fullmatch("|".join(shapes), text) else None


def shown(value: CellValue | None) -> CellValue | None:
    """A cell's value, if it is a number or one of the form's codes."""
    return value if value is None or shaped(str(value), NUMBER, FORM_CODE) else WITHHELD


def page_of(items: Sequence[Item], cursor: int, room: int = PAGE_BYTES) -> tuple[list[Item], int | None]:
    """As many items from `cursor` on as fit in `room` bytes, one at least, and the next page's cursor."""
    if cursor > len(items):
        raise BozzaError("bad_cursor", tr("The list is shorter than that."))
    for position in range(cursor, len(items)):
        room -= len(items[position].model_dump_json().encode()) + 1
        if room < 0 and position > cursor:
            return list(items[cursor:position]), position
    return list(items[cursor:]), None
