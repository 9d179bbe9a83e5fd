"""What a lesson asks the person, and the words with which they may answer, in either language."""

import re
from typing import NamedTuple

from bozza.connectors.portal.routes import Route
from bozza.i18n import Text, tr


class Answer(NamedTuple):
    """The English of `word` is also the answer's code."""

    word: Text
    meaning: Text


_BLOCKED = [
    Answer(
        tr("send"),
        tr("it sends the return (it will be blocked)"),
    ),
    Answer(
        tr("other"),
        tr("anything else, or I do not know (it will be blocked)"),
    ),
]
_HARMLESS = [
    Answer(tr("read"), tr("it only shows or prints something")),
    Answer(tr("save"), tr("it only saves the draft")),
]
DOWNLOADS = [
    Answer(tr("prefilled"), tr("the pre-filled return")),
    Answer(tr("health"), tr("the health expenses")),
    Answer(tr("other"), tr("another file")),
]
TICKS = [
    Answer(
        tr("confirms"),
        tr("it is only needed in order to save: Bozza will tick it each time"),
    ),
    Answer(
        tr("data"),
        tr("it is part of the return: Bozza will leave it alone"),
    ),
]

PRESSED = tr("You pressed {buttons}. What does it do?")
UNASKED = tr("The page wants to contact the portal ({path}). What for?")
DOWNLOADED = tr("What is the file that you downloaded, “{name}”?")
TICKED = tr("Before saving you ticked “{label}”. What is it?")

_LEGAL_EFFECT = re.compile(r"\b(invi[ao]|trasmett|paga\b|annulla l|ripristin|presenta|unisci|erede|addebit)", re.I)
# In a request's name only a leading verb counts: `statoInvio` reads, `inviaDichiarazione` sends.
_LEGAL_VERB = re.compile(
    r"(?i:invi[ao]|trasmetti|paga|annulla|ripristina|presenta|unisci|addebita|revoca|send|pay)(?![a-z])"
)


def names_a_legal_effect(route: Route) -> bool:
    return any(map(_LEGAL_VERB.match, [route.path.rstrip("/").rpartition("/")[2], *route.fixed.values()]))


def request_answers(captions: list[str], route: Route) -> list[Answer]:
    """No slip of the keyboard may let through a button or a request that says that it sends, pays or resets."""
    binding = names_a_legal_effect(route) or any(map(_LEGAL_EFFECT.search, captions))
    return _BLOCKED if binding else [*_HARMLESS, *_BLOCKED]
