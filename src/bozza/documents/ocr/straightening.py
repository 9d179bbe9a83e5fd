"""Turning a page upright and flat."""

from typing import NamedTuple

import cv2
import numpy as np

from bozza.documents.ocr.detection import clockwise, height, length, rectangle
from bozza.documents.ocr.models import Pixels, Quad
from bozza.documents.ocr.perspective import flattening, moved
from bozza.documents.ocr.recognition import recognise, upside_down

_VOTERS = 12
# With a smaller lead than this, a few lines are read both ways up, which is slower and surer.
_CLEAR_VOTE = 2.0
# Resampling blurs, so a page that would move by less than this share of its size is left alone.
_FLAT_ENOUGH = 0.002


class View(NamedTuple):
    """A picture and its lines of text."""

    pixels: Pixels
    quads: list[Quad]

    def turned(self) -> "View":
        """A quarter turn clockwise."""
        matrix = np.array([[0, -1, self.pixels.shape[0]], [1, 0, 0], [0, 0, 1]])
        return View(cv2.rotate(self.pixels, cv2.ROTATE_90_CLOCKWISE), self._quads_through(matrix))

    def flattened(self) -> "View":
        rows, width = self.pixels.shape[:2]
        corners = rectangle(0, 0, width, rows)
        matrix = flattening(self.pixels, self.quads)
        outline = moved(corners, matrix)
        if np.ptp(outline - corners, axis=0).max() < _FLAT_ENOUGH * max(rows, width):
            return self
        (left, top), size = outline.min(axis=0), np.ptp(outline, axis=0)
        matrix = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]]) @ matrix
        pixels = cv2.warpPerspective(self.pixels, matrix, np.ceil(size).astype(int).tolist(), borderValue=(255,) * 3)
        return View(pixels, self._quads_through(matrix))

    def _quads_through(self, matrix: Pixels) -> list[Quad]:
        return [clockwise(moved(quad, matrix)) for quad in self.quads]


def is_sideways(quads: list[Quad]) -> bool:
    wide = sum(length(quad) for quad in quads if length(quad) > 2 * height(quad))
    return sum(height(quad) for quad in quads if height(quad) > 2 * length(quad)) > wide


def is_upside_down(view: View) -> bool:
    voters = sorted(view.quads, key=lambda quad: height(quad) / length(quad))[:_VOTERS]
    lead = 0.0
    for count, quad in enumerate(voters, 1):
        lead += upside_down(view.pixels, quad) - 0.5
        # Even if all the rest voted against.
        if abs(lead) - 0.5 * (len(voters) - count) > _CLEAR_VOTE:
            return lead > 0

    def legibility(first_corner: int) -> float:
        lines = (recognise(view.pixels, np.roll(quad, first_corner, axis=0)) for quad in voters[:3])
        return sum(len(word.text) * word.confidence for line in lines for word in line.words)

    return legibility(2) > legibility(0)
