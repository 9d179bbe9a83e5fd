"""The inputs and outputs of `bozza verify`."""

from collections.abc import Sequence
from pathlib import Path

from bozza.cli.language import local
from bozza.cli.output import print_json, printable
from bozza.core.model import Problem
from bozza.documents.files import files_under
from bozza.i18n import tr
from bozza.signatures.firmauy.batch import Row, batch_result, row_of, urgency
from bozza.signatures.firmauy.views import NOTICE, verify_result
from bozza.signatures.jobs import Job, implied_original
from bozza.signatures.verdict import Verification

_COLOURS = {"VALID": "green", "INDETERMINATE": "yellow", "INVALID": "red", "ERROR": "red"}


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
    for needed, what in ((path, "file"), (original, "original")):
        if needed and not needed.is_file():
            return Job(
                label,
                problem=Problem.saying(
                    "file_not_found", tr("There is no such {what}. Check its name.").format(what=what)
                ),
            )
    beside = implied_original(path)
    return Job(label, path, original or (beside if beside and beside.is_file() else None), from_listing=from_listing)


def print_line(file: str, verification: Verification, *, allow_pii: bool) -> None:
    if verification.error:
        print_json({"file": file, "error": verification.error.as_json()})
    else:
        result = verify_result(verification, allow_pii=allow_pii)
        print_json({"file": file, **result.model_dump(mode="json"), "error": None})


def print_table(verdicts: Sequence[tuple[str, Verification]], *, allow_pii: bool) -> None:
    """What needs attention comes first."""
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    rows = [(row_of(file, verification, allow_pii=allow_pii), verification) for file, verification in verdicts]
    headings = ("File", local("Signer and issuer") if allow_pii else "Issuer", "Why")
    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(Column("Verdict", no_wrap=True), *columns, box=box.HORIZONTALS, show_lines=True, pad_edge=False)
    for row, verification in sorted(rows, key=lambda pair: urgency(pair[0])):
        if isinstance(row, Row):
            signers = [each.signer.common_name or "" for each in verification.signatures if each.signer and allow_pii]
            verdict, names, why = str(row.indication), [*signers, *row.issuers], _sentences(row)
        else:
            verdict, names, why = "ERROR", [], [row.error]
        cells = ("\n".join(map(printable, lines)) for lines in ([row.path], names, why))
        table.add_row(Text(verdict, _COLOURS[verdict]), *map(Text, cells))
    Console().print(table)
    summary = batch_result([row for row, _ in rows]).summary
    examined = local("{valid} valid, {indeterminate} indeterminate, {invalid} invalid").format(
        valid=summary.VALID, indeterminate=summary.INDETERMINATE, invalid=summary.INVALID
    )
    print(local("{examined}, {error} not examined.").format(examined=examined, error=summary.error))
    print(NOTICE)


def _sentences(row: Row) -> list[str]:
    """Remarks would bury the faults, so only a valid file shows them."""
    return [each.sentence for each in row.reasons if each.indication != "VALID" or row.indication == "VALID"]
