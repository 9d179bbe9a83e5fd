"""A draft outside the workspace that can fail at each point of an edit."""

import threading

from bozza.drafts.provider import DraftState, WriteRefused
from bozza.i18n import Text

# Whether the write reaches the draft.
FAULTS = {
    "read_fails": False,
    "write_refused": False,
    "write_lost": False,
    "write_ignored": False,
    "answer_lost": True,
    "read_back_fails": True,
    "read_back_stale": True,
    "login_changes": True,
}
CLEAN_FAULTS = {"read_fails", "write_refused"}
POINTS = ("after_read", "before_write", "after_write")


class ShakyProvider:
    """`writes` is the truth: each write that took effect. `fault` and a hook in `meanwhile` strike once."""

    name = "portal"

    def __init__(self, return_id):
        cells = {"C1.3": 1, "C9.1": 2, "C10": 3}
        self.state = DraftState(declaration_id=return_id, provider=self.name, version=0, cells=cells, identity="**205X")
        self.writes, self.attempts, self.fault, self.meanwhile = [], 0, None, {}
        self._stale = None
        self._lock = threading.Lock()

    def change(self, **changes):
        self.state = self.state.model_copy(update=changes)

    def read(self, _):
        if self._strikes("read_fails") or (self._stale and self._strikes("read_back_fails")):
            raise ConnectionError
        state = self._stale if self._stale and self._strikes("read_back_stale") else self.state
        self._pause("after_read")
        return state

    def write(self, _, field, value, expected_version):
        self.attempts += 1
        self._pause("before_write")
        with self._lock:
            if self._strikes("write_refused") or expected_version != self.state.version:
                raise WriteRefused("version_conflict", Text.verbatim("Nothing was written."))
            if self._strikes("write_lost"):
                raise ConnectionError
            if self._strikes("write_ignored"):
                return
            self._stale = self.state if self.fault else None
            self.change(cells=self.state.cells | {field: value}, version=expected_version + 1)
            self.writes.append((expected_version, field, value))
        self._pause("after_write")
        if self._strikes("login_changes"):
            self.change(login=f"after {expected_version}")
        if self._strikes("answer_lost"):
            raise TimeoutError

    def _strikes(self, fault):
        if struck := self.fault == fault:
            self.fault = self._stale = None
        return struck

    def _pause(self, point):
        if hook := self.meanwhile.pop(point, None):
            hook()
