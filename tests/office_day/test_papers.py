from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from bozza.app import proposal_queue as queue
from bozza.core.reading import Field
from bozza.demo.specimens.expenses import fatturapa, vet_receipt
from bozza.store.values import Arrival
from tests.office_day.steps import add_client, press, says
from tests.support.desk import assert_accessible
from tests.support.office import add_paper, reading, worker_for
from tests.support.pki import shared_pki
from tests.support.signed import cades


@pytest.fixture(scope="module")
def worker(desk):
    with worker_for(desk.office) as built:
        yield built


@pytest.fixture
def hand_in(desk, worker):
    def hand_in(content, name="paper.pdf", client_id=None):
        file_id = desk.office.inbox.receive(content, Arrival(name=name), "upload", "test", client_id)
        worker.drain()
        return desk.office.papers.in_files([file_id])[0].paper

    return hand_in


def vet(client, amount):
    return vet_receipt(client.person.tax_code, date(2025, 7, 3), Decimal(amount))


def test_a_chosen_client_is_warned_about_and_kept_and_spoils_no_match(desk, page, worker, hand_in):
    son, father = add_client(desk, "Conti Leo"), add_client(desk, "Conti Nino")
    page.goto(f"/papers/{hand_in(vet(son, 100)).id}")
    page.get_by_label("Search for a client").fill("conti nino")
    press(page, "Accept")
    assert "bears someone else's tax code, not that of Conti Nino" in says(page, ".reason")
    page.get_by_label("Yes, it goes to this client").check()
    page.get_by_label("Date", exact=True).fill("4/7/2025")
    page.get_by_text("It is another kind of paper").click()
    page.get_by_label("Kind of paper").select_option("receipt")
    press(page, "Read it as this kind")
    worker.drain()
    page.reload()
    expect(page.get_by_label("Date", exact=True)).to_have_value("04/07/2025")
    address = page.url
    page.get_by_text("Send back, or reject").click()
    press(page, "Send back")
    worker.drain()
    page.goto(address)
    press(page, "Accept")
    assert [len(desk.office.papers.of_client(each.id)) for each in (son, father)] == [0, 1]

    filed = queue.item(desk.office.store, hand_in(vet(son, 110)).id).proposal
    desk.desk.decisions.accept(filed.id, filed.version, "anna", client_id=father.id)
    assert hand_in(vet(son, 120)).client_id == son.id


def test_a_rejected_paper_is_found_and_can_be_handed_in_again(desk, page, hand_in):
    client = add_client(desk, "Fabbri Ida")
    paper = hand_in(content := vet(client, 50), "rejected.pdf")
    page.goto(f"/papers/{paper.id}")
    press(page, "Reject")
    page.goto("/queue")
    page.get_by_role("link", name="Rejected").click()
    expect(page.locator("#queue")).to_contain_text("rejected.pdf")
    with page.expect_navigation():
        page.set_input_files("[type=file]", {"name": "rejected.pdf", "mimeType": "", "buffer": content})
    assert queue.item(desk.office.store, paper.id).pending


def test_copies_are_flagged_and_accepting_many_is_undone(desk, page, hand_in):
    one, other = add_client(desk, "Galli Ivo"), add_client(desk, "Galli Ines")
    copy, shared = vet(one, 60), vet(one, 70)
    for content, name, client in (
        (copy, "a.pdf", one),
        (copy, "b.pdf", one),
        (shared, "c.pdf", one),
        (shared, "c.pdf", other),
    ):
        hand_in(content, name, client.id)
    page.goto(f"/queue?client={one.id}")
    rows = [" ".join(each.split()) for each in page.locator("#queue tbody tr").all_inner_texts()]
    assert [("A copy" in row, "also another client's" in row) for row in rows] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    page.get_by_label("Select all").check()
    press(page, "Accept the selected")
    assert queue.count(desk.office.store, one.id) == 1
    press(page, "Undo")
    assert queue.count(desk.office.store, one.id) == 3


def test_a_bad_signature_is_the_first_thing_on_the_page(desk, page, hand_in):
    invoice = fatturapa(add_client(desk, "Longo Tea").person.tax_code, date(2025, 3, 1), Decimal(100))
    # Signing runs an event loop, and this thread has the browser's.
    with ThreadPoolExecutor(1) as thread:
        signed = thread.submit(lambda: cades(invoice, shared_pki().good)).result()
    forged = signed.replace(b"Esempio S.r.l.", b"Esempio S.p.A.")
    page.goto(f"/papers/{hand_in(forged, 'forged.xml.p7m').id}")
    expect(page.get_by_text("Invalid signature")).to_be_in_viewport()


def test_a_corrected_line_reaches_the_return(desk, page):
    client = add_client(desk, "Marino Gino")
    paper = reading(
        "it.pharmacy_receipt", tax_code=client.person.tax_code, date="2025-02-11", total="500.00", payment="traceable"
    )
    lines = ({"class": "medicine", "amount": "300.00"}, {"class": "other", "amount": "200.00"})
    items = tuple({name: Field(value=value, sure=True) for name, value in line.items()} for line in lines)
    paper_id = add_paper(desk.office, client.id, paper.model_copy(update={"items": items}))
    page.goto(f"/papers/{paper_id}")
    press(page, "Correct 2")
    assert_accessible(page)
    line = page.locator("#line")
    line.get_by_label("Class").select_option("device")
    line.get_by_label("Amount").fill("2oo")
    press(page, "Save")
    expect(line.locator(".reason")).to_be_visible()
    line.get_by_label("Amount").fill("200,00")
    press(page, "Accept")
    assert desk.office.returns.view(desk.office.returns.open(client.id, 2025)).cells["E1.2"] == 500
    page.goto("/activity?actor=anna")
    assert "Return started 2025 Marino Gino" in says(page, "table")
    assert "Changed: Lines read" in says(page, "table")
