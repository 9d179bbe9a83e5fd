"""Machine-readable zones on a page, and the fields that they give."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from bozza.core.reading import Box, Field
from bozza.documents.identity.mrz import Checked, Zone, parse, tidy
from bozza.documents.layout import Span, fold, lines, phrases
from bozza.documents.source import Page

_SHORTEST_LINE = 18
# How far apart the lines are, in their own heights.
_PITCHES = (1.7, 1.35)
_LONGEST_VALIDITY = 50


@dataclass(frozen=True)
class PlacedZone:
    """A machine-readable zone, and where on which page it was found."""

    zone: Zone
    page: Page
    span: Span

    def fields(self, print_: str) -> dict[str, Field]:
        """`print_` is the rest of the paper, which may repeat what no check digit covers."""
        zone, printed = self.zone, fold(print_)
        words = set(map(fold, re.split(r"[\s/,*-]+", print_)))
        repeated = len(zone.number.value) > 5 and fold(zone.number.value) in printed
        expiry, expiry_holds = _dated(zone.expiry, date.today().year + _LONGEST_VALIDITY)
        values = {
            "document_number": (zone.number.value, self._number_is_sure(repeated)),
            "date_of_birth": self._birth(),
            # Cards for life say 99, which is not 1999.
            "date_of_expiry": (expiry, expiry_holds and expiry >= "2000"),
            "gender": (zone.sex, zone.birth.holds and zone.expiry.holds),
            "nationality": (zone.nationality, self.span.exact or zone.nationality == zone.state),
            "issuing_state": (zone.state, self.span.exact or zone.nationality == zone.state),
        }
        for name, value in (("surname", zone.surname), ("given_names", zone.given_names)):
            values[name] = value, self.span.exact or words.issuperset(map(fold, value.split()))
        return {name: self.field(value, sure=sure) for name, (value, sure) in values.items() if value}

    def field(self, value: str, *, sure: bool) -> Field:
        return self.span.field(self.page, value, sure=sure)

    def _number_is_sure(self, repeated: bool) -> bool:
        zone = self.zone
        return (zone.number.holds and (zone.whole or repeated)) or (zone.whole and repeated)

    def _birth(self) -> tuple[str, bool]:
        today = date.today()
        born, holds = _dated(self.zone.birth, today.year)
        expiry, _ = _dated(self.zone.expiry, today.year + _LONGEST_VALIDITY)
        if born > min(expiry if expiry >= "2000" else "9", today.isoformat()):
            return _dated(self.zone.birth, int(born[:4]) - 1)[0], False
        return born, holds and (self.zone.whole or self.zone.expiry.holds or self.zone.number.holds)


def _dated(written: Checked, last_year: int) -> tuple[str, bool]:
    """The century is not written, so it is the latest that is possible."""
    try:
        year, month, day = (int(written.value[start : start + 2]) for start in (0, 2, 4))
        return date(last_year - (last_year - year) % 100, month, day).isoformat(), written.holds
    except ValueError:
        return "", False


def zones_on(pages: Sequence[Page], *, look_again: bool = False) -> list[PlacedZone]:
    """Visas have the same zone and are left out. `look_again` spends OCR on a zone that is not whole."""
    found = []
    for page in pages:
        if not any("<" in word.text or len(word.text) >= _SHORTEST_LINE for word in page.words):
            continue
        rows = [row for line in lines(page.words) if (row := _zone_line(line))]
        for index, row in enumerate(rows):
            texts = [_neighbour(rows[:index][-1:], row), row.text, _neighbour(rows[index + 1 :][:1], row)]
            if (zone := parse(*texts)) and zone.code != "V":
                if look_again and not row.exact and (zone.checks < 4 or not zone.surname):
                    zone = _read_again(page, rows, index, texts, zone)
                found.append(PlacedZone(zone, page, row))
    return found


def _zone_line(line: Span) -> Span | None:
    longest = max(phrases(line.words, gap=3), key=lambda phrase: len(phrase.text))
    coded = "<" in tidy(longest.text) or len(longest.words) <= 2
    return longest if coded and len(tidy(longest.text)) >= _SHORTEST_LINE else None


def _neighbour(rows: Sequence[Span], row: Span) -> str:
    return "".join(other.text for other in rows if abs(other.box.middle_y - row.box.middle_y) < 3.5 * row.box.height)


def _read_again(page: Page, rows: Sequence[Span], index: int, texts: list[str], zone: Zone) -> Zone:
    """Each line in turn, where it was found or else where it should be, keeping what checks better."""
    from bozza.documents.ocr import second_look

    left, top, right, bottom = rows[index].box
    for step in (0, -1, 1) if zone.format == "TD1" else (0, -1):
        shifts = (step * pitch * (bottom - top) for pitch in _PITCHES)
        guessed = [Box(left, top + shift, right, bottom + shift) for shift in shifts]
        for box in [rows[index + step].box] if texts[step + 1] else guessed:
            tried = texts.copy()
            tried[step + 1] = "".join(word.text for word in second_look(page, box))
            if (other := parse(*tried)) and (other.checks, bool(other.surname)) > (zone.checks, bool(zone.surname)):
                zone, texts = other, tried
    return zone
