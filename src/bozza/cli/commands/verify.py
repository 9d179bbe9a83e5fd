"""`bozza verify`: the verdict on signed files."""

from pathlib import Path
from typing import Annotated

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import INPUT_FAILED, JsonFlag
from bozza.i18n import tr

app = typer.Typer()

_HANDLE = tr("Such as file_9f2c41d07ab35e68, or a paper's id: pa_…")


@app.command(help=local("Check signatures, offline. The exit status is 0 only if every file is VALID."))
def verify(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help=local("Signed files, or folders of them."))],
    original: Annotated[Path | None, typer.Option(help=local("The file that a detached signature signs."))] = None,
    as_json: JsonFlag = False,
) -> None:
    from bozza.cli.verdicts import jobs_for, print_line, print_table
    from bozza.signatures.firmauy.settings import tool_settings
    from bozza.signatures.jobs import run_jobs
    from bozza.signatures.verifier import Verifier

    settings = tool_settings()
    verdicts = []
    with Verifier(settings) as verifier:
        for job, verification in run_jobs(verifier, jobs_for(files, original)):
            verdicts.append((job.label, verification))
            if as_json:
                print_line(job.label, verification, allow_pii=settings.allow_pii)
    if not as_json:
        print_table(verdicts, allow_pii=settings.allow_pii)
    if any(verification.indication != "VALID" for _, verification in verdicts):
        raise typer.Exit(INPUT_FAILED)


@app.command(help=local("Show which file the assistant means by a handle."))
def resolve(handle: Annotated[str, typer.Argument(help=_HANDLE.say(spoken()))], as_json: JsonFlag = False) -> None:
    from bozza.cli.output import print_json
    from bozza.core.errors import BozzaError
    from bozza.settings import Settings
    from bozza.signatures.handles import Handles

    if (wanted := handle.strip().lower()).startswith("pa_"):
        _resolve_paper(wanted, as_json=as_json)
        return
    path = Handles(Settings()).resolve(wanted)
    if path is None:
        raise BozzaError("unknown_handle", tr("No file has this handle. Check it, and use the assistant's BOZZA_HOME."))
    if as_json:
        print_json({"handle": handle, "file": str(path)})
    else:
        print(path)


def _resolve_paper(paper_id: str, *, as_json: bool) -> None:
    from bozza.app.wiring import open_office
    from bozza.cli.output import print_json, printable
    from bozza.settings import Settings

    with open_office(Settings()) as office:
        record = office.papers.get(paper_id)
    name, member = record.file.arrival.name, record.paper.reading.member
    if as_json:
        print_json({"handle": paper_id, "file": name, "member": member})
    else:
        print(printable(" › ".join(filter(None, (name, member)))))
