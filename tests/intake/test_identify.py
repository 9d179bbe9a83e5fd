import pytest

from bozza.app.wiring import build_identifier
from bozza.core.reading import Field, Reading
from bozza.store.tables.papers import FileRow
from bozza.store.values import Arrival, Person, Step
from tests.support.identity import cnic_photo
from tests.support.intake import Workflow
from tests.support.office import TAX_CODE, office_at, warm_reader

CNIC, BROTHERS_CNIC, STRANGERS_CNIC = "6110148291735", "6110148291737", "3520211122233"
IBAN, OTHER_IBAN = "PK36SCBL0000001123456702", "PK24MEZN0001230104567891"
BILAL_PHONE, MARIO_PHONE = "923001234567", "393331234567"
PEOPLE = {
    "bilal": Person(
        name="Bilal Ahmed Qureshi", identifiers=("61101-4829173-5", IBAN, "4210987-3"), contacts=("0300-1234567",)
    ),
    "usman": Person(name="Usman Ahmed Qureshi", identifiers=(BROTHERS_CNIC,)),
    "mario": Person(name="Mario Rossi", tax_code=TAX_CODE.lower(), contacts=("+39 333 123 4567",)),
    "firm": Person(name="Esempio S.r.l.", identifiers=("IT 09990050156",)),
    "lucia": Person(name="Lucía Pérez", identifiers=("1.234.567-2",)),
    "khan": Person(name="Muhammad Ali Khan"),
    "ali": Person(name="Muhammad Ali"),
    "sara": Person(name="Sara Malik", contacts=("0321 7654321",)),
    "awan": Person(name="Sara Malik Awan"),
    "zara": Person(name="Zainab Malik", contacts=("0321 7654321",)),
}


@pytest.fixture(scope="module")
def practice():
    with office_at() as office:
        yield office, {office.clients.add(person, "test").id: name for name, person in PEOPLE.items()}


def paper(kind, **values):
    """A value that ends in a question mark is not sure."""
    fields = {name: Field(value=value.rstrip("?"), sure=not value.endswith("?")) for name, value in values.items()}
    return Reading(kind=kind, fields=fields)


def matched(practice, reading, sender=None, handed_in=None):
    """Who is proposed, the concerns, and each candidate's reasons in order."""
    office, names = practice
    client_id = next((key for key, name in names.items() if name == handed_in), None)
    with office.store.reading() as session:
        identifier, file = build_identifier(office), FileRow(arrival=Arrival(name="a", sender=sender))
        file.client_id = client_id
        match = identifier.match(session, identifier.confirmed(session, reading), file)
    ranked = [(names[each.client_id], *each.reasons) for each in match.candidates]
    return names.get(match.client_id), match.concerns, ranked


@pytest.mark.parametrize(
    ("reading", "sender", "expected"),
    [
        (paper("it.cu", tax_code=TAX_CODE), MARIO_PHONE, ("mario", "identifier", "sender")),
        (paper("it.cu", tax_code=TAX_CODE + "?"), None, ("mario", "unsure_identifier")),
        (paper("it.fatturapa", buyer_vat="09990050156"), None, ("firm", "identifier")),
        (paper("receipt"), BILAL_PHONE, ("bilal", "sender")),
        (paper("uy.cedula", cedula="12345672", name="PEREZ LUCIA"), None, ("lucia", "identifier", "name")),
        (paper("pk.cnic", cnic=CNIC + "?", name="BILAL AHMAD QURESHI"), "10", ("bilal", "identifier", "name")),
        (paper("pk.bank_statement", iban=IBAN), None, ("bilal", "identifier")),
        (paper("pk.bank_statement", iban=OTHER_IBAN, name="Mr Bilal Qureshi Ahmed"), None, ("bilal", "name")),
        (paper("pk.tax_receipt", ntn="4210987"), None, ("bilal", "identifier")),
        (paper("pk.tax_receipt", ntn="42109873"), None, ("bilal", "identifier")),
        (paper("pk.salary_slip", cnic=STRANGERS_CNIC, name="Sara Malik"), "923217654321", ("sara", "sender", "name")),
        (paper("passport", document_number="YA1234567", name="ROSSI MARIO"), None, ("mario", "name")),
    ],
)
def test_a_clear_client_is_proposed_with_reasons(practice, reading, sender, expected):
    client, concerns, ranked = matched(practice, reading, sender)
    assert (client, concerns, ranked[0]) == (expected[0], (), expected)


