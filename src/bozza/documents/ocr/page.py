"""A picture of a page to its words."""

import math

import numpy as np
from numpy.typing import NDArray

from bozza.core.reading import Box
from bozza.documents.ocr.detection import detect, height, length
from bozza.documents.ocr.models import Pixels, Quad
from bozza.documents.ocr.recognition import ReadWord, recognise_all
from bozza.documents.ocr.straightening import View, is_sideways, is_upside_down
from bozza.documents.ocr.strays import stray_words
from bozza.documents.pictures import as_jpeg, find_barcodes, ink_marks
from bozza.documents.source import Page, Word

# Pixels that the detector sees at first, and at most.
_FIRST_AREA = 500_000
_LARGEST_AREA = 2_600_000
# Line heights, as the detector sees them: under the first it loses small print, and the second suits it.
_TOO_SMALL = 13
_COMFORTABLE = 20
_MARGIN_LINES = 6
_SPECK = 1.8
_MANY_LETTERS = 150
_LINE_IN_LETTERS = 2.2


def read_picture(pixels: Pixels, number: int, points: float) -> Page:
    """A scan or photo as an upright, flat page. `points` is the size of a pixel."""
    scale = _scale_for(pixels, _FIRST_AREA)
    view = View(pixels, detect(pixels, scale))
    if is_sideways(view.quads):
        turned = view.turned().pixels
        view = View(turned, detect(turned, scale))
    if is_upside_down(view):
        view = view.turned().turned()
    view = view.flattened()
    return Page(
        number=number,
        width=view.pixels.shape[1] * points,
        height=view.pixels.shape[0] * points,
        words=tuple(as_word(word, points) for word in _read(view, scale)),
        barcodes=find_barcodes(view.pixels, points),
        image=as_jpeg(view.pixels),
    )


def read_in_place(pixels: Pixels, points: float) -> list[Word]:
    """The words of a picture that must not move, because exact text lies over it."""
    scale = _scale_for(pixels, _FIRST_AREA)
    return [as_word(word, points) for word in _read(View(pixels, detect(pixels, scale)), scale)]


def _scale_for(pixels: Pixels, area: int) -> float:
    return min(math.sqrt(area / (pixels.shape[0] * pixels.shape[1])), 2.0)


def _read(view: View, scale: float) -> list[ReadWord]:
    """Recognise the lines found at this scale, after a closer search if the print was too small for it."""
    if not view.quads:
        return []
    small_print = float(np.quantile([height(quad) for quad in view.quads], 0.25))
    corners = np.concatenate(view.quads)
    if small_print * scale < _COMFORTABLE:
        # The detector draws small print too tall, or passes over it, so the ink has a say.
        letters = _letters(view.pixels, corners, _SPECK / scale, small_print)
        by_ink = _LINE_IN_LETTERS * float(np.median(letters[:, 2])) if len(letters) >= _MANY_LETTERS else small_print
        if by_ink * scale < _TOO_SMALL and by_ink < small_print:
            small_print = by_ink
            corners = np.concatenate([corners, np.quantile(letters[:, :2], [0.01, 0.99], axis=0).astype(np.float32)])
    margin = _MARGIN_LINES * small_print
    origin = np.maximum(corners.min(axis=0) - margin, 0).astype(int)
    (left, top), (right, bottom) = origin, (corners.max(axis=0) + margin).astype(int)
    printed, quads = view.pixels[top:bottom, left:right], [quad - origin for quad in view.quads]
    if small_print * scale < _TOO_SMALL:
        quads = detect(printed, min(_COMFORTABLE / small_print, _scale_for(printed, _LARGEST_AREA))) or quads
    # Text that runs up a margin would be read as one tall, wrong character.
    level = [quad for quad in quads if height(quad) < 3 * length(quad)]
    words = recognise_all(printed, level) + stray_words(printed, quads)
    return [word._replace(quad=word.quad + origin) for word in words]


def _letters(pixels: Pixels, corners: Quad, least: float, most: float) -> NDArray[np.int32]:
    """The left, top and height of each mark shaped like a letter, in the columns that hold text."""
    marks = ink_marks(pixels)
    left, _, width, tall, area = marks.T
    among = (left > corners[:, 0].min()) & (left < corners[:, 0].max()) & (tall > least) & (tall < most)
    shaped = (width > 0.4 * tall) & (width < 6 * tall) & (area > 0.3 * width * tall) & (area < 0.9 * width * tall)
    return np.asarray(marks[among & shaped][:, [0, 1, 3]])


def as_word(word: ReadWord, points: float) -> Word:
    # The middle of each side, so that a slanting word's box is no taller than its letters.
    top, right, bottom, left = (word.quad + np.roll(word.quad, -1, axis=0)) / 2 * points
    margin = 0.1 * (bottom[1] - top[1])
    edges = left[0], top[1] + margin, right[0], bottom[1] - margin
    return Word(word.text, Box(*(round(float(edge), 2) for edge in edges)), "ocr", round(word.confidence, 3))
