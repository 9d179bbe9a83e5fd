"""Finding a client without learning who they are."""

from pydantic import Field

from bozza.assistant.capability import Arguments, capability
from bozza.assistant.views import Cursor, Id, View, page_of
from bozza.assistant.workbench import Workbench
from bozza.core.identifiers import mask
from bozza.tools.tool import Effect

_PAGE = 20


class Search(Arguments):
    query: str | None = Field(None, max_length=200, description="First name and surname, tax code, phone or e-mail")
    cursor: Cursor = 0


class Declaration(View):
    declaration_id: Id
    year: int


class Client(View):
    """A person whose papers are kept, with their declarations.

    `tax_code` is masked and `name` null, unless the operator has set BOZZA_ALLOW_PII.
    """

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
    ids = office.clients.search(query)[wanted] if query else office.clients.oldest_first(wanted)
    clients, _ = page_of([client_view(bench, each) for each in ids[:_PAGE]], 0)
    return Clients(clients=clients, next_cursor=given.cursor + len(clients) if len(ids) > len(clients) else None)


def client_view(bench: Workbench, client_id: str) -> Client:
    person, unmasked = bench.office.clients.get(client_id).person, bench.settings.allow_pii
    returns = bench.office.returns.of_client(client_id)
    return Client(
        client_id=client_id,
        tax_code=person.tax_code and (person.tax_code if unmasked else mask(person.tax_code)),
        name=person.name if unmasked else None,
        declarations=[Declaration(declaration_id=each.id, year=each.year) for each in returns],
    )
