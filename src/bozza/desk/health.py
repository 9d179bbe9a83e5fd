"""`/health/ready`."""

from fastapi import APIRouter
from fastapi.responses import JSONResponse

from bozza.app.readiness import Readiness


def health_routes(readiness: Readiness) -> APIRouter:
    router = APIRouter()

    @router.get("/health/ready")
    def ready() -> JSONResponse:
        checks = readiness.checks()
        passed = all(checks.values())
        return JSONResponse({"status": "ready" if passed else "not_ready", "checks": checks}, 200 if passed else 503)

    return router
