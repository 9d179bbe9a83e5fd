"""Whatever people do to a return, the agency never holds it or a payment twice, and no page names a wrong figure."""

from collections import Counter
from contextlib import suppress

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from bozza.app.board import board
from bozza.approval.execution import NotPerformed, execute
from bozza.approval.outcomes import as_recorded
from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import PAYMENTS, SENDINGS, ActionKind
from tests.desk.approving import ready_review, said
from tests.support.authenticator import ORIGIN, Authenticator
from tests.support.office import cu
from tests.support.people import new_tax_code

KINDS = st.sampled_from(["submit_return", "cancel_return", "amend_return", "pay_f24", "send_f24", "sign_off"])
ENDINGS = st.sampled_from(["receipt", "receipt", "receipt", "lost", "never left", "disputed"])


class Office(RuleBasedStateMachine):
    """It is also the executor. `happened` is the agency's own ledger."""

    kinds, provider = frozenset(ActionKind), None

    def __init__(self, desk, passkey, seen):
        super().__init__()
        self.running, self.desk, self.office, self.passkey, self.seen = desk, desk.desk, desk.office, passkey, seen
        self.code = new_tax_code()
        review = ready_review(desk, cu(self.code, box_21="3000.00"), tax_code=self.code)
        self.return_id, self.happened, self.signed = review.return_id, [], []

    def view(self):
        return self.office.returns.view(self.return_id)

    def figures(self):
        view = self.view()
        return view.computation.lines["outcome"].value, view.draft.cells, len(view.questions)

    def actions(self, *statuses):
        return [each for each in self.desk.actions.find(return_id=self.return_id) if each.status in statuses]

    @rule(amount=st.sampled_from(["", "900", "2000"]))
    def edit(self, amount):
        with suppress(BozzaError):
            self.office.editor("s", "anna").type_in(self.return_id, "E1.2", amount, self.view().draft.version)

    @rule(rate=st.sampled_from([None, "0.8", "0.8", "0.5"]))
    def answer(self, rate):
        with suppress(BozzaError):
            if rate:
                self.office.returns.answer(self.return_id, "domicile.rate", rate, "anna")
            else:
                self.office.returns.forget(self.return_id, "domicile.rate", "anna")

    @rule(kind=KINDS)
    def propose(self, kind):
        self.proposed(kind)

    def proposed(self, kind):
        try:
            return self.desk.actions.propose(ActionKind(kind), self.office.reviews.freeze(self.return_id, "a"), "a")
        except BozzaError as error:
            self.seen[error.code] += 1

    @rule(kinds=st.lists(KINDS, min_size=1, max_size=3), ending=ENDINGS)
    def propose_and_approve(self, kinds, ending):
        for kind in kinds:
            if action := self.proposed(kind):
                self.carry_out(action, ending)

    @rule(amount=st.sampled_from(["500", "700"]), ending=ENDINGS)
    def edit_and_send(self, amount, ending):
        self.edit(amount)
        self.propose_and_approve(["submit_return", "amend_return"], ending)

    @initialize(kinds=st.sampled_from([["submit_return", "pay_f24"], ["sign_off"], ["submit_return", "cancel_return"]]))
    def begin(self, kinds):
        self.propose_and_approve(kinds, "receipt")

    @precondition(lambda self: self.actions("proposed"))
    @rule(ending=ENDINGS)
    def approve_the_oldest(self, ending):
        self.carry_out(self.actions("proposed")[-1], ending)

    def carry_out(self, action, ending):
        self.ending, approvals = ending, self.desk.approvals
        try:
            ticket, options = approvals.challenge(action.id, action.sha256, "anna", ORIGIN)
            grant = approvals.approve(action.id, "anna", ticket, self.passkey.get(options))
            execute(self.office.store, self.office.reviews, grant, self)
        except BozzaError as error:
            self.seen[error.code] += 1

    def perform(self, action, review):
        if action.kind is ActionKind.SIGN_OFF:
            self.signed.append(self.figures())
            return None
        if self.ending == "never left":
            raise NotPerformed("portal_changed", "")
        self.happened.append((action, self.figures()))
        self.seen[action.kind.value] += 1
        if self.ending == "lost":
            raise BozzaError("outcome_unknown", "")
        if self.ending == "disputed":
            self.desk.approvals.record_outcome(action.id, "bruno", happened=False)
        return action.id

    def unsettled(self):
        return [each for each in self.actions("uncertain", "failed") if each.status == "uncertain" or each.reported]

    @precondition(lambda self: self.unsettled())
    @rule()
    def look_in_the_portal(self):
        for action in self.unsettled():
            self.record(action, happened=True)

    @precondition(lambda self: len(self.happened) > 1 and not self.unsettled())
    @rule(which=st.integers(0, 5))
    def deny_an_outcome_by_mistake(self, which):
        """Bozza must refuse the slip, or let it be put right at once."""
        action = self.happened[which % len(self.happened)][0]
        with suppress(BozzaError):
            self.record(self.desk.actions.get(action.id), happened=False)
        self.record(self.desk.actions.get(action.id), happened=True)

    def record(self, action, happened):
        reference = action.id if happened else None
        self.desk.approvals.record_outcome(
            action.id, "anna", happened=happened, reference=reference, seen=as_recorded(action)
        )

    def held(self):
        """The returns that the agency holds, each with the figures that it was sent with."""
        held = []
        for action, figures in self.happened:
            if action.kind in ("amend_return", "cancel_return"):
                assert held.pop()
            held += [figures] if action.kind in SENDINGS else []
        return held

    @invariant()
    def nothing_stands_twice(self):
        assert len(self.held()) <= 1
        dues = [action.particulars.payments[0].due for action, _ in self.happened if action.kind in PAYMENTS]
        assert len(dues) == len(set(dues))

    @invariant()
    def the_board_names_the_right_figure(self):
        [line] = board(self.office, self.desk.directory.search(self.code), 2025)
        held, now = self.held(), self.figures()
        assert (line.state == "uncertain") == bool(self.unsettled())
        if line.state != "uncertain":
            assert (line.state == "sent", line.state in ("sent", "changed")) == (held == [now], bool(held))
            assert line.outcome == (held[0] if held else now)[0] or (now[0] is None and line.provisional)
        assert line.state != "signed_off" or now in self.signed
        self.seen[line.state.value] += 1

    def teardown(self):
        standing, held = said(self.running.client().get(f"/returns/{self.return_id}"), "standing"), self.held()
        if not self.unsettled():
            assert ("This is the version that was sent" in standing) == (held == [self.figures()])
            assert ("The version sent, and its receipt" in standing) == bool(held)
            assert not (held and held[0][0]) or f"€{held[0][0]:,}" in standing


def test_no_history_sends_or_pays_twice_or_shows_a_wrong_figure(desk):
    passkey, seen = Authenticator().enrol(desk.office.store, "anna"), Counter()
    limits = settings(max_examples=8, stateful_step_count=14, phases=[Phase.generate])
    run_state_machine_as_test(lambda: Office(desk, passkey, seen), settings=limits)
    reached = {"submit_return", "cancel_return", "pay_f24", "changed", "uncertain", "already_sent"}
    assert reached <= seen.keys(), seen
