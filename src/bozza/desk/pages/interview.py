"""The interview: its overview, and one short form for each topic."""

from contextlib import suppress
from typing import Any

from fastapi import APIRouter, Response

from bozza.core.errors import BozzaError
from bozza.desk.access import SignedIn
from bozza.desk.visit import Visit, go
from bozza.drafts.interview import Change, effect_text, headline, progress
from bozza.drafts.items import new_item_id
from bozza.drafts.report.context import wording
from bozza.drafts.report.words import WORDS
from bozza.drafts.view import ReturnView

router = APIRouter()


@router.get("/returns/{return_id}/interview")
def overview(v: SignedIn, return_id: str) -> Response:
    office = v.desk.office
    view = office.returns.view(return_id)
    now = progress(view)
    worth = {each.addition.id: office.interview.worth(view, each.addition.id) for each in now.items}
    effect = None
    with suppress(ValueError):
        effect = effect_text(int(v.asked("effect")[:12]))
    return v.page("interview/overview", **_context(v, view), now=now, worth=worth, effect=effect)


@router.get("/returns/{return_id}/interview/{topic}")
def topic_form(v: SignedIn, return_id: str, topic: str) -> Response:
    view = v.desk.office.returns.view(return_id)
    now, item_id = progress(view), v.text("item") or v.asked("item")
    item = now.item(item_id) if item_id else None
    standing = now.of(item.addition.topic if item else topic)
    names = {each.key: each.name for each in view.reconciliation.members if each.name}
    return v.page(
        "interview/topic", **_context(v, view), standing=standing, item=item, names=names, new_id=new_item_id()
    )


@router.post("/returns/{return_id}/interview/{topic}")
def save(v: SignedIn, return_id: str, topic: str) -> Response:
    v.again = lambda: topic_form(v, return_id, topic)
    interview, item_id = v.desk.office.interview, v.text("item")
    typed = {name.removeprefix("fact."): v.text(name) for name in v.form if name.startswith("fact.")}
    try:
        if item_id:
            change = interview.edit(return_id, item_id, typed, v.operator, v.secret("seen"))
        else:
            change = interview.add(return_id, topic, typed, v.operator, item_id=v.text("new"))
    except BozzaError as error:
        raise BozzaError(error.code, error.text, error.field and f"fact.{error.field}") from None
    return _back(return_id, change, "item_saved")


@router.post("/returns/{return_id}/items/remove")
def remove(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: overview(v, return_id)
    change = v.desk.office.interview.remove(return_id, v.text("item"), v.operator, v.secret("seen"))
    return _back(return_id, change, "item_removed")


@router.post("/returns/{return_id}/sections/close")
def close(v: SignedIn, return_id: str) -> Response:
    """Without a section it closes all. From a review, whose package that outdates, it goes on to the new one."""
    v.again = lambda: overview(v, return_id)
    office, section = v.desk.office, v.text("section")
    view = office.returns.view(return_id)
    for half in view.halves if v.text("provider") else [view]:
        office.interview.close(half.id, [section] if section else None, v.operator)
    if v.text("provider"):
        review = office.reviews.freeze(return_id, v.operator, v.desk.provider(v.text("provider")))
        v.desk.actions.carry_over(review)
        return go(f"/reviews/{review.id}")
    left = progress(office.returns.view(return_id)).open_sections
    return go(f"/returns/{return_id}/interview", left[0].name if left else "")


@router.post("/returns/{return_id}/sections/reopen")
def reopen(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: overview(v, return_id)
    v.desk.office.interview.reopen(return_id, v.text("section"), v.operator)
    return go(f"/returns/{return_id}/interview", v.text("section"))


def _back(return_id: str, change: Change, done: str) -> Response:
    return go(
        f"/returns/{return_id}/interview", done=done, effect=None if change.effect is None else str(change.effect)
    )


def _context(v: Visit, view: ReturnView) -> dict[str, Any]:
    person = v.desk.office.clients.of_return(view.id).person
    return {
        "view": view,
        "address": f"/returns/{view.id}",
        "whose": person.name or person.tax_code,
        "headline": headline(view),
        "r": {name: text.say(v.language) for name, text in WORDS.items()},
        **wording(view.form, v.language),
    }
