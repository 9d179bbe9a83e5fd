"""Declaring a tool of the assistant: a typed function, with its effect."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict

from bozza.core.model import Value
from bozza.tools.tool import Effect, Pending, Tool

Means = TypeVar("Means")


class Arguments(Value):
    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Capability(Generic[Means]):
    """A tool of the assistant, before it is bound to what it works with.

    `function(means, given)` gives the tool its name, its description and, by its annotations, its schemas.

    `outside` is true for a tool that can reach the tax agency's portal; `replaces` for one that overwrites a value.
    """

    function: Callable[[Means, Any], BaseModel]
    effect: Effect
    outside: bool
    replaces: bool

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((inspect.getdoc(self.function) or "").split())

    @property
    def arguments(self) -> Any:
        return get_type_hints(self.function)["given"]

    @property
    def result(self) -> Any:
        return get_type_hints(self.function)["return"]

    def bind(self, means: Means) -> Tool[Any, Any]:
        def handle(given: Arguments) -> BaseModel | Pending[BaseModel]:
            view = self.function(means, given)
            return Pending(view) if getattr(view, "status", None) == "pending" else view

        return Tool(self.name, self.description, self.arguments, self.effect, handle)


def capability(
    effect: Effect, *, outside: bool = False, replaces: bool = False
) -> Callable[[Callable[[Means, Any], BaseModel]], Capability[Means]]:
    """With a `LEGAL` effect the function may only record a proposal for a person."""
    return lambda function: Capability(function, effect, outside, replaces)
