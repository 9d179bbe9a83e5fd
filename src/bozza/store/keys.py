"""The workspace key, what is derived from it, and where it is kept."""

import hmac
import re
import secrets
from pathlib import Path
from typing import Literal

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

from bozza.atomic import write_whole
from bozza.core.errors import BozzaError, UsageError
from bozza.i18n import cause_of, tr

KeyPlace = Literal["keyring", "file"]

_NONCE_BYTES = 12
_KEYRING_SERVICE = "bozza"


class Keys:
    """Encrypts and hashes with keys derived from the workspace's own.

    One key per purpose, so that no two uses can be confused.
    """

    def __init__(self, master: bytes) -> None:
        self.master = master
        self._cipher = AESGCM(self.derive("seal"))

    @classmethod
    def generate(cls) -> "Keys":
        return cls(secrets.token_bytes(32))

    def derive(self, purpose: str) -> bytes:
        return hmac.digest(self.master, f"bozza/{purpose}".encode(), "sha256")

    def digest(self, purpose: str, data: bytes | str) -> str:
        """A keyed hash: it finds equal values again, but cannot be guessed from a list of tax codes."""
        return hmac.digest(self.derive(purpose), data.encode() if isinstance(data, str) else data, "sha256").hex()

    def seal(self, plain: bytes, context: str = "") -> bytes:
        nonce = secrets.token_bytes(_NONCE_BYTES)
        return nonce + self._cipher.encrypt(nonce, plain, context.encode())

    def unseal(self, sealed: bytes, context: str = "") -> bytes:
        try:
            return self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], context.encode())
        except (InvalidTag, ValueError):
            raise BozzaError("damaged_data", tr("Stored data is damaged. Run `bozza check` to see what.")) from None


def keep_key(keys: Keys, workspace_id: str, key_file: Path, *, use_keyring: bool) -> KeyPlace:
    if use_keyring:
        import keyring
        from keyring.errors import KeyringError

        try:
            keyring.set_password(_KEYRING_SERVICE, workspace_id, keys.master.hex())
        except KeyringError:
            pass  # Servers and containers have no keyring.
        else:
            return "keyring"
    write_whole(key_file, f"{keys.master.hex()}\n".encode())
    return "file"


def read_key_file(key_file: Path) -> Keys:
    try:
        text = key_file.read_text(encoding="utf-8-sig", errors="replace").strip()
    except OSError as error:
        raise UsageError(
            "key_missing",
            tr("{key_file} cannot be read: {why}. Check BOZZA_KEY_FILE.").format(
                key_file=key_file, why=cause_of(error)
            ),
        ) from None
    if not re.fullmatch("[0-9a-fA-F]{64}", text):
        raise UsageError(
            "wrong_key",
            tr(
                "{key_file} does not hold a key of 64 hex digits. Put the original file back, or remove it and "
                "run `bozza key recover`."
            ).format(key_file=key_file),
        )
    return Keys(bytes.fromhex(text))


def fetch_key(workspace_id: str, key_file: Path, place: KeyPlace) -> Keys:
    """A key file wins over the keyring, so that a workspace can be moved to a machine without one."""
    if key_file.exists():
        return read_key_file(key_file)
    if place == "file":
        raise UsageError(
            "key_missing",
            tr(
                "The key file {key_file} is missing. Put it back, set BOZZA_KEY_FILE, or make it again from the "
                "recovery phrase with `bozza key recover`."
            ).format(key_file=key_file),
        )
    import keyring
    from keyring.errors import KeyringError

    try:
        stored = keyring.get_password(_KEYRING_SERVICE, workspace_id)
    except KeyringError:
        stored = None
    if not stored:
        message = tr(
            "The system keyring did not give this workspace's key. Unlock it, or use the recovery phrase with "
            "`bozza key recover`."
        )
        raise UsageError("key_missing", message)
    return Keys(bytes.fromhex(stored))
