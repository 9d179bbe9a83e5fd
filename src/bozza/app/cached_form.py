"""A conversation asks about the same draft again and again, so the assistant's form remembers its last results."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

from bozza.countries.it.form import Form730
from bozza.rules.dossier import Cells, CellValue, Dossier, Reconciliation
from bozza.rules.result import Computation, Finding

_Frozen = tuple[tuple[str, CellValue], ...]


class CachedForm730(Form730):
    """The form is pure but for the files of rates, so their state is part of what a result is remembered by."""

    def __init__(self, municipal_folders: Sequence[Path]) -> None:
        super().__init__(municipal_folders)
        self._folders = municipal_folders
        self._computed = lru_cache(maxsize=64)(self._compute)
        self._validated = lru_cache(maxsize=8)(self._validate)
        self._reconciled: tuple[str, Reconciliation] | None = None

    def compute(self, year: int, cells: Cells, open_cells: Collection[str] = ()) -> Computation:
        return self._computed(year, tuple(cells.items()), frozenset(open_cells), self._rate_files())

    def validate(self, year: int, cells: Cells) -> list[Finding]:
        return list(self._validated(year, tuple(cells.items()), self._rate_files()))

    def reconcile(self, dossier: Dossier) -> Reconciliation:
        # As text, which compares several times faster than the models do.
        last, whole = self._reconciled, dossier.model_dump_json()
        if last is None or last[0] != whole:
            last = self._reconciled = whole, super().reconcile(dossier)
        return last[1]

    def _compute(self, year: int, cells: _Frozen, open_cells: frozenset[str], _rates: object) -> Computation:
        return super().compute(year, dict(cells), open_cells)

    def _validate(self, year: int, cells: _Frozen, _rates: object) -> list[Finding]:
        return super().validate(year, dict(cells))

    def _rate_files(self) -> object:
        try:
            found = [(path, path.stat()) for folder in self._folders for path in folder.glob("*.csv")]
        except OSError:
            return object()
        return tuple((path, about.st_size, about.st_mtime_ns) for path, about in found)
