"""Finding a client without learning who they are."""

from pydantic import Field
from sqlalchemy import select

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import Cursor, Id, View, page_of
from bozza.assistant.workbench import Workbench
from bozza.core.identifiers import mask
from bozza.drafts.office import Office
from bozza.intake.clients import contact_key, identifier_key, name_keys
from bozza.store.tables.clients import ClientRow
from bozza.tools.tool import Effect

_PAGE = 20


class Search(Arguments):
    query: str | None = Field(None, max_length=200, description="First name and surname, tax code, phone or e-mail")
    cursor: Cursor = 0


class Declaration(View):
    declaration_id: Id
    year: int


class Client(View):
    """`tax_code` is masked and `name` null, unless the operator has set BOZZA_ALLOW_PII."""

    client_id: Id
    tax_code: str | None
    name: str | None
    declarations: list[Declaration]


class Clients(View):
    clients: list[Client]
    next_cursor: int | None


@capability(Effect.READ)
def find_client(bench: Workbench, given: Search) -> Clients:
    """Find clients by what the person told you, best match first, or list them all, with their declarations."""
    office, query = bench.office, (given.query or "").strip()
    wanted = slice(given.cursor, given.cursor + _PAGE + 1)
    ids = _matching(office, query)[wanted] if query else _oldest_first(office, wanted)
    clients, _ = page_of([client_view(bench, office.clients.get(each)) for each in ids[:_PAGE]], 0)
    return Clients(clients=clients, next_cursor=given.cursor + len(clients) if len(ids) > len(clients) else None)


def client_view(bench: Workbench, client: ClientRow) -> Client:
    person, unmasked = client.person, bench.settings.allow_pii
    returns = bench.office.returns.of_client(client.id)
    return Client(
        client_id=client.id,
        tax_code=person.tax_code and (person.tax_code if unmasked else mask(person.tax_code)),
        name=person.name if unmasked else None,
        declarations=[Declaration(declaration_id=each.id, year=each.year) for each in returns],
    )


def _matching(office: Office, query: str) -> list[str]:
    with office.store.reading() as session:
        hits = office.clients.matching(session, [identifier_key(query), contact_key(query), *name_keys(query)])
    return sorted(hits, key=lambda client_id: (-len(hits[client_id]), client_id))


def _oldest_first(office: Office, wanted: slice) -> list[str]:
    query = select(ClientRow.id).order_by(ClientRow.created_at, ClientRow.id).slice(wanted.start, wanted.stop)
    with office.store.reading() as session:
        return list(session.scalars(query))
