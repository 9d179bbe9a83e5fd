"""The evidence dossier: one ZIP with all that backs a package, readable years later without Bozza."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile

from bozza.core.hashing import canonical_json
from bozza.drafts.office import Office
from bozza.drafts.reviews import Review
from bozza.drafts.snapshot import ListedPaper, Snapshot
from bozza.i18n import Language, tr
from bozza.intake.papers import PaperRecord, records
from bozza.intake.sources import picture_of
from bozza.store.store import found
from bozza.store.tables.papers import PAPER_IN_USE, PaperRow
from bozza.store.tables.returns import ReturnRow

_NOT_THIS_RETURNS = ("duplicate", "wrong year", "other person")
_LONGEST_NAME = 80
_READ_ME = tr("""Dossier of form {form}, income of {year}, of {taxpayer}

Keep it until {until}: until that day the Agenzia delle Entrate may ask for the papers.
Those that serve several years, such as a mortgage or works deducted in instalments, must be kept
as long as the last return that uses them.

report.html    the return, with the source of each amount; open it in a browser
originals/     the papers as they arrived
pages/         if present, the pages of papers that came in a file which also concerns others
package.json   the return's data; its SHA-256 is the hash that is approved
manifest.json  the list of files with their hashes, and the approvals
SHA256SUMS     to check that nothing has changed: sha256sum -c SHA256SUMS

The dossier is not encrypted, and holds personal data.
""")
_LEFT_OUT = tr(
    "\n"
    "Papers no. {numbers} of the report are missing: they came in a file which also concerns others, or were "
    "erased. Keep them separately.\n"
)


def export_dossier(
    office: Office, review: Review, language: Language, approvals: Sequence[Mapping[str, object]], actor: str
) -> bytes:
    """`approvals` go into the manifest as they are."""
    snapshot = review.snapshot
    until = office.form.keep_until(snapshot.year)
    read_me = _READ_ME.format(form=snapshot.form, year=snapshot.year, taxpayer=snapshot.taxpayer, until=until)
    files = {
        "README.txt": read_me.say(language).encode(),
        "report.html": office.reviews.report(review, language).encode(),
        "package.json": canonical_json(snapshot.hashed),
    }
    papers = _add_papers(files, office, snapshot)
    if left_out := ", ".join(str(paper["number"]) for paper in papers if not paper["files"]):
        files["README.txt"] += _LEFT_OUT.format(numbers=left_out).say(language).encode()
    manifest = {
        "format": 1,
        "form": snapshot.form,
        "tax_year": snapshot.year,
        "taxpayer": snapshot.taxpayer,
        "keep_until": until.isoformat(),
        "review": {"id": review.id, "sha256": review.sha256, "created_at": review.created_at.isoformat()},
        "approvals": approvals,
        "papers": papers,
        "files": _hashes(files),
    }
    files["manifest.json"] = json.dumps(manifest, indent=2, ensure_ascii=False).encode()
    files["SHA256SUMS"] = "".join(f"{sha256}  {name}\n" for name, sha256 in _hashes(files).items()).encode()
    archive = BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    office.store.record(actor, "dossier_exported", review=review.id)
    return archive.getvalue()


def _add_papers(files: dict[str, bytes], office: Office, snapshot: Snapshot) -> list[dict[str, object]]:
    """Returns the manifest's entries, numbered as in the report. A paper erased since has no files."""
    wanted = {paper.id for paper in snapshot.beneath}
    wanted |= {paper.id for paper in snapshot.papers if paper.usage.why not in _NOT_THIS_RETURNS}
    with office.store.reading() as session:
        client_id = found(session, ReturnRow, snapshot.return_id).client_id
        stored = {record.paper.id: record for record in records(session, PaperRow.id.in_(wanted))}
        file_ids = {record.file.id for record in stored.values()}
        neighbours = records(session, PaperRow.file_id.in_(file_ids), PAPER_IN_USE)
    shared = {each.file.id for each in neighbours if (each.paper.client_id or each.file.client_id) != client_id}
    originals: dict[str, str] = {}
    entries: list[dict[str, object]] = []
    for number, paper in enumerate(snapshot.papers, 1):
        record, names = stored.get(paper.id), []
        if record and record.file.id in shared:
            pages = _pages(office, record, paper, number)
            files.update(pages)
            names = list(pages)
        elif record:
            names = [originals.setdefault(record.file.id, f"originals/{number:02}-{_plain_name(paper.file)}")]
            if names[0] not in files:
                files[names[0]] = office.store.vault.get(record.file.blob)
        if paper.id in wanted:
            entries.append({"number": number, "kind": paper.reading.kind, "sha256": paper.sha256, "files": names})
    return entries


def _pages(office: Office, record: PaperRecord, paper: ListedPaper, number: int) -> dict[str, bytes]:
    """A file that also holds other people's papers must not go to this client."""
    return {
        f"pages/{number:02}-{page.number}.jpg": picture_of(office.store.vault, page).jpeg
        for page in record.source.pages
        if page.number in paper.reading.pages
    }


def _plain_name(name: str) -> str:
    """The sender chose the name, so it must not steer where the file is unpacked."""
    last = PurePosixPath(name.replace("\\", "/")).name
    return re.sub(r"[^\w .,()+-]", "_", last)[-_LONGEST_NAME:].strip(". ") or "paper"


def _hashes(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
