"""Deciding which fiscal box each slot is, from its number, its label and its neighbours."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bozza.countries.it.papers.boxed.slots import Slot
from bozza.countries.it.papers.cu.boxes import BOXES, meanings

# Likeness of a printed label to ours: enough to back a number, and enough to stand in for one.
AGREES = 65
NAMES = 86
_CLEAR_LEAD = 6


class Placed(NamedTuple):
    """The box that a slot was found to be."""

    number: int
    sure: bool


def likeness(slot: Slot, number: int | None) -> float:
    # The labels of boxes 1 and 2 differ by two letters, which exact text can be trusted on.
    contract = re.search(r"\b(in)?det", " ".join(line.text for line in slot.label.lines if line.exact).lower())
    if number is None or number not in BOXES or (contract and number == (2 if contract[1] else 1)):
        return 0
    return slot.label.likeness(*(label for box in meanings(number) for label in box.labels))


def place(slots: Sequence[Slot]) -> list[Placed | None]:
    """One answer for each slot. Empty slots only lend their numbers to their neighbours."""
    pins = _rising([slot.number for slot in slots], [1 + likeness(slot, slot.number) / 50 for slot in slots])
    placed: list[Placed | None] = []
    for index, slot in enumerate(slots):
        if slot.marker and slot.marker.origin != "ocr" and slot.number:
            placed.append(Placed(slot.number, not _has_the_next_label(slots, index)))
        elif slot.words or index in pins:
            low = next((each.number for each in reversed(placed) if each), 0)
            high = min((number for at, number in pins.items() if at > index), default=1000)
            rivals = [number for number in BOXES if low < number < high]
            placed.append(_by_number(slot, rivals) if index in pins else _by_label(slot, rivals))
        else:
            placed.append(None)
    return [_between_neighbours(slots, placed, index) if not pins else each for index, each in enumerate(placed)]


def _between_neighbours(slots: Sequence[Slot], placed: Sequence[Placed | None], index: int) -> Placed | None:
    """Where no box has a number, a label that several boxes share is told by the labels before and after it."""
    own = placed[index]
    if own is None or own.sure:
        return own
    named = {at: each.number for at, each in enumerate(placed) if each and likeness(slots[at], each.number) >= NAMES}
    low = max((number for at, number in named.items() if at < index), default=0)
    high = min((number for at, number in named.items() if at > index), default=1000)
    again = _by_label(slots[index], [number for number in BOXES if low < number < high])
    return again if again and again.number == own.number else own


def _has_the_next_label(slots: Sequence[Slot], index: int) -> bool:
    """That is how a form looks whose numbers stand at the right of their boxes."""
    slot = slots[index]
    following = slots[index + 1].number if index + 1 < len(slots) else None
    return slot.number in BOXES and likeness(slot, following) > max(NAMES, likeness(slot, slot.number) + 25)


def _rising(numbers: Sequence[int | None], weights: Sequence[float]) -> dict[int, int]:
    """The weightiest rising sequence among the numbers, by position: a misread one falls out of it."""
    chains: list[tuple[float, dict[int, int], int]] = [(0, {}, 0)]
    for index, number in enumerate(numbers):
        if number:
            weight, chain, _ = max((each for each in chains if each[2] < number), key=lambda each: each[0])
            chains.append((weight + weights[index], chain | {index: number}, number))
    return max(chains, key=lambda each: each[0])[1]


def _by_number(slot: Slot, rivals: Sequence[int]) -> Placed | None:
    assert slot.number
    own = likeness(slot, slot.number)
    if any(likeness(slot, rival) >= max(NAMES, own + _CLEAR_LEAD) for rival in rivals):
        return _by_label(slot, rivals)
    return Placed(slot.number, own >= AGREES or rivals == [slot.number])


def _by_label(slot: Slot, rivals: Sequence[int]) -> Placed | None:
    ranked = sorted(rivals, key=lambda rival: -likeness(slot, rival))
    if not ranked or likeness(slot, ranked[0]) < NAMES - 10:
        return Placed(slot.number, False) if slot.number and likeness(slot, slot.number) >= NAMES else None
    best = likeness(slot, ranked[0])
    lead = best - max((likeness(slot, rival) for rival in ranked[1:]), default=0)
    # "determinato" and "indeterminato" differ by little, so a perfect match needs no wide lead.
    clear = best >= NAMES and (lead >= _CLEAR_LEAD or (best == 100 and lead > 0))
    return Placed(ranked[0], clear and bool(slot.words) and (slot.marker is not None or slot.under_its_label))
