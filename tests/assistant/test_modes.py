"""What a server can do follows from how it was started."""

import json
import shutil
import subprocess

import pytest

from bozza.assistant.catalog import TOOLSETS, listed_tools
from bozza.assistant.settings import AssistantSettings
from bozza.assistant.workbench import Workbench
from tests.support.assistant import assistant_at, watched_command
from tests.support.office import office_at
from tests.support.programs import free_port
from tests.support.refusals import refused
from tests.support.watched import noted

NOBODY = "re_" + "0" * 16


def names(assistant):
    return [tool.name for tool in assistant.ask("list_tools").tools]


def test_the_tools_fail_closed_while_the_workspace_is_unusable_and_make_one_when_there_is_none(tmp_path):
    (home := tmp_path / "home").mkdir()
    (home / "workspace.json").write_text('{"format": 99}')
    with assistant_at(home, env={"BOZZA_ALLOWED_ROOTS": tmp_path}) as assistant:
        assert names(assistant) == [tool["name"] for tool in listed_tools(TOOLSETS)]
        for tool, arguments in {
            "find_client": {},
            "recall": {"query": "receipt"},
            "add_documents": {"path": str(tmp_path)},
            "get_declaration_draft": {"declaration_id": NOBODY},
            "mutate_declaration_draft": {"declaration_id": NOBODY, "evidence_ids": [NOBODY], "expected_version": 1},
            "prepare_review": {"declaration_id": NOBODY},
            "request_external_action": {"review_id": NOBODY, "action": "sign_off"},
        }.items():
            assert assistant.refusal(tool, **arguments) == "dependency_unavailable"
        shutil.rmtree(home)
        assert assistant.call("validate_ci", number="1.234.567-2")["valid"]
        assert not home.exists()
        assert assistant.call("find_client")["clients"] == []


def test_a_database_that_is_down_is_named_as_the_cause(tmp_path):
    down = {"BOZZA_DATABASE_URL": f"postgresql://bozza@127.0.0.1:{free_port()}/bozza"}
    with assistant_at(tmp_path / "home", "--toolsets", "documents", env=down) as assistant:
        assert assistant.refusal("find_client") == "database_unavailable"


def test_a_read_only_server_neither_lists_nor_runs_an_edit(tmp_path):
    with assistant_at(tmp_path, "--synthetic", "--read-only", "--toolsets", "drafts") as assistant:
        assert "get_review" in names(assistant)
        assert "prepare_review" not in names(assistant)
        assert assistant.refusal("prepare_review", declaration_id=NOBODY) == "tool_disabled"
        assert assistant.refusal("find_client") == "unknown_tool"
        assert assistant.ask("list_prompts").prompts == []


def test_a_synthetic_server_touches_nothing_whatever_it_is_told(office, tmp_path):
    (paper := tmp_path / "paper.pdf").write_bytes(b"%PDF-")
    command, env = watched_command(report := tmp_path / "report"), {"BOZZA_ALLOWED_ROOTS": tmp_path}
    with assistant_at(tmp_path / "home", "--synthetic", command=command, env=env) as assistant:
        which = {"declaration_id": assistant.call("find_client")["clients"][0]["declarations"][0]["declaration_id"]}
        [question] = assistant.call("get_declaration_draft", **which)["questions"]
        assert [(paper["date"], paper["total"]) for paper in question["documents"]] == [("2025-05-14", "380.00")]
        assert assistant.call("answer_question", **which, key=question["key"], answer=True)["open_questions"] == 0
        package = assistant.call("prepare_review", **which)
        assert (package["synthetic_data"], package["url"]) == (True, None)
        assert assistant.refusal("add_documents", path=str(paper)) == "synthetic_mode"
        assert assistant.refusal("get_declaration_draft", **which, provider="portal") == "synthetic_mode"
        assert assistant.refusal("prepare_review", **which, synthetic_data=False) == "invalid_arguments"
        assert assistant.refusal("request_external_action", review_id=package["review_id"]) == "unknown_tool"
        assert assistant.refusal("verify", path=str(paper)) == "unknown_tool"
    assert noted(report, "effect") == []
    assert not office.store.has_recorded("tool_called")


@pytest.mark.parametrize("real_data", [True, False])
def test_synthetic_and_real_never_share_a_server(tmp_path, real_data):
    with office_at(tmp_path if real_data else None) as office, refused("synthetic_mismatch"):
        Workbench(AssistantSettings(), lambda: office, None if real_data else print).view(NOBODY)


def test_the_demo_edits_reverts_once_and_stops_at_the_review(tmp_path):
    command = [*watched_command(report := tmp_path / "report"), "demo", "--json"]
    done = subprocess.run(command, capture_output=True, check=True, text=True)
    summary = json.loads(done.stdout)
    assert (summary["state"], summary["external_effect_exposed"]) == ("review_prepared", False)
    assert len({*summary["mutation_ids"], summary["reversion_id"]}) == 3
    assert summary["replay_refused"] == "receipt_consumed"
    assert (done.stderr, noted(report, "effect")) == ("", [])
