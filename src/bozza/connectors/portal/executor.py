"""Carrying out an approved action in the window. `approval.execution` has consumed the grant before this runs."""

import re
from collections.abc import Set

from bozza.approval.execution import NotPerformed
from bozza.connectors.portal.draft import PortalDraft
from bozza.connectors.portal.maps import Procedure
from bozza.connectors.portal.visit import Visit
from bozza.core.errors import BozzaError
from bozza.drafts.action_kinds import RECORD_ONLY, ActionKind
from bozza.drafts.actions import Action
from bozza.drafts.reviews import Review
from bozza.i18n import tr


class PortalExecutor:
    """Serves one grant. `trouble` then says why the action is not done, if it is not."""

    kinds: Set[ActionKind] = frozenset(ActionKind) - RECORD_ONLY

    def __init__(self, draft: PortalDraft) -> None:
        self.provider = draft
        self.trouble: BozzaError | None = None
        self._window = draft.window
        self._visit: Visit | None = None

    def perform(self, action: Action, review: Review | None) -> str:
        procedure = self._window.map.send if action.kind is ActionKind.SUBMIT_RETURN else None
        try:
            if procedure and self.provider.is_verified():
                return self._window.visit(lambda visit: self._send(visit, procedure))
            self._window.take_back(procedure.path if procedure else None)
        except BozzaError as error:
            self.trouble = self._outcome_after(error)
        else:
            message = tr(
                "YOU ARE DRIVING: Bozza cannot do this through its map. Do it in the window, then record on the "
                "desk what happened."
            )
            self.trouble = BozzaError("handed_to_person", message)
        raise self.trouble

    def _outcome_after(self, error: BozzaError) -> BozzaError:
        if self._visit and self._visit.released:
            return BozzaError(
                "outcome_unknown",
                tr(
                    "The request was sent and no receipt came back. Bozza will not send it again. Look in the "
                    "portal, then record on the desk what happened."
                ),
            )
        return NotPerformed(error.code, tr("Nothing was sent. {why}").format(why=error.text))

    async def _send(self, visit: Visit, procedure: Procedure) -> str:
        self._visit = visit
        if not self.provider.is_same_login(await visit.load(procedure.path)):
            raise BozzaError("identity_changed", tr("The login has changed since the approval."))
        for button in procedure.buttons[:-1]:
            await visit.press(button)
        answer = (await (await visit.press_for("send", procedure.buttons[-1])).body()).decode(errors="replace")
        receipt = re.search(rf"{re.escape(procedure.receipt_word)}\W{{1,10}}(\d[\d -]{{8,30}}\d)", answer, re.I)
        if not receipt:
            raise BozzaError("no_receipt", tr("The portal's answer holds no protocol number."))
        return receipt[1]
