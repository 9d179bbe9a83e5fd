import os

from playwright.sync_api import expect

from bozza.store.values import Arrival
from tests.desk.approving import said
from tests.support.desk import assert_accessible, html, text
from tests.support.dossiers import tax_code
from tests.support.office import cu, settle, start_return, work_off

CHILDREN = {"Matteo": tax_code("RSSMTT15C03F205"), "Sofia": tax_code("RSSSFO12D44F205")}


def test_a_person_who_knows_no_row_adds_school_rent_and_a_flat_and_undoes_each(desk, browser):
    """Set SCREENSHOTS to a folder to keep the pictures."""
    return_id = start_return(desk.office, cu(box_1="24000.00", box_21="3900.00"))
    settle(desk.office, return_id)
    start = desk.office.returns.view(return_id)
    refund = -start.computation.lines["outcome"].value

    def look(name):
        assert_accessible(page)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}.png", full_page=True)

    def add(topic, typed, chosen, picture=None):
        page.locator(".offers").get_by_role("link", name=topic).click()
        for label in chosen:
            page.get_by_role("radio", name=label, exact=True).first.check()
        for label, value in typed.items():
            page.get_by_label(label).fill(value)
        if picture:
            look(picture)
        page.get_by_role("button", name="Salva").click()

    def shows(amount):
        expect(page.locator("#result h2")).to_contain_text("Rimborso" if amount > 0 else "pagare", ignore_case=True)
        expect(page.locator("#result .figure")).to_have_text(f"{abs(amount):,} €".replace(",", "."))

    with desk.page(browser, locale="it-IT", viewport={"width": 390, "height": 844}, device_scale_factor=2) as page:
        page.goto(f"/returns/{return_id}")
        page.get_by_role("link", name="Vai all'intervista").click()
        for name, code in CHILDREN.items():
            typed = {"Come si chiama": name, "codice fiscale": code, "percentuale": "100"}
            add("Familiare a carico", typed, ["Un figlio o una figlia"])
        page.locator("#family").get_by_role("button", name="No, nient'altro").click()
        expect(page.get_by_role("link", name="Asilo nido")).to_be_hidden()

        # 19% of 650, then of the cap of 1,000 more; then the tenant's 150. An unlet flat pays IMU instead.
        add("Scuola", {"Quanto hai pagato": "650"}, ["Matteo", "Bonifico"], "school")
        expect(page.locator("#effect")).to_have_text("Il risultato migliora di 124 €.")
        add("Scuola", {"Quanto hai pagato": "1.200,00"}, ["Sofia", "Carta o bancomat"])
        shows(refund + 314)
        add("Affitto di casa", {"affitto di un anno": "7200"}, ["Sì", "A canone libero (4+4)"])
        shows(refund + 314 + 150)
        look("overview")
        page.locator("#costs").get_by_role("button", name="No, nient'altro").click()
        add("Casa o appartamento", {"rendita catastale": "480"}, ["È una seconda casa, non affittata", "No"], "home")
        shows(refund + 314 + 150)
        page.get_by_role("link", name="Modifica Casa o appartamento").click()
        page.get_by_label("L'ho affittata a canone libero").check()
        page.get_by_label("affitto del 2025").fill("3000")
        page.get_by_role("radio", name="Sì").first.check()
        page.get_by_role("button", name="Salva").click()
        view = desk.office.returns.view(return_id)
        assert (view.computation.lines["flat_tax"].value, view.final) == (630, True)  # 21% of 3,000
        shows(-view.computation.lines["outcome"].value)

        page.goto(f"/returns/{return_id}")
        expect(page.locator("#expenses")).to_contain_text("Scuola, Matteo")
        look("return")
        page.get_by_role("button", name="Rivedi e approva").click()
        expect(page.locator("#interview")).to_contain_text("Case e terreni")
        look("review")
        page.get_by_role("button", name="Non ho altro da aggiungere").click()
        expect(page.locator("#interview, #outdated")).to_have_count(0)

        page.goto(f"/returns/{return_id}/interview")
        for item, left in (("Casa", 464), ("Affitto", 314), ("Scuola, Sofia", 124), ("Scuola, Matteo", 0)):
            page.get_by_role("button", name=f"Togli {item}").click()
            shows(refund + left)
    cells = desk.office.returns.view(return_id).cells
    assert {cell: value for cell, value in cells.items() if not cell.startswith("FAM")} == start.cells


