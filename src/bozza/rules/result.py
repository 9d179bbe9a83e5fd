"""What computing, checking and comparing a draft yield."""

from datetime import date
from typing import Literal

from bozza.core.model import Problem, Value
from bozza.i18n import Text
from bozza.rules.dossier import CellValue, Question

Severity = Literal["error", "warning", "info"]


class Line(Value):
    """One result in whole euros, or `None` where it is unknown. `number` is its line on the printed form.

    `formula` is the arithmetic with the figures filled in, and recomputes to `value`. `uses` names the cells and
    lines behind it, `provisional_on` the open cells that could change it, `caveats` what is not firmly sourced.
    """

    name: str
    label: Text
    value: int | None
    number: str | None = None
    formula: str = ""
    reason: Text | None = None
    article: str = ""
    uses: tuple[str, ...] = ()
    provisional_on: tuple[str, ...] = ()
    caveats: tuple[Text, ...] = ()


class Payment(Value):
    """One line of a payment form.

    `section` is the part of the form, `place` the region's or town's code in it, and `instalment` reads `0203` for the
    second of three. With `always`, it is paid by F24 even when an employer settles the rest.
    """

    code: str
    label: Text
    year: int
    amount: int
    due: date
    section: Literal["state", "region", "town"] = "state"
    place: str | None = None
    instalment: str | None = None
    always: bool = False


class Computation(Value):
    """The lines and payments computed from a draft.

    `lines` always has `outcome`: what is paid in all, or refunded when negative.

    A case out of scope has a `refusal` and unknown lines. A question's key here is the cell that it asks for.
    """

    rule_version: str
    lines: dict[str, Line]
    payments: tuple[Payment, ...] = ()
    questions: tuple[Question, ...] = ()
    refusal: Problem | None = None


class Entry(Value):
    """One box to type into the form: in `part` of it, on the sheet with that number.

    A `restricted` one identifies a person or a property. With no `value`, it is still to be given.
    """

    field: str
    part: Text
    sheet: int = 1
    row: str = ""
    column: str = ""
    label: Text
    value: str | None = None
    shown: Text | None = None
    restricted: bool = False


class Finding(Value):
    """What one check found wrong with a draft."""

    code: str
    severity: Severity
    text: Text
    field: str | None = None


class Difference(Value):
    """A cell in which the draft and the pre-filled return disagree.

    `effect`: by how many euros our value raises the outcome over the pre-filled one; negative is a gain.
    """

    field: str
    ours: CellValue | None
    prefilled: CellValue | None
    effect: int | None


class Comparison(Value):
    """How a draft differs from the pre-filled return."""

    differences: tuple[Difference, ...]
    status: Literal["accepted", "changed"]
    consequence: Text
