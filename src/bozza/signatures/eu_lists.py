"""Fetching the EU trusted lists for `bozza update`.

The list of lists must be signed by a certificate that pyHanko ships from the Official Journal, or by one announced
since in a pivot list. It names who may sign each national list.
"""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path

import httpx
from asn1crypto import x509

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError
from bozza.core.model import Problem, PublicProblem, Value
from bozza.fetching import download, new_client
from bozza.i18n import tr
from bozza.signatures.stores import EuLists, NationalList, read_eu_lists
from bozza.signatures.worker.trusted_list import Pointer, TrustedList

LIST_OF_LISTS = "https://ec.europa.eu/tools/lotl/eu-lotl.xml"

_LARGEST_LIST = 32 << 20
_DOWNLOADS_AT_ONCE = 8


class ListOutcome(Value):
    """With an `error`, the copy from the last update stays in use, if there is one."""

    territory: str
    authorities: int = 0
    stale: bool = False
    error: PublicProblem | None = None


def update_eu_lists(
    cache: Path, url: str = LIST_OF_LISTS, signers: Sequence[x509.Certificate] = ()
) -> list[ListOutcome]:
    """The list of lists first, as `EU`, then each country. Raises if the list of lists fails, and changes nothing."""
    before = read_eu_lists(cache)
    kept = {each.territory: each for each in before.lists}
    with (
        new_client() as client,
        ThreadPoolExecutor(_DOWNLOADS_AT_ONCE) as threads,
    ):
        top = TrustedList(download(client, url, _LARGEST_LIST))
        signers = signers or _official_signers()
        if not top.is_signed_by(signers):
            signers = _announced_signers(client, top, url, signers)
        _check(top, signers, before.sequence)
        pointers = [pointer for pointer in top.pointers if pointer.territory != top.territory]
        downloads = [threads.submit(download, client, pointer.url, _LARGEST_LIST) for pointer in pointers]
        outcomes = [ListOutcome(territory=top.territory, stale=top.next_update < datetime.now(UTC))]
        lists = []
        for pointer, fetched in zip(pointers, downloads, strict=True):
            national, error = kept.get(pointer.territory), None
            try:
                national = _national_list(fetched.result(), pointer, national)
            except BozzaError as failure:
                error = Problem.of(failure)
            lists += [national] if national else []
            outcomes.append(_outcome(pointer.territory, national, error))
    write_whole(cache, EuLists(sequence=top.sequence, lists=tuple(lists)).model_dump_json().encode())
    return outcomes


def _official_signers() -> list[x509.Certificate]:
    from pyhanko.sign.validation.qualified.eutl_parse import latest_known_lotl_tlso_certs

    return latest_known_lotl_tlso_certs()


def _announced_signers(
    client: httpx.Client, top: TrustedList, url: str, signers: Sequence[x509.Certificate]
) -> Sequence[x509.Certificate]:
    """Each pivot, signed by the signers known so far, names their successors."""
    # These addresses are not yet believed, so only those beside the list itself are fetched.
    folder = url.rpartition("/")[0] + "/"
    addresses = [each for each in top.information_urls if each.startswith(folder) and each.endswith(".xml")]
    for pivot in sorted(
        (TrustedList(download(client, each, _LARGEST_LIST)) for each in addresses), key=lambda each: each.sequence
    ):
        if pivot.territory == top.territory and pivot.is_signed_by(signers):
            signers = [
                signer for each in pivot.pointers if each.territory == pivot.territory for signer in each.signers
            ]
    return signers


def _check(found: TrustedList, signers: Sequence[x509.Certificate], least_sequence: int) -> None:
    if not found.is_signed_by(signers):
        message = tr("The list is not signed by a certificate allowed to sign it. Try again later, or upgrade Bozza.")
        raise BozzaError("list_not_authentic", message)
    if found.sequence < least_sequence:
        raise BozzaError("list_rolled_back", tr("The list is older than the one already held. Try again later."))


def _national_list(data: bytes, pointer: Pointer, held: NationalList | None) -> NationalList:
    found = TrustedList(data)
    _check(found, pointer.signers, held.sequence if held else 0)
    # The signed pointer, not the list itself, says whose list this is.
    return found.national_list().model_copy(update={"territory": pointer.territory})


def _outcome(territory: str, national: NationalList | None, error: Problem | None) -> ListOutcome:
    if national is None:
        return ListOutcome(territory=territory, error=error)
    stale = national.next_update < datetime.now(UTC)
    return ListOutcome(territory=territory, authorities=len(national.services), stale=stale, error=error)
