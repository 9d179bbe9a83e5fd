"""What one file may hold. Each limit is far above what people bring; past one, the file is refused at once."""

from bozza.core.errors import BozzaError
from bozza.i18n import Text, tr

MEGABYTE = 1 << 20

FILE_BYTES = 200 * MEGABYTE
PAGES = 1000
PIXELS = 210_000_000
TABLE_CELLS = 5_000_000
NESTING = 8
MEMBERS = 5000
EXPANDED_BYTES = 500 * MEGABYTE
WORKER_MEMORY_MB = 4096
PAGES_PER_TIMEOUT = 3

UNPACK = tr("Unpack it first.")
_SPLIT = tr("Split it into smaller files.")


def too_large(what: Text, cure: Text = _SPLIT) -> BozzaError:
    return BozzaError("too_large", tr("The file has more than {what}. {cure}").format(what=what, cure=cure))


def check_size(size: int) -> None:
    if size > FILE_BYTES:
        raise too_large(Text.verbatim(f"{FILE_BYTES // MEGABYTE} MB"))


def check_pages(count: int) -> None:
    if count > PAGES:
        raise too_large(tr("{count} pages").format(count=PAGES))


def check_pixels(count: int) -> None:
    if count > PIXELS:
        raise too_large(
            tr("{count} megapixels").format(count=PIXELS // 1_000_000), tr("Save it at a lower resolution.")
        )


class Budget:
    """What all the containers in one file may still expand to."""

    def __init__(self) -> None:
        self._members = MEMBERS
        self._bytes = EXPANDED_BYTES

    def spend(self, size: int) -> None:
        self._members -= 1
        self._bytes -= size
        if self._members < 0:
            raise too_large(tr("{count} files inside").format(count=MEMBERS), UNPACK)
        if self._bytes < 0:
            raise too_large(tr("{size} MB once unpacked").format(size=EXPANDED_BYTES // MEGABYTE), UNPACK)
