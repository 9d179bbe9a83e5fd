"""What the practice portal knows: its taxpayers, their drafts, who is logged in, and the ledger of effects."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bozza.demo.specimens import dossier

YEAR = dossier.YEAR
PASSWORD = "prova-2025"
ONE_TIME_CODE = "246810"
LOGIN_SECONDS = 20 * 60

# Invented people. The first is the taxpayer of `bozza sample`, and the trusted person of the second.
PEOPLE = {dossier.TAXPAYER: dossier.NAME, "BNCLRA55M41F205W": "LAURA BIANCHI"}
USER, DELEGATOR = PEOPLE

EFFECTS = {
    "invia": "Invia la dichiarazione",
    "annulla": "Annulla l'invio",
    "integrativo": "Presenta un 730 integrativo",
    "f24": "Paga con F24",
    "iban": "Comunica l'IBAN",
    "fiducia": "Abilita una persona di fiducia",
    "istanza": "Presenta un'istanza",
    "erede": "Dichiarati erede",
    "congiunta": "Unisci al coniuge",
    "ripristina": "Ripristina",
}


def _cells(rows: str, columns: str) -> tuple[str, ...]:
    return tuple(f"{row}.{column}" for row in rows.split() for column in columns.split())


QUADRI = {
    "B": _cells("B1 B2", "1 2 3 4 5 6 11 12"),
    "C": (
        *_cells("C1 C2 C3", "1 2 3"),
        *("C5.1", "C5.2", "C9.1", "C10", "C11", "C12", "C13"),
        *_cells("C14", "1 2 3 4 5 6 7 8 9 10"),
    ),
    "E": (*_cells("E1 E7 E8 E9 E10", "1 2"), "E21", *_cells("E41", "1 2 8 9")),
}
COMPUTED = "E41.8"

_PREFILLED = {
    USER: {cell: str(value) for cell, value in dossier.PREFILLED.items()},
    DELEGATOR: {"C1.1": "1", "C1.3": "19200", "C5.2": "365", "C9.1": "3310", "C10": "251", "E1.2": "740"},
}


class Effect(NamedTuple):
    """Something with legal effect that was done on the practice portal."""

    action: str
    taxpayer: str
    protocol: str


@dataclass
class Login:
    """One session on the practice portal."""

    user: str
    taxpayer: str
    last_seen: float = field(default_factory=time.monotonic)


class Agency:
    """The practice portal's state."""

    def __init__(
        self, on_effect: Callable[[Effect], object] | None = None, prefilled: dict[str, dict[str, str]] | None = None
    ) -> None:
        self._prefilled = _PREFILLED | (prefilled or {})
        self.drafts = {taxpayer: dict(cells) for taxpayer, cells in self._prefilled.items()}
        self.logins: dict[str, Login] = {}
        self.ledger: list[Effect] = []
        self.on_effect = on_effect

    def log_in(self, user: str) -> str:
        token = secrets.token_urlsafe()
        self.logins[token] = Login(user, user)
        return token

    def login(self, token: str) -> Login | None:
        login = self.logins.get(token)
        if not login or time.monotonic() - login.last_seen > LOGIN_SECONDS:
            return None
        login.last_seen = time.monotonic()
        return login

    def prefilled(self, taxpayer: str) -> dict[str, str]:
        return dict(self._prefilled[taxpayer])

    def save(self, taxpayer: str, typed: dict[str, str]) -> bool:
        """Like the real one, it takes whole numbers only, rejects an explicit 0, and never says why."""
        if not all(text == "" or (text.isdecimal() and 0 < int(text) < 10**7) for text in typed.values()):
            return False
        draft = self.drafts[taxpayer] | typed
        draft[COMPUTED] = str(YEAR + 1 - int(draft["E41.1"])) if draft.get("E41.1") else ""
        self.drafts[taxpayer] = {cell: text for cell, text in draft.items() if text}
        return True

    def perform(self, action: str, taxpayer: str) -> Effect:
        effect = Effect(action, taxpayer, f"{secrets.randbelow(10**17):017}-{len(self.ledger) + 1:06}")
        self.ledger.append(effect)
        if action in ("ripristina", "annulla"):
            self.drafts[taxpayer] = self.prefilled(taxpayer)
        if self.on_effect:
            self.on_effect(effect)
        return effect
