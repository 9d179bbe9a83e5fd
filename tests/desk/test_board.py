import csv
import io
import zipfile
from datetime import date, timedelta

import pytest

from bozza.documents.tables import read_tables
from bozza.drafts.action_kinds import ActionKind
from bozza.store.values import Person
from tests.support.desk import html, running_desk, text
from tests.support.office import TAX_CODE, accept_all, settle, start_return

OTHER_CODE = "SMPMRT85D52F205A"


def names(page):
    return html(page).xpath("//tbody//a[@data-row]/text()")


def details(desk, client_id):
    return desk.office.clients.get(client_id).person


def test_a_row_follows_its_return(tmp_path, database_url):
    with running_desk(tmp_path / "home", database_url=database_url) as desk:
        office, client = desk.office, desk.client()

        def row():
            office.returns.refresh_stale()
            return " ".join(html(client.get("/?year=2025")).xpath("//tbody/tr")[0].text_content().split())

        return_id = start_return(office)
        assert "Open questions" in row()
        settle(office, return_id)
        assert "To check" in row()
        accept_all(office)
        outcome = office.returns.view(return_id).computation.lines["outcome"].value
        assert f"Ready €{abs(outcome):,} {'refund' if outcome < 0 else 'to pay'}" in row()
        desk.desk.actions.propose(ActionKind.SIGN_OFF, office.reviews.freeze(return_id, "anna"), "anna")
        assert "To approve" in row()
        assert "30/09/2026" in text(client.get("/?year=2025"))
        assert "Not started" in text(client.get("/?year=2024"))


def test_search_filters_order_and_pages(desk):
    add, today = desk.office.clients.add, date.today()
    add(Person(name="D'Angelo Niccolò", tax_code=TAX_CODE, household="Zeta"), "test", today)
    ada = add(Person(name="Neri Ada", household="zeta", contacts=("+39 333 123 4567",)), "test", today - timedelta(1))
    with desk.office.store.writing() as session:
        desk.office.clients.add_all_in(session, [(Person(name=f"Cliente {n:03}"), None) for n in range(100)])
    client = desk.client()
    for query in ("niccolo dangelo", "D’ANGELO", "rssmra80"):
        assert names(client.get("/", params={"q": query})) == ["D'Angelo Niccolò"]
    assert names(client.get("/?q=3331234567")) == ["Neri Ada"]
    assert names(client.get(f"/?q={ada.id}")) == ["Neri Ada"]
    assert names(client.get(f"/?q={ada.id[3:]}")) == []
    assert names(client.get("/?delegation=valid")) == ["D'Angelo Niccolò"]
    assert names(client.get("/?household=Zeta")) == ["D'Angelo Niccolò", "Neri Ada"]
    assert names(client.get("/?household=Zeta&sort=delegation")) == ["Neri Ada", "D'Angelo Niccolò"]
    assert names(client.get("/?state=ready")) == []
    assert len(names(first := client.get("/"))) == 100
    assert names(client.get("/" + html(first).xpath("//a[@rel='next']/@href")[0])) == ["D'Angelo Niccolò", "Neri Ada"]


def test_exports_keep_formulas_as_text_and_follow_the_filter(desk):
    formulas = ["=1+1", "{=1+1}", "@SUM(A1)", "+1", "-1"]
    for name in formulas:
        desk.office.clients.add(Person(name=name, household="x"), "test", date(2027, 1, 31))
    desk.office.clients.add(Person(name="Left out"), "test")
    client = desk.client(language="it")
    workbook = client.get("/board.xlsx?household=x").content
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")
    assert {(row[0], row[10]) for row in read_tables(workbook)[0].rows[1:]} == {(f, "2027-01-31") for f in formulas}
    rows = list(
        csv.reader(io.StringIO(client.get("/board.csv?household=x").content.decode("utf-8-sig")), delimiter=";")
    )
    assert {row[0] for row in rows} == {"Cliente", "'=1+1", "{=1+1}", "'@SUM(A1)", "'+1", "'-1"}


@pytest.mark.parametrize(
    ("field", "wrong", "why"),
    [
        ("tax_code", "RSSMRA80A01F205Y", "not a valid tax code"),
        ("tax_code", OTHER_CODE, "already belongs to Marta"),
        ("delegation", "31/02/2027", "needs its last day"),
        ("contacts", "a@b.it, chiamare", "neither a phone number"),
        ("identifiers", "IT60X0542811101000000123457", "not a valid number"),
    ],
)
def test_a_mistake_is_marked_and_the_form_keeps_what_was_typed(desk, field, wrong, why):
    desk.office.clients.add(Person(name="Marta", tax_code=OTHER_CODE), "test")
    typed = {
        "name": "Rossi  <b>Mario",
        "tax_code": "rss mra 80a01 f205x",
        "delegation": "31.1.27",
        "contacts": "a@b.it",
    }
    typed["identifiers"] = "IT60 X054 2811 1010 0000 0123 456"
    client = desk.client()
    refused = client.submit(client.get("/clients/new"), "/clients/new", **typed | {field: wrong})
    assert why in text(refused)
    assert [(each.name, each.value) for each in html(refused).xpath("//*[@aria-invalid]")] == [(field, wrong)]
    added = client.submit(refused, "/clients/new", **{field: typed[field]})
    assert html(added).findtext(".//h1") == "Rossi <b>Mario"
    stored = desk.office.clients.with_tax_code(TAX_CODE)
    assert (stored.delegation_until, stored.person.identifiers) == (date(2027, 1, 31), ("IT60X0542811101000000123456",))


def test_a_stale_page_cannot_overwrite_a_client_even_after_a_mistake(desk):
    client_id = desk.office.clients.add(Person(name="Mario"), "test").id
    anna, bruno, address = desk.client("anna"), desk.client("bruno"), f"/clients/{client_id}"
    stale = bruno.get(address)
    anna.submit(anna.get(address), address, household="Rossi")
    slip = bruno.submit(stale, address, name="Mario Verdi", tax_code="wrong")
    told = bruno.submit(slip, address, tax_code="")
    assert (told.status_code, "Someone made a change meanwhile" in text(told)) == (409, True)
    assert details(desk, client_id) == Person(name="Mario", household="Rossi")
    bruno.submit(told, address, name="Mario Verdi")
    assert details(desk, client_id) == Person(name="Mario Verdi", household="Rossi")


def test_a_return_needs_a_tax_code(desk):
    address, client = f"/clients/{desk.office.clients.add(Person(name='Mario'), 'test').id}", desk.client()
    refused = client.submit(client.get(address), "/returns")
    assert "needs the client's tax code" in text(refused)
    begun = client.submit(client.submit(refused, address, tax_code=TAX_CODE), "/returns")
    assert begun.url.path.startswith("/returns/")
