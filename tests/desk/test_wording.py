import pytest

from bozza.desk.words import known
from bozza.drafts.lifecycle import Stage
from bozza.intake.identify import CONCERNS, REASONS
from bozza.store.values import ProposalStatus, Step

CODES = {
    "state": Stage,
    "reason": REASONS,
    "concern": CONCERNS,
    "proposal": ProposalStatus,
    "step": Step,
}


@pytest.mark.parametrize("group", CODES)
def test_every_code_has_words(group):
    assert [code for code in CODES[group] if not known(group, code)] == []
