"""Where the parts are put together. The assistant's process loads this, so it imports nothing that decides."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from bozza.app.kinds import KIND_PACKAGES
from bozza.app.tax_form import tax_form
from bozza.documents.reader import Reader
from bozza.drafts.office import Office
from bozza.intake.embedding import MemorySettings
from bozza.intake.identify import Identifier
from bozza.intake.kinds import Kinds
from bozza.intake.steps import OnProposal, Steps
from bozza.intake.watches import Watch
from bozza.intake.worker import Outbox, Upkeep, Worker
from bozza.settings import Settings
from bozza.signatures.settings import SignatureSettings
from bozza.signatures.verifier import Verifier
from bozza.store.store import Store
from bozza.store.workspace import create_workspace, open_workspace
from bozza.tools.registry import Observer, Registry


def build_office(store: Store, settings: Settings) -> Office:
    return Office(store, Kinds(KIND_PACKAGES), tax_form(settings), MemorySettings().chosen())


@contextmanager
def open_office(settings: Settings, *, create: bool = False) -> Iterator[Office]:
    if create:
        create_workspace(settings)
    with closing(open_workspace(settings)) as store:
        yield build_office(store, settings)


def build_identifier(office: Office) -> Identifier:
    return Identifier(office.clients, office.kinds, office.memory)


def build_reader(settings: Settings) -> Reader:
    return Reader(KIND_PACKAGES, settings.max_workers, settings.timeout)


@contextmanager
def build_worker(
    office: Office,
    settings: Settings,
    reader: Reader | None = None,
    *,
    listeners: Sequence[OnProposal] = (),
    observers: Sequence[Observer] = (),
    watches: Sequence[Watch] = (),
    outboxes: Sequence[Outbox] = (),
    upkeep: Sequence[Upkeep] = (),
) -> Iterator[Worker]:
    """A worker with its parsing processes. It does nothing until `running` or `drain` is called."""
    with (
        reader or build_reader(settings) as reader,
        Verifier(SignatureSettings()) as verifier,
    ):
        steps = Steps(office.store, reader, verifier, build_identifier(office), office.memory, listeners)
        registry = Registry(steps.tools(), observers=observers)
        yield Worker(
            office.store, registry, threads=settings.max_workers, watches=watches, outboxes=outboxes, upkeep=upkeep
        )
