"""`bozza add`: adding, changing and removing an item from arguments."""

import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from bozza.app.selection import ACTOR, choose_return
from bozza.app.wiring import open_office
from bozza.cli.interview import hold_interview, print_change, print_progress
from bozza.cli.output import print_json
from bozza.cli.questions import AGAIN, files_of, open_questions
from bozza.cli.summary import couple_json, print_questions, print_result
from bozza.core.errors import BozzaError, UsageError
from bozza.drafts.interview import Change, Progress, progress
from bozza.drafts.lives import life_of
from bozza.drafts.office import Office
from bozza.i18n import Language, Text, tr
from bozza.settings import Settings

_UNPAIRED = tr("Write each fact once, as NAME=VALUE, such as amount=650. “{word}” will not do.")
_ONE_THING = tr("One thing at a time: a topic (also with --what-if), --edit, --undo or --nothing-else.")
_NOT_STORED = tr("Nothing was stored.")


class Wish(NamedTuple):
    """What the arguments of `bozza add` ask for. `words` are a topic and its facts, or for `edit` the facts alone."""

    words: Sequence[str]
    edit: str | None = None
    undo: str | None = None
    what_if: bool = False
    nothing_else: bool = False


def add_and_print(wish: Wish, year: int | None, taxpayer: str | None, language: Language, *, as_json: bool) -> None:
    adds = bool(wish.words and not wish.edit)
    if sum(map(bool, (adds, wish.edit, wish.undo, wish.nothing_else))) > 1 or (wish.what_if and not adds):
        raise UsageError("bad_usage", _ONE_THING)
    with open_office(Settings()) as office:
        return_id = choose_return(office, year, taxpayer)
        change = _change(office, return_id, wish)
        if wish.nothing_else:
            office.interview.close(return_id, None, ACTOR)
        elif not (change or as_json) and sys.stdin.isatty():
            hold_interview(office, return_id, language)
        view = change.after if change else office.returns.view(return_id)
        files, filed = files_of(office, view), life_of(office.store, office.returns, return_id).sentence()
    if as_json:
        item = change and {"id": change.item_id, "effect": change.effect, "stored": not wish.what_if}
        print_json(couple_json(view, files, language) | {"item": item, "interview": _json(progress(view), language)})
        return
    if change:
        print_change(change, language)
    else:
        print_progress(progress(view), language)
    print_result(view, filed, language)
    if not wish.what_if:
        print_questions(open_questions(view), files, language)
    print(f"\n{(_NOT_STORED if wish.what_if else AGAIN).say(language)}")


def _change(office: Office, return_id: str, wish: Wish) -> Change | None:
    interview = office.interview
    try:
        if wish.undo:
            return interview.remove(return_id, wish.undo, ACTOR)
        if wish.edit:
            old = progress(office.returns.view(return_id)).item(wish.edit)
            return interview.edit(
                return_id, wish.edit, old.addition.facts | _facts(wish.words), ACTOR, old.answer.value
            )
        if not wish.words:
            return None
        topic, facts = wish.words[0], _facts(wish.words[1:])
        return (
            interview.what_if(return_id, topic, facts)
            if wish.what_if
            else interview.add(return_id, topic, facts, ACTOR)
        )
    except BozzaError as error:
        if error.field:
            raise BozzaError(error.code, Text.joined([Text.verbatim(error.field), error.text], ": ")) from None
        raise


def _facts(words: Sequence[str]) -> dict[str, str]:
    facts: dict[str, str] = {}
    for word in words:
        name, paired, value = word.partition("=")
        if not paired or (name := name.strip().lower()) in facts:
            raise UsageError("bad_answer", _UNPAIRED.format(word=word))
        facts[name] = value
    return facts


def _json(now: Progress, language: Language) -> list[dict[str, Any]]:
    return [
        {
            "topic": topic.name,
            "section": topic.section.name,
            "label": topic.label.say(language),
            "state": state,
            "facts": {each.key: [choice.value for choice in each.choices] or each.type for each in topic.blanks},
            "items": [
                {
                    "id": each.addition.id,
                    "facts": each.addition.facts,
                    "confirmed": each.answer.confirmed,
                    "left_out": each.left_out and each.left_out.say(language),
                }
                for each in items
            ],
        }
        for topic, state, items in now.standings
    ]
