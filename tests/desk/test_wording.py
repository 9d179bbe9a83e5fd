import pytest

from bozza.app.board import State
from bozza.desk.words import known
from bozza.intake.identify import CONCERNS, REASONS
from bozza.store.values import ProposalStatus, Step

CODES = {
    "state": State,
    "reason": REASONS,
    "concern": CONCERNS,
    "proposal": ProposalStatus,
    "step": Step,
}


@pytest.mark.parametrize("group", CODES)
def test_every_code_has_words(group):
    assert [code for code in CODES[group] if not known(group, code)] == []
