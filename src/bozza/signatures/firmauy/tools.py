"""The four signature tools, without a transport. They need no workspace, and no argument can choose trust."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from bozza.core.errors import BozzaError
from bozza.core.identifiers import cedula_check_digit
from bozza.core.model import Problem
from bozza.documents.sandbox import Sandbox
from bozza.i18n import tr
from bozza.signatures.doctor import Diagnosis, diagnose
from bozza.signatures.firmauy.batch import BatchResult, batch_result, row_of
from bozza.signatures.firmauy.health import DoctorResult, doctor_result
from bozza.signatures.firmauy.views import Failure, Refusal, VerifyResult, View, verify_result
from bozza.signatures.handles import Handles, is_handle
from bozza.signatures.jobs import Job, implied_original, run_jobs
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verdict import Verification
from bozza.signatures.verifier import Verifier


class CedulaResult(View):
    schema_version: Literal[2] = 2
    redacted: Literal[False] = False
    valid: bool
    input: str
    normalized: str
    body: str
    check_digit: str
    expected_check_digit: str


class CedulaError(View):
    schema_version: Literal[2] = 2
    error: str


class SignatureTools:
    """Safe to share among threads. Failures are results, as they are for firmauy-mcp-inspect."""

    def __init__(self, settings: SignatureSettings, more_checks: Callable[[], Sequence[Diagnosis]] = tuple) -> None:
        self._settings = settings
        self._more_checks = more_checks
        self._sandbox = Sandbox.of(settings)
        self._handles = Handles(settings)
        self._verifier = Verifier(settings)

    def verify(self, path: str, original: str | None = None) -> VerifyResult | Refusal | Failure:
        """Verify one signed PDF, XML, .p7m, .p7s or ASiC file, offline. `path` may be a handle from verify_batch.

        `original` is the file that a detached signature signs; for x.p7s it defaults to x.
        """
        [(job, verification)] = self._run([self._job(path, original)])
        if (error := verification.error) is None:
            return verify_result(verification, allow_pii=self._settings.allow_pii)
        kind = Refusal if job.problem or error.code == "timeout" else Failure
        return kind(error=error.message, code=error.code)

    def verify_batch(self, paths: list[str]) -> BatchResult:
        """Verify files and folders. `by_issuer` lists what needs attention first.

        Files found in a folder are named by handles; a person sees which file one is with `bozza resolve HANDLE`.
        """
        jobs = [job for path in paths for job in self._jobs(path)]
        allow_pii = self._settings.allow_pii
        return batch_result([row_of(job.label, found, allow_pii=allow_pii) for job, found in self._run(jobs)])

    def validate_ci(self, number: str) -> CedulaResult | CedulaError:
        """Check a Uruguayan cédula's check digit. This does not say that the number was ever issued."""
        digits = re.sub(r"[.\-\s]", "", number)
        if not re.fullmatch("[0-9]{2,8}", digits):
            return CedulaError(error="A cédula has 2 to 8 digits, with optional dots and a dash, as in 1.234.567-2.")
        body, stated = digits[:-1], digits[-1]
        expected = cedula_check_digit(body)
        return CedulaResult(
            valid=stated == expected,
            input=number,
            normalized=digits,
            body=body,
            check_digit=stated,
            expected_check_digit=expected,
        )

    def doctor(self) -> DoctorResult:
        """Report on the verifier, trust stores, OCR, workspace and card software. No card's data is read."""
        return doctor_result(diagnose(self._settings, self._verifier, self._more_checks()))

    def _run(self, jobs: list[Job]) -> list[tuple[Job, Verification]]:
        late = Problem.saying(
            "timeout", tr("firmauy timed out after {timeout:g}s.").format(timeout=self._settings.timeout)
        )
        return [
            (job, Verification(error=late) if found.error and found.error.code == "timeout" else found)
            for job, found in run_jobs(self._verifier, jobs)
        ]

    def _jobs(self, given: str) -> list[Job]:
        try:
            if is_handle(given) or not self._sandbox.is_folder(given):
                return [self._job(given)]
            paths = self._sandbox.files_in(given)
            labels = map(str, paths) if self._settings.allow_pii else self._handles.name(paths)
        except BozzaError as error:
            return [Job(given, problem=Problem.of(error))]
        return [
            replace(self._job(label, known=path), from_listing=True) for label, path in zip(labels, paths, strict=True)
        ]

    def _job(self, given: str, original: str | None = None, known: Path | None = None) -> Job:
        try:
            named = known or self._named(given)
            path = self._sandbox.file(named, shown=given)
            return Job(given, path, self._original(Path(named), original, given))
        except BozzaError as error:
            return Job(given, problem=Problem.of(error))

    def _named(self, given: str) -> Path | str:
        return (is_handle(given) and self._handles.resolve(given)) or given

    def _original(self, signed: Path, given: str | None, label: str) -> Path | None:
        named = self._named(given) if given else implied_original(signed)
        try:
            return (
                self._sandbox.file(named, shown=given or f"the original of {label}", any_extension=True)
                if named
                else None
            )
        except BozzaError as error:
            if error.code == "outside_allowed_roots":
                raise BozzaError(error.code, tr("original {why}").format(why=error.text)) from None
            if given:
                raise
            # A .p7s may hold its content, and then needs no original.
            return None

    def close(self) -> None:
        self._verifier.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
