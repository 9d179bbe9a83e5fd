"""The signature tools. As in firmauy-mcp-inspect, a file that cannot be verified is a result and not an error."""

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import PAGE_BYTES, Cursor, page_of
from bozza.signatures.firmauy.batch import BatchResult, batch_result, urgency
from bozza.signatures.firmauy.health import DoctorResult
from bozza.signatures.firmauy.tools import CedulaError, CedulaResult, SignatureTools
from bozza.signatures.firmauy.views import Failure, Refusal, VerifyResult
from bozza.tools.tool import Effect


class OneFile(Arguments):
    path: str
    original: str | None = None


class Files(Arguments):
    paths: list[str]
    cursor: Cursor = 0


class BatchPage(BatchResult):
    """One page of the results of verifying many files.

    Every summary counts all the files; `results`, `by_issuer` and `attention` list those of this page.
    """

    next_cursor: int | None = None


class Cedula(Arguments):
    number: str


@capability(Effect.READ)
def verify(tools: SignatureTools, given: OneFile) -> VerifyResult | Refusal | Failure:
    """Verify one signed PDF, XML, .p7m, .p7s or ASiC file, offline. `path` may be a handle from verify_batch.
    `original` is the file that a detached signature signs; for x.p7s it defaults to x.
    """
    return tools.verify(given.path, given.original)


@capability(Effect.READ)
def verify_batch(tools: SignatureTools, given: Files) -> BatchPage:
    """Verify files and folders. `by_issuer` lists what needs attention first. Files found in a folder are named
    by handles; a person sees which file one is with `bozza resolve HANDLE`. A long folder comes in pages, worst first.
    """
    whole = tools.verify_batch(given.paths)
    # Files named one by one are all answered, in their order, as firmauy-mcp-inspect does.
    all_named = [row.path for row in whole.results] == given.paths
    if not given.cursor and (all_named or len(whole.model_dump_json().encode()) <= PAGE_BYTES):
        return BatchPage(**dict(whole))
    # Half of the room is left to the groups, of which there may be one for each row.
    rows, next_cursor = page_of(sorted(whole.results, key=urgency), given.cursor, PAGE_BYTES // 2)
    totals = {group.issuer: group.summary for group in whole.by_issuer}
    groups = [group.model_copy(update={"summary": totals[group.issuer]}) for group in batch_result(rows).by_issuer]
    return BatchPage(summary=whole.summary, by_issuer=tuple(groups), results=tuple(rows), next_cursor=next_cursor)


@capability(Effect.READ)
def validate_ci(tools: SignatureTools, given: Cedula) -> CedulaResult | CedulaError:
    """Check a Uruguayan cédula's check digit. This does not say that the number was ever issued."""
    return tools.validate_ci(given.number)


@capability(Effect.READ)
def doctor(tools: SignatureTools, given: Arguments) -> DoctorResult:
    """Report on the verifier, trust stores, OCR, workspace and card software. No card's data is read."""
    return tools.doctor()


TOOLS = (verify, verify_batch, validate_ci, doctor)
