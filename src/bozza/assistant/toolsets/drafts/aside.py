"""Proposing that a paper be left out of a return."""

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import Id, View
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.drafts.aside import setting_aside
from bozza.drafts.interview import Change
from bozza.tools.tool import Effect


class WhichPaper(Arguments):
    declaration_id: Id
    document_id: Id


class SetAside(View):
    """A proposal to leave a paper out of a return. `effect`: by how many euros leaving it out raises the outcome."""

    declaration_id: Id
    confirmed: bool = False
    effect: int | None
    open_questions: int
    url: str | None


@capability(Effect.DRAFT, replaces=True)
def propose_setting_aside(bench: Workbench, given: WhichPaper) -> SetAside:
    """Relay that the person wants a paper left out. It stays unconfirmed until they accept it on the desk."""
    before = bench.view(given.declaration_id)
    after = bench.office.returns.state(before.id, setting_aside(before, given.document_id), ACTOR)
    return SetAside(
        declaration_id=after.id,
        effect=Change(given.document_id, before, after).effect,
        open_questions=len(after.questions),
        url=bench.link(f"/returns/{after.id}#relayed"),
    )