@pytest.mark.parametrize(
    ("reading", "sender", "concern", "first"),
    [
        (paper("it.cu", tax_code=TAX_CODE), BILAL_PHONE, "sender_differs", "mario"),
        (paper("it.cu", tax_code="BNCLCU85M41H501Z"), MARIO_PHONE, "holder_differs", "mario"),
        (paper("pk.salary_slip", name="Maria Rossi"), MARIO_PHONE, "holder_differs", "mario"),
        (paper("pk.cnic", cnic=STRANGERS_CNIC, name="Bilal Ahmed Qureshi"), BILAL_PHONE, "holder_differs", "bilal"),
        (paper("pk.bank_statement", iban=IBAN, cnic=STRANGERS_CNIC), None, "holder_differs", "bilal"),
        (paper("pk.bank_statement", iban=OTHER_IBAN), BILAL_PHONE, "holder_differs", "bilal"),
        (paper("pk.cnic", cnic=BROTHERS_CNIC + "?", name="Bilal Ahmed Qureshi"), None, "holder_differs", "usman"),
        (paper("pk.salary_slip", name="Muhammad Ali"), None, "ambiguous", "ali"),
        (paper("pk.salary_slip", name="Muhammad Ali Khan"), None, "ambiguous", "khan"),
        (paper("pk.salary_slip", name="Sara Malik Awan"), "923217654321", "sender_differs", "sara"),
        (paper("pk.salary_slip", name="Bilal Ahmed Shah"), None, "no_client", None),
        (paper("receipt"), "10", "no_client", None),
    ],
)
def test_doubt_goes_to_a_person(practice, reading, sender, concern, first):
    client, concerns, ranked = matched(practice, reading, sender)
    assert (client, concerns, ranked[0][0] if ranked else None) == (None, (concern,), first)


def test_a_family_phone_names_everyone_who_uses_it(practice):
    client, concerns, ranked = matched(practice, paper("receipt"), "923217654321")
    assert (client, concerns, sorted(ranked)) == (None, ("ambiguous",), [("sara", "sender"), ("zara", "sender")])


def test_a_paper_handed_in_stays_with_that_client_but_says_if_it_is_anothers(practice):
    assert matched(practice, paper("it.cu", tax_code=TAX_CODE), handed_in="lucia")[:2] == ("lucia", ("holder_differs",))


@pytest.mark.parametrize(
    ("cnic", "name", "sure"),
    [
        (CNIC, "Bilal Qureshi", True),
        (CNIC, None, True),
        (BROTHERS_CNIC, "Bilal Ahmed Qureshi", False),
        (STRANGERS_CNIC, "Bilal Ahmed Qureshi", False),
    ],
)
def test_a_clients_own_cnic_is_confirmed(practice, cnic, name, sure):
    office, _ = practice
    reading = paper("pk.cnic", cnic=cnic + "?", **({"name": name} if name else {}))
    doubtful = reading.model_copy(update={"warnings": ("cnic_unconfirmed",)})
    with office.store.reading() as session:
        confirmed = build_identifier(office).confirmed(session, doubtful)
    assert (confirmed.fields["cnic"].sure, confirmed.warnings) == (sure, () if sure else ("cnic_unconfirmed",))


def test_the_exact_name_is_found_among_many_namesakes(office):
    with office.store.writing() as session:
        people = [Person(name=f"Muhammad Ali {a}{b}") for a in "bcdfghjk" for b in "aeiouylm"] + [PEOPLE["ali"]]
        names = {office.clients.add_in(session, person).id: person.name for person in people}
    client, concerns, ranked = matched((office, names), paper("pk.salary_slip", name="ALI MUHAMMAD"))
    assert (client, concerns, ranked[0]) == (None, ("ambiguous",), ("Muhammad Ali", "name"))


def test_a_photographed_cnic_becomes_sure_once_its_holder_is_a_client(tmp_path):
    with office_at(tmp_path / "home") as office:
        flow = Workflow(office, warm_reader())
        first = flow.propose(cnic_photo("61101-4829173-5", PEOPLE["bilal"].name, back=False), name="card.jpg")
        assert (first.match.concerns, flow.paper(first).reading.fields["cnic"].sure) == (("no_client",), False)
        client = office.clients.add(PEOPLE["bilal"], "test")
        flow.decisions.send_back(first.id, first.version, "anna", Step.IDENTIFY)
        second = flow.finish()
        assert (second.match.client_id, second.match.candidates[0].reasons) == (client.id, ("identifier", "name"))
        assert flow.paper(second).reading.fields["cnic"].sure
