"""The `FIRMAUY_MCP_*` variables."""

import os
from typing import Any

from bozza.signatures.settings import SignatureSettings

_INHERITED = ("timeout", "max_workers", "allowed_roots", "allowed_extensions", "allow_pii", "tsa_ca")


def tool_settings() -> SignatureSettings:
    """For the signature tools alone, `FIRMAUY_MCP_X` stands in for an unset `BOZZA_X`."""
    inherited: dict[str, Any] = {
        name: value
        for name in _INHERITED
        if (value := os.environ.get(f"FIRMAUY_MCP_{name.upper()}")) and not os.environ.get(f"BOZZA_{name.upper()}")
    }
    return SignatureSettings(**inherited)
