"""Which files the assistant may have opened. Every check is on the resolved path, so links and `..` change nothing."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from bozza.core.errors import BozzaError
from bozza.documents.files import Listing, files_under, list_folder
from bozza.i18n import tr
from bozza.settings import Settings

_NOT_FOR_THE_ASSISTANT = tr(
    "The settings do not let the assistant open this. Upload it on the desk, or use `bozza prepare`."
)


@dataclass(frozen=True)
class Sandbox:
    """Admits or refuses the paths that the assistant names.

    Without roots any named file may be opened, but no folder is listed. Messages repeat only what was given.
    """

    roots: tuple[Path, ...] = ()
    extensions: tuple[str, ...] = ()

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(settings.allowed_roots, settings.allowed_extensions)

    def locate(self, given: str | Path, shown: str | None = None) -> Path:
        """The resolved path. Roots come before existence, so that nothing is learnt about files outside them."""
        try:
            path = Path(given).expanduser().resolve()
        except (OSError, RuntimeError, ValueError):
            raise BozzaError("file_not_found", tr("file not found: {shown}").format(shown=shown or given)) from None
        if not self._contains(path):
            raise BozzaError(
                "outside_allowed_roots", tr("path is outside the allowed roots: {shown}").format(shown=shown or given)
            )
        return path

    def file(self, given: str | Path, *, shown: str | None = None, any_extension: bool = False) -> Path:
        """Raises `outside_allowed_roots`, `file_not_found` or `file_type_not_allowed`, naming `shown` if given."""
        shown = shown or str(given)
        path = self.locate(given, shown)
        # Unlike Path.is_file, this says no to a name that is too long or a folder that may not be entered.
        if not os.path.isfile(path):  # noqa: PTH113
            raise BozzaError("file_not_found", tr("file not found: {shown}").format(shown=shown))
        if not (any_extension or self._allows_type(path)):
            raise BozzaError(
                "file_type_not_allowed",
                tr("file type not allowed ({extensions}): {shown}").format(
                    extensions=", ".join(self.extensions), shown=shown
                ),
            )
        return path

    def is_folder(self, given: str | Path) -> bool:
        return os.path.isdir(self.locate(given))  # noqa: PTH112

    def files_in(self, given: str | Path) -> list[Path]:
        """The allowed files at any depth, resolved and sorted. Their names must not reach the assistant."""
        found = {Path(os.path.realpath(path)) for path in files_under(self._listable(given))}
        return sorted(path for path in found if self._contains(path) and self._allows_type(path) and path.is_file())

    def listing(self, given: str | Path, apart: Path) -> Listing:
        """As `list_folder`. What may not be opened is listed as that, so that it is not left out unnoticed."""
        return list_folder(self._listable(given), apart, self._refusal)

    def _refusal(self, path: Path) -> BozzaError | None:
        if not self._contains(path):
            return BozzaError("outside_allowed_roots", _NOT_FOR_THE_ASSISTANT)
        allowed = self._allows_type(path) or os.path.isdir(path)  # noqa: PTH112
        return None if allowed else BozzaError("file_type_not_allowed", _NOT_FOR_THE_ASSISTANT)

    def _listable(self, given: str | Path) -> Path:
        folder = self.locate(given)
        if not self.roots:
            message = tr("folders are listed only inside the allowed roots; set BOZZA_ALLOWED_ROOTS: {given}").format(
                given=given
            )
            raise BozzaError("folder_not_allowed", message)
        return folder

    def _contains(self, path: Path) -> bool:
        return not self.roots or any(path.is_relative_to(root) for root in self.roots)

    def _allows_type(self, path: Path) -> bool:
        return not self.extensions or path.suffix.lower() in self.extensions
