"""What every page's picture is used for, whether or not it needs OCR."""

import cv2
import numpy as np
import zxingcpp
from cv2.typing import MatLike
from numpy.typing import NDArray

from bozza.core.reading import Box
from bozza.documents.source import Barcode

INK_CONTRAST = 24

_JPEG_QUALITY = 85


def as_jpeg(pixels: MatLike) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()


def ink_marks(pixels: MatLike, contrast: int = INK_CONTRAST) -> NDArray[np.int32]:
    """The left, top, width, height and area of each separate dark mark."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    ink = cv2.adaptiveThreshold(grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, 15, contrast)
    return np.asarray(cv2.connectedComponentsWithStats(ink)[2][1:], np.int32)


def find_barcodes(pixels: MatLike, points: float, origin: tuple[float, float] = (0, 0)) -> tuple[Barcode, ...]:
    found = []
    for code in zxingcpp.read_barcodes(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY), try_invert=False):
        place = code.position
        corners = place.top_left, place.top_right, place.bottom_right, place.bottom_left
        outline = np.array([(corner.x, corner.y) for corner in corners]) * points + origin
        box = Box(*map(float, outline.min(axis=0)), *map(float, outline.max(axis=0)))
        found.append(Barcode(code.format.name, code.text, box))
    return tuple(found)
