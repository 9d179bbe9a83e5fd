"""What the assistant's tools are given: the workspace, or an invented one in memory."""

from contextlib import ExitStack, closing

from bozza.app.cached_form import CachedForm730
from bozza.app.detached_worker import DetachedWorker
from bozza.app.kinds import KIND_PACKAGES
from bozza.assistant.settings import AssistantSettings
from bozza.assistant.workbench import Workbench
from bozza.connectors.portal.client import PortalClient
from bozza.demo.taxpayer import invent_return
from bozza.drafts.office import Office
from bozza.intake.embedding import MemorySettings
from bozza.intake.kinds import Kinds
from bozza.store.store import Store
from bozza.store.workspace import create_workspace, open_workspace


def real_workbench(stack: ExitStack, settings: AssistantSettings) -> Workbench:
    worker = DetachedWorker()

    def opened() -> Office:
        # A bundle or a container gives its user no command line to do this on.
        create_workspace(settings)
        form, embedder = CachedForm730(settings.rate_folders), MemorySettings().chosen()
        office = Office(stack.enter_context(closing(open_workspace(settings))), Kinds(KIND_PACKAGES), form, embedder)
        stack.callback(worker.dismiss_if_idle, office)
        return office

    return Workbench(settings, opened, worker.start, PortalClient(settings.home))


def synthetic_workbench(stack: ExitStack, settings: AssistantSettings) -> Workbench:
    """It is handed no folder, no worker and no portal, whatever the settings say."""
    office = Office(stack.enter_context(closing(Store.in_memory())), Kinds(KIND_PACKAGES), CachedForm730([]))
    invent_return(office)
    return Workbench(settings, lambda: office)
