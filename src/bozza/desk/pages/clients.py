"""Adding, importing and changing clients, and one client's papers and returns."""

from datetime import date

from fastapi import APIRouter, Response

from bozza.app import client_details as details
from bozza.app.board import board
from bozza.app.client_merge import erase_client, merge_clients, merged
from bozza.app.proposal_queue import of_client
from bozza.approval.credentials import Credentials
from bozza.approval.enrolment import Enrolment
from bozza.core.dates import parse_date
from bozza.core.errors import BozzaError
from bozza.core.identifiers import valid_number
from bozza.desk.access import SignedIn
from bozza.desk.pages import client_import
from bozza.desk.signing import signature
from bozza.desk.visit import Visit, go
from bozza.drafts.report.words import WORDS
from bozza.i18n import tr
from bozza.store.values import Person

router = APIRouter(prefix="/clients")
router.include_router(client_import.router)

_SUGGESTIONS = 12


@router.get("/suggestions")
def suggestions(v: SignedIn) -> list[str]:
    return [entry.label for entry in v.desk.directory.search(v.asked("q"), _SUGGESTIONS)]


@router.get("/new")
def new(v: SignedIn) -> Response:
    return v.page("client_new", person=_holder(v, v.asked("from")) if v.asked("from") else Person())


@router.post("/new")
def add(v: SignedIn) -> Response:
    v.again = lambda: new(v)
    client = v.desk.office.clients.add(_person(v), v.operator, _delegation(v))
    v.desk.match_again()
    return go(f"/clients/{client.id}", done="client_added")


@router.get("/{client_id}")
def show(v: SignedIn, client_id: str) -> Response:
    office, directory = v.desk.office, v.desk.directory
    client = office.clients.get(client_id)
    entry, returns = directory.entries()[client_id], office.returns.of_client(client_id)
    years = sorted({v.year, v.desk.year, *(each.year for each in returns)}, key=lambda year: (year != v.year, -year))
    usages = next((each.reconciliation.usages for each in returns if each.year == v.year), {})
    return v.page(
        "client",
        client=client,
        entry=entry,
        relatives=[each for each in directory.household(client.person.household) if each.id != client_id],
        lines={year: board(office, [entry], year)[0] for year in years},
        missing={each.year: each.reconciliation.missing for each in returns},
        left_out={paper: WORDS[each.why] for paper, each in usages.items() if each.why and not each.counts},
        other_years=[year for year in office.form.years if year not in years],
        method=Credentials(v.desk.store).method(v.operator),
        items=of_client(v.desk.store, client_id),
    )


@router.post("/{client_id}")
def change(v: SignedIn, client_id: str) -> Response:
    v.again = lambda: show(v, client_id)
    v.desk.office.clients.update(client_id, v.number("version"), _person(v, client_id), v.operator, _delegation(v))
    v.desk.match_again()
    return go(f"/clients/{client_id}", done="saved", year=v.asked("year"))


@router.post("/{client_id}/returns")
def open_return(v: SignedIn, client_id: str) -> Response:
    v.again = lambda: show(v, client_id)
    return go(f"/returns/{v.desk.office.returns.open(client_id, v.number('year'), v.operator)}")


@router.post("/{client_id}/merge")
def merge(v: SignedIn, client_id: str) -> Response:
    """Without `other` it shows what merging with the client who was typed would give."""
    v.again = lambda: show(v, client_id)
    office = v.desk.office
    if other := v.text("other"):
        kept_id = merge_clients(office, {client_id: v.number("version"), other: v.number("other_version")}, v.operator)
        v.desk.match_again()
        return go(f"/clients/{kept_id}", done="clients_merged")
    pair = office.clients.get(client_id), office.clients.get(v.desk.directory.only(v.text("client"), client_id).id)
    papers = [len(office.papers.of_client(each.id)) for each in pair]
    return v.page("client_merge", pair=pair, papers=papers, both=merged(*pair)[2])


@router.post("/{client_id}/erase")
def erase(v: SignedIn, client_id: str) -> Response:
    v.again = lambda: show(v, client_id)
    signed = signature(v, lambda: Enrolment(v.desk.store).challenge(v.operator, "erase", client_id, v.origin))
    erased = erase_client(v.desk.office, v.desk.home, client_id, v.operator, *signed)
    v.desk.imports.clear()
    return v.page("client_erased", erased=erased)


def _person(v: Visit, client_id: str | None = None) -> Person:
    person = Person(
        name=details.plain(v.text("name"), "name"),
        tax_code=details.tax_code(v.text("tax_code")),
        household=details.plain(v.text("household"), "household"),
        contacts=details.contacts(v.text("contacts")),
        identifiers=details.identifiers(v.text("identifiers")),
    )
    if not (person.name or person.tax_code):
        raise BozzaError("name_needed", tr("Give at least a name or a tax code."), "name")
    owner = v.desk.office.clients.with_tax_code(person.tax_code) if person.tax_code else None
    if owner and owner.id != client_id:
        raise BozzaError(
            "tax_code_taken",
            tr("This tax code already belongs to {name}.").format(name=owner.person.name or owner.id),
            "tax_code",
        )
    return person


def _delegation(v: Visit) -> date | None:
    try:
        return parse_date(v.text("delegation")) if v.text("delegation") else None
    except BozzaError:
        raise BozzaError(
            "bad_delegation",
            tr("The delega needs its last day, such as 31/12/2026: “{value}” is not one.").format(
                value=v.text("delegation")
            ),
            "delegation",
        ) from None


def _holder(v: Visit, paper_id: str) -> Person:
    """Whom a paper names, as a start for the form."""
    record = v.desk.office.papers.get(paper_id)
    reading = record.paper.reading
    numbers = [reading.fields[name].value for name in v.desk.office.kinds.holders(reading) if name != "name"]
    codes = [number for number in numbers if valid_number(number, "codice_fiscale")]
    return Person(
        name=(reading.value("name") or "").title(),
        tax_code=next(iter(codes), None),
        identifiers=tuple(number for number in numbers if number not in codes),
        contacts=tuple(filter(None, [record.file.arrival.sender])),
    )
