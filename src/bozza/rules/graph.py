"""Rules that call one another, and a record of what each one read.

A line is complete, provisional or unknown. It is provisional on the open cells that were read on the way to it, in
a condition or in the arithmetic, and whether filled or empty: if none of those changes, the same path gives the same
value. It is unknown when a rule had to ask, or needed a line that is unknown.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Generic, NoReturn, TypeVar, cast

from bozza.i18n import Text, tr
from bozza.rules.dossier import Question
from bozza.rules.parameters import Law, Parameter
from bozza.rules.result import Line
from bozza.rules.term import Term, figure

C = TypeVar("C", bound="Calculation")
T = TypeVar("T")

_WAITING = tr("It depends on something that is not known yet.")


class _UnknownError(Exception):
    """Stops the rule that is running, and those that called it."""


class _Trace:
    """The dictionaries are ordered sets."""

    __slots__ = ("caveats", "open_cells", "reason", "uses")

    def __init__(self) -> None:
        self.uses: dict[str, None] = {}
        self.caveats: dict[Text, None] = {}
        self.open_cells: set[str] = set()
        self.reason: Text | None = None


@dataclass(frozen=True, eq=False)
class Rule(Generic[C]):
    """A line of the result. Calling it from another rule gives its value in whole euros, as the form does."""

    name: str
    number: str | None
    article: str
    label: Text
    function: Callable[[C], Term]

    def __call__(self, calculation: C) -> Term:
        line = calculation.line(self)
        calculation.note(line.name, line.provisional_on)
        if line.value is None:
            raise _UnknownError
        return figure(line.value)


def line(number: str | None, article: str, label: Text) -> Callable[[Callable[[C], Term]], Rule[C]]:
    """Make a function into the line of the same name."""
    return lambda function: Rule(function.__name__, number, article, label, function)


def step(function: Callable[[C], T]) -> Callable[[C], T]:
    """Work that several lines share: done once, while each caller inherits what it read."""
    return lambda calculation: calculation.shared(function)


class Calculation:
    """One run of the rules under one year's law. A subclass adds the cells, and calls `note` for each one read."""

    def __init__(self, law: Law) -> None:
        self.year = law.year
        self.questions: dict[str, Question] = {}
        self._parameters = law.parameters
        self._lines: dict[str, Line] = {}
        self._steps: dict[object, tuple[Any, _Trace]] = {}
        self._trace = _Trace()

    def line(self: C, rule: Rule[C]) -> Line:
        """A rule's line, without making the caller depend on it."""
        if (known := self._lines.get(rule.name)) is not None:
            return known
        term, trace = self._run(rule.function)
        self._lines[rule.name] = result = Line(
            name=rule.name,
            label=rule.label,
            value=None if term is None else term.rounded(),
            number=rule.number,
            formula="" if term is None else term.formula,
            reason=_WAITING if term is None else trace.reason,
            article=rule.article,
            uses=tuple(trace.uses),
            provisional_on=tuple(sorted(trace.open_cells)) if trace.open_cells else (),
            caveats=tuple(trace.caveats),
        )
        return result

    def shared(self: C, function: Callable[[C], T]) -> T:
        if function not in self._steps:
            self._steps[function] = self._run(lambda calculation: (function(calculation),))
        result, trace = self._steps[function]
        caller = self._trace
        caller.uses |= trace.uses
        caller.caveats |= trace.caveats
        caller.open_cells |= trace.open_cells
        caller.reason = trace.reason or caller.reason
        if result is None:
            raise _UnknownError
        return cast(T, result[0])

    def attempt(self: C, function: Callable[[C, str], T], row: str) -> T | None:
        """For checks: what a rule's helper gives for a row, or `None` where it would have to ask."""
        return self._run(lambda calculation: function(calculation, row))[0]

    def _run(self: C, function: Callable[[C], T]) -> tuple[T | None, _Trace]:
        outer, self._trace = self._trace, _Trace()
        try:
            return function(self), self._trace
        except _UnknownError:
            return None, self._trace
        finally:
            self._trace = outer

    def note(self, used: str | None, open_cells: Iterable[str] = ()) -> None:
        """Record that the running rule read a cell or line, and the open cells that could change what it read."""
        if used:
            self._trace.uses[used] = None
        if open_cells:
            self._trace.open_cells.update(open_cells)

    def in_force(self, name: str) -> bool:
        return name in self._parameters

    def law(self, name: str) -> Parameter:
        """A parameter. One that is not firmly sourced leaves its caveat on the line."""
        parameter = self._parameters[name]
        if parameter.caveat:
            self.warn(parameter.caveat)
        return parameter

    def figure(self, name: str, entry: str) -> Term:
        """One figure of a parameter, without its caveat: for testing whether the parameter bears on the line."""
        return self._parameters[name][entry]

    def because(self, reason: Text) -> None:
        """Say in a fixed sentence why the line is worked out this way."""
        self._trace.reason = reason

    def warn(self, caveat: Text) -> None:
        self._trace.caveats[caveat] = None

    def wonder(self, question: Question) -> None:
        """Ask, and go on with the likeliest value: the line is provisional until the answer."""
        self.questions.setdefault(question.key, question)
        self.note(None, (question.key,))

    def ask(self, *questions: Question) -> NoReturn:
        """Leave the line unknown until these are answered."""
        for question in questions:
            self.questions.setdefault(question.key, question)
        raise _UnknownError
