"""A proposal to leave a paper out, made into relayed answers that a person accepts or takes back."""

from bozza.core.errors import BozzaError
from bozza.drafts.snapshot import Answer
from bozza.drafts.view import ReturnView
from bozza.i18n import tr
from bozza.reconcile.aside import ASIDE
from bozza.rules.dossier import Question

_LEAVE_OUT = tr("Is this paper to be left out of the return?")
_NOT_OURS = tr("That paper is not one of this return's.")


def setting_aside(view: ReturnView, paper_id: str) -> list[Answer]:
    """Also one for each copy, which would otherwise count in its place."""
    usages = view.reconciliation.usages
    if paper_id not in usages:
        raise BozzaError("not_found", _NOT_OURS)
    copies = {each: usage.related for each, usage in usages.items() if usage.related and usage.why == "duplicate"}
    original = copies.get(paper_id, paper_id)
    found = [half.reconciliation for half in view.halves]
    fed = [each.field for half in found for each in half.evidence if any(s.paper == original for s in each.sources)]
    doubted = [cell for half in found for each in half.questions if original in each.papers for cell in each.affects]
    cells = tuple(dict.fromkeys((*fed, *doubted)))
    questions = (
        Question(
            key=ASIDE + paper,
            field=next(iter(cells), ASIDE + paper),
            text=_LEAVE_OUT,
            type="yes_no",
            affects=cells,
            papers=(paper,),
            shared=view.spouse is not None,
        )
        for paper in (original, *(each for each, of in copies.items() if of == original))
    )
    return [Answer(key=each.key, value="yes", confirmed=False, question=each) for each in questions]
