"""Fetching a release from a folder or a URL. python-tuf takes every decision about signatures."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from tuf.api import exceptions
from tuf.api.metadata import Metadata, Root, TargetFile
from tuf.ngclient import FetcherInterface, Updater

from bozza.core.errors import BozzaError, UsageError
from bozza.i18n import Text, tr
from bozza.release.contents import REQUIREMENTS, Release

_ALTERED = (
    "release_tampered",
    tr("differs from what was signed. Fetch it again, and tell the publisher if this lasts."),
)

# The first that matches is reported.
_REFUSALS: dict[type[Exception], tuple[str, Text]] = {
    exceptions.ExpiredMetadataError: (
        "release_expired",
        tr("has expired. Check this machine's clock, then ask the publisher to refresh it."),
    ),
    exceptions.BadVersionNumberError: (
        "release_older",
        tr("is older than one this machine has seen. Fetch the newest, or go back with `bozza release rollback`."),
    ),
    exceptions.UnsignedMetadataError: (
        "release_wrongly_signed",
        tr("does not bear the trusted publisher's signature. Check where it came from."),
    ),
    exceptions.DownloadLengthMismatchError: _ALTERED,
    exceptions.RepositoryError: _ALTERED,
    exceptions.DownloadError: (
        "release_unreachable",
        tr("is missing or incomplete. Name the folder or URL that holds `metadata` and `targets`."),
    ),
}


class _FolderFetcher(FetcherInterface):
    def _fetch(self, url: str) -> Iterator[bytes]:
        try:
            with Path(url2pathname(url.removeprefix("file:"))).open("rb") as file:
                yield from iter(lambda: file.read(1 << 20), b"")
        except FileNotFoundError as error:
            # 404 is how the updater learns that there is no newer root.
            raise exceptions.DownloadHTTPError(url, 404) from error
        except OSError as error:
            raise exceptions.DownloadError(url) from error


def fetch(source: str, root: bytes, seen: Path, into: Path) -> Release:
    """Put the verified files of the release in `into`. `seen` keeps the newest metadata, against replays."""
    remote = urlsplit(source).scheme in ("http", "https")
    base = source.rstrip("/") if remote else Path(source).resolve().as_uri()
    try:
        updater = Updater(
            str(seen),
            f"{base}/metadata/",
            target_base_url=f"{base}/targets/",
            fetcher=None if remote else _FolderFetcher(),
            bootstrap=root,
        )
        release = Release.model_validate(_signed_entry(updater, REQUIREMENTS).custom)
        for name in release.files:
            updater.download_target(_signed_entry(updater, name), str(into / name))
    except (exceptions.RepositoryError, exceptions.DownloadError) as error:
        code, reason = next(refusal for kind, refusal in _REFUSALS.items() if isinstance(error, kind))
        raise BozzaError(code, tr("The release at {source} {reason}").format(source=source, reason=reason)) from error
    return release


def _signed_entry(updater: Updater, name: str) -> TargetFile:
    if entry := updater.get_targetinfo(name):
        return entry
    raise exceptions.RepositoryError(f"{name} is not among the signed files")


def read_root(path: Path) -> bytes:
    root = path.read_bytes()
    try:
        if isinstance(Metadata.from_bytes(root).signed, Root):
            return root
    except exceptions.RepositoryError:
        pass
    raise UsageError(
        "not_a_root", tr("{path} is not a publisher's root.json. Ask the publisher for that file.").format(path=path)
    )
