"""A form's blank, from the fact that it asks for."""

from bozza.countries.it.expenses.need import Need
from bozza.countries.it.form730.values import MOST_MONEY
from bozza.i18n import Text
from bozza.rules.dossier import Choice
from bozza.rules.interview import NAME, Blank


def blank(need: Need, year: int, *, seldom: bool = False, only_if: tuple[str, ...] = ()) -> Blank:
    return Blank(
        key=need.name,
        text=need.question.format(year=year),
        type=need.type,
        choices=tuple(Choice(value=value, label=label) for value, label in need.choices.items()),
        minimum=1 if need.type == "integer" else None,
        maximum=MOST_MONEY if need.type == "money" else need.maximum,
        suggested=need.likely,
        seldom=seldom or need.assumed,
        only_if=only_if,
    )


def name_blank(text: Text) -> Blank:
    return Blank(key=NAME, text=text, type="code", identity="name")
