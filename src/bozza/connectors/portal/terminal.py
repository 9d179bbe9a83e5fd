"""The terminal beside the window: the only place where the person changes who drives."""

import queue
import sys
import threading
from collections.abc import Callable, Iterator
from io import FileIO

from bozza.connectors.portal.client import PortalSession
from bozza.connectors.portal.draft import PortalDraft
from bozza.connectors.portal.learn import Lesson
from bozza.connectors.portal.maps import PortalMap
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.i18n import tr

_YOUR_TURN = "YOU ARE DRIVING, and Bozza reads nothing. Log in and open the return; then press Enter here to hand over."
_TAKE_BACK = "Press Enter to take the window back; that ends the assistant's receipts and any approval."
_LESSON = """Bozza is learning. It keeps the names of pages, fields and requests, never a value. In the window:
  1. Open each quadro of the ordinary 730.
  2. Change one amount and save; then put it back and save.
  3. Download the pre-filled return and the health expenses, if they are offered.
  4. Optional: press send and confirm. Bozza holds the request and asks; answer `send` and it is blocked.
Type `done` here when you have finished."""


def say(text: str) -> None:
    print(text, flush=True)


def typed_lines(window: Window) -> Iterator[str]:
    """What the person types, until the input ends or the window closes."""
    lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        # Unbuffered: Python cannot exit while a thread waits inside the buffered standard input.
        keyboard = FileIO(sys.stdin.fileno(), closefd=False)
        for line in keyboard:
            lines.put(line)
        lines.put(b"")

    threading.Thread(target=listen, daemon=True).start()
    while not window.closed.is_set():
        try:
            line = lines.get(timeout=0.2)
        except queue.Empty:
            continue
        if not line:
            return
        yield line.decode(errors="replace").strip()


def take_turns(draft: PortalDraft) -> None:
    window = draft.window
    say(_YOUR_TURN)
    for _ in typed_lines(window):
        try:
            if window.driver == "person":
                window.hand_over()
                say(f"THE ASSISTANT IS DRIVING. {_TAKE_BACK}")
                say(_describe(draft.session()))
            else:
                window.take_back()
                say(_YOUR_TURN)
        except BozzaError as error:
            say(error.message)
    say("The window is closed.")


def _describe(session: PortalSession) -> str:
    if session.state == "login_expired":
        return "Nobody is logged in. Take the window back and log in."
    if session.state == "portal_changed":
        return (
            "The portal is not as its map says. `bozza portal check` tells how; `bozza portal learn` makes a new one."
        )
    acting = f" for {session.delegation}" if session.delegation else ""
    powers = "read and edit the draft" if session.map_verified else "only read until the map is approved on the desk"
    return f"Logged in as {session.identity}{acting}. The assistant can {powers}."


def give_lesson(window: Window, is_cell: Callable[[str], bool]) -> PortalMap:
    lesson, begun = Lesson(window, is_cell, _ask), False
    say("Log in and open the ordinary 730 in the window; Bozza reads nothing meanwhile. Then press Enter here.")
    for line in typed_lines(window):
        try:
            if not begun:
                lesson.begin()
                begun = True
                say(_LESSON)
            elif line.lower() == "done":
                return lesson.finish()
            elif not lesson.answer(line):
                say("Type one of the words offered, or `done` to finish.")
        except BozzaError as error:
            say(error.message)
    raise BozzaError("nothing_learned", tr("The lesson ended before you typed `done`. No map was changed."))


def _ask(question: str, answers: dict[str, str]) -> None:
    say("\n".join([question, *(f"  {word:<10}{meaning}" for word, meaning in answers.items())]))
