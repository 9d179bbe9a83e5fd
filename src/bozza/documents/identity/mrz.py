"""The machine-readable zone of ICAO 9303 (TD1, TD2, TD3) and of the older French card, as OCR gives it.

OCR miscounts the fillers and confuses letters with digits, so fields are found by their shape, not by their column.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, pairwise, product
from typing import Literal, NamedTuple

_TO_DIGIT = str.maketrans("OQDILZSGB", "000112568")
_TO_LETTER = str.maketrans("012568", "OIZSGB")
_TWINS = dict(zip("OQDILZSGB012568", "000112568OIZSGB", strict=True))
_DIGIT = "[0-9OQDILZSGB]"
_DATES = re.compile(
    rf"(?=(?P<birth>{_DIGIT}{{2}}(?:{_DIGIT}{{4}}|<<<<){_DIGIT})(?P<sex>[A-Z<])"
    rf"(?P<expiry>{_DIGIT}{{7}}|<{{6}}[0<])(?P<rest>.*))"
)
_FRENCH = re.compile(
    rf"(?P<number>\w{{12}}{_DIGIT})(?P<given>[A-Z01<]{{10,16}})(?P<birth>\d{{7}})(?P<sex>[MF]){_DIGIT}"
)
_NUMBER_WIDTH = 9

Format = Literal["TD1", "TD2", "TD3"]


class Checked(NamedTuple):
    """A field of the zone, and whether its check digit agrees."""

    value: str
    holds: bool


@dataclass(frozen=True)
class Zone:
    """What a machine-readable zone says of a document and its holder.

    Dates are YYMMDD. `whole` says that the overall check digit holds. Names have no check digit.
    """

    format: Format
    code: str
    state: str
    number: Checked
    birth: Checked
    expiry: Checked
    sex: str
    nationality: str
    optional: str
    surname: str
    given_names: str
    whole: bool

    @property
    def checks(self) -> int:
        return self.number.holds + self.birth.holds + self.expiry.holds + self.whole


def check_digit(text: str) -> str:
    values = (0 if char == "<" else int(char, 36) for char in text)
    return str(sum(value * weight for value, weight in zip(values, cycle((7, 3, 1)))) % 10)


def is_twin(one: str, other: str) -> bool:
    """Whether two numbers look alike and share a check digit, as with L and 1, G and 6, or S and 8."""
    alike = one.replace("S", "8").translate(_TO_DIGIT) == other.replace("S", "8").translate(_TO_DIGIT)
    return alike and check_digit(one) == check_digit(other)


def tidy(line: str) -> str:
    fillers = re.sub("[‹(\\[{]", "<", line.upper().replace("«", "<<"))
    return re.sub("[^A-Z0-9<]", "", unicodedata.normalize("NFKD", fillers))


def parse(above: str, line: str, below: str) -> Zone | None:
    """The zone whose line with the dates is `line`, given the lines around it, any of which may be missing."""
    above, line, below = tidy(above), tidy(line), tidy(below)
    if above[1:5] == "DFRA" and (french := _FRENCH.fullmatch(line)):
        return _french(above, french)
    zones = [zone for match in _DATES.finditer(line) for zone in _readings(above, line, below, match)]
    best = max(zones, key=lambda zone: zone.checks, default=None)
    # Specimens and forgeries fail their checks, but nothing else has this shape beside rows of fillers.
    return best if best and (best.checks >= 3 or "<<" in above + line + below) else None


def _readings(above: str, line: str, below: str, dates: re.Match[str]) -> Iterator[Zone]:
    birth, expiry = (dates[name].translate(_TO_DIGIT) for name in ("birth", "expiry"))
    if sum(map(str.isalpha, dates["birth"] + dates["expiry"])) > 5 or not re.match(r"..(0\d|1[012]|<<)", birth):
        return
    before, rest = line[: dates.start()], dates["rest"]
    sex = dates["sex"] if dates["sex"] in "MFX" else ""
    born, expires = _checked(birth), _checked(expiry)
    if len(before) > _NUMBER_WIDTH:
        passport = above.startswith("P") or len(line) > 40
        number, raw, _ = _number(before[:-3], "" if passport else rest[:-1])
        number = Checked(number.value, number.holds and len(before) <= 13)
        whole = any(_holds(raw + birth + expiry + each, rest[-1:]) for each in _tails(rest[:-1], passport))
        head = above if "<" in above else ""
        state, nationality = _letters(head[2:5]), _letters(before[-3:])
        yield Zone(
            "TD3" if passport else "TD2", head[:1], state or nationality, number, born, expires, sex, nationality,
            rest[:-1].strip("<"), *_names(head[5:]), whole,
        )  # fmt: skip
    elif len(before) <= 2 and len(rest) >= 3:
        nationality = _letters(rest[:3])
        found = above.translate(_TO_LETTER).find(nationality, 0, 9)
        start = found + 3 if len(nationality) == 3 and found >= 0 else 5
        number, raw, optional = _number(above[start : start + 10], above[start + 10 :])
        firsts, seconds = _spellings(above[start + 10 :], 15), _spellings(rest[3:-1], 11)
        whole = any(_holds(raw + one + birth + expiry + two, rest[-1]) for one, two in product(firsts, seconds))
        yield Zone(
            "TD1", _letters(above[:1]), _letters(above[max(start - 3, 0) : start]) or nationality, number, born,
            expires, sex, nationality, f"{optional}<{rest[3:-1]}".strip("<"), *_names(below), whole,
        )  # fmt: skip


def _french(above: str, match: re.Match[str]) -> Zone:
    number = match["number"].translate(_TO_DIGIT)
    surname, given = _names(above[5:30].replace("<<", "<").rstrip("<") + "<<" + match["given"].replace("<<", "<"))
    whole = _holds(above.translate({ord("1"): "I"})[:5] + above[5:] + number + match[0][13:-1], match[0][-1])
    return Zone(
        "TD2", "I", "FRA", _checked(number), _checked(match["birth"]), Checked("", False), match["sex"], "FRA", "",
        surname, given, whole,
    )  # fmt: skip


def _holds(text: str, digit: str) -> bool:
    return check_digit(text) == digit.translate(_TO_DIGIT)


def _checked(text: str) -> Checked:
    return Checked(text[:-1], _holds(text[:-1], text[-1]))


def _letters(text: str) -> str:
    return text.translate(_TO_LETTER).strip("<")


def _spellings(optional: str, width: int) -> set[str]:
    """Optional data at its true width, as read and with the commonest confusions undone."""
    read = re.sub("(?<=<)[KC]+(?=<|$)", lambda run: "<" * len(run[0]), optional)
    return {each.ljust(width, "<")[:width] for each in (optional, read, read.replace("O", "0").replace("I", "1"))}


def _tails(optional: str, passport: bool) -> set[str]:
    if passport:
        return {each + optional[-1:].translate(_TO_DIGIT) for each in _spellings(optional[:-1], 14)}
    return _spellings(optional, 7)


def _names(text: str) -> tuple[str, str]:
    if "<" not in text:
        return "", ""
    surname, _, given = text.translate(_TO_LETTER).split("<<<")[0].partition("<<")
    return surname.replace("<", " ").strip(), given.replace("<", " ").strip()


def _number(field: str, optional: str) -> tuple[Checked, str, str]:
    """The number, its ten characters as the overall check takes them, and the optional data that is left."""
    body, digit = field[:-1][-_NUMBER_WIDTH:], field[-1:].translate(_TO_DIGIT)
    complete = len(body) == _NUMBER_WIDTH or body.endswith("<")
    if digit == "<" and len(more := optional.partition("<")[0]) > 1:
        # A long number runs on into the optional data. Belgium counts the filler in between, and others do not.
        tries = [_repaired(body + joint + more[:-1], more[-1].translate(_TO_DIGIT)) for joint in ("", "<")]
        number, holds = max(tries, key=lambda each: each.holds)
        return Checked(number.replace("<", ""), holds), number[:_NUMBER_WIDTH] + "<", optional[len(more) :]
    number, holds = _repaired(body.rstrip("<"), digit)
    holds = holds and complete and number.isalnum()
    return Checked(number.replace("<", ""), holds), number.ljust(_NUMBER_WIDTH, "<") + digit, optional


def _repaired(read: str, digit: str) -> Checked:
    """One check digit lets a tenth of all guesses through, so a repair holds only if it is the obvious one."""
    options = [char + _TWINS.get(char, "") for char in read[:_NUMBER_WIDTH]]
    tail = read[_NUMBER_WIDTH:].replace("O", "0")
    passing = (each for chars in product(*options) if check_digit(each := "".join(chars) + tail) == digit)
    ranked = sorted((_oddness(each, read), each) for each in passing)
    if not ranked or ranked[0][0] > _oddness(read, read) + 1.5:
        return Checked(read, False)
    cost, best = ranked[0]
    obvious = all(old == new or (old in "OI" and new.isdigit()) for old, new in zip(read, best, strict=True))
    obvious = obvious and cost <= _oddness(read, read) and "O" not in best
    return Checked(best, obvious and all(other >= cost + 1 for other, _ in ranked[1:2]))


def _oddness(number: Sequence[str], read: str) -> float:
    """Issuers keep letters and digits in runs, and most avoid the letters that look like digits."""
    switches = sum(one.isdigit() != other.isdigit() for one, other in pairwise(number))
    changes = sum(0.3 if old in "OI" else 1 for old, new in zip(read, number, strict=True) if old != new)
    return switches + changes + sum({"O": 1.0, "I": 0.4}.get(char, 0) for char in number)
