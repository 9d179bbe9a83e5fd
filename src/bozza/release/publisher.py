"""The publisher's side: a TUF repository in a folder, to be pushed to machines or served as static files."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TypeVar

from tuf.api.exceptions import RepositoryError
from tuf.api.metadata import Metadata, MetaFile, Snapshot, TargetFile, Targets, Timestamp

from bozza.atomic import PUBLIC, write_whole
from bozza.core.errors import BozzaError, UsageError
from bozza.i18n import tr
from bozza.release.contents import REQUIREMENTS, Release
from bozza.release.keys import Keys

RELEASE_LIFETIME = timedelta(days=730)

Role = TypeVar("Role", Targets, Snapshot, Timestamp)


class Publisher:
    """Signs releases into a repository."""

    def __init__(self, folder: Path, keys: Keys) -> None:
        self._metadata = folder / "metadata"
        self._targets = folder / "targets"
        self._keys = keys

    def publish(self, release: Release, files: dict[str, bytes], valid_for: timedelta) -> datetime:
        """Make this the repository's release, and return when its timestamp expires."""
        last = self._read(Timestamp, "timestamp.json") if (self._metadata / "timestamp.json").exists() else None
        if last:
            self._check_is_newer(release, last)
        serial = last.snapshot_meta.version + 1 if last else 1
        now = datetime.now(UTC)
        listed = {name: TargetFile.from_data(name, content, ["sha256"]) for name, content in files.items()}
        listed[REQUIREMENTS].unrecognized_fields["custom"] = release.model_dump(mode="json")
        targets = self._sign(Targets(serial, expires=now + RELEASE_LIFETIME, targets=listed))
        meta = {"targets.json": MetaFile.from_data(serial, targets, ["sha256"])}
        snapshot = self._sign(Snapshot(serial, expires=now + RELEASE_LIFETIME, meta=meta))
        timestamp = Timestamp(
            last.version + 1 if last else 1,
            expires=now + valid_for,
            snapshot_meta=MetaFile.from_data(serial, snapshot, ["sha256"]),
        )
        signed_timestamp = self._sign(timestamp)

        for name, content in files.items():
            write_whole(self._targets / f"{listed[name].hashes['sha256']}.{name}", content, PUBLIC)
        write_whole(self._metadata / f"{serial}.targets.json", targets, PUBLIC)
        write_whole(self._metadata / f"{serial}.snapshot.json", snapshot, PUBLIC)
        # Last, because it is what turns readers to the new files.
        write_whole(self._metadata / "timestamp.json", signed_timestamp, PUBLIC)
        return timestamp.expires

    def refresh(self, valid_for: timedelta) -> datetime:
        """Vouch that the release is still the newest, with the timestamp key alone. Returns until when."""
        timestamp = self._read(Timestamp, "timestamp.json")
        timestamp.version += 1
        timestamp.expires = datetime.now(UTC) + valid_for
        if timestamp.expires > (end := self._published(timestamp).expires):
            message = tr("The release's own signature ends on {end}. Build a new release, or lower --days.").format(
                end=end
            )
            raise BozzaError("release_expired", message)
        write_whole(self._metadata / "timestamp.json", self._sign(timestamp), PUBLIC)
        return timestamp.expires

    def _check_is_newer(self, release: Release, last: Timestamp) -> None:
        published = Release.model_validate(self._published(last).targets[REQUIREMENTS].custom).version
        if release.version <= published:
            raise BozzaError(
                "release_older",
                tr("Version {published} is already published. Build a higher version.").format(published=published),
            )

    def _published(self, timestamp: Timestamp) -> Targets:
        return self._read(Targets, f"{timestamp.snapshot_meta.version}.targets.json")

    def _sign(self, role: Role) -> bytes:
        metadata = Metadata(role)
        metadata.sign(self._keys.signer(role.type))
        return metadata.to_bytes()

    def _read(self, role: type[Role], name: str) -> Role:
        """Verified, so that nothing another hand put in the folder gets our signature."""
        path = self._metadata / name
        try:
            metadata = Metadata[Role].from_bytes(path.read_bytes())
            self._keys.root().verify_delegate(role.type, metadata.signed_bytes, metadata.signatures)
        except (FileNotFoundError, RepositoryError) as error:
            message = tr("{path} is missing, damaged or signed with other keys. Check the folder and --keys.").format(
                path=path
            )
            raise UsageError("not_our_repository", message) from error
        return metadata.signed
