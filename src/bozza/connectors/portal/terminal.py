"""The terminal beside the window: the only place where the person changes who drives."""

import queue
import sys
import threading
from collections.abc import Callable, Iterator
from io import FileIO

from bozza.connectors.portal.client import PortalSession
from bozza.connectors.portal.learn import Lesson
from bozza.connectors.portal.lesson_words import Answer
from bozza.connectors.portal.maps import PortalMap
from bozza.connectors.portal.service import PortalService
from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from bozza.i18n import Text, tr

Say = Callable[[Text], object]

_YOUR_TURN = tr(
    "YOU ARE DRIVING, and Bozza reads nothing. Log in and open the return; then press Enter here to hand over."
)
_HANDED_OVER = tr(
    "THE ASSISTANT IS DRIVING. Press Enter to take the window back; that ends the assistant's receipts and any "
    "approval."
)
_LESSON = tr(
    "Bozza is learning. It keeps what pages and boxes are called, never your amounts. In the window:\n"
    "  1. Open each quadro of the ordinary 730.\n"
    "  2. Change one amount and save; then put it back and save again.\n"
    "  3. Download the pre-filled return and the health expenses, if they are offered.\n"
    "Send nothing. Type `done` here when you have finished."
)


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


def take_turns(service: PortalService, say: Say) -> None:
    window = service.draft.window
    say(_YOUR_TURN)
    for _ in typed_lines(window):
        try:
            if window.driver == "person":
                window.hand_over()
                say(_HANDED_OVER)
                for line in [_describe(service.draft.session())] if window.map.pages else service.compare_glimpse():
                    say(line)
            else:
                window.take_back()
                say(_YOUR_TURN)
        except BozzaError as error:
            say(error.text)
    say(tr("The window is closed."))


def _describe(session: PortalSession) -> Text:
    if session.state == "login_expired":
        return tr("Nobody is logged in. Take the window back and log in.")
    if session.state == "portal_changed":
        return tr(
            "The portal is not as its map says. `bozza portal check` tells how; `bozza portal learn` makes a new one."
        )
    who = tr("Logged in as {user}.")
    if session.delegation:
        who = tr("Logged in as {user} for {taxpayer}.")
    powers = tr("The assistant can read and edit the draft.")
    if not session.map_verified:
        powers = tr("The assistant can only read until the map is approved on the desk.")
    return Text.joined([who.format(user=session.identity, taxpayer=session.delegation), powers], " ")


def give_lesson(window: Window, is_cell: Callable[[str], bool], say: Say) -> PortalMap:
    def ask(question: Text, answers: list[Answer]) -> None:
        offered = (tr("  {word}: {meaning}").format(word=each.word, meaning=each.meaning) for each in answers)
        say(Text.joined([question, *offered], "\n"))

    lesson, begun = Lesson(window, is_cell, ask), False
    say(tr("Log in and open the ordinary 730 in the window; Bozza reads nothing meanwhile. Then press Enter here."))
    for line in typed_lines(window):
        try:
            if not begun:
                lesson.begin()
                begun = True
                say(_LESSON)
            elif line.lower() in ("done", "fatto"):
                return lesson.finish()
            elif not lesson.answer(line):
                say(tr("Type one of the words offered, or `done` to finish."))
        except BozzaError as error:
            say(error.text)
    raise BozzaError(
        "nothing_learned",
        tr("The lesson ended before you typed `done`. No map was changed."),
    )
