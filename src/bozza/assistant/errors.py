"""What the assistant is told of a failure: its code, and a next step in our own words."""

import tomllib
from functools import cache
from pathlib import Path

from bozza.core.model import Value
from bozza.tools.tool import Failed

_OTHERWISE = "Bozza refused this call. Tell the person the code; the desk or the command line can say more."


class Problem(Value):
    code: str
    message: str


class Uncertain(Problem):
    reconciliation_required: bool = True


@cache
def next_steps() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def explained(failure: Failed) -> Problem:
    message = next_steps().get(failure.code, _OTHERWISE)
    if failure.arguments:
        message += f" Missing or wrong: {', '.join(failure.arguments)}."
    kind = Uncertain if failure.code == "draft_mutation_uncertain" else Problem
    return kind(code=failure.code, message=message)
