"""What a form can tell besides the result: choices that would lower the tax, and why it differs from last year's."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from bozza.core.hashing import canonical_hash
from bozza.core.model import Value
from bozza.i18n import Text
from bozza.rules.dossier import Cells, CellValue, ListedExpense

# New values by cell. `None` empties one.
Changes = dict[str, CellValue | None]
# A free choice; one that rests on a fact that only the person knows; one that is too late for this return; a remark.
Kind = Literal["choice", "if_true", "next_year", "note"]


def changed(cells: Cells, changes: Changes) -> Cells:
    return {cell: value for cell, value in {**cells, **changes}.items() if value is not None}


class Filer(NamedTuple):
    """One person's draft. The restricted `details` only tell whether two spouses list the same child."""

    cells: Cells
    expenses: Sequence[ListedExpense] = ()
    details: Mapping[str, str] = {}


class Suggestion(Value):
    """A choice that would lower the tax.

    `saving` is by how much `changes`, with the spouse's, lower the year's taxes. Advances are left out of it.

    `later` is what the following years get back, for a choice that puts a credit off.
    """

    code: str
    kind: Kind
    saving: int
    article: str
    text: Text
    changes: Changes = {}
    spouse_changes: Changes = {}
    later: int = 0

    @property
    def id(self) -> str:
        """It changes with the saving, so that what is taken is what was shown."""
        return f"sg_{canonical_hash([self.code, self.saving, self.changes, self.spouse_changes])[:12]}"

    @property
    def can_be_taken(self) -> bool:
        return self.kind in ("choice", "if_true")


class Cause(Value):
    """One reason why the result differs from last year's.

    `effect`: by how many euros it raises the outcome over last year's. Negative is a gain.
    """

    code: str
    label: Text
    effect: int


class Absent(Value):
    """A row of last year's that has no like now. `worth` is the tax it saved; `ended`, that its instalments ran out."""

    row: str
    label: Text
    amount: int | None
    worth: int
    ended: bool = False


class YearOnYear(Value):
    """Two outcomes, and the causes, largest first, that add up to their difference.

    `before` is worked out again from last year's cells. Unless `whole`, both leave out a tax that is unknown.
    """

    before: int
    now: int
    whole: bool
    causes: tuple[Cause, ...] = ()
    absent: tuple[Absent, ...] = ()
