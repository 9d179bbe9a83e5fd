"""One person's part of a printed return. A joint return has two, and one 730-3 for both."""

from dataclasses import dataclass, field

from bozza.core.reading import Field

UNPLACED = "730_unplaced_value"

# On the 730-3: the lines whose columns are the two spouses, and those of the spouse that repeat the declarant's.
_BY_COLUMN = (range(1, 91), range(130, 145), range(147, 160))
_SPOUSES_OWN = {range(111, 130): 20, range(351, 400): 50, range(551, 600): 50}


@dataclass(eq=False)
class Declarant:
    """The cells of one person, as they are read."""

    fields: dict[str, Field] = field(default_factory=dict)
    items: list[dict[str, Field]] = field(default_factory=list)
    warnings: set[str] = field(default_factory=set)
    pages: list[int] = field(default_factory=list)

    @property
    def tax_code(self) -> str | None:
        return self.fields["tax_code"].value if "tax_code" in self.fields else None

    def enter(self, name: str | None, value: Field | None, sheet: int = 1) -> None:
        """Rows that overflow go on a further sheet: `E8/2.1`. A value without a name could not be placed."""
        if name is None or value is None:
            self.warnings.add(UNPLACED)
            return
        row, dot, number = name.partition(".")
        name = f"{row}/{sheet}{dot}{number}" if sheet > 1 else name
        known = self.fields.setdefault(name, value)
        if known.value != value.value:
            self.fields[name] = known.doubted()


def has_spouses_column(line: int) -> bool:
    return any(line in lines for lines in _BY_COLUMN)


def settled_line(line: int, *, second_column: bool) -> tuple[str, bool]:
    """The name of a line of the 730-3, as on a return for one, and whether the amount is the spouse's."""
    for lines, shift in _SPOUSES_OWN.items():
        if line in lines:
            return f"line_{line - shift}", True
    return f"line_{line}", second_column and has_spouses_column(line)
