import ast
from datetime import date
from decimal import Decimal
from string import Formatter

import pytest

from bozza.core.model import Problem
from bozza.i18n import tr
from bozza.i18n.formats import euros_text
from scripts import catalogue
from tests.support.programs import json_lines, run_bozza

ITALIAN = catalogue.read()


def placeholders(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name is not None}


def test_every_sentence_has_its_italian_and_none_is_left_over():
    used = {key for path in catalogue.sources() for key in catalogue.sentences_in(path)}
    assert sorted((key for key in used if not ITALIAN.get(key)), key=str) == []
    assert ITALIAN.keys() - used == set()


def test_the_compiled_catalogue_is_the_written_one():
    assert [key for key, italian in ITALIAN.items() if tr(*key).it != italian] == []


def test_both_languages_take_the_same_values():
    assert [key for key, italian in ITALIAN.items() if placeholders(key[0]) != placeholders(italian)] == []


def test_no_sentence_is_written_around_the_catalogue():
    """Extraction sees only literals, so a built sentence would stay English."""
    found = []
    for path in catalogue.SOURCE.rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)):
            name, given = getattr(call.func, "id", ""), [*call.args, *(each.value for each in call.keywords)]
            built = name in ("tr", "local") and isinstance(given[0], ast.JoinedStr | ast.BinOp)
            if built or (name == "Text" and len(given) == 2 and all(isinstance(each, ast.Constant) for each in given)):
                found.append(f"{path.name}:{call.lineno}")
    assert found == []


def test_amounts_and_dates_follow_the_language():
    text = tr("{label}: {why}").format(label=date(2025, 3, 1), why=Decimal("60000.50"))
    assert (text.it, text.en) == ("01/03/2025: 60.000,50", "01/03/2025: 60,000.50")
    assert [euros_text(-1234, language) for language in ("it", "en")] == ["−1.234\u00a0€", "−€1,234"]


def test_an_error_stored_in_english_alone_is_said_in_italian():
    stored = Problem.model_validate({"code": "empty", "message": "The file is empty. Download it again."})
    assert stored.as_json("it") == {"code": "empty", "message": "Il file è vuoto. Scaricalo di nuovo."}


@pytest.mark.parametrize(
    ("system", "flags", "start"),
    [("it_IT.UTF-8", [], "Indica"), ("de_DE", [], "Say"), ("it", ["--language", "en"], "Say")],
)
def test_the_command_line_follows_the_system_unless_told_otherwise(system, flags, start):
    [line] = json_lines(run_bozza("calc", "C1.3=1", "--json", *flags, LANGUAGE=system).stdout)
    assert line["error"]["code"] == "no_year"
    assert line["error"]["message"].startswith(start)
