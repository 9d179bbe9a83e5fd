"""Printing a line of the result with its formula, its article and what went into it."""

import difflib
from collections.abc import Callable, Mapping

from bozza.cli.language import local
from bozza.core.errors import UsageError
from bozza.i18n import Language, Text, tr
from bozza.i18n.formats import local_number
from bozza.rules.dossier import Cells, CellValue
from bozza.rules.result import Line

_UNKNOWN = tr("unknown")
_NUMBERED = tr("line {number} of the 730-3")
_HEADINGS = {
    "formula": tr("Formula"),
    "reason": tr("Why"),
    "article": tr("Law"),
    "uses": tr("From"),
    "open": tr("Waits on"),
    "caveat": tr("Caveat"),
}


def shown(value: CellValue | None, language: Language) -> str:
    if value is None:
        return _UNKNOWN.say(language)
    return local_number(value, language) if isinstance(value, int) else value


def find_line(lines: Mapping[str, Line], wanted: str) -> Line:
    """A line by its name, or by its number on the printed form."""
    for line in lines.values():
        if wanted.strip().lower() in (line.name, *(line.number.split("/") if line.number else ())):
            return line
    near = difflib.get_close_matches(wanted.lower(), lines, n=3)
    cure = (
        local("Did you mean {near}?").format(near=", ".join(near))
        if near
        else local("The lines are: {lines}.").format(lines=", ".join(lines))
    )
    raise UsageError("unknown_line", tr("There is no line {wanted!r}. {cure}").format(wanted=wanted, cure=cure))


def print_explanation(
    line: Line, lines: Mapping[str, Line], cells: Cells, label: Callable[[str], Text], language: Language
) -> None:
    """`label` names a cell. Lines that went in as zero are left out, unless all did."""

    def source(name: str) -> str:
        if name in lines:
            return f"{name} = {shown(lines[name].value, language)}  ({lines[name].label.say(language)})"
        return f"{name} = {cells.get(name, '')}  ({label(name).say(language)})"

    uses = [name for name in line.uses if name not in lines or lines[name].value != 0] or line.uses
    sections = {
        "formula": [f"{line.formula} = {line.value}"] if line.formula not in ("", str(line.value)) else [],
        "reason": [line.reason.say(language)] if line.reason else [],
        "article": [line.article] if line.article else [],
        "uses": [source(name) for name in uses],
        "open": [", ".join(line.provisional_on)] if line.provisional_on else [],
        "caveat": [caveat.say(language) for caveat in line.caveats],
    }
    number = f", {_NUMBERED.format(number=line.number).say(language)}" if line.number else ""
    print(f"{line.label.say(language)} ({line.name}{number}): {shown(line.value, language)}")
    for section, entries in sections.items():
        for position, entry in enumerate(entries):
            print(f"  {'' if position else _HEADINGS[section].say(language):<12}{entry}")
