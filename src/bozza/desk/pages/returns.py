"""A return: its result, its questions, its cells and their history."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fastapi import APIRouter, Response

from bozza.app.approving import decided
from bozza.app.being_read import being_read
from bozza.app.board import stage_of
from bozza.app.history import edits
from bozza.app.selection import checked_tax_code
from bozza.core.errors import BozzaError
from bozza.core.reading import Box
from bozza.desk.access import SignedIn
from bozza.desk.package import package_context, report_page
from bozza.desk.visit import Visit, go
from bozza.drafts.editor import Editor
from bozza.drafts.interview import progress
from bozza.drafts.lives import life_of
from bozza.drafts.local import LOCAL
from bozza.drafts.report.context import advice
from bozza.drafts.report.crops import Crops
from bozza.i18n import tr

router = APIRouter()


@router.get("/returns/{return_id}")
def return_page(v: SignedIn, return_id: str) -> Response:
    snapshot = v.desk.office.reviews.preview(return_id)
    half = next(each for each in snapshot.halves if each.return_id == return_id)
    view = v.desk.office.returns.view(return_id)
    return v.page(
        "returns/return",
        interview=progress(view),
        from_papers={offer.field: offer for offer in view.offers if offer.origin == "papers"},
        reading=being_read(v.desk.store, [each.client_id for each in view.halves]),
        **package_context(v, snapshot, f"/returns/{return_id}", return_id),
        edits=edits([editor(v), editor(v, v.desk.portal.name)], return_id),
        stage=stage_of(v.desk.office, snapshot.return_id, snapshot.year),
        life=life_of(v.desk.store, v.desk.office.returns, return_id),
        actions=[decided(v.desk.office, action) for action in v.desk.actions.find(return_id=snapshot.return_id)],
        advice=advice(v.desk.office.form, half, declarant=return_id == snapshot.return_id),
        deadline=v.desk.office.form.deadline(snapshot.year),
    )


@router.get("/returns/{return_id}/report")
def report(v: SignedIn, return_id: str) -> Response:
    return report_page(v, v.desk.office.reviews.preview(return_id))


@router.get("/crops/{paper_id}")
def crop(v: SignedIn, paper_id: str) -> Response:
    try:
        box = Box(*map(float, v.asked("box").split()))
    except (TypeError, ValueError):
        raise BozzaError("not_found", tr("There is no such page.")) from None
    jpeg = Crops(v.desk.office.reviews.page_image).around(paper_id, v.number("page"), box)
    if jpeg is None:
        raise BozzaError("not_found", tr("There is no such page."))
    return Response(jpeg, media_type="image/jpeg")


@router.post("/returns/{return_id}/answers")
def answer(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    returns, key = v.desk.office.returns, v.text("key")
    name = f"answer.{key}"
    try:
        returns.answer(return_id, key, v.text(name), v.operator, seen=v.secret("seen"))
    except BozzaError as error:
        if error.code in ("bad_answer", "bad_value"):
            raise BozzaError(error.code, error.text, name) from None
        raise
    return go(f"/returns/{return_id}", done="answered")


@router.post("/returns/{return_id}/answers/many")
def answer_many(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    if not (keys := [key for key in v.form.getlist("key") if isinstance(key, str)]):
        raise BozzaError("nothing_ticked", tr("Tick the files first."))
    v.desk.office.returns.answer_all(return_id, keys, v.text("value"), v.operator, seen="")
    return go(f"/returns/{return_id}", done="answered")


@router.post("/returns/{return_id}/spouse")
def join(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    office = v.desk.office
    try:
        office.returns.join(
            return_id, office.clients.ensure(checked_tax_code(v.text("spouse")), v.operator).id, v.operator
        )
    except BozzaError as error:
        raise BozzaError(error.code, error.text, "spouse") from None
    return go(f"/returns/{return_id}")


@router.post("/returns/{return_id}/separate")
def separate(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    v.desk.office.returns.separate(return_id, v.operator)
    return go(f"/returns/{return_id}")


@router.post("/returns/{return_id}/answers/accept")
def accept_answer(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    v.desk.office.returns.accept_answer(return_id, v.text("key"), v.secret("seen"), v.operator)
    return go(f"/returns/{return_id}", done="answer_accepted")


@router.post("/returns/{return_id}/answers/withdraw")
def withdraw_answer(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    v.desk.office.returns.forget(return_id, v.text("key"), v.operator, v.secret("seen"))
    return go(f"/returns/{return_id}", done="answer_withdrawn")


@router.post("/returns/{return_id}/cells")
def edit_cell(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    field = v.text("field")
    name = f"cell.{field}"
    with _marking(name):
        editor(v).type_in(return_id, field, v.text(name), v.number("version"))
    return go(f"/returns/{return_id}", done="cell_saved")


@router.post("/returns/{return_id}/cells/new")
def add_cell(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    with suppress(BozzaError):
        topic = progress(v.desk.office.returns.view(return_id)).of(v.text("new_field")).topic
        return go(f"/returns/{return_id}/interview/{topic.name}")
    field = _cell_named(v, v.text("new_field"))
    if not v.text("new_value"):
        raise BozzaError("no_cell_value", tr("Write the cell's value."), "new_value")
    with _marking("new_value"):
        receipt = editor(v).type_in(return_id, field, v.text("new_value"), v.number("version")).receipt
    return go(f"/returns/{return_id}", done="cell_saved", replaced=receipt.before is not None and receipt.mutation_id)


@router.post("/returns/{return_id}/cells/restore")
def restore_cell(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    editor(v).apply_evidence(return_id, [v.text("evidence")], v.number("version"))
    return go(f"/returns/{return_id}", done="cell_saved")


@router.post("/returns/{return_id}/suggestions")
def take_suggestion(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    editor(v).take(return_id, v.text("suggestion"))
    return go(f"/returns/{return_id}", done="suggestion_taken")


@router.post("/returns/{return_id}/undo")
def undo(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    # The page does not show the portal's draft. There, undoing checks that the cell still holds the edit's value.
    portal = v.desk.provider(v.text("provider"))
    version = portal.read(return_id).version if portal else v.number("version")
    editor(v, v.text("provider")).undo(v.text("mutation"), version)
    return go(f"/returns/{return_id}", done="edit_undone")


@router.post("/returns/{return_id}/reconcile")
def settle_edit(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    saved = editor(v, v.text("provider")).settle(return_id)
    return go(f"/returns/{return_id}", done="edit_was_saved" if saved else "edit_was_not_saved")


@router.post("/returns/{return_id}/reviews")
def freeze(v: SignedIn, return_id: str) -> Response:
    v.again = lambda: return_page(v, return_id)
    review = v.desk.office.reviews.freeze(return_id, v.operator, v.desk.provider(v.text("provider")))
    v.desk.actions.carry_over(review)
    return go(f"/reviews/{review.id}")


def editor(v: Visit, provider: str = LOCAL) -> Editor:
    return v.desk.office.editor(v.session, v.operator, v.desk.provider(provider))


def _cell_named(v: Visit, typed: str) -> str:
    """People write `e1.2`, `E1,2` and `E1 2` for E1.2."""
    dotted = ".".join(typed.replace(",", " ").replace(".", " ").split())
    for name in (typed, dotted.upper(), dotted.lower()):
        with suppress(BozzaError):
            v.desk.office.form.label(name)
            return name
    raise BozzaError(
        "no_such_cell",
        tr("“{cell}” is not a cell of the form. Write its row and column, like E1.2.").format(cell=typed[:40]),
        "new_field",
    )


@contextmanager
def _marking(name: str) -> Iterator[None]:
    try:
        yield
    except BozzaError as error:
        if error.code != "bad_value":
            raise
        raise BozzaError(error.code, error.text, name) from None
