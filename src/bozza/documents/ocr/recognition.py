"""What a line of text says, word by word."""

import re
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from bozza.documents.ocr.detection import height, length, rectangle, resized
from bozza.documents.ocr.models import CLASSIFIER, QUICK_RECOGNISER, RECOGNISER, Pixels, Quad, characters, run

ROWS = 48
_MOST_COLUMNS = 4000
_CLASSIFIER_COLUMNS = 192
# Blank columns after a line, which cost as much as print. With fewer, last characters are misread.
_LEAST_PADDING = {RECOGNISER: 8, QUICK_RECOGNISER: 4}
_LINE_CONFIDENCE = 0.5
# The network answers once in every sixth of a line's height, and needs nearly two a character to tell 11 from 1.
_PITCH = 0.3
_CRAMPED_PITCH = 0.23
_DOUBTFUL = 0.7
# A word's only digit is often a letter, such as 5 for S, so it takes less to doubt it.
_LONE_DIGIT = re.compile(r"(?=.*[A-Za-z])\D*\d\D*")
_DOUBTFUL_IF_LONE = 0.85
# No day has three digits: the space between a number and a date was lost.
_GLUED_DATE = re.compile(r"\d{3}([/.-])\d\d\1(?:19|20)\d\d")
_NARROWEST = 0.65
_CHARACTERS_FOR_PITCH = 4
_SPACE = 0.5


class ReadWord(NamedTuple):
    """A word as OCR read it, with its corners in the picture and its confidence."""

    text: str
    quad: Quad
    confidence: float


class ReadLine(NamedTuple):
    """The words that OCR read in one line of a picture.

    `pitch` is the usual width of its characters in heights of the line, if it has enough to tell.
    `digits` has a row for each character of the words, with the probability that it is each digit.
    """

    words: list[ReadWord]
    pitch: float | None = None
    digits: NDArray[np.float32] = np.empty((0, 10), np.float32)


@cache
def _alike() -> NDArray[np.bool_]:
    """Doubt between x and X, or between a comma and a point, changes no value."""
    meanings = np.array([character.lower().replace(",", ".") for character in characters()])
    return np.asarray(meanings[:, None] == meanings)


def cut_out(pixels: Pixels, quad: Quad, stretch: float = 1.0) -> Pixels:
    """A line as the level strip that the networks take."""
    across, down = max(round(length(quad)), 1), max(round(height(quad)), 1)
    matrix = cv2.getPerspectiveTransform(quad.astype(np.float32), rectangle(0, 0, across, down))
    strip = cv2.warpPerspective(pixels, matrix, (across, down), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return resized(strip, min(max(round(stretch * ROWS * across / down), 16), _MOST_COLUMNS), ROWS)


def _padded(strip: Pixels, columns: int) -> Pixels:
    missing = max(columns - strip.shape[1], 0)
    return cv2.copyMakeBorder(strip, 0, 0, 0, missing, cv2.BORDER_CONSTANT, value=(128, 128, 128))


def upside_down(pixels: Pixels, quad: Quad) -> float:
    """The probability that a line is upside down, judged by its start."""
    return float(run(CLASSIFIER, _padded(cut_out(pixels, quad)[:, :_CLASSIFIER_COLUMNS], _CLASSIFIER_COLUMNS))[1])


def recognise(pixels: Pixels, quad: Quad, stretch: float = 1.0, network: str = RECOGNISER) -> ReadLine:
    """The words of one line. A word's confidence is that of its weakest character."""
    strip = cut_out(pixels, quad, stretch)
    padded = _padded(strip, -(-(strip.shape[1] + _LEAST_PADDING[network]) // 8) * 8)
    alphabet = characters()
    frames = run(network, padded)[:, : len(alphabet)]
    best = _likeliest(frames)
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    written = best[starts] != 0
    confidences = np.maximum.reduceat((frames * _alike()[best]).sum(axis=1), starts)[written]
    text = "".join(alphabet[index] for index in best[starts])
    if not text.strip() or confidences.mean() < _LINE_CONFIDENCE:
        return ReadLine([])
    middles = (starts + np.append(starts[1:], len(best)))[written] / 2
    places = middles * padded.shape[1] / len(best) / strip.shape[1]
    heights = length(quad) / height(quad)
    step = float(np.diff(places).clip(max=1 / heights).mean()) if len(text) > 1 else 1
    half = min(step / 2, 0.35 / heights)
    words = [
        ReadWord(
            word[0],
            _stretch_of(quad, places[word.start()] - half, places[word.end() - 1] + half),
            float(confidences[word.start() : word.end()].min()),
        )
        for word in re.finditer(r"\S+", text)
    ]
    zero = alphabet.index("0")
    digits = np.maximum.reduceat(frames[:, zero : zero + 10], starts)[written][[each != " " for each in text]]
    return ReadLine(words, step * heights if len(text) >= _CHARACTERS_FOR_PITCH else None, digits)


def _likeliest(frames: NDArray[np.float32]) -> NDArray[np.intp]:
    """The character in each frame. A space may be spread over a wide gap and win in none of its frames."""
    best: NDArray[np.intp] = frames.argmax(axis=1)
    space = frames.shape[1] - 1
    inked = np.flatnonzero((best != 0) & (best != space))
    for before, after in pairwise(inked):
        gap = np.s_[before + 1 : after]
        if not best[gap].any() and frames[gap, space].sum() > _SPACE:
            best[before + 1 + frames[gap, space].argmax()] = space
    return best


def recognise_all(pixels: Pixels, quads: list[Quad]) -> list[ReadWord]:
    """A quick reading of each line, and a careful one where that leaves a number in doubt.

    The network's time goes with the width that it is shown, so a page's wide print is narrowed to what it needs.
    """
    words: list[ReadWord] = []
    pitches: list[float] = []
    for quad in quads:
        stretch = float(np.clip(_PITCH / np.median(pitches), _NARROWEST, 1)) if pitches else 1
        line = recognise(pixels, quad, stretch, QUICK_RECOGNISER)
        if any(map(_has_doubtful_digit, line.words)):
            line = recognise(pixels, quad)
        elif stretch < 0.95 and line.pitch and line.pitch * stretch < _CRAMPED_PITCH:
            line = recognise(pixels, quad, network=QUICK_RECOGNISER)
        words += line.words
        if line.pitch:
            pitches.append(line.pitch)
    return words


def _has_doubtful_digit(word: ReadWord) -> bool:
    if _GLUED_DATE.search(word.text):
        return True
    least = _DOUBTFUL_IF_LONE if _LONE_DIGIT.fullmatch(word.text) else _DOUBTFUL
    return word.confidence < least and re.search(r"\d", word.text) is not None


def _stretch_of(quad: Quad, start: float, end: float) -> Quad:
    """The part of a line between two fractions of its length."""
    along = (quad[1] - quad[0]) * np.clip([[start], [end], [end], [start]], 0, 1)
    return np.asarray(quad[[0, 0, 3, 3]] + along)
