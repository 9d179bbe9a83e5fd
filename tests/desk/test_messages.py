"""What a client writes reaches the reviewer, and the reviewer's reason for rejecting is kept."""

from bozza.app import proposal_queue as queue
from bozza.store.values import Person
from tests.support.desk import html, text
from tests.support.office import work_off
from tests.support.whatsapp import SENDER, MetaSimulator, hand_in, whatsapp_of

CAPTION = "<b>di mio figlio</b>"


def test_texts_and_captions_are_shown_as_text(desk):
    desk.office.clients.add(Person(name="Mario Rossi", contacts=(SENDER,)), "test")
    with MetaSimulator() as sim, whatsapp_of(desk.office, sim) as channel:
        document = sim.document(b"a,b\n1,2\n", "list.csv")
        document["document"]["caption"] = CAPTION
        hand_in(desk.office, sim, document, sim.text())
        channel.incoming.fetch_next()
    work_off(desk.office)
    (item,), client = queue.pending(desk.office.store, "", 0), desk.client()
    page = client.get(address := f"/papers/{item.record.paper.id}")
    assert set(html(page).xpath("//bdi/text()")) == {CAPTION, "Buongiorno"}
    assert html(client.get("/queue")).xpath("//a[@href='/queue/messages']")
    assert all(each in text(client.get("/queue/messages")) for each in (CAPTION, "Buongiorno", "Mario Rossi"))
    client.submit(page, "/reject", rejection="wrong_year")
    assert "It is for another year" in text(client.get(address))
