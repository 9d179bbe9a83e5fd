"""The interview of one return, for the desk, the terminal and the assistant alike."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, NamedTuple

from bozza.core.errors import BozzaError
from bozza.drafts.items import as_answer, checked_facts, new_item_id, topic_named, whose
from bozza.drafts.returns import Returns
from bozza.drafts.snapshot import Answer, total_outcome
from bozza.drafts.view import ReturnView
from bozza.i18n import Text, tr
from bozza.rules.dossier import Addition, Choice, Question
from bozza.rules.interview import BENEFICIARY, CLOSED, Section, Topic

_NOTHING_ELSE = Choice(value="nothing_else", label=tr("Nothing else"))
_GONE = tr("There is no such item, or it was removed.")
_BETTER = tr("The result is €{amount} better.")
_WORSE = tr("The result is €{amount} worse.")
_SAME = tr("The result does not change.")
_UNKNOWN = tr("The effect on the result cannot be worked out.")

State = Literal["open", "added", "found", "closed", "ruled_out"]


class Item(NamedTuple):
    """Something that a person added without a paper.

    `name` is restricted. `questions` are open about it, and `left_out` says why it does not count.
    """

    answer: Answer
    addition: Addition
    name: str
    questions: list[Question]
    left_out: Text | None

    @property
    def summary(self) -> Text:
        """Restricted."""
        return self.answer.question.choices[0].label if self.answer.question else Text.verbatim("")


class TopicProgress(NamedTuple):
    """A topic, with how far it has got and its items."""

    topic: Topic
    state: State
    items: list[Item]


@dataclass(frozen=True)
class Progress:
    """It makes nothing provisional: a topic that is still open is no question."""

    standings: list[TopicProgress]
    closed: set[str]

    @property
    def sections(self) -> list[Section]:
        return list({each.topic.section.name: each.topic.section for each in self.standings}.values())

    @property
    def open(self) -> list[Topic]:
        return [each.topic for each in self.standings if each.state == "open"]

    @property
    def open_sections(self) -> list[Section]:
        """Having added one child is not having no other, so only the papers or a "nothing else" settle a section."""
        waiting = {each.topic.section.name for each in self.standings if each.state in ("open", "added")}
        return [each for each in self.sections if each.name in waiting - self.closed]

    @property
    def items(self) -> list[Item]:
        return [item for each in self.standings for item in each.items]

    def of_section(self, section: Section) -> list[TopicProgress]:
        return [each for each in self.standings if each.topic.section == section]

    def of(self, topic: str) -> TopicProgress:
        name = topic_named([each.topic for each in self.standings], topic).name
        return next(each for each in self.standings if each.topic.name == name)

    def item(self, item_id: str) -> Item:
        if found := next((each for each in self.items if each.addition.id == item_id), None):
            return found
        raise BozzaError("not_found", _GONE)


class Change(NamedTuple):
    """A return before and after an item was added, changed or removed."""

    item_id: str
    before: ReturnView
    after: ReturnView
    stored: bool = True

    @property
    def effect(self) -> int | None:
        """By how many euros the item raises the outcome, the couple's in a joint return. Negative is a gain."""
        before, after = total_outcome(self.before.halves), total_outcome(self.after.halves)
        if before is None or after is None:
            # A surcharge's rate may be unknown, and the income tax is most of it.
            before, after = _main_tax(self.before), _main_tax(self.after)
        return None if before is None or after is None else after - before


def effect_text(effect: int | None) -> Text:
    if effect is None:
        return _UNKNOWN
    return (_BETTER if effect < 0 else _WORSE if effect else _SAME).format(amount=Decimal(abs(effect)))


def headline(view: ReturnView) -> int | None:
    """The outcome, the couple's in a joint return, or the income tax alone while that is unknown."""
    outcome = total_outcome(view.halves)
    return _main_tax(view) if outcome is None else outcome


def _main_tax(view: ReturnView) -> int | None:
    taxes = [half.computation.lines["irpef_settled"].value for half in view.halves]
    return None if None in taxes else sum(filter(None, taxes))


def progress(view: ReturnView) -> Progress:
    found = view.reconciliation
    closed = {each.key.removeprefix(CLOSED) for each in view.answers if each.key.startswith(CLOSED)}
    standings = []
    for topic in view.form.topics(view.year, view.cells, found, closed):
        items = [
            Item(
                answer,
                addition,
                whose(addition.facts, found.members),
                [each for each in view.questions if each.key.startswith(f"{addition.id}.")],
                found.left_out.get(addition.id),
            )
            for answer in view.answers
            if (addition := answer.addition) and addition.topic == topic.name
        ]
        state: State = "closed" if topic.section.name in closed else "open"
        state = "added" if items else "found" if topic.found else "ruled_out" if topic.ruled_out else state
        standings.append(TopicProgress(topic, state, sorted(items, key=lambda each: each.addition.number)))
    return Progress(standings, closed)


