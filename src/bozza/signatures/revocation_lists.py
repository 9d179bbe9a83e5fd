"""Fetching revocation lists for `bozza update`: Uruguay's, and those of the trusted issuers met while verifying."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import httpx

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError
from bozza.core.model import Problem, PublicProblem, Value
from bozza.fetching import download, new_client
from bozza.i18n import tr
from bozza.signatures.revocation_cache import ListSource, RevocationCache
from bozza.signatures.stores import der_blocks, uruguayan_authorities
from bozza.signatures.worker.revocation import UNREADABLE, RevocationList

_CEDULA_LIST = "https://ca.minterior.gub.uy/crls/crl.crl"
# The cédulas' list has about 13 MB.
_LARGEST_LIST = 96 << 20
_DOWNLOADS_AT_ONCE = 4


class RevocationOutcome(Value):
    """With an `error`, the copy from the last update stays in use until its own date, if there is one."""

    authority: str
    next_update: datetime | None = None
    stale: bool = False
    error: PublicProblem | None = None


def uruguayan_sources() -> list[ListSource]:
    root, ministry = uruguayan_authorities()
    of_root = ListSource.named_by(ministry, root)
    assert of_root is not None
    return [of_root, ListSource(authority=ministry.dump(), urls=(_CEDULA_LIST,))]


def update_revocation_lists(folder: Path, standing: list[ListSource]) -> list[RevocationOutcome]:
    """`standing` are fetched whether or not a signature has named them. One that fails stops no other."""
    cache = RevocationCache(folder)
    sources = {each.name: each for each in (*cache.noted(), *standing)}
    with new_client() as client, ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads:
        return list(threads.map(lambda each: _update(client, each, cache.file_of(each)), sources.values()))


def _update(client: httpx.Client, source: ListSource, file: Path) -> RevocationOutcome:
    subject = source.certificate.subject
    authority, error = str(subject.native.get("common_name") or subject.human_friendly), None
    for url in source.urls:
        try:
            due = _keep(download(client, url, _LARGEST_LIST), source, file).next_update
        except BozzaError as failure:
            error = error or Problem.of(failure)
        else:
            return RevocationOutcome(authority=authority, next_update=due, stale=not due or due < datetime.now(UTC))
    return RevocationOutcome(authority=authority, error=error)


def _keep(data: bytes, source: ListSource, file: Path) -> RevocationList:
    try:
        [der] = der_blocks(data)
        fetched = RevocationList(der)
        authentic = fetched.is_from(source.certificate)
    except UNREADABLE:
        authentic = False
    if not authentic:
        message = tr("What was fetched is not a revocation list signed by this authority. Try again later.")
        raise BozzaError("list_not_authentic", message)
    with suppress(OSError, *UNREADABLE):
        if RevocationList(file.read_bytes()).issued > fetched.issued:
            raise BozzaError("list_rolled_back", tr("The list is older than the one already held. Try again later."))
    write_whole(file, der)
    return fetched
