"""What `tools/list` answers: the committed schemas, so that listing loads no tool. A test keeps them true."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bozza.core.errors import UsageError
from bozza.i18n import tr

TOOLSETS = ("documents", "drafts", "portal", "signatures")
SYNTHETIC_TOOLSETS = ("documents", "drafts")
SCHEMAS = Path(__file__).with_name("schemas")

Schema = dict[str, Any]


def chosen_toolsets(listed: str | None, *, synthetic: bool) -> list[str]:
    available = SYNTHETIC_TOOLSETS if synthetic else TOOLSETS
    wanted = set(available if listed is None else listed.replace(",", " ").lower().split())
    if not wanted or not wanted <= set(available):
        mode = " with --synthetic" if synthetic else ""
        raise UsageError(
            "unknown_toolset",
            tr("--toolsets{mode} takes one or more of: {available}.").format(mode=mode, available=", ".join(available)),
        )
    return [name for name in available if name in wanted]


def listed_tools(toolsets: Iterable[str], *, read_only: bool = False) -> list[Schema]:
    tools = [tool for name in toolsets for tool in json.loads((SCHEMAS / f"{name}.json").read_bytes())]
    return [tool for tool in tools if tool["annotations"]["readOnlyHint"] or not read_only]
