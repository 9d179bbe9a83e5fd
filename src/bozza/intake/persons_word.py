"""What a person said of a paper outlasts reading it again: whose it is, and on a change of kind, the values typed."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.intake.kinds import Kinds
from bozza.store.tables.papers import PaperRow, ProposalRow


def corrected_in(session: Session, paper_id: str) -> set[str]:
    """The names of what people have changed on a paper, as its latest proposal has them."""
    latest = select(ProposalRow.corrected).filter_by(paper_id=paper_id).order_by(ProposalRow.created_at.desc())
    return set(session.scalar(latest.limit(1)) or ())


def keep_typed(kinds: Kinds, earlier: PaperRow, paper: PaperRow, corrected: set[str]) -> set[str]:
    """Put the values typed on `earlier` into the paper that replaces it, where its kind has them. Returns which."""
    known = kinds.by_name[paper.kind].fields if paper.kind in kinds.by_name else {}
    typed = {name: field for name, field in earlier.reading.fields.items() if name in corrected and name in known}
    if typed:
        both = paper.reading.model_copy(update={"fields": paper.reading.fields | typed})
        paper.reading = kinds.revised(both, set(typed), set(typed))
    return set(typed)
