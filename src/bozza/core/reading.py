"""What was read from a paper, and where on it."""

from collections.abc import Iterable
from typing import NamedTuple

from bozza.core.hashing import canonical_hash
from bozza.core.model import Problem, Value

UNKNOWN_KIND = "unknown"
# The codes of errors that say nothing about the file, which is therefore read again.
MACHINE_FAILURES = frozenset({"timeout", "worker_crashed", "reader_failed", "machine_failed"})


class Box(NamedTuple):
    """A rectangle in points, from the top left of the upright, straightened page."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def middle_y(self) -> float:
        return (self.top + self.bottom) / 2

    @staticmethod
    def around(boxes: Iterable[tuple[float, float, float, float]]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Field(Value):
    """One value in canonical form: money with two decimals, ISO dates, identifiers without separators.

    `sure` means that it may be used without asking anyone. Pages count from 1.
    """

    value: str
    sure: bool
    page: int | None = None
    box: Box | None = None

    def doubted(self) -> "Field":
        return self.model_copy(update={"sure": False})


class Reading(Value):
    """One document. Restricted: its fields hold identities.

    `items` are its repeated parts: the lines of a receipt, the rows of an export or of an F24.
    `warnings` are stable codes, never text from the paper. `member` is its name inside a container.
    `tag` is set once the values are no longer those first read, and keeps the keys of the questions about it.
    `edition` is that of the readers that gave it. `legible` names the values that only a broken signature makes
    unsure, and `signs` holds the digests in a detached signature.
    """

    kind: str = UNKNOWN_KIND
    fields: dict[str, Field] = {}
    items: tuple[dict[str, Field], ...] = ()
    warnings: tuple[str, ...] = ()
    error: Problem | None = None
    member: str | None = None
    pages: tuple[int, ...] = ()
    tag: str | None = None
    edition: int = 0
    legible: tuple[str, ...] = ()
    signs: tuple[str, ...] = ()

    @property
    def machine_failed(self) -> bool:
        return self.error is not None and self.error.code in MACHINE_FAILURES

    def value(self, name: str) -> str | None:
        field = self.fields.get(name)
        return field.value if field else None

    def tag_in(self, sha256: str) -> str:
        """What the keys of its questions begin with, given the hash of its file."""
        values = {name: field.value for name, field in self.fields.items()}
        return self.tag or f"p{canonical_hash([sha256, self.pages, values])[:8]}"

    def under_suspicion(self, warning: str) -> "Reading":
        """As `doubted`, noting which values will be sure again once a person vouches for the paper."""
        parts = {"": self.fields} | {f"{number}.": item for number, item in enumerate(self.items, 1)}
        sure = (prefix + name for prefix, fields in parts.items() for name, field in fields.items() if field.sure)
        return self.doubted(warning).model_copy(update={"legible": tuple(sure)})

    def doubted(self, warning: str) -> "Reading":
        """The same reading with nothing sure, and the reason among its warnings."""
        return self.model_copy(
            update={
                "fields": {name: field.doubted() for name, field in self.fields.items()},
                "items": tuple({name: field.doubted() for name, field in item.items()} for item in self.items),
                "warnings": (*self.warnings, warning),
            }
        )
