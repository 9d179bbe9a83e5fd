"""The result of `doctor`."""

from collections.abc import Sequence
from typing import Literal

from bozza.signatures.doctor import VERIFIER, Diagnosis, Status
from bozza.signatures.firmauy.views import View


class HealthCheck(View):
    """No detail names a path or a person, so none is `sensitive`."""

    status: Status
    name: str
    detail: str
    fix: str | None = None
    sensitive: bool = False


class DoctorResult(View):
    schema_version: Literal[2] = 2
    ok: bool
    checks: tuple[HealthCheck, ...]


def doctor_result(diagnoses: Sequence[Diagnosis]) -> DoctorResult:
    checks = tuple(
        HealthCheck(
            status=each.status,
            name="firmauy" if each.subject == VERIFIER else each.subject.en,
            detail=each.detail.en,
            fix=each.fix.en if each.fix else None,
        )
        for each in diagnoses
    )
    return DoctorResult(ok=all(check.status != "FAIL" for check in checks), checks=checks)
