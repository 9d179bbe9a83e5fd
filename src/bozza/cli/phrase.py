"""Showing the recovery phrase, which only a person at a terminal may see."""

from contextlib import closing

from bozza.cli.language import local, spoken
from bozza.cli.terminal import ACTOR, is_person
from bozza.i18n import tr
from bozza.settings import Settings
from bozza.store.phrase import phrase_of
from bozza.store.store import Store
from bozza.store.workspace import open_workspace

SHOWN = "phrase_shown"


def show_phrase(store: Store) -> None:
    store.record(ACTOR, SHOWN)
    numbered = [f"{place:2}. {word:9}" for place, word in enumerate(phrase_of(store.keys), 1)]
    for start in range(0, len(numbered), 4):
        print(" ".join(numbered[start : start + 4]))
    print(local("\nWrite these words on paper and keep them apart from the backups. They open this workspace"))
    print(local("and every backup of it. Show them to no assistant."))


def show_phrase_once(settings: Settings) -> None:
    """A workspace that a script or an assistant made shows it the first time that a person comes."""
    if not is_person():
        return
    with closing(open_workspace(settings)) as store:
        if not store.has_recorded(SHOWN):
            heading = tr("Your recovery phrase, shown just this once:")
            print(f"\n{heading.say(spoken())}\n")
            show_phrase(store)
