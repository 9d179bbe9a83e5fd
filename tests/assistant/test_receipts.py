"""One test for each way in which an edit or its receipt is refused."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from bozza.drafts.receipts import Receipt
from bozza.tools.tool import Done
from tests.support.assistant import assistant_in, registry_for
from tests.support.office import office_at, start_return
from tests.support.refusals import refused
from tests.support.shaky import CLEAN_FAULTS, FAULTS, ShakyProvider

pytestmark = pytest.mark.usefixtures("unclear_rates")

MUTATE, REVERT = "mutate_declaration_draft", "revert_declaration_mutation"


class Scene:
    def __init__(self, office, assistant, provider):
        self.office, self.assistant, self.provider = office, assistant, provider
        self.id = provider.state.declaration_id
        self.evidence = {offer.field: offer.id for offer in office.returns.view(self.id).offers}

    def mutation(self, *fields, **changes):
        cited = {"evidence_ids": [self.evidence[field] for field in fields or ["C1.3"]], "provider": "portal"}
        return {"declaration_id": self.id, "expected_version": self.provider.state.version} | cited | changes

    def edit(self, field="C1.3"):
        return self.assistant.call(MUTATE, **self.mutation(field))["receipt"]

    def refused(self, tool, assistant=None, **arguments):
        """The code, having checked that nothing was even tried."""
        attempts = self.provider.attempts
        code = (assistant or self.assistant).refusal(tool, **arguments)
        assert self.provider.attempts == attempts
        return code

    def refused_revert(self, receipt, assistant=None):
        return self.refused(REVERT, assistant, receipt=receipt, current_version=self.provider.state.version)


@pytest.fixture
def scene(office):
    provider = ShakyProvider(start_return(office))
    with assistant_in(office, provider) as assistant:
        yield Scene(office, assistant, provider)


def test_a_receipt_undoes_its_edit_exactly_once(scene):
    receipt = scene.edit()
    assert [receipt[key] for key in ("field", "before", "after", "from_version", "to_version")] == [
        "C1.3",
        1,
        30000,
        0,
        1,
    ]
    undone = scene.assistant.call(REVERT, receipt=receipt, current_version=1)
    assert (undone["draft"]["cells"]["C1.3"], undone["draft"]["version"]) == (1, 2)
    assert scene.refused_revert(receipt) == "receipt_consumed"
    assert scene.refused_revert(undone["receipt"]) == "receipt_consumed"
    scene.edit()
    assert scene.refused_revert(receipt) == "receipt_consumed"


def test_a_receipt_with_any_field_altered_is_refused(scene):
    receipt = scene.edit()
    for key, value in receipt.items():
        altered = value + 1 if isinstance(value, int) else f"{value}0"
        assert scene.refused_revert(receipt | {key: altered}) == "receipt_invalid", key
    assert scene.refused_revert(receipt | {"provider": "local"}) == "receipt_invalid"
    assert scene.refused_revert(receipt | {"note": ""}) == "invalid_arguments"
    assert scene.assistant.call(REVERT, receipt=receipt, current_version=1)


def test_a_receipt_is_void_in_another_session_or_at_another_provider(scene):
    receipt = scene.edit()
    with assistant_in(scene.office, scene.provider) as other:
        assert scene.refused_revert(receipt, other) == "session_changed"
    with refused("session_changed"):
        scene.office.editor(receipt["session"], "test").revert(Receipt(**receipt), 1)


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"identity": "**944C"}, "identity_changed"),
        ({"delegation": "**944C"}, "identity_changed"),
        ({"login": "another"}, "identity_changed"),
        ({"cells": {"C1.3": 5}}, "draft_drifted"),
        ({"version": 2}, "draft_drifted"),
    ],
)
def test_a_receipt_is_void_once_the_person_or_the_draft_has_changed(scene, change, code):
    receipt = scene.edit()
    scene.provider.change(**change)
    assert scene.refused_revert(receipt) == code


def test_an_edit_needs_the_current_version_and_evidence_for_one_new_value(scene):
    assert scene.refused(MUTATE, **scene.mutation(expected_version=7)) == "version_conflict"
    assert scene.refused(MUTATE, **scene.mutation(evidence_ids=["ev_" + "0" * 16])) == "unknown_evidence"
    assert scene.refused(MUTATE, **scene.mutation("C1.3", "C10")) == "evidence_disagrees"
    assert scene.refused(MUTATE, **scene.mutation(value=99)) == "invalid_arguments"
    assert scene.refused(REVERT, receipt=scene.edit(), current_version=0) == "version_conflict"
    assert scene.refused(MUTATE, **scene.mutation()) == "no_change"


def test_a_relayed_answer_reaches_no_portal(scene):
    key = "domicile.threshold"
    scene.assistant.call("answer_question", declaration_id=scene.id, key=key, answer="23000")
    [evidence] = scene.assistant.call("read_normalized_evidence", declaration_id=scene.id, field=key)["evidence"]
    assert not evidence["confirmed"]
    assert scene.refused(MUTATE, **scene.mutation(evidence_ids=[evidence["evidence_id"]])) == "unconfirmed_answer"


def test_a_failure_after_a_possible_write_locks_the_draft_until_it_is_reconciled(scene):
    for fault in sorted(FAULTS.keys() - CLEAN_FAULTS):
        scene.provider.change(cells={"C1.3": 1})
        scene.provider.fault, attempts = fault, scene.provider.attempts
        _, error = scene.assistant.attempt(MUTATE, **scene.mutation())
        assert (error["code"], error["reconciliation_required"]) == ("draft_mutation_uncertain", True), fault
        assert scene.provider.attempts == attempts + 1
        which = {"declaration_id": scene.id, "provider": "portal"}
        assert scene.assistant.call("get_declaration_draft", **which)["reconciliation_required"]
        assert scene.refused(MUTATE, **scene.mutation("C10")) == "draft_mutation_uncertain"
        assert scene.refused("prepare_review", **which) == "draft_mutation_uncertain"
        assert scene.office.editor("desk", "test", scene.provider).settle(scene.id) is FAULTS[fault]
    assert scene.edit("C10")["after"] == 450


def test_of_clients_that_race_on_one_version_one_wins(tmp_path, database_url):
    with office_at(tmp_path, database_url=database_url) as office, ThreadPoolExecutor(6) as threads:
        view = office.returns.view(start_return(office))
        [evidence] = [offer.id for offer in view.offers if offer.field == "C10"]
        version = office.editor("desk", "test").type_in(view.id, "C10", "1", view.draft.version).draft.version
        mutation = {"declaration_id": view.id, "evidence_ids": [evidence], "expected_version": version}
        clients = [registry_for(office) for _ in range(6)]
        results = list(threads.map(lambda client: client.call(MUTATE, mutation), clients))
        [(winner, edit)] = [pair for pair in zip(clients, results, strict=True) if isinstance(pair[1], Done)]
        undoing = {"receipt": edit.value.receipt.model_dump(), "current_version": version + 1}
        results = list(threads.map(lambda _: winner.call(REVERT, undoing), range(6)))
        assert sum(isinstance(result, Done) for result in results) == 1
        draft = office.returns.local.read(view.id)
        assert (draft.version, draft.cells["C10"]) == (version + 2, 1)
