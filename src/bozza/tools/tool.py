"""A capability that the assistant or the workflow can call, and its results."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Generic, TypeVar

from pydantic import BaseModel

In = TypeVar("In", bound=BaseModel)
Out = TypeVar("Out")


class Effect(StrEnum):
    """The most that a tool can do. A `LEGAL` one only records a proposal, which a person must approve."""

    READ = "read"
    DRAFT = "draft"
    LEGAL = "legal"


@dataclass(frozen=True)
class Tool(Generic[In, Out]):
    """A named function with typed arguments. It holds no model logic and never calls another tool."""

    name: str
    description: str
    arguments: type[In]
    effect: Effect
    run: Callable[[In], Out]


@dataclass(frozen=True)
class Done(Generic[Out]):
    """A tool's result."""

    value: Out


@dataclass(frozen=True)
class Pending(Generic[Out]):
    """Handed to someone else: neither done nor failed."""

    value: Out


@dataclass(frozen=True)
class Failed:
    """A tool's refusal or failure.

    `code` is stable. Exception text never travels with it. `arguments` names those of the tool's that were wrong.
    """

    code: str
    arguments: tuple[str, ...] = ()