class Interview:
    """Adding, changing and removing a return's items."""

    def __init__(self, returns: Returns) -> None:
        self._returns = returns

    def add(
        self,
        return_id: str,
        topic: str,
        typed: Mapping[str, str],
        actor: str,
        *,
        confirmed: bool = True,
        item_id: str = "",
    ) -> Change:
        """It never replaces what is there. Unless `confirmed`, it waits for a person like a relayed answer."""
        view = self._returns.view(return_id)
        answer = _item(view, topic, typed, new_item_id(item_id), confirmed=confirmed)
        if any((each.key, each.value) == (answer.key, answer.value) for each in view.answers):
            return Change(answer.key, self._returns.supposing(return_id, without=[answer.key]), view)
        if any(each.key == answer.key for each in view.answers):
            answer = _item(view, topic, typed, new_item_id(), confirmed=confirmed)
        return Change(answer.key, view, self._returns.state(return_id, [answer], actor, seen=""))

    def what_if(self, return_id: str, topic: str, typed: Mapping[str, str], *, relayed: bool = False) -> Change:
        """As `add`, but nothing is stored."""
        view = self._returns.supposing(return_id)
        answer = _item(view, topic, typed, new_item_id(), confirmed=not relayed)
        return Change(answer.key, view, self._returns.supposing(return_id, more=[answer]), stored=False)

    def edit(
        self, return_id: str, item_id: str, typed: Mapping[str, str], actor: str, seen: str | None = None
    ) -> Change:
        """For people only: `typed` takes the place of all the item's facts."""
        view = self._returns.view(return_id)
        old = progress(view).item(item_id).addition
        answer = _item(view, old.topic, typed, item_id, confirmed=True)
        keeping = self._still_fitting(view, old, answer)
        return Change(item_id, view, self._returns.state(return_id, [answer], actor, seen=seen, keeping=keeping))

    def _still_fitting(self, view: ReturnView, old: Addition, edited: Answer) -> set[str]:
        """The answers whose questions the edited item raises in the same words, unless it is about someone else."""
        facts, blanks = edited.addition.facts if edited.addition else {}, progress(view).of(old.topic).topic.blanks
        who = [each.key for each in blanks if each.identity or each.key == BENEFICIARY or each.type == "date"]
        if any(old.facts.get(name) != facts.get(name) for name in who):
            return set()
        after = self._returns.supposing(view.id, more=[edited], without=[old.id])
        asked = {each.key: each.text.en for each in after.reconciliation.settled}
        return {each.key for each in view.answers if each.question and asked.get(each.key) == each.question.text.en}

    def remove(self, return_id: str, item_id: str, actor: str, seen: str | None = None) -> Change:
        """With the answers about it."""
        view = self._returns.view(return_id)
        progress(view).item(item_id)
        self._returns.forget(return_id, item_id, actor, seen)
        return Change(item_id, view, self._returns.view(return_id))

    def worth(self, view: ReturnView, item_id: str) -> int | None:
        """What one item does to the outcome, given all the others."""
        return Change(item_id, self._returns.supposing(view.id, without=[item_id]), view).effect

    def close(self, return_id: str, sections: Iterable[str] | None, actor: str) -> None:
        """For people only: they have nothing else for these sections, or for any."""
        now = progress(self._returns.view(return_id))
        wanted = {each.name for each in now.open_sections} if sections is None else set(sections)
        answers = [_closing(each) for each in now.sections if each.name in wanted]
        self._returns.state(return_id, answers, actor)

    def reopen(self, return_id: str, section: str, actor: str) -> None:
        self._returns.forget(return_id, CLOSED + section, actor)


def _item(view: ReturnView, name: str, typed: Mapping[str, str], item_id: str, *, confirmed: bool) -> Answer:
    now, members = progress(view), view.reconciliation.members
    topic = now.of(name).topic
    facts = checked_facts(topic, typed, members, relayed=not confirmed)
    numbers = {each.addition.id: each.addition.number for each in now.items}
    number = numbers.get(item_id) or max(numbers.values(), default=0) + 1
    return as_answer(
        topic, Addition(id=item_id, topic=topic.name, facts=facts, number=number), members, confirmed=confirmed
    )


def _closing(section: Section) -> Answer:
    key = CLOSED + section.name
    question = Question(key=key, field=key, text=section.question, type="choice", choices=(_NOTHING_ELSE,))
    return Answer(key=key, value=_NOTHING_ELSE.value, question=question)