def test_a_mistake_keeps_what_was_typed_and_a_form_sent_twice_adds_once(desk):
    return_id, anna = start_return(desk.office), desk.client()
    form = anna.get(f"/returns/{return_id}/interview/school")
    page = anna.submit(form, "/school", **{"fact.amount": "sixty", "fact.name": "<b>Lia"})
    assert html(page).xpath("//input[@aria-invalid]/@name") == ["fact.amount"]
    assert html(page).xpath("//input[@name='fact.name']/@value") == ["<b>Lia"]
    for _ in range(2):
        page = anna.submit(form, "/school", **{"fact.amount": "600", "fact.name": "<b>Lia"})
    assert (len(desk.office.returns.view(return_id).answers), "School, <b>Lia" in text(page)) == (1, True)


def test_a_word_in_place_of_a_cell_leads_to_its_form(desk):
    return_id = start_return(desk.office)
    page = desk.client().send_form(f"/returns/{return_id}/cells/new", new_field="Affitto", new_value="")
    assert page.url.path == f"/returns/{return_id}/interview/rent"


def test_an_edited_cell_says_what_it_replaced_and_goes_back_step_by_step_or_to_the_papers(desk):
    return_id, anna = start_return(desk.office), desk.client()

    def held():
        return desk.office.returns.view(return_id).cells["C1.3"]

    def press(page, word):
        [form] = html(page).xpath("//*[@id='history']//form[button[starts-with(., $word)]]", word=word)
        return anna.post(form.action, data=dict(form.form_values()))

    page = anna.get(f"/returns/{return_id}")
    for value in ("31000", "32000", "33000"):
        page = anna.submit(page, "/cells/new", new_field="C1.3", new_value=value)
    assert "32,000 → 33,000" in said(page, "replaced")
    assert "From the papers: 30,000" in said(page, "cell-C1.3")
    for word, value in (("Undo", 32000), ("Undo", 31000), ("Redo", 32000), ("Undo", 31000)):
        page = press(page, word)
        assert held() == value
    anna.submit(page, "/cells/restore")
    assert held() == 30000


def test_withdrawing_the_choice_between_an_edit_and_the_papers_asks_it_again(desk):
    office, return_id = desk.office, start_return(desk.office)
    editor = office.editor("session", "anna")
    editor.type_in(return_id, "E21", "700", office.returns.view(return_id).draft.version)
    office.interview.add(return_id, "social_contributions", {"amount": "500"}, "anna")
    [conflict] = (each for each in office.returns.view(return_id).questions if each.key.startswith("conflict"))
    for choice in ("keep", "papers"):
        assert conflict not in office.returns.answer(return_id, conflict.key, choice, "anna").view.questions
        office.returns.forget(return_id, conflict.key, "anna")
        view = office.returns.view(return_id)
        assert (conflict in view.questions, view.cells["E21"]) == (True, 700)


def test_the_page_says_that_files_are_being_read_and_follows_them(desk, browser):
    return_id = start_return(desk.office)
    client_id = desk.office.returns.view(return_id).client_id
    desk.office.inbox.receive(b"a note", Arrival(name="note.txt"), "upload", "test", client_id)
    with desk.page(browser) as page:
        page.goto(f"/returns/{return_id}")
        expect(page.get_by_text("Files being read: 1")).to_be_visible()
        work_off(desk.office)
        expect(page.get_by_text("Files being read")).to_have_count(0, timeout=60_000)
