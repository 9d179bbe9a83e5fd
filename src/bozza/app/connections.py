"""The outside services that the environment sets up, as listeners, outboxes and watches for a daemon."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from bozza.connectors.cms.queue import CmsQueue
from bozza.connectors.cms.settings import CmsSettings
from bozza.connectors.whatsapp.channel import WhatsApp
from bozza.connectors.whatsapp.replies import Replies
from bozza.connectors.whatsapp.settings import whatsapp_settings
from bozza.drafts.office import Office
from bozza.intake.decisions import Decisions, OnDecision
from bozza.intake.steps import OnProposal
from bozza.intake.watches import Watch
from bozza.intake.worker import Outbox


@dataclass
class Connections:
    """What the connected services do on a proposal, on a decision, and between them."""

    on_proposal: list[OnProposal]
    on_decision: list[OnDecision]
    outboxes: list[Outbox] = field(default_factory=list)
    watches: list[Watch] = field(default_factory=list)


@contextmanager
def connected(office: Office, home: Path, *, outside: bool, webhook: bool) -> Iterator[Connections]:
    """Raises `UsageError` if a connection is half set up, or the CMS's terms cannot be worked under."""
    # Every process queues replies, so it does not matter which one reads a paper or which one sends.
    replies = Replies(office.store.keys, office.kinds)
    connections = Connections([replies.on_proposal], [office.memory.remember, replies.on_decision])
    with ExitStack() as stack:
        if outside and (cms := CmsSettings.load()):
            decisions = Decisions(office.store, office.kinds, connections.on_decision)
            queue = stack.enter_context(closing(CmsQueue(office, cms, decisions)))
            queue.check()
            connections.outboxes.append(queue.outbox())
        if outside and (account := whatsapp_settings()):
            whatsapp = stack.enter_context(closing(WhatsApp(office, *account)))
            connections.outboxes += whatsapp.outboxes()
            if webhook:
                stack.enter_context(whatsapp.webhook())
                connections.watches.append(whatsapp.catching_up(home))
        yield connections
