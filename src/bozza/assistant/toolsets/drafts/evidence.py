"""The versioned contract through which papers reach the assistant. Its schema has no place for free text."""

from typing import Annotated, Literal

from pydantic import Field

from bozza.assistant.capability import capability
from bozza.assistant.toolsets.drafts.draft import DraftPage
from bozza.assistant.views import FORM_CODE, NUMBER, WITHHELD, CellName, Id, Sha256, View, page_of, shaped, shown
from bozza.assistant.workbench import Workbench
from bozza.core.hashing import canonical_hash
from bozza.drafts.view import Offer, covers
from bozza.rules.dossier import Provenance
from bozza.tools.tool import Effect

_SOURCES_SHOWN = 8


class EvidencePage(DraftPage):
    field: CellName | None = Field(None, description="Only this cell or row, such as E1")


class Source(View):
    type: Literal["document", "answer", "rule"]
    document_id: Id | None
    amount: str | None = Field(pattern=f"^{NUMBER}$")


class Evidence(View):
    """What the papers give for one cell.

    A null `value` says that the papers leave the cell empty. `applied`: the draft holds this value.

    `sources` are the first of `source_count`; `sha256` covers them all.
    """

    evidence_id: Id
    field: CellName
    value: int | Annotated[str, Field(pattern=f"^({NUMBER}|{FORM_CODE}|{WITHHELD})$")] | None
    origin: Literal["papers", "prefilled"]
    sure: bool
    confirmed: bool
    applied: bool
    sha256: Sha256
    source_count: int
    sources: list[Source] = Field(max_length=_SOURCES_SHOWN)


class NormalizedEvidence(View):
    schema_version: Literal[1] = 1
    declaration_id: Id
    draft_version: int
    evidence: list[Evidence]
    next_cursor: int | None


@capability(Effect.READ, outside=True)
def read_normalized_evidence(bench: Workbench, given: EvidencePage) -> NormalizedEvidence:
    """The values that the papers and the pre-filled return give to each cell, with the ids that an edit cites.
    Those that the draft does not hold come first.
    """
    view = bench.view(given.declaration_id, given.provider)
    offers = [offer for offer in view.offers if given.field is None or covers(given.field, offer.field)]
    listed = [_evidence(offer, applied=view.draft.cells.get(offer.field) == offer.value) for offer in offers]
    evidence, next_cursor = page_of(sorted(listed, key=lambda each: each.applied), given.cursor)
    return NormalizedEvidence(
        declaration_id=view.id, draft_version=view.draft.version, evidence=evidence, next_cursor=next_cursor
    )


def _evidence(offer: Offer, *, applied: bool) -> Evidence:
    return Evidence(
        evidence_id=offer.id,
        field=offer.field,
        value=shown(offer.value),
        origin=offer.origin,
        sure=offer.sure,
        confirmed=offer.confirmed,
        applied=applied,
        sha256=canonical_hash(offer),
        source_count=len(offer.sources),
        sources=[_source(source) for source in offer.sources[:_SOURCES_SHOWN]],
    )


def _source(source: Provenance) -> Source:
    return Source(
        type="answer" if source.answer else "document" if source.paper else "rule",
        document_id=source.paper,
        amount=shaped(source.amount, NUMBER),
    )
