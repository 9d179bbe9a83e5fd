"""A publisher's signing keys, and the root metadata that names them."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from cryptography.hazmat.primitives.serialization import load_pem_private_key
from securesystemslib.signer import CryptoSigner
from tuf.api.metadata import TOP_LEVEL_ROLE_NAMES, Metadata, Root
from tuf.api.serialization import DeserializationError

from bozza.atomic import PUBLIC, write_whole
from bozza.core.errors import UsageError
from bozza.i18n import tr

ROOT_LIFETIME = timedelta(days=3650)


class Keys:
    """A folder with the public `root.json` and one private `ROLE.pem` per role, each read only when it must sign."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.root_file = folder / "root.json"

    def create(self) -> None:
        if self.folder.exists() and any(self.folder.iterdir()):
            raise UsageError(
                "keys_exist",
                tr("{folder} is not empty. Name a new folder: keys are never replaced.").format(folder=self.folder),
            )
        root = Metadata(Root(expires=datetime.now(UTC) + ROOT_LIFETIME, consistent_snapshot=True))
        signers = {role: CryptoSigner.generate_ed25519() for role in TOP_LEVEL_ROLE_NAMES}
        for role, signer in signers.items():
            root.signed.add_key(signer.public_key, role)
            write_whole(self.folder / f"{role}.pem", signer.private_bytes)
        root.sign(signers[Root.type])
        write_whole(self.root_file, root.to_bytes(), PUBLIC)

    def root(self) -> Root:
        try:
            return Metadata[Root].from_bytes(self.root_file.read_bytes()).signed
        except (OSError, DeserializationError) as error:
            message = tr("{root_file} is missing or damaged. Name a folder made by `bozza release keys`.").format(
                root_file=self.root_file
            )
            raise UsageError("missing_key", message) from error

    def signer(self, role: str) -> CryptoSigner:
        path = self.folder / f"{role}.pem"
        try:
            signer = CryptoSigner(load_pem_private_key(path.read_bytes(), password=None))
        except (OSError, ValueError, TypeError) as error:
            raise UsageError(
                "missing_key",
                tr("{path} is missing or unreadable. Put the {role} key there.").format(path=path, role=role),
            ) from error
        if signer.public_key.keyid not in self.root().roles[role].keyids:
            raise UsageError(
                "wrong_key",
                tr("{path} is not the {role} key that root.json names. Put that key there.").format(
                    path=path, role=role
                ),
            )
        return signer
