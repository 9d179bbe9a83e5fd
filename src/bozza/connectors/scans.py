"""Telling a scan that is whole from one that is still being written, by its outline alone: nothing is decoded."""

import struct

# How a file of each format begins, and what its last bytes hold once it is whole.
_ENDINGS = {b"%PDF": b"%%EOF", b"\xff\xd8": b"\xff\xd9", b"\x89PNG": b"IEND", b"PK\x03\x04": b"PK\x05\x06"}
_TAIL_BYTES = 1024
_TIFF_ORDERS = {b"II*\0": "<", b"MM\0*": ">"}
# The tags of where a page's strips, or its tiles, begin and of how long they are.
_TIFF_PIECES = ((273, 279), (324, 325))
_TIFF_NUMBERS = {3: "H", 4: "I"}
_MOST_PAGES = 1000
_LINK_BYTES = 4


def is_cut_short(data: bytes) -> bool:
    """Phones append their own data after a JPEG's end, so there it may come anywhere after the last scan begins."""
    if is_tiff(data):
        try:
            return not _tiff_holds_its_pages(data)
        except struct.error:
            return True
    tail = data[data.rfind(b"\xff\xda") :] if data.startswith(b"\xff\xd8") else data[-_TAIL_BYTES:]
    return any(data.startswith(start) and end not in tail for start, end in _ENDINGS.items())


def is_tiff(data: bytes) -> bool:
    """A TIFF has no ending: it is whole after each page, and the next is simply added."""
    return data[:4] in _TIFF_ORDERS


def continues(earlier: bytes, later: bytes) -> bool:
    """Whether `later` is the same TIFF with more pages. Adding one changes only the last page's link."""
    if not (is_tiff(earlier) and len(later) > len(earlier)):
        return False
    link = next((place for place, byte in enumerate(earlier) if byte != later[place]), len(earlier))
    return later.startswith(earlier[link + _LINK_BYTES :], link + _LINK_BYTES)


def _tiff_holds_its_pages(data: bytes) -> bool:
    order = _TIFF_ORDERS[data[:4]]

    def read(layout: str, place: int) -> tuple[int, ...]:
        return struct.unpack_from(order + layout, data, place)

    def numbers(entry: int) -> tuple[int, ...]:
        _, kind, count, elsewhere = read("HHII", entry)
        layout = f"{count}{_TIFF_NUMBERS.get(kind, 'x')}"
        return read(layout, entry + 8 if struct.calcsize(order + layout) <= 4 else elsewhere)

    [page] = read("I", 4)
    for _ in range(_MOST_PAGES if page else 0):
        end = page + 2 + 12 * read("H", page)[0]
        entries = {read("H", entry)[0]: entry for entry in range(page + 2, end, 12)}
        for starts, sizes in (pair for pair in _TIFF_PIECES if entries.keys() >= set(pair)):
            if max(map(sum, zip(numbers(entries[starts]), numbers(entries[sizes]), strict=False)), default=0) > len(
                data
            ):
                return False
        [page] = read("I", end)
        if not page:
            return True
    return False
