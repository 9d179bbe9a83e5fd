from datetime import date

import pytest

from bozza.app.client_list import MOST_ROWS, read_client_list
from bozza.core.errors import BozzaError
from bozza.documents.tables import read_tables
from bozza.store.values import Person
from tests.support.desk import running_desk, text
from tests.support.office import TAX_CODE

MARTA = "SMPMRT85D52F205A"
MARIO = Person(name="Rossi Niccolò", tax_code=TAX_CODE, household="Rossi", contacts=("+39 333 1234567",))


def read(content, encoding="utf-8"):
    return read_client_list(read_tables(content.encode(encoding)))


def send(client, content, name="clienti.csv"):
    return text(client.send_form("/clients/import", files={"files": (name, content)}))


def everyone(desk):
    return [(each.person, desk.office.clients.get(each.id).delegation_until) for each in desk.desk.directory.search("")]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("Cognome;Nome;Codice fiscale;Nucleo;Cell.;Delega\nRossi;Niccolò;{};Rossi;{};31/01/2027", "cp1252"),
        ("Cliente\n\nC.F.,NOMINATIVO,Famiglia,Tel 1,Delega\n\n{},Rossi  Niccolò,Rossi,{},31-gen-27\n,,,,", "utf-8-sig"),
        ("Name|Tax_code|Family|Phone (home)|E-mail|Delega until\nRossi Niccolò|{}|Rossi|'{}|n/a|2027-01-31", "utf-16"),
        ("Cliente;CF;Nucleo;Tel;Delega\nRossi Niccolò;{};Rossi;{};46418", "utf-8"),
    ],
)
def test_lists_from_different_programs_give_the_same_client(content, encoding):
    found = read(content.format(TAX_CODE.lower(), *MARIO.contacts), encoding)
    assert [(each.person, each.delegation_until) for each in found.clients] == [(MARIO, date(2027, 1, 31))]
    assert not found.remarks


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (f"Rossi;{TAX_CODE}", "no heading row"),
        ("Nome;CF\n;\n", "no clients"),
        (f"Nome;CF;Delega\nA;{MARTA};01/02/2027\nB;{TAX_CODE};12/31/2027", "Row 3: “12/31/2027” has the month first"),
        ("Nome;CF\n" + "a;b\n" * (MOST_ROWS + 1), "Split it"),
    ],
    ids=["no headings", "no rows", "month first", "too long"],
)
def test_a_list_that_cannot_be_trusted_is_refused_whole(content, why):
    with pytest.raises(BozzaError, match=why):
        read(content)


def test_a_spreadsheets_arithmetic_makes_no_client_and_no_digit():
    found = read(f"Nome;CF;Tel\nRossi;{TAX_CODE};3331234567.0\nTotale;;3331234567")
    assert [each.person.contacts for each in found.clients] == [("3331234567",)]


def test_good_rows_are_taken_and_each_bad_one_is_named(desk):
    rows = f"Cliente;CF;Delega;Note\nRossi Mario;{TAX_CODE};sì;\nVerdi Ada;VRD;;\nNeri Ugo;{TAX_CODE};;\nTotale: 3;;;"
    said = send(desk.client(), rows.encode())
    assert "Added: 1. Completed: 0. Already here: 0. Rows skipped: 3." in said
    for remark in (
        "Columns not used: Note",
        "2 Rossi Mario Value skipped The delega needs its last day",
        "3 Verdi Ada Row skipped “VRD” is not a valid tax code",
        "4 Neri Ugo Row skipped This tax code already belongs to Rossi Mario",
        "5 Totale: 3 Row skipped The tax code is missing",
    ):
        assert remark in said
    assert everyone(desk) == [(Person(name="Rossi Mario", tax_code=TAX_CODE), None)]
    assert "The file is empty" in send(desk.client(), b"")


def test_a_list_only_adds_to_what_is_known(desk):
    desk.office.clients.add(MARIO, "test", date(2027, 6, 30))
    rows = f"Nome;CF;Nucleo;Tel;Email;Delega\nNICCOLO' ROSSI;{TAX_CODE};Altro;3331234567;n@rossi.it;1/1/2026".encode()
    client = desk.client()
    assert "Added: 0. Completed: 1." in send(client, rows)
    assert "Completed: 0. Already here: 1." in send(client, rows)
    completed = MARIO.model_copy(update={"contacts": ("+39 333 1234567", "n@rossi.it")})
    assert everyone(desk) == [(completed, date(2027, 6, 30))]


def test_an_export_imports_into_another_office(desk, tmp_path):
    desk.office.clients.add(MARIO, "test", date(2027, 6, 30))
    for cnic in ("6110148291735", "3520212345671"):
        desk.office.clients.add(Person(name="Bilal Qureshi", identifiers=(cnic,)), "test")
    with running_desk(tmp_path / "other") as other:
        assert "Added: 3." in send(other.client(), desk.client().get("/board.csv").content)
        assert "Already here: 3." in send(
            other.client(), desk.client(language="it").get("/board.xlsx").content, "a.xlsx"
        )
        assert set(everyone(other)) == set(everyone(desk))
