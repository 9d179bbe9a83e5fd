"""WhatsApp as the daemon sees it: a listener, two outboxes and a watch."""

from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

from bozza.connectors.listening import listening
from bozza.connectors.outbox import any_due
from bozza.connectors.whatsapp.catch_up import REST_SECONDS, CatchUp
from bozza.connectors.whatsapp.evolution import Evolution
from bozza.connectors.whatsapp.incoming import Incoming
from bozza.connectors.whatsapp.meta import Meta
from bozza.connectors.whatsapp.outgoing import Outgoing
from bozza.connectors.whatsapp.provider import Provider
from bozza.connectors.whatsapp.replies import Replies
from bozza.connectors.whatsapp.settings import EvolutionSettings, MetaSettings, WhatsAppSettings
from bozza.connectors.whatsapp.webhook import webhook_app
from bozza.drafts.office import Office
from bozza.intake.watches import Watch
from bozza.intake.worker import Outbox
from bozza.store.tables.connections import MessageRow, ReplyRow

_REST_SECONDS = 2


class WhatsApp:
    """One provider, with what receives from it and what sends through it."""

    def __init__(self, office: Office, settings: WhatsAppSettings, account: MetaSettings | EvolutionSettings) -> None:
        self._settings = settings
        self._store = office.store
        self.provider: Provider = Meta(account) if isinstance(account, MetaSettings) else Evolution(account)
        self.replies = Replies(office.store.keys, office.kinds)
        self.incoming = Incoming(office, self.provider, self.replies, settings.files_per_hour)
        self.outgoing = Outgoing(office.store, self.provider, settings.language)

    def outboxes(self) -> list[Outbox]:
        files, replies = (partial(any_due, self._store, table) for table in (MessageRow, ReplyRow))
        return [
            Outbox("whatsapp_files", files, self.incoming.fetch_next, _REST_SECONDS),
            Outbox("whatsapp_replies", replies, self.outgoing.send_next, _REST_SECONDS),
        ]

    def catching_up(self, home: Path) -> Watch:
        return CatchUp(self.provider, self.incoming, home / "whatsapp-caught-up").run, REST_SECONDS

    def webhook(self) -> AbstractContextManager[object]:
        app = webhook_app(self.provider, self.incoming)
        return listening(app, self._settings.host, self._settings.port, "BOZZA_WHATSAPP_HOST, BOZZA_WHATSAPP_PORT")

    def close(self) -> None:
        self.provider.close()
