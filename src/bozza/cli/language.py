"""The language of the command line: the system's, unless `--language` names another."""

import locale
import os
from typing import Annotated, Literal

import typer

from bozza.i18n import Language, tr

_chosen: list[Language] = []


def spoken() -> Language:
    if _chosen:
        return _chosen[-1]
    named = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # Windows sets none of these, and calls its locale `Italian_Italy`.
    system = next(filter(None, named), None) or locale.getlocale()[0] or ""
    return "it" if system.lower().startswith("it") else "en"


def local(english: str, context: str | None = None) -> str:
    """A sentence of the catalogue, ready to print."""
    return tr(english, context).say(spoken())


def _choose(language: Language) -> Language:
    _chosen[:] = [language]
    return language


LanguageOption = Annotated[
    Literal["it", "en"], typer.Option(help=local("The language. By default, the system's."), callback=_choose)
]
SYSTEM_LANGUAGE = spoken()
