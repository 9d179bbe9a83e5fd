"""The interview: what a person can add without a paper, adding it for them, and trying it out."""

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.drafts.draft import Given, Question, as_typed, asked
from bozza.assistant.views import NUMBER, Code, Id, View, page_of, shaped
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.drafts.interview import Change, State, TopicProgress, headline, progress
from bozza.rules.interview import AMOUNT, Blank
from bozza.tools.tool import Effect

_ROOM = 5000


class WhichTopic(Arguments):
    declaration_id: Id
    topic: str | None = Field(None, max_length=40)


class NewItem(Arguments):
    declaration_id: Id
    topic: str = Field(max_length=40, description="Such as school, rent, pension_fund, home")
    facts: dict[str, Given] = Field({}, max_length=20, description='Such as {"amount": 600}')


class Fact(View):
    text: str
    type: Code
    choices: dict[str, str]


class Item(View):
    """Something added without a paper. `left_out` says why it does not count."""

    item: Code
    amount: str | None
    confirmed: bool
    left_out: str | None


class Topic(View):
    """One sort of thing that a person can add. `facts` are given only for the topic that was asked for."""

    topic: Code
    section: Code
    label: str
    state: State
    items: list[Item]
    facts: dict[Code, Fact] | None


class Interview(View):
    """What a person can add to a return without a paper.

    Only a person closes a section, at `url`. An open one makes nothing provisional.
    """

    open_sections: list[Code]
    topics: list[Topic]
    url: str | None


class Tried(View):
    """What an item does to the return.

    `effect`: by how many euros the item raises the outcome; negative is a gain. It rests on what the `questions`
    suggest. `lines` are the new values of the results that it changes, and `left_out` says why it does not count.
    """

    effect: int | None
    outcome: int | None
    lines: dict[Code, int | None]
    left_out: str | None
    questions: list[Question]


class Added(Tried):
    declaration_id: Id
    item: Code
    confirmed: bool = False
    url: str | None
    next: str


@capability(Effect.READ)
def get_interview(bench: Workbench, given: WhichTopic) -> Interview:
    """What may be added without a paper. Ask the person about the topics whose state is open. With a topic, gives
    the facts that add_item takes for it.
    """
    now = progress(bench.view(given.declaration_id))
    chosen = [now.of(given.topic)] if given.topic else now.standings
    return Interview(
        open_sections=[each.name for each in now.open_sections],
        topics=[_topic(each, with_facts=bool(given.topic)) for each in chosen],
        url=bench.link(f"/returns/{given.declaration_id}/interview"),
    )


@capability(Effect.DRAFT)
def add_item(bench: Workbench, given: NewItem) -> Added:
    """Add a cost, home, land, dependant or income that the person told you of and no paper shows. Give only what
    they said: the rest becomes questions. Each call adds one more, unconfirmed until they accept it on the desk.
    """
    bench.view(given.declaration_id)
    change = bench.office.interview.add(given.declaration_id, given.topic, _typed(given), ACTOR, confirmed=False)
    return Added(
        **vars(_tried(bench, change)),
        declaration_id=given.declaration_id,
        item=change.item_id,
        url=bench.link(f"/returns/{given.declaration_id}#relayed"),
        next="Ask any questions, and call answer_question for each. Then the person confirms or removes it at the url.",
    )


@capability(Effect.READ)
def what_if(bench: Workbench, given: NewItem) -> Tried:
    """What add_item would do to the outcome. It changes nothing."""
    bench.view(given.declaration_id)
    return _tried(bench, bench.office.interview.what_if(given.declaration_id, given.topic, _typed(given), relayed=True))


def _typed(given: NewItem) -> dict[str, str]:
    return {name: as_typed(value) for name, value in given.facts.items()}


def _tried(bench: Workbench, change: Change) -> Tried:
    before, after = change.before, change.after
    known = {each.key for each in before.questions}
    raised = [each for each in after.questions if each.key not in known]
    left_out = after.reconciliation.left_out.get(change.item_id)
    old = {name: line.value for name, line in before.computation.lines.items()}
    return Tried(
        effect=change.effect,
        outcome=headline(after) if after.computation.lines["outcome"].value is not None else None,
        lines={name: line.value for name, line in after.computation.lines.items() if line.value != old.get(name)},
        left_out=left_out and left_out.en,
        questions=page_of(asked(bench, after, raised), 0, _ROOM)[0],
    )


def _topic(standing: TopicProgress, *, with_facts: bool) -> Topic:
    topic = standing.topic
    items = [
        Item(
            item=each.addition.id,
            amount=shaped(each.addition.facts.get(AMOUNT), NUMBER),
            confirmed=each.answer.confirmed,
            left_out=each.left_out and each.left_out.en,
        )
        for each in standing.items
    ]
    return Topic(
        topic=topic.name,
        section=topic.section.name,
        label=topic.label.en,
        state=standing.state,
        items=items,
        facts={each.key: _fact(each) for each in topic.blanks if not each.identity} if with_facts else None,
    )


def _fact(blank: Blank) -> Fact:
    return Fact(text=blank.text.en, type=blank.type, choices={each.value: each.label.en for each in blank.choices})
