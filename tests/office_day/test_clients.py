from datetime import date

from playwright.sync_api import expect

from tests.office_day.steps import add_client, board_row, press, says
from tests.support.desk import assert_accessible
from tests.support.office import add_paper, cu, reading
from tests.support.people import new_tax_code

EXPIRED = date(2020, 12, 31)


def show_import(page, *rows):
    page.goto("/clients/import")
    content = "\n".join(["Cliente;Codice fiscale;N. cellulare;Data scadenza delega", *rows]).encode()
    page.set_input_files("[type=file]", {"name": "clienti.csv", "mimeType": "text/csv", "buffer": content})
    press(page, "Show what it will do")


def test_a_likely_match_is_a_question_and_nothing_happens_unseen(desk, page):
    mario, code = add_client(desk, "Bassi Mario", EXPIRED), new_tax_code()
    ada = add_client(desk, "Gialli Ada", tax_code=None)
    show_import(page, f"Bassi Maria;{mario.person.tax_code};;31/12/2099", f"Gialli Ada;{code};333 1112223;")
    assert "Nothing has been imported yet. Rows: 2. In question: 2." in says(page, "#totals")
    assert_accessible(page)
    page.locator("tr", has_text=code).get_by_label("The same person").check()
    press(page, "Import", page.locator("#totals"))
    assert "Rows: 2. Completed: 1. In question: 1." in says(page, "#totals")
    assert desk.office.clients.get(mario.id).delegation_until == EXPIRED
    assert [(each.id, each.person.tax_code) for each in desk.desk.directory.search("gialli")] == [(ada.id, code)]
    page.goto(f"/clients/{ada.id}")
    page.get_by_label("Contacts").fill("333 9998887")
    press(page, "Save")
    show_import(page, f"Gialli Ada;{code};333 1112223;")
    assert "Already here: 1." in says(page, "#totals")


def test_two_records_are_merged_and_a_client_is_erased_with_a_credential(desk, page):
    kept, twin = add_client(desk, "Viola Ugo"), add_client(desk, "Viola Ugo", tax_code=None, contacts=("u@viola.it",))
    paper = add_paper(desk.office, twin.id, reading("receipt", total="1.00"))
    page.goto(f"/clients/{twin.id}")
    page.get_by_text("They are listed twice").click()
    page.get_by_label("The other record").fill("viola")
    press(page, "Compare and merge")
    assert_accessible(page)
    press(page, "Merge")
    assert [(each.id, each.person.contacts) for each in desk.desk.directory.search("viola")] == [
        (kept.id, ("u@viola.it",))
    ]
    assert desk.office.papers.get(paper).paper.client_id == kept.id
    assert "no approval credential" in desk.client("bruno").send_form(f"/clients/{kept.id}/erase", answer="x").text
    page.get_by_text("Erase this client").click()
    press(page, "Erase for good")
    assert ("Papers: 1" in says(page), desk.desk.directory.search("viola")) == (True, [])


def test_a_return_keeps_its_tax_code_and_the_reason_is_beside_the_field(desk, page):
    client = add_client(desk, "Bruni Eva")
    desk.office.returns.open(client.id, 2025)
    page.goto(f"/clients/{client.id}")
    page.get_by_label("Tax code", exact=True).fill("")
    press(page, "Save")
    expect(page.locator(".reason")).to_be_in_viewport()
    assert "has a return" in says(page, ".reason")


def test_the_board_finds_filters_and_keeps_the_year(desk, page):
    client = add_client(desk, "De Luca Pia", EXPIRED, contacts=("338 9990002",))
    code = client.person.tax_code
    add_paper(desk.office, client.id, cu(code, tax_year="2024"))
    return_id = desk.office.returns.open(client.id, 2025)
    add_paper(desk.office, client.id, reading("unknown"))
    desk.office.returns.refresh(return_id)
    for query in (
        "%2B39 338 9990002",
        "deluca",
        "deluca&delegation=expired",
        *(f"deluca&state={s}" for s in ("missing", "questions", "to_check")),
    ):
        assert "De Luca Pia" in board_row(page, query)
    assert "31/12/2020, expired" in says(page, "#board")
    page.goto("/?q=deluca&year=2024")
    page.get_by_role("link", name="De Luca Pia").click()
    expect(page.locator("#returns h2").first).to_have_text("Income of 2024")
