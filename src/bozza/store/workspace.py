"""The workspace folder: creating it, and opening it with the right key and a format that we understand."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from filelock import BaseFileLock, FileLock
from pydantic import ValidationError
from sqlalchemy import Engine

from bozza.atomic import write_whole
from bozza.core.errors import UsageError
from bozza.core.model import Value
from bozza.i18n import tr
from bozza.settings import Settings
from bozza.store.engines import embedded_engine, postgres_engine
from bozza.store.keys import KeyPlace, Keys, fetch_key, keep_key, read_key_file
from bozza.store.store import Store
from bozza.store.vault import FolderVault

# Rises only with a change that an earlier release could not work with.
FORMAT = 1

MANIFEST = "workspace.json"
DATABASE = "bozza.db"
VAULT = "vault"


class _Format(Value):
    format: int


class Manifest(_Format):
    id: str
    database: Literal["embedded", "postgresql"]
    key: KeyPlace
    key_check: str


def workspace_exists(settings: Settings) -> bool:
    return (settings.home / MANIFEST).exists()


def create_workspace(settings: Settings) -> None:
    """Does nothing where there is one already."""
    with creating(settings):
        if not workspace_exists(settings):
            if (settings.home / DATABASE).exists():
                message = tr("{home} is missing. Put it back, or restore a backup.").format(
                    home=settings.home / MANIFEST
                )
                raise UsageError("damaged_data", message)
            keys = waiting_key(settings) or Keys.generate()
            # The database comes last: one that is still missing is made at the next opening.
            write_manifest(settings, keys)
        open_workspace(settings).close()


@contextmanager
def creating(settings: Settings) -> Iterator[None]:
    """Makes the folder, and keeps others from creating a workspace in it meanwhile."""
    lock = FileLock(settings.home / ".lock")
    try:
        settings.home.mkdir(parents=True, exist_ok=True, mode=0o700)
        lock.acquire()
    except OSError as error:
        message = tr("The workspace {home} cannot be made: {why}. Set BOZZA_HOME to another folder.").format(
            home=settings.home, why=error.strerror
        )
        raise UsageError("bad_setting", message) from None
    try:
        yield
    finally:
        lock.release()


def open_workspace(settings: Settings) -> Store:
    manifest = read_manifest(settings.home)
    if manifest.database != _database(settings):
        cure = tr("Unset") if settings.database_url else tr("Set")
        message = tr("This workspace's database is {database}. {cure} BOZZA_DATABASE_URL, or restore a backup.").format(
            database=manifest.database, cure=cure
        )
        raise UsageError("wrong_database", message)
    keys = fetch_key(manifest.id, key_file(settings), manifest.key)
    if keys.digest("check", manifest.id) != manifest.key_check:
        raise UsageError("wrong_key", tr("The key is not this workspace's. Check BOZZA_KEY_FILE; nothing was changed."))
    return Store(engine_for(settings, keys), keys, vault_in(settings.home, keys))


def engine_for(settings: Settings, keys: Keys) -> Engine:
    url = settings.database_url
    return postgres_engine(url) if url else embedded_engine(settings.home / DATABASE, keys)


def vault_in(home: Path, keys: Keys) -> FolderVault:
    return FolderVault(home / VAULT, keys)


def removal_lock(home: Path) -> BaseFileLock:
    """Held by whoever removes blobs, and by whoever counts on their staying: a backup or a check."""
    return FileLock(home / ".removal.lock")


def read_manifest(home: Path) -> Manifest:
    try:
        text = (home / MANIFEST).read_text(encoding="utf-8-sig")
        if _Format.model_validate_json(text).format > FORMAT:
            raise UsageError(
                "newer_workspace",
                tr("A newer Bozza wrote {home}. Update Bozza; nothing was changed.").format(home=home),
            )
        return Manifest.model_validate_json(text)
    except FileNotFoundError:
        raise UsageError(
            "no_workspace", tr("There is no workspace in {home}. Run `bozza init`.").format(home=home)
        ) from None
    except (ValidationError, UnicodeDecodeError):
        raise UsageError(
            "damaged_data", tr("{home} is damaged. Restore a backup.").format(home=home / MANIFEST)
        ) from None


def waiting_key(settings: Settings) -> Keys | None:
    """The key in a key file that is there before the workspace is."""
    return read_key_file(key_file(settings)) if key_file(settings).exists() else None


def write_manifest(settings: Settings, keys: Keys) -> None:
    """Keeps the key, unless it is waiting in its file, and turns the folder into a workspace."""
    workspace_id = secrets.token_hex(8)
    place: KeyPlace = "file"
    if not key_file(settings).exists():
        # Several machines may share a PostgreSQL workspace, and a keyring belongs to one.
        use_keyring = not (settings.key_file or settings.database_url)
        place = keep_key(keys, workspace_id, key_file(settings), use_keyring=use_keyring)
    check = keys.digest("check", workspace_id)
    manifest = Manifest(format=FORMAT, id=workspace_id, database=_database(settings), key=place, key_check=check)
    write_whole(settings.home / MANIFEST, manifest.model_dump_json(indent=2).encode())


def _database(settings: Settings) -> Literal["embedded", "postgresql"]:
    return "postgresql" if settings.database_url else "embedded"


def key_file(settings: Settings) -> Path:
    return settings.key_file or settings.home / "workspace.key"
