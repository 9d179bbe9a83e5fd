"""The interview at a prompt, and how far it has come."""

from collections.abc import Sequence

import typer

from bozza.app.selection import ACTOR
from bozza.cli.output import printable
from bozza.core.errors import BozzaError
from bozza.drafts.interview import Change, Item, Progress, effect_text, progress
from bozza.drafts.items import checked_facts
from bozza.drafts.office import Office
from bozza.i18n import Language, Text, tr
from bozza.rules.dossier import Member
from bozza.rules.interview import Blank, Section, Topic

_WHICH = tr("A number, 0 for nothing else, Enter for later")
_UNDO = tr("To remove it: bozza add --undo {item}")
_HOW = tr("Add with `bozza add TYPE NAME=VALUE`, or close with `bozza add --nothing-else`.")
_YES_NO = tr("yes/no")


def hold_interview(office: Office, return_id: str, language: Language) -> None:
    """Each item is stored as it is finished, so it can be left at any point."""
    postponed: set[str] = set()
    while True:
        view = office.returns.view(return_id)
        now = progress(view)
        if (section := next((each for each in now.open_sections if each.name not in postponed), None)) is None:
            return
        topics = [each.topic for each in now.of_section(section) if each.state != "ruled_out"]
        chosen = _choose(section, topics, language)
        if chosen is None:
            postponed.add(section.name)
        elif chosen == 0:
            office.interview.close(return_id, [section.name], ACTOR)
        else:
            topic = topics[chosen - 1]
            typed = _fill_in(topic, view.reconciliation.members, language)
            print_change(office.interview.add(return_id, topic.name, typed, ACTOR), language)


def _fill_in(topic: Topic, members: Sequence[Member], language: Language) -> dict[str, str]:
    facts: dict[str, str] = {}
    for blank in topic.blanks:
        if not blank.seldom and (not blank.only_if or facts.get(blank.only_if[0]) in blank.only_if[1:]):
            facts |= _ask(topic, blank, members, language)
    return facts


def _choose(section: Section, topics: Sequence[Topic], language: Language) -> int | None:
    typer.secho(f"\n{section.label.say(language)}. {section.question.say(language)}", bold=True)
    for number, topic in enumerate(topics, 1):
        print(
            f"  {number:>2}  {topic.label.say(language)}" + (f" ({topic.found.say(language)})" if topic.found else "")
        )
    while typed := _prompt(_WHICH.say(language)):
        if typed.isdecimal() and int(typed) <= len(topics):
            return int(typed)
    return None


def _ask(topic: Topic, blank: Blank, members: Sequence[Member], language: Language) -> dict[str, str]:
    names = {each.key: printable(each.name) for each in members}
    numbered = {str(number): choice for number, choice in enumerate(blank.choices, 1)}
    print(f"\n{blank.text.say(language)}" + (f" ({_YES_NO.say(language)})" if blank.type == "yes_no" else ""))
    for number, choice in numbered.items():
        print(f"  {number:>2}  {names.get(choice.value) or choice.label.say(language)}")
    while True:
        typed = _prompt(">", blank.suggested if blank.type in ("integer", "percent") else None)
        typed = numbered[typed].value if typed in numbered else typed
        try:
            return checked_facts(topic, {blank.key: typed}, members, relayed=False)
        except BozzaError as error:
            print(f"  {error.text.say(language)}")


def _prompt(words: str, usual: str | None = None) -> str:
    return str(typer.prompt(f"  {words}", default=usual or "", show_default=bool(usual))).strip()


def print_change(change: Change, language: Language) -> None:
    now = progress(change.after)
    if item := next((each for each in now.items if each.addition.id == change.item_id), None):
        print(f"{now.of(item.addition.topic).topic.label.say(language)}: {_item_line(item, language)}")
    typer.secho(effect_text(change.effect).say(language), bold=True)
    if item and change.stored:
        print(_UNDO.format(item=change.item_id).say(language))


def print_progress(now: Progress, language: Language) -> None:
    for section in now.sections:
        typer.secho(f"\n{'○' if section in now.open_sections else '✓'} {section.label.say(language)}", bold=True)
        for topic, state, items in now.of_section(section):
            remark = topic.found or (topic.ruled_out if state == "ruled_out" else None)
            print(f"  {topic.name:<24}{topic.label.say(language)}" + (f" ({remark.say(language)})" if remark else ""))
            for item in items:
                print(f"    {item.addition.id}  {_item_line(item, language)}")
    if now.open_sections:
        print(f"\n{_HOW.say(language)}")


def _item_line(item: Item, language: Language) -> str:
    return printable(Text.joined(filter(None, (item.summary, item.left_out)), ". ").say(language))
