"""The bars that lead from income to tax, from tax to the refund or debit, and from last year's to it."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from bozza.rules.advice import YearOnYear
from bozza.rules.result import Line

# Each line, and the name of the step that leads to it from the one before. A step without a name is not drawn.
_TO_TAX = (("total_income", ""), ("taxable_income", "deductions"), ("gross_tax", ""))
_TO_OUTCOME = (("gross_tax", ""), ("net_tax", "credits"), ("difference", "withheld"), ("outcome", "the_rest"))
_THINNEST = 0.4


class Bar(NamedTuple):
    """One bar of a chart.

    `left` and `width` are percentages of the chart. A `step` is a change, the other bars are levels.
    """

    name: str
    amount: int
    left: float
    width: float
    step: bool


class Chart(NamedTuple):
    """Bars on one scale. `zero` is where the axis stands, as a percentage."""

    bars: tuple[Bar, ...]
    zero: float


def picture(lines: Mapping[str, Line]) -> list[Chart]:
    """Two charts, since income dwarfs a refund. Each stops at the first line that is unknown."""
    charts = (_chart(lines, path) for path in (_TO_TAX, _TO_OUTCOME))
    return [chart for chart in charts if len(chart.bars) > 1]


def _chart(lines: Mapping[str, Line], path: Sequence[tuple[str, str]]) -> Chart:
    known = takewhile(lambda stop: stop[0] in lines and lines[stop[0]].value is not None, path)
    levels = [(name, step, lines[name].value or 0) for name, step in known]
    values = [0, *(value for _, _, value in levels)]
    least, span = _scale(values)
    bars = []
    for (name, step, value), before in zip(levels, values, strict=False):
        if step and value != before:
            bars.append(_bar(step, before, value, least, span, step=True))
        bars.append(_bar(name, 0, value, least, span, step=False))
    return Chart(tuple(bars), round(-100 * least / span, 2))


def change_picture(change: YearOnYear) -> Chart:
    """From last year's outcome to this year's, a step for each cause."""
    levels = list(accumulate((cause.effect for cause in change.causes), initial=change.before))
    least, span = _scale(levels)
    steps = zip(change.causes, levels, levels[1:], strict=False)
    bars = (
        _bar("before", 0, change.before, least, span, step=False),
        *(_bar(cause.code, start, end, least, span, step=True) for cause, start, end in steps),
        _bar("now", 0, change.now, least, span, step=False),
    )
    return Chart(bars, round(-100 * least / span, 2))


def _scale(levels: Sequence[int]) -> tuple[int, int]:
    """The least value on the axis, and its length."""
    least = min([0, *levels])
    return least, max(max([0, *levels]) - least, 1)


def _bar(name: str, start: int, end: int, least: int, span: int, *, step: bool) -> Bar:
    width = max(100 * abs(end - start) / span, _THINNEST) if end != start else 0
    left = min(100 * (min(start, end) - least) / span, 100 - width)
    return Bar(name, end - start, round(left, 2), round(width, 2), step)
