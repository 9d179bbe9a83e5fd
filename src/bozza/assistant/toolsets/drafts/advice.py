"""Choices that would lower the tax, and the difference from last year."""

from typing import Self

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.toolsets.drafts.draft import quoting
from bozza.assistant.views import CellName, Code, Id, View
from bozza.assistant.workbench import Workbench
from bozza.rules import advice
from bozza.tools.tool import Effect


class WhichReturn(Arguments):
    declaration_id: Id


class Suggestion(View):
    """A choice that would lower the tax.

    `saving` is this year's, and `later` what following years get back. `if_true` rests on the fact in its text.
    """

    code: Code
    kind: advice.Kind
    saving: int
    later: int
    article: str
    text: str


class Suggestions(View):
    suggestions: list[Suggestion]
    url: str | None


class Cause(View):
    label: str
    effect: int


class Absent(View):
    """Claimed last year and not now. `worth` is the tax that it saved; `ended`, that its instalments ran out."""

    row: CellName
    label: str
    worth: int
    ended: bool


class YearOnYear(View):
    """Why the outcome differs from last year's.

    The causes' effects add up to `now` less `before`. Unless `whole`, both leave out a tax that is unknown.
    """

    before: int
    now: int
    whole: bool
    causes: list[Cause]
    absent: list[Absent]

    @classmethod
    def of(cls, change: advice.YearOnYear) -> Self:
        return cls(
            before=change.before,
            now=change.now,
            whole=change.whole,
            causes=[Cause(label=each.label.en, effect=each.effect) for each in change.causes],
            absent=[
                Absent(row=each.row, label=each.label.en, worth=each.worth, ended=each.ended) for each in change.absent
            ],
        )


@capability(Effect.READ)
def list_suggestions(bench: Workbench, given: WhichReturn) -> Suggestions:
    """Lawful choices that would lower the tax, each with its saving. Only the person takes one, at the url."""
    view = bench.view(given.declaration_id)
    said = quoting(view)
    listed = [
        Suggestion(
            code=each.code,
            kind=each.kind,
            saving=each.saving,
            later=each.later,
            article=each.article,
            text=said(each.text.en),
        )
        for each in view.suggestions
    ]
    return Suggestions(suggestions=listed, url=bench.link(f"/returns/{view.id}#suggestions"))
