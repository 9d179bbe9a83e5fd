"""Papers as the assistant sees them: a kind, a date, a total, and whether each counts."""

from typing import Any, Literal, Self

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import DATE, NUMBER, YEAR, Code, Cursor, Id, View, page_of, shaped
from bozza.assistant.workbench import ACTOR, Workbench
from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.intake.papers import PaperRecord
from bozza.rules.dossier import Usage, Why
from bozza.tools.tool import Effect


class Listing(Arguments):
    declaration_id: Id | None = None
    client_id: Id | None = None
    run_id: Id | None = None
    cursor: Cursor = 0


class Filing(Arguments):
    document_id: Id
    client_id: Id


class Mention(View):
    """Enough to tell the person which paper is meant."""

    document_id: Id
    kind: Code
    date: str | None
    total: str | None

    @classmethod
    def of(cls, record: PaperRecord, **more: Any) -> Self:
        paper = record.paper
        date, total = shaped(paper.reading.value("date"), DATE), shaped(paper.reading.value("total"), NUMBER)
        return cls(document_id=paper.id, kind=paper.kind, date=date, total=total, **more)


class Document(Mention):
    """One paper, without its text.

    `sure` is false if any field is doubted. `counts` and `why` are given for a declaration's papers.
    """

    status: Code
    client_id: Id | None
    tax_year: str | None
    sure: bool
    signature: Literal["VALID", "INDETERMINATE", "INVALID"] | None
    warnings: list[Code]
    error: Code | None
    counts: bool | None
    why: Why | None


class Documents(View):
    documents: list[Document]
    total: int
    next_cursor: int | None


class Proposal(View):
    status: Literal["pending"] = "pending"
    proposal_id: Id


@capability(Effect.READ)
def list_documents(bench: Workbench, given: Listing) -> Documents:
    """List the papers of one declaration (with whether each counts, and why not), one client or one run."""
    office, usages = bench.office, {}
    if sum(map(bool, (given.declaration_id, given.client_id, given.run_id))) != 1:
        raise BozzaError("one_id_needed", tr("Give one of declaration_id, client_id and run_id."))
    if given.run_id:
        records = office.papers.in_files(office.inbox.state(given.run_id).files)
    elif given.declaration_id:
        view = bench.view(given.declaration_id)
        records, usages = office.papers.of_client(view.client_id), view.reconciliation.usages
    else:
        records = office.papers.of_client(office.clients.get(given.client_id or "").id)
    listed = [_document(record, usages.get(record.paper.id)) for record in records]
    documents, next_cursor = page_of(listed, given.cursor)
    return Documents(documents=documents, total=len(listed), next_cursor=next_cursor)


@capability(Effect.DRAFT, replaces=True)
def submit_filing_proposal(bench: Workbench, given: Filing) -> Proposal:
    """Propose that an undecided paper belongs to this client. It files nothing: a person decides on the desk."""
    return Proposal(proposal_id=bench.office.proposals.submit(given.document_id, given.client_id, ACTOR).id)


def _document(record: PaperRecord, usage: Usage | None) -> Document:
    paper, reading, signature = record.paper, record.paper.reading, record.source.signature
    return Document.of(
        record,
        status=paper.status,
        client_id=paper.client_id,
        tax_year=shaped(reading.value("tax_year"), YEAR),
        sure=bool(reading.fields) and all(field.sure for field in reading.fields.values()),
        signature=signature and signature.indication,
        warnings=list(reading.warnings),
        error=reading.error and reading.error.code,
        counts=usage and usage.counts,
        why=usage and usage.why,
    )
