from datetime import date
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from bozza.app import proposal_queue as queue
from bozza.core.reading import Field
from bozza.demo.specimens.expenses import pharmacy_receipt
from bozza.store.values import Person
from tests.support.desk import PASSWORD, assert_accessible
from tests.support.office import TAX_CODE, add_paper, cu, pending_proposals, reading, start_return, take_in, worker_for

expect.set_options(timeout=120_000)

DROP = """([name, bytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def receipt(price):
    return pharmacy_receipt(TAX_CODE, date(2025, 2, 11), [("FARMACO AIC 012745093", Decimal(price))])


def press(page, key):
    with page.expect_navigation():
        page.keyboard.press(key)


def test_a_newcomer_goes_from_the_link_to_filed_papers(desk, browser):
    worker = worker_for(desk.office)
    with desk.page(browser, operator=None) as page, worker as built, built.running():
        page.goto(f"/welcome?code={desk.desk.operators.invite(None, 'terminal')}")
        assert_accessible(page)
        page.get_by_label("Your name").fill("Mario Rossi")
        for each in page.get_by_label("password").all():
            each.fill(PASSWORD)
        press(page, "Enter")
        assert_accessible(page)
        press(page, "n")
        page.get_by_label("Name", exact=True).fill("Mario Rossi")
        page.get_by_label("Tax code").fill(TAX_CODE)
        press(page, "Enter")

        with page.expect_navigation():
            page.set_input_files("[type=file]", {"name": "a.pdf", "mimeType": "", "buffer": receipt("18.60")})
        with page.expect_navigation():
            page.evaluate(DROP, ["b.pdf", list(receipt("7.00"))])
        expect(page.locator("[data-row]")).to_have_count(2)

        page.keyboard.press("j")
        press(page, "Enter")
        page.locator("rect[data-field=date]").click()
        expect(page.get_by_label("Date", exact=True)).to_be_focused()
        page.get_by_label("Date", exact=True).fill("12/2/25")
        press(page, "Control+Enter")
        press(page, "r")
        press(page, "u")
        press(page, "a")
        expect(page.locator("tbody .wide-only").get_by_text("Accepted")).to_have_count(2)
    papers = desk.office.papers.of_client(desk.office.clients.with_tax_code(TAX_CODE).id)
    assert [each.paper.reading.value("date") for each in papers] == ["2025-02-12", "2025-02-11"]


def test_searching_choosing_and_accepting_many_by_keyboard(desk, browser):
    start_return(desk.office, cu(), cu(box_1="1.00"))
    ada = desk.office.clients.add(Person(name="Ada Neri"), "test").id
    stray = add_paper(desk.office, None, reading("receipt", total="5.00"))
    with desk.page(browser) as page:
        page.goto("/")
        page.keyboard.type("/neri 2")
        expect(page.get_by_text("No client matches")).to_be_visible()
        page.keyboard.press("Backspace")
        expect(page.locator("[data-row]")).to_have_text(["Ada Neri"])
        page.keyboard.press("Escape")
        press(page, "2")
        page.keyboard.press("x")
        press(page, "a")
        expect(page.get_by_role("status")).to_contain_text("Papers accepted: 2.")

        page.goto(f"/papers/{stray}")
        page.keyboard.type("cada")
        expect(page.locator("datalist option")).to_have_count(1)
        press(page, "Enter")
        assert [each.paper_id for each in pending_proposals(desk.office)] == [stray]
        press(page, "a")
    assert desk.office.papers.get(stray).paper.client_id == ada


@pytest.mark.parametrize(
    "look",
    [
        {"viewport": {"width": 1280, "height": 800}},
        {"viewport": {"width": 360, "height": 740}, "color_scheme": "dark", "locale": "it-IT"},
    ],
    ids=["desktop", "dark phone"],
)
def test_every_page_is_accessible(desk, browser, look):
    office = desk.office
    start_return(office, name="Mario <img src=x onerror=alert(1)> Rossi")
    mario = office.clients.with_tax_code(TAX_CODE).id
    office.clients.add(Person(name="Ada Neri", household="Neri"), "test", date(2020, 1, 1))
    doubtful = cu().model_copy(update={"fields": {"box_1": Field(value="1.00", sure=False)}})
    papers = [each.paper.id for each in take_in(office, {"a.pdf": receipt("18.60"), "x" * 90: b"%PDF-1.4"})]
    papers.append(add_paper(office, mario, doubtful))
    filed = queue.pending(office.store, "", 0)[0].proposal
    desk.desk.decisions.accept(filed.id, filed.version, "anna")
    office.returns.refresh_stale()
    addresses = ["/", "/clients/new", "/clients/import", f"/clients/{mario}", "/activity", "/activity/accuracy"]
    addresses += [f"/queue?done=accepted&paper={filed.paper_id}", "/sign-in", "/nothing"]
    with desk.page(browser, **look) as page:
        for address in (*addresses, *(f"/papers/{each}" for each in (*papers, filed.paper_id))):
            assert page.goto(address).status == (404 if address == "/nothing" else 200)
            page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
            assert_accessible(page)
