"""Which of the papers' values may replace one in the portal. Having no paper is no evidence that a value is wrong."""

from typing import NamedTuple

from bozza.core.reading import Reading
from bozza.drafts.view import Offer, ReturnView, covers
from bozza.intake.papers import Papers
from bozza.rules.dossier import CellValue
from bozza.store.store import Store


class Mismatch(NamedTuple):
    """A cell that the portal has otherwise than the papers. Unless it is `founded`, the portal's value stays."""

    offer: Offer
    portal: CellValue | None
    founded: bool


def mismatches(store: Store, view: ReturnView) -> list[Mismatch]:
    """`view` is of the portal's draft."""
    cells = view.draft.cells
    differing = [each for each in view.offers if each.origin == "papers" and each.value != cells.get(each.field)]
    return [Mismatch(offer, cells.get(offer.field), is_founded(store, view, offer)) for offer in differing]


def is_founded(store: Store, view: ReturnView, offer: Offer) -> bool:
    """Emptying or lowering a cell takes an accepted answer, or a paper that speaks for the whole year."""
    there = view.draft.cells.get(offer.field)
    lowers = isinstance(there, int) and isinstance(offer.value, int) and offer.value < there
    if there is None or offer.origin == "prefilled" or not (offer.value is None or lowers):
        return True
    accepted = [answer for answer in view.answers if answer.confirmed]
    if any(offer.field in (answer.key, answer.question and answer.question.field) for answer in accepted):
        return True
    if any(covers(name, offer.field) for question in view.questions for name in question.affects):
        return False
    # A paper that fills a row also says which of its columns are empty.
    row = offer.field.partition(".")[0]
    filled = [each for each in view.reconciliation.evidence if covers(offer.field if lowers else row, each.field)]
    if not filled or not all(each.sure for each in filled) or _lacks_a_row(view, row):
        return False
    sources = [source for each in filled for source in each.sources]
    if not lowers and len({each.field for each in filled}) < 2:
        return False
    if any(source.answer == answer.key and not source.paper for source in sources for answer in accepted):
        return True
    papers = Papers(store).with_ids({source.paper for source in sources if source.paper})
    return any(_is_statement(record.paper.reading) for record in papers)


def _lacks_a_row(view: ReturnView, row: str) -> bool:
    """Whether the portal fills a neighbouring row that no paper does, such as a second employer's.

    A paper is then missing, and the ones at hand may belong on other rows, or give only part of a sum.
    """
    known = {each.field.partition(".")[0] for each in view.reconciliation.evidence}
    rows = {cell.partition(".")[0] for cell in view.draft.cells if cell[0] == row[0] and "." in cell}
    return bool(rows - known)


def _is_statement(reading: Reading) -> bool:
    """A receipt proves one payment, and not that there were no others."""
    return "tax_year" in reading.fields or "date" not in reading.fields
