"""The checks of `doctor` that need more than the signature tools may import."""

from bozza.core.errors import BozzaError
from bozza.settings import Settings
from bozza.signatures.doctor import HealthCheck


def workspace_checks() -> list[HealthCheck]:
    """Never creates a workspace. An error's message may name a path, so only its code is reported."""
    from bozza.store.workspace import open_workspace, workspace_exists

    settings = Settings()
    if not workspace_exists(settings):
        return [
            HealthCheck(
                status="WARN", name="workspace", detail="None yet; verifying needs none.", fix="Run: bozza init"
            )
        ]
    try:
        open_workspace(settings).close()
    except BozzaError as error:
        fix = "Run `bozza init`, which names the cause and changes nothing."
        return [HealthCheck(status="FAIL", name="workspace", detail=f"It does not open: {error.code}.", fix=fix)]
    return [HealthCheck(status="PASS", name="workspace", detail="It opens with its key.")]
