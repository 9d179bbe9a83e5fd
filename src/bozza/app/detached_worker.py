"""Starting a worker in a process of its own."""

import subprocess
import sys
import threading
from contextlib import suppress

from bozza.core.errors import BozzaError
from bozza.drafts.office import Office
from bozza.i18n import tr

WORKER_IDLE_SECONDS = 20
# CREATE_NO_WINDOW and CREATE_NEW_PROCESS_GROUP. A process without a console would have Windows open a visible one
# for each child, and closing that kills the child.
_NO_WINDOW = 0x08000000 | 0x00000200


class DetachedWorker:
    """A `bozza worker` that finishes the queue even if the client closes the server, and then leaves."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()

    def start(self) -> None:
        """Does nothing while the last one is still starting. Its failure is reported once, and not looped on."""
        with self._lock:
            if self._process and self._process.poll() is None:
                return
            last, self._process = self._process, None
            if last and last.returncode:
                raise BozzaError("worker_unavailable", tr("The worker stopped. Run `bozza worker` to see why."))
            # -P: a client may start us in the papers' folder, and nothing there is to be imported.
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "bozza", "worker", "--until-idle", str(WORKER_IDLE_SECONDS)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=_NO_WINDOW if sys.platform == "win32" else 0,
            )

    def dismiss_if_idle(self, office: Office) -> None:
        with suppress(BozzaError):
            if self._process and not office.runs.any_unfinished():
                self._process.terminate()
