"""The inputs and outputs of `bozza verify`."""

from collections.abc import Sequence
from pathlib import Path

from bozza.cli.language import local, spoken
from bozza.cli.output import print_json, printable
from bozza.core.model import Problem
from bozza.documents.files import files_under
from bozza.i18n import Text, tr
from bozza.signatures.firmauy.batch import Row, batch_result, row_of, urgency
from bozza.signatures.firmauy.views import verify_result
from bozza.signatures.jobs import Job, implied_original
from bozza.signatures.reasons import NOT_LEGAL_ADVICE, awaits_update
from bozza.signatures.verdict import Verification

_VERDICTS = {
    "VALID": (tr("VALID"), "green"),
    "INDETERMINATE": (tr("INDETERMINATE"), "yellow"),
    "INVALID": (tr("INVALID"), "red"),
    "ERROR": (tr("ERROR"), "red"),
}


def jobs_for(given: Sequence[str], original: Path | None) -> list[Job]:
    jobs = []
    for name in given:
        path = Path(name).expanduser()
        if not path.is_dir():
            jobs.append(_job(name, path, original))
        elif found := sorted(files_under(path)):
            jobs += [_job(str(each), each, original, from_listing=True) for each in found]
        else:
            jobs.append(Job(name, problem=Problem.saying("empty", tr("The folder holds no files. Check its name."))))
    return jobs


def _job(label: str, path: Path, original: Path | None, *, from_listing: bool = False) -> Job:
    if not path.is_file():
        message = tr("There is no such file. Check its name.", "verdicts")
        return Job(label, problem=Problem.saying("file_not_found", message))
    if original and not original.is_file():
        message = tr("There is no such original. Check its name.")
        return Job(label, problem=Problem.saying("file_not_found", message))
    beside = implied_original(path)
    return Job(label, path, original or (beside if beside and beside.is_file() else None), from_listing=from_listing)


def print_line(file: str, verification: Verification, *, allow_pii: bool) -> None:
    if verification.error:
        print_json({"file": file, "error": verification.error.as_json()})
    else:
        result = verify_result(verification, allow_pii=allow_pii)
        print_json({"file": file, **result.model_dump(mode="json"), "error": None})


def print_table(verdicts: Sequence[tuple[str, Verification]], *, allow_pii: bool) -> None:
    """What needs attention comes first, then what only waits for `bozza update`."""
    from rich import box, text
    from rich.console import Console
    from rich.table import Column, Table

    rows = [(row_of(file, verification, allow_pii=allow_pii), verification) for file, verification in verdicts]
    who = tr("Signer and issuer") if allow_pii else tr("Issuer")
    headings = (tr("File"), who, tr("Why", "verdicts"))
    columns = (Column(heading.say(spoken()), overflow="fold") for heading in headings)
    first = Column(tr("Verdict").say(spoken()), no_wrap=True)
    table = Table(first, *columns, box=box.HORIZONTALS, show_lines=True, pad_edge=False)
    for row, verification in sorted(rows, key=lambda pair: urgency(pair[0])):
        signers = [each.signer.common_name or "" for each in verification.signatures if each.signer and allow_pii]
        names = [*signers, *row.issuers] if isinstance(row, Row) else []
        word, colour = _VERDICTS["ERROR" if verification.error else verification.indication]
        why = [each.say(spoken()) for each in _sentences(verification)]
        cells = ("\n".join(map(printable, lines)) for lines in ([row.path], names, why))
        table.add_row(text.Text(word.say(spoken()), colour), *map(text.Text, cells))
    Console().print(table)
    summary = batch_result([row for row, _ in rows]).summary
    examined = local("{valid} valid, {indeterminate} indeterminate, {invalid} invalid").format(
        valid=summary.VALID, indeterminate=summary.INDETERMINATE, invalid=summary.INVALID
    )
    print(local("{examined}, {error} not examined.").format(examined=examined, error=summary.error))
    if waiting := sum(awaits_update(verification.reasons) for _, verification in verdicts):
        cure = tr("Intact files that lack only current data: {count}. Run: bozza update")
        print(cure.format(count=waiting).say(spoken()))
    print(NOT_LEGAL_ADVICE.say(spoken()))


def _sentences(verification: Verification) -> list[Text]:
    """Remarks would bury the faults, so only a valid file shows them."""
    if verification.error:
        return [verification.error.text]
    return [
        each.text for each in verification.reasons if each.indication != "VALID" or verification.indication == "VALID"
    ]
