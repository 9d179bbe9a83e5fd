"""Many verdicts as one short answer, with what needs attention first."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from bozza.signatures.firmauy.views import NOTICE, View, authority_label
from bozza.signatures.reasons import Indication, Reason, awaits_update
from bozza.signatures.verdict import Timestamp, Verification

_URGENCY = {reason: rank for rank, reason in enumerate(Reason)}


class Summary(View):
    VALID: int = 0
    INVALID: int = 0
    INDETERMINATE: int = 0
    error: int = 0


class TimestampCounts(View):
    trusted: int = 0
    unvalidated: int = 0
    untrusted: int = 0
    broken: int = 0


class Row(View):
    """`path` is as the caller gave it, or a handle for a file found by listing a folder."""

    path: str
    indication: Indication
    reasons: tuple[Reason, ...]
    signatures: int
    trusted: bool
    issuers: tuple[str, ...]
    timestamps: TimestampCounts


class ErrorRow(View):
    path: str
    error: str
    code: str


class IssuerGroup(View):
    """`issuer` is None for files with no certificate to go by.

    Of the paths that are not VALID, `needs_update` has those that only wait for `bozza update`; `attention`, the rest.
    """

    issuer: str | None
    summary: Summary
    attention: tuple[str, ...]
    needs_update: tuple[str, ...]


class BatchResult(View):
    summary: Summary
    by_issuer: tuple[IssuerGroup, ...]
    results: tuple[Row | ErrorRow, ...]
    notice: str = NOTICE


def row_of(path: str, verification: Verification, *, allow_pii: bool) -> Row | ErrorRow:
    if verification.error:
        return ErrorRow(path=path, error=verification.error.message, code=verification.error.code)
    signatures = verification.signatures
    issuers = {authority_label(each.issuer, allow_pii=allow_pii) for each in signatures if each.issuer}
    return Row(
        path=path,
        indication=verification.indication,
        reasons=verification.reasons,
        signatures=len(signatures),
        trusted=bool(signatures) and all(each.trusted for each in signatures),
        issuers=tuple(sorted(issuers)),
        timestamps=TimestampCounts(**Counter(_state(each.timestamp) for each in signatures if each.timestamp)),
    )


def _state(timestamp: Timestamp) -> str:
    if not (timestamp.intact and timestamp.valid):
        return "broken"
    return {True: "trusted", False: "untrusted", None: "unvalidated"}[timestamp.trusted]


def urgency(row: Row | ErrorRow) -> int:
    """Lower is more urgent. A file that could not be examined ranks with one that is not signed."""
    if isinstance(row, ErrorRow):
        return _URGENCY[Reason.NOT_SIGNED]
    return len(_URGENCY) if row.indication == "VALID" else _URGENCY[row.reasons[0]]


def batch_result(rows: Sequence[Row | ErrorRow]) -> BatchResult:
    groups: dict[str | None, list[Row | ErrorRow]] = defaultdict(list)
    for row in sorted(rows, key=urgency):
        issuers = row.issuers if isinstance(row, Row) else ()
        for issuer in issuers or (None,):
            groups[issuer].append(row)
    by_issuer = [
        IssuerGroup(
            issuer=issuer,
            summary=_summary(members),
            attention=tuple(row.path for row in members if _outcome(row) != "VALID" and not _waits(row)),
            needs_update=tuple(row.path for row in members if _waits(row)),
        )
        for issuer, members in groups.items()
    ]
    return BatchResult(summary=_summary(rows), by_issuer=tuple(by_issuer), results=tuple(rows))


def _waits(row: Row | ErrorRow) -> bool:
    return isinstance(row, Row) and awaits_update(row.reasons)


def _outcome(row: Row | ErrorRow) -> str:
    return row.indication if isinstance(row, Row) else "error"


def _summary(rows: Sequence[Row | ErrorRow]) -> Summary:
    return Summary(**Counter(map(_outcome, rows)))
