"""Whatever clients do and wherever the provider fails, no edit is lost or doubled."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from bozza.tools.tool import Done
from tests.support.assistant import registry_for
from tests.support.dossiers import tax_code
from tests.support.office import cu, start_return
from tests.support.shaky import FAULTS, POINTS, ShakyProvider

CLIENTS = st.sampled_from([0, 1])
# A cell to edit, or how many receipts back to revert.
MOVES = st.sampled_from(["C1.3", "C9.1", "C10", "C5.1", "C1.1", "C1.2", 1, 1, 1, 2])
UNCERTAIN = "draft_mutation_uncertain"


class Histories(RuleBasedStateMachine):
    def __init__(self, office, number, seen):
        super().__init__()
        code = tax_code(f"RSSMRA80A01F{number:03}")
        self.id = start_return(office, cu(code), tax_code=code)
        self.evidence = {offer.field: offer.id for offer in office.returns.view(self.id).offers}
        self.provider = ShakyProvider(self.id)
        self.clients = [registry_for(office, self.provider) for _ in range(2)]
        self.person = office.editor("desk", "test", self.provider)
        self.receipts, self.told, self.reverted, self.locked, self.seen = [], [], [], False, seen

    def attempt(self, client, move, version):
        locked, attempts = self.locked, self.provider.attempts
        if undoing := isinstance(move, int) and len(self.receipts) >= move:
            owner, receipt = self.receipts[-move]
            arguments = {"receipt": receipt.model_dump(), "current_version": version}
            result = self.clients[owner].call("revert_declaration_mutation", arguments)
        else:
            cited = {"evidence_ids": [self.evidence.get(move, self.evidence["C10"])], "expected_version": version}
            arguments = {"declaration_id": self.id, "provider": "portal"} | cited
            result = self.clients[client].call("mutate_declaration_draft", arguments)
        if locked:
            assert self.provider.attempts == attempts
        if isinstance(result, Done):
            made = result.value.receipt
            self.told.append((made.from_version, made.field, made.after))
            if undoing:
                assert (made.field, made.after, made.from_version) == (
                    receipt.field,
                    receipt.before,
                    receipt.to_version,
                )
                self.reverted.append(receipt.mutation_id)
            else:
                self.receipts.append((client, made))
        elif result.code == UNCERTAIN:
            self.locked = True
        self.seen.add(getattr(result, "code", "reverted" if undoing else "edited"))

    @rule(client=CLIENTS, move=MOVES, behind=st.sampled_from([0, 0, 0, 1]))
    def act(self, client, move, behind):
        self.attempt(client, move, self.provider.state.version - behind)

    @precondition(lambda self: not self.locked)
    @rule(client=CLIENTS, move=MOVES, fault=st.sampled_from(sorted(FAULTS)))
    def act_and_fail(self, client, move, fault):
        self.provider.fault = fault
        self.attempt(client, move, self.provider.state.version)
        if self.provider.fault is None:
            self.seen.add(fault)
        self.provider.fault = None

    @rule(move=MOVES, other=MOVES, point=st.sampled_from(POINTS))
    def be_overtaken(self, move, other, point):
        def overtake():
            self.seen.add(point)
            self.attempt(1, other, self.provider.state.version)

        self.provider.meanwhile = {point: overtake}
        self.attempt(0, move, self.provider.state.version)
        self.provider.meanwhile = {}

    @rule(field=MOVES.filter(lambda move: isinstance(move, str)))
    def race(self, field):
        """Both want the same, so that what follows does not depend on who wins."""
        with ThreadPoolExecutor(2) as threads:
            list(threads.map(self.attempt, (0, 1), [field] * 2, [self.provider.state.version] * 2))

    @precondition(lambda self: self.locked)
    @rule()
    def settle(self):
        intent = next(row.receipt for row in self.person.history(self.id) if row.holds)
        if self.person.settle(self.id):
            self.told.append((intent["from_version"], intent["field"], intent["after"]))
        self.locked = False

    @invariant()
    def what_was_reported_is_what_was_written(self):
        writes, history = self.provider.writes, self.person.history(self.id)
        applied = [row.receipt for row in history if row.status == "applied"]
        assert sorted((each["from_version"], each["field"], each["after"]) for each in applied) == sorted(self.told)
        assert sorted(self.told) in ([writes, writes[:-1]] if self.locked else [writes])
        assert sum(bool(row.holds) for row in history) == self.locked
        assert len(set(self.reverted)) == len(self.reverted)


def test_no_edit_is_lost_or_doubled(office):
    numbers, quick = itertools.count(100), settings(max_examples=20, stateful_step_count=16)
    run_state_machine_as_test(lambda: Histories(office, next(numbers), set()), settings=quick)


def test_each_fault_strikes_a_revert_and_each_point_is_overtaken(office):
    """What chance may leave out of the histories above."""
    history = Histories(office, 100, seen := set())
    moves = [partial(history.act_and_fail, 0, 1, fault) for fault in FAULTS]
    for move in moves + [partial(history.be_overtaken, 1, "C10", point) for point in POINTS]:
        history.provider.change(cells={"C1.3": 1})
        history.act(0, "C1.3", 0)
        move()
        history.what_was_reported_is_what_was_written()
        if history.locked:
            history.settle()
            history.what_was_reported_is_what_was_written()
    assert seen >= {*FAULTS, *POINTS, "edited", "reverted", "version_conflict", UNCERTAIN}
