"""The marks of ink on a scanned form. They show what OCR cannot: a digit's true size, and what it skipped."""

import re
import unicodedata
from functools import lru_cache
from statistics import median

import cv2
import numpy as np

from bozza.core.reading import Box
from bozza.documents.layout import within
from bozza.documents.ocr import second_look
from bozza.documents.source import Page, Word

_RULE_LENGTH = 11
_LEAST_CONTRAST = 35


@lru_cache(maxsize=2)
def marks(page: Page) -> tuple[Word, ...]:
    """Each blot of a character's size as a word without text, once the form's rules are rubbed out."""
    grey = cv2.imdecode(np.frombuffer(page.image, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert grey is not None
    points = page.width / grey.shape[1]
    length = round(_RULE_LENGTH / points)
    # Closing wipes out whatever is shorter than a rule, and leaves the paper with its rules and tints.
    bare = [cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones(shape, np.uint8)) for shape in ((1, length), (length, 1))]
    ink = cv2.subtract(cv2.min(*bare), grey) > _LEAST_CONTRAST
    blots = cv2.connectedComponentsWithStats(ink.astype(np.uint8))[2][1:, :4] * points
    return tuple(
        Word("", Box(left, top, left + width, top + height))
        for left, top, width, height in blots.tolist()
        if 2 < height < 14 and width > 0.15 * height
    )


def measured(page: Page, word: Word) -> Word:
    """OCR gives a word the height of its line; this gives it the height of its own ink."""
    own = within(marks(page), word.box)
    if not own or not word.confidence:
        return word
    tallest = max(own, key=lambda mark: mark.box.height).box
    return word._replace(box=word.box._replace(top=tallest.top, bottom=tallest.bottom))


def unglued(page: Page, word: Word) -> list[Word]:
    """OCR can join a box's small number to the value beside it, and read box 2 with 4.612,38 as 24.612,38."""
    text = unicodedata.normalize("NFKC", word.text)
    whole = [word._replace(text=text)]
    if small := re.match(r"[¹²³]+(?=\w)", word.text):
        cut = word.box.left + 0.8 * word.box.width * small.end() / len(text)
        return [
            word._replace(text=text[: small.end()], box=word.box._replace(right=cut)),
            word._replace(text=text[small.end() :], box=word.box._replace(left=cut)),
        ]
    own = sorted((mark.box for mark in within(marks(page), word.box)), key=lambda box: box.left)
    if not re.match(r"\d.", text) or len(own) < 2:
        return whole
    last = own[len(own) // 2 :] if len(own) > 4 else own[-1:]
    baseline, height = median(box.bottom for box in last), max(box.height for box in last)
    raised = [box for box in own[:3] if box.bottom < baseline - 0.35 * height and box.height < 0.8 * height]
    if not raised or raised != own[: len(raised)] or len(raised) == len(own):
        return whole
    number, rest = Box.around(raised), word.box._replace(left=own[len(raised)].left)
    again = "".join(
        each.text for each in second_look(page, rest._replace(left=max(rest.left, number.right + 0.3 * rest.height)))
    )
    head = text.removesuffix(again)
    if re.fullmatch(r"\d{1,3}", head) and again and head != text:
        return [Word(head, number, "ocr", word.confidence), Word(again, rest, "ocr", word.confidence)]
    joint = own[len(raised)]
    if joint.top < number.middle_y - 0.2 * number.height:
        # The value touches the number's last digit, so each is read apart, and neither is believed.
        clear = Box(joint.left + 0.4 * height, baseline - height, own[-1].right, baseline)
        corner = number._replace(right=min(joint.right, clear.left))
        parts = ["".join(each.text for each in second_look(page, box)) for box in (corner, clear)]
        if parts[1]:
            value = Word(parts[1], clear._replace(top=joint.top), "ocr", 0.0)
            return [Word(parts[0], corner, "ocr", 0.0), value] if parts[0].isdecimal() else [value]
    return [word._replace(text=text, confidence=0.0)]


def skipped(page: Page, area: Box, least_height: float) -> list[Word]:
    """Read the ink in an area that no word of the page accounts for. What stays unreadable is a `?`."""
    loose = [
        mark.box
        for mark in within(marks(page), area)
        if mark.box.height >= least_height
        and mark.box.width > 0.25 * mark.box.height
        and not any(within([mark], word.box) for word in page.words)
    ]
    if not loose:
        return []
    box = Box.around(loose)
    found = second_look(page, box._replace(top=box.top - 0.15 * box.height, bottom=box.bottom + 0.15 * box.height))
    return found or [Word("?", box, "ocr", 0.0)]
