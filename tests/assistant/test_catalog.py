"""The tools as a contract: their list, schemas, annotations and size."""

import json
import re
from pathlib import Path

import pytest

import bozza.assistant
from bozza.assistant.catalog import TOOLSETS, chosen_toolsets, listed_tools
from bozza.assistant.errors import next_steps
from scripts.tool_reference import generated_files
from tests.support.refusals import refused

TOOLS = {tool["name"]: tool for tool in listed_tools(TOOLSETS)}


def test_the_snapshots_and_the_reference_are_those_of_the_code():
    stale = [path.name for path, text in generated_files().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "Run: python -m scripts.tool_reference"


def test_only_these_tools_change_anything():
    assert set(TOOLS) - {tool["name"] for tool in listed_tools(TOOLSETS, read_only=True)} == {
        *("add_documents", "open_declaration", "submit_filing_proposal", "answer_question", "prepare_review"),
        *("mutate_declaration_draft", "revert_declaration_mutation", "read_portal_draft", "request_external_action"),
        *("add_item", "propose_setting_aside"),
    }


def test_what_a_model_must_read_is_short_and_closed():
    read = [[tool["name"], tool["description"], tool["inputSchema"]] for tool in TOOLS.values()]
    assert len(json.dumps(read, separators=(",", ":"))) < 16_000
    assert all(tool["inputSchema"]["additionalProperties"] is False for tool in TOOLS.values())


def test_an_edit_has_no_place_for_an_amount():
    arguments = TOOLS["mutate_declaration_draft"]["inputSchema"]["properties"]
    assert set(arguments) == {"declaration_id", "provider", "evidence_ids", "expected_version"}


def test_evidence_has_no_place_for_free_text():
    def free_texts(schema):
        if isinstance(schema, dict):
            unbound = schema.get("type") == "string" and not schema.keys() & {"pattern", "enum", "const"}
            return unbound + sum(map(free_texts, schema.values()))
        return sum(map(free_texts, schema)) if isinstance(schema, list) else 0

    assert free_texts(TOOLS["read_normalized_evidence"]["outputSchema"]) == 0
    assert free_texts(TOOLS["get_declaration_draft"]["outputSchema"]) > 0


def test_every_refusal_of_a_tool_has_its_next_step():
    sources = "".join(path.read_text(encoding="utf-8") for path in Path(bozza.assistant.__path__[0]).rglob("*.py"))
    raised = set(re.findall(r'(?:BozzaError|Failed)\(\s*"(\w+)"', sources))
    assert len(raised) > 10
    assert raised <= set(next_steps())


def test_toolsets_as_people_type_them():
    assert chosen_toolsets("Signatures, drafts", synthetic=False) == ["drafts", "signatures"]


@pytest.mark.parametrize(("listed", "synthetic"), [("approval", False), ("", False), ("portal", True)])
def test_a_toolset_that_is_not_there_is_refused(listed, synthetic):
    with refused("unknown_toolset"):
        chosen_toolsets(listed, synthetic=synthetic)
