from contextlib import suppress

from playwright.sync_api import expect

from bozza.approval.credentials import Credentials
from bozza.core.errors import BozzaError
from tests.office_day.steps import add_client, press, says
from tests.support.desk import PASSWORD, assert_accessible, text


def invite(page, name):
    page.goto("/colleagues")
    page.get_by_label("Colleague's name").fill(name)
    press(page, "Make the link")
    return says(page, "#invitation")


def test_an_invitation_is_withdrawn_on_the_desk_or_by_removal(desk, page):
    link = invite(page, "Carla")
    assert_accessible(page)
    assert desk.stranger().get(link).is_success
    press(page, "Withdraw the invitation")
    assert "expired or was already used" in text(desk.stranger().get(link))
    link = invite(page, "Carla")
    desk.desk.operators.remove("Carla", "terminal")
    assert "expired or was already used" in text(desk.stranger().get(link))


def test_a_colleague_from_their_invitation_to_their_removal(desk, page, browser, monkeypatch):
    # One wrong guess locks his name, and the link must unlock it.
    monkeypatch.setattr("bozza.approval.attempts._MOST_FAILURES", 1)
    with suppress(BozzaError):
        desk.desk.operators.sign_in("dario", "a wrong guess")
    link = invite(page, "dario")
    with desk.page(browser, operator=None) as his:
        his.goto(link)
        for each in his.get_by_label("password").all():
            each.fill(PASSWORD)
        with his.expect_navigation():
            his.keyboard.press("Enter")
        page.goto("/account")
        page.get_by_text("Let a colleague approve").click()
        page.get_by_label("Colleague").select_option("dario")
        press(page, "Make the code")
        his.goto("/account")
        his.get_by_label("Code", exact=True).fill(says(page, "#enrolment-code"))
        his.get_by_label("With an approval passphrase").check()
        for passphrase, answer in (
            (PASSWORD, "must differ from the password"),
            ("seven tigers, why not", "recovery code"),
        ):
            for each in his.locator("[type=password]").all():
                each.fill(passphrase)
            press(his, "Enrol")
            assert answer in says(his)
        page.goto("/colleagues")
        row = page.locator("#operators li", has_text="dario")
        row.locator("summary").click()
        press(page, "Remove", row)
        his.goto("/")
        assert ("/sign-in" in his.url, Credentials(desk.office.store).of("dario")) == (True, [])


def test_activity_names_the_fields_the_client_and_exports(desk, page):
    page.goto(f"/clients/{add_client(desk, 'Orsi Lia').id}")
    page.get_by_label("Delega until").fill("31/12/2030")
    press(page, "Save")
    page.request.get("/board.csv?q=orsi")
    page.goto("/activity")
    assert "Client list exported 2025 · Rows: 1" in says(page, "table")
    assert "Client changed Changed: Delega until Orsi Lia" in says(page, "table")


def test_changing_theme_or_language_loses_nothing(desk, browser):
    with desk.page(browser) as page:
        page.goto("/clients/new")
        page.locator("[name=name]").fill("Half typed")
        page.get_by_role("button", name="Dark").click()
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        press(page, "Italiano")
        expect(page.get_by_label("Codice fiscale")).to_be_visible()
        page.get_by_label("Codice fiscale").fill("wrong")
        press(page, "Aggiungi")
        press(page, "English")
        expect(page.get_by_label("Tax code")).to_have_value("wrong")
        expect(page.locator("[name=name]")).to_have_value("Half typed")
        expect(page.locator("html")).to_have_attribute("data-theme", "dark")
