"""The piece of a page around a value, with the value outlined."""

import base64
import math
from collections.abc import Callable
from functools import lru_cache
from io import BytesIO

from PIL import Image, ImageDraw

from bozza.core.reading import Box
from bozza.documents.source import Picture

# A crop's height and least width, in heights of the value's text. A box's label is above it or to its left.
_ABOVE, _BELOW, _WIDTH, _RIGHT = 2.4, 0.7, 21, 5
_MOST_PIXELS = (560, 200)
_OUTLINE = "#c2571a"
_PAGES_KEPT = 6

# Gives at least this part of a paper's page.
PageImage = Callable[[str, int, Box], Picture | None]


class Crops:
    """Cuts the pictures that the report shows beside cells."""

    def __init__(self, page_image: PageImage) -> None:
        self._page_image = page_image
        self._decoded = lru_cache(_PAGES_KEPT)(lambda jpeg: Image.open(BytesIO(jpeg)).convert("RGB"))

    def embedded(self, paper: str, number: int, box: Box) -> str | None:
        jpeg = self.around(paper, number, box)
        return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" if jpeg else None

    def around(self, paper: str, number: int, box: Box) -> bytes | None:
        """A JPEG, or None where there is no picture of that place."""
        line = box.height
        if not (line > 0 and all(map(math.isfinite, box))):
            return None
        start = min(box.right - _WIDTH * line, box.left - line)
        wanted = Box(start, box.top - _ABOVE * line, box.right + _RIGHT * line, box.bottom + _BELOW * line)
        if (page := self._page_image(paper, number, wanted)) is None:
            return None
        image = self._decoded(page.jpeg)
        scale = image.width / page.area.width
        value = Box(*((edge - origin) * scale for edge, origin in zip(box, page.area[:2] * 2, strict=True)))
        unit = value.height
        if not (0 < unit <= image.height and -image.width <= value.left <= value.right <= 2 * image.width):
            return None
        right = min(value.right + _RIGHT * unit, image.width)
        left = max(min(right - _WIDTH * unit, value.left - unit), 0)
        top, bottom = max(value.top - _ABOVE * unit, 0), min(value.bottom + _BELOW * unit, image.height)
        if right - left < 1 or bottom - top < 1:
            return None
        crop = image.crop((round(left), round(top), round(right), round(bottom)))
        gap = unit / 4
        frame = (value.left - left - gap, value.top - top - gap, value.right - left + gap, value.bottom - top + gap)
        ImageDraw.Draw(crop).rounded_rectangle(frame, gap, outline=_OUTLINE, width=max(round(unit / 10), 1))
        crop.thumbnail(_MOST_PIXELS)
        out = BytesIO()
        crop.save(out, "JPEG", quality=80)
        return out.getvalue()
