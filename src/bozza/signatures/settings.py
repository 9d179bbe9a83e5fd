"""The verifier's settings."""

from pathlib import Path

from pydantic import ValidationInfo, field_validator

from bozza.core.errors import UsageError
from bozza.i18n import cause_of, tr
from bozza.settings import Settings
from bozza.signatures.protocol import TrustSources


class SignatureSettings(Settings):
    """Where the verifier finds its authorities and revocation lists."""

    signer_ca: Path | None = None
    tsa_ca: Path | None = None
    crl: Path | None = None

    @field_validator("signer_ca", "tsa_ca", "crl")
    @classmethod
    def _must_be_readable(cls, path: Path | None, info: ValidationInfo) -> Path | None:
        """Carrying on without the file would silently change verdicts."""
        if path is None:
            return None
        from bozza.signatures.stores import read_certificates, read_revocation_lists

        path = path.expanduser().absolute()
        setting = f"BOZZA_{str(info.field_name).upper()}"
        read, what = (
            (read_revocation_lists, tr("revocation lists"))
            if setting == "BOZZA_CRL"
            else (read_certificates, tr("certificates"))
        )
        try:
            read(path)
        except OSError as error:
            message = tr("{setting} names {path}, which cannot be read ({why}). Correct or unset it.").format(
                setting=setting, path=path, why=cause_of(error)
            )
            raise UsageError("trust_file_missing", message) from None
        except ValueError:
            message = tr(
                "{setting} names {path}, which is not a whole PEM or DER file of {what}. Export it again."
            ).format(setting=setting, path=path, what=what)
            raise UsageError("trust_file_malformed", message) from None
        return path

    @property
    def eu_lists(self) -> Path:
        return self.home / "trust" / "eu-lists.json"

    @property
    def revocation_cache(self) -> Path:
        return self.home / "trust" / "revocation"

    @property
    def trust_sources(self) -> TrustSources:
        return TrustSources(
            signer_ca=self.signer_ca,
            tsa_ca=self.tsa_ca,
            crl=self.crl,
            eu_lists=self.eu_lists,
            revocation_cache=self.revocation_cache,
        )
