import pytest
from pydantic import BaseModel

from bozza.core.errors import BozzaError
from bozza.i18n import Text
from bozza.tools.registry import Registry
from bozza.tools.tool import Done, Effect, Failed, Pending, Tool


class Given(BaseModel, extra="forbid"):
    count: int = 1


def tool(effect=Effect.DRAFT, run=lambda _: "acted"):
    return Tool("it", "", Given, effect, run)


@pytest.mark.parametrize(
    ("effect", "read_only", "result"),
    [
        (Effect.READ, True, Done("acted")),
        (Effect.DRAFT, False, Done("acted")),
        (Effect.DRAFT, True, Failed("tool_disabled")),
        (Effect.LEGAL, False, Pending("acted")),
        (Effect.LEGAL, True, Failed("tool_disabled")),
    ],
)
def test_the_effect_decides_what_runs_and_a_legal_one_is_never_done(effect, read_only, result):
    assert Registry([tool(effect)], read_only=read_only).call("it", {}) == result


def test_wrong_arguments_are_named_but_never_repeated():
    registry = Registry([tool()])
    assert registry.call("it", {"count": "Rossi", "Rossi": 1}) == Failed("invalid_arguments", ("count",))


@pytest.mark.parametrize(
    ("error", "code"), [(KeyError("Rossi"), "internal_error"), (BozzaError("no", Text.verbatim("Rossi")), "no")]
)
def test_an_exceptions_text_reaches_neither_the_caller_nor_the_log(caplog, error, code):
    def fail(_):
        raise error

    assert Registry([tool(run=fail)]).call("it", {}) == Failed(code)
    assert "Rossi" not in caplog.text
    assert ("KeyError" in caplog.text) == (code == "internal_error")
