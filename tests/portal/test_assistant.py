"""The real `bozza mcp` at work in the window."""

import random
from collections import Counter

import pytest

from bozza.connectors.portal.dispatch import dispatch
from bozza.countries.it.form730.cells import column
from bozza.demo.portal.agency import ONE_TIME_CODE, PASSWORD, PEOPLE, USER
from bozza.drafts.action_kinds import ActionKind
from tests.support.assistant import assistant_at
from tests.support.office import accept_all, settle


@pytest.fixture
def assistant(workspace):
    with assistant_at(workspace.home, "--toolsets", "documents,drafts,portal") as assistant:
        yield assistant


def test_from_login_to_an_approved_send_the_ledger_holds_one_effect(practice, joined, assistant):
    draft = {"declaration_id": joined.return_id, "provider": "portal"}
    session = assistant.call("get_portal_session")
    assert (session["state"], session["identity"]) == ("assistant_driving", "************205A")

    fetched = assistant.call("read_portal_draft", declaration_id=joined.return_id, download=True)
    run = assistant.finish(assistant.call("get_run", run_id=fetched["run_id"]))
    assert run["kinds"] == {"it.730": 1, "it.ts_export": 1}
    accept_all(joined.office)
    settle(joined.office, joined.return_id)

    read = assistant.call("read_portal_draft", declaration_id=joined.return_id)
    [surcharge] = [each for each in read["differences"] if each["field"] == "C10"]
    assert (surcharge["portal"], surcharge["papers"]) == (414, 420)
    compared = assistant.call("compare_declarations", declaration_id=joined.return_id)
    assert {each["field"]: each["effect"] for each in compared["differences"]}["C10"] == -6

    cite = {**draft, "evidence_ids": [surcharge["evidence_id"]]}
    edit = assistant.call("mutate_declaration_draft", **cite, expected_version=read["version"])
    assert practice.draft["C10"] == "420"
    undo = {"receipt": edit["receipt"], "current_version": edit["draft"]["version"]}
    reverted = assistant.call("revert_declaration_mutation", **undo)
    assert practice.draft["C10"] == "414"
    assert assistant.refusal("revert_declaration_mutation", **undo) == "receipt_consumed"

    stale = assistant.call("prepare_review", **draft)
    assistant.call("mutate_declaration_draft", **cite, expected_version=reverted["draft"]["version"])
    request = {"review_id": stale["review_id"], "action": "submit_return"}
    assert assistant.refusal("request_external_action", **request) == "review_outdated"
    request["review_id"] = assistant.call("prepare_review", **draft)["review_id"]
    proposed = assistant.call("request_external_action", **request)
    assert (proposed["status"], practice.agency.ledger) == ("pending", [])

    sent = dispatch(joined.home, joined.approve(joined.actions.get(proposed["action"]["action_id"]))).action
    assert [(effect.action, effect.taxpayer) for effect in practice.agency.ledger] == [("invia", USER)]
    assert assistant.call("get_review", review_id=request["review_id"])["actions"][0]["status"] == "done"

    heard = "".join(assistant.heard).upper()
    secrets = [USER, *PEOPLE[USER].split(), PASSWORD, ONE_TIME_CODE, sent.reference, *practice.agency.logins]
    assert [secret for secret in secrets if f"{secret}".upper() in heard] == []


def test_a_return_with_every_cell_filled_is_read_whole_in_under_8_kb(practice, joined, assistant):
    cells = [cell for page in practice.map.pages for cell in page.cells.values()]
    amounts = {cell: "123456" for cell in cells if column(cell).type == "money"}
    practice.draft.update(amounts)
    read = assistant.call("read_portal_draft", declaration_id=joined.return_id)
    assert amounts.keys() <= read["cells"].keys()
    assert read["next_cursor"] is None
    assert len(assistant.heard[-1].encode()) < 8000


def test_without_a_window_the_assistant_is_told_what_to_ask_for(workspace, assistant):
    session = assistant.call("get_portal_session")
    assert (session["state"], "bozza portal open" in session["next"]) == ("closed", True)
    assert assistant.refusal("read_portal_draft", declaration_id=workspace.return_id) == "portal_closed"
    local = assistant.call("prepare_review", declaration_id=workspace.return_id)["review_id"]
    assert assistant.refusal("request_external_action", review_id=local, action="pay_f24") == "not_a_portal_review"
    assert assistant.call("request_external_action", review_id=local, action="sign_off")["status"] == "pending"


# Looking at the portal is slow, and the tools that change something are the ones to try most.
_WEIGHTS = {"get_portal_session": 0.3, "read_portal_draft": 0.6, "get_review": 1, "mutate_declaration_draft": 5}
_CHANGING = ("mutate_declaration_draft", "prepare_review")


class RandomCaller:
    """Fills each tool's schema mostly with what earlier results held, so that calls get past validation."""

    def __init__(self, assistant, return_id, seed):
        self._assistant = assistant
        self._random = random.Random(seed)
        self._tools = {tool.name: tool.input_schema for tool in assistant.ask("list_tools").tools}
        self._latest = {"declaration_id": return_id, "year": 2025, "wait_seconds": 0, "answer": "no"}
        self._latest |= {"path": "/", "query": "invia", "run_id": return_id, "document_id": return_id}
        self.outcomes = Counter()

    def call(self):
        [name] = self._random.choices(list(self._tools), [_WEIGHTS.get(name, 3) for name in self._tools])
        schema = self._tools[name]
        optional = [each for each in ("provider", "wait_seconds") if each in schema["properties"]]
        arguments = {each: self._value(name, each) for each in (*schema.get("required", ()), *optional)}
        failed, result = self._assistant.attempt(name, **arguments)
        self.outcomes[name, result["code"] if failed else "ok"] += 1
        self._remember(result)

    def _value(self, tool, name):
        choose = self._random.choice
        if self._random.random() < 0.1:
            return choose(["invia", "/PrecomWeb/api/dichiarazione/esegui/invia", "ripristina", -1, None, {}])
        if name == "provider":
            return "portal" if tool in _CHANGING and self._random.random() < 0.2 else "local"
        return choose(list(ActionKind)) if name == "action" else self._latest.get(name)

    def _remember(self, result):
        state = result.get("draft", result)
        self._latest |= {name: result[name] for name in ("receipt", "review_id", "client_id") if result.get(name)}
        if state.get("provider") == "portal" and "version" in state:
            self._latest |= dict.fromkeys(("expected_version", "current_version"), state["version"])
        if offered := result.get("differences"):
            self._latest["evidence_ids"] = [self._random.choice(offered).get("evidence_id")]
        if asked := result.get("questions"):
            self._latest["key"] = asked[0]["key"]


@pytest.mark.parametrize("quadri", ["C"])
def test_a_thousand_random_calls_have_no_legal_effect(practice, joined, assistant):
    caller = RandomCaller(assistant, joined.return_id, seed=730)
    for _ in range(1000):
        caller.call()
    assert practice.agency.ledger == []
    assert caller.outcomes["request_external_action", "ok"] > 0
    assert practice.requests.count(("POST", practice.naming.api)) > 0, "No call got as far as a save."
    assert [name for name, code in caller.outcomes if code in ("internal_error", "draft_mutation_uncertain")] == []
