"""Putting the assistant's server together. Nothing heavy is imported before the first call needs it."""

from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING, Any

from bozza.assistant.settings import AssistantSettings
from bozza.assistant.toolsets import capabilities
from bozza.signatures.firmauy.settings import tool_settings
from bozza.tools.registry import Observer, Registry
from bozza.tools.tool import Tool

if TYPE_CHECKING:
    from bozza.assistant.workbench import Workbench


class Composition:
    """The server's parts, each built when it is first needed.

    Settings are read at once, so that a wrong one stops the start. `stack` closes what the tools opened.
    """

    def __init__(self, stack: ExitStack, toolsets: Sequence[str], *, synthetic: bool, read_only: bool = False) -> None:
        self.settings = AssistantSettings()
        self._signature_settings = tool_settings() if "signatures" in toolsets else None
        self._office_toolsets = [name for name in toolsets if name != "signatures"]
        self._stack = stack
        self._synthetic = synthetic
        self._read_only = read_only

    @cached_property
    def workbench(self) -> "Workbench":
        from bozza.assistant.workbenches import real_workbench, synthetic_workbench

        return (synthetic_workbench if self._synthetic else real_workbench)(self._stack, self.settings)

    def registry(self, *watching: Observer) -> Registry:
        tools: list[Tool[Any, Any]] = []
        observers = list(watching)
        if self._office_toolsets:
            bench = self.workbench
            tools += [each.bind(bench) for name in self._office_toolsets for each in capabilities(name)]
            observers.append(bench.audit)
        if self._signature_settings:
            from bozza.app.health import installation_checks
            from bozza.signatures.firmauy.tools import SignatureTools

            verifier = self._stack.enter_context(SignatureTools(self._signature_settings, installation_checks))
            tools += [each.bind(verifier) for each in capabilities("signatures")]
        return Registry(tools, read_only=self._read_only, observers=observers)
