"""What clients wrote on WhatsApp, as the desk shows it."""

from bozza.connectors.whatsapp.texts import ClientText, latest_texts, texts_about
from bozza.intake.clients import Clients, contact_key
from bozza.store.store import Store

SHOWN = 200


def about_file(store: Store, file_id: str) -> list[ClientText]:
    with store.reading() as session:
        return texts_about(session, file_id)


def any_message(store: Store) -> bool:
    with store.one_query() as session:
        return bool(latest_texts(session, 1))


def latest(store: Store) -> list[tuple[ClientText, list[str]]]:
    """Newest first, each with the ids of the clients who use its phone."""
    with store.reading() as session:
        texts = latest_texts(session, SHOWN)
        users = Clients(store).matching(session, {contact_key(each.sender) for each in texts})
    return [(each, sorted(user for user, keys in users.items() if contact_key(each.sender) in keys)) for each in texts]
