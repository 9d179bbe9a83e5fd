"""In Chromium, with its virtual authenticator."""

import hashlib
import json
from zipfile import ZipFile

import pytest
from playwright.sync_api import expect

from bozza.approval.credentials import Credentials
from bozza.approval.enrolment import Enrolment
from bozza.demo.specimens import dossier
from bozza.drafts.action_kinds import ActionKind
from bozza.i18n import Text
from bozza.store.values import Person
from tests.desk.approving import PASSPHRASE, enrol_passphrase, plug_in_passkey
from tests.support.desk import assert_accessible
from tests.support.office import start_return, work_off

pytestmark = pytest.mark.usefixtures("unclear_rates")

expect.set_options(timeout=60_000)


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_from_upload_through_correction_and_acceptance_to_an_approval(desk, browser):
    office, files = desk.office, dossier.sample_dossier()
    client = office.clients.add(Person(name="Marta Esempio", tax_code=dossier.TAXPAYER), "test")
    return_id = office.returns.open(client.id, dossier.YEAR)
    names = ("cu-2026.pdf", "precompilata.pdf", "visita.pdf")
    with desk.page(browser) as page:
        recognises_owner = plug_in_passkey(page)
        page.goto("/account")
        assert_accessible(page)
        page.get_by_label("Code").fill(Enrolment(office.store).first_code("anna"))
        click(page, "Enrol")
        expect(page.locator("#recovery-code")).to_be_visible()

        page.goto("/queue")
        with page.expect_navigation():
            chosen = [{"name": name, "mimeType": "application/pdf", "buffer": files[name]} for name in names]
            page.set_input_files("input[type=file]", chosen)
        work_off(office)
        page.goto(f"/returns/{return_id}")
        page.locator("#papers").get_by_role("link", name="Certificazione Unica").click()
        page.locator("[name='field.box_21']").fill("3.783,55")
        click(page, "Accept")

        page.goto(f"/returns/{return_id}")
        expect(page.locator("#differences")).to_contain_text("3,784")
        page.locator("#cell-C9\\.1 summary").click()
        page.wait_for_function("() => document.querySelector('details[open] img').naturalWidth > 100")
        assert_accessible(page)
        click(page, "Yes")
        for about, answer in (("surcharge rate", "0,8"), ("exempt", "23.000"), ("health costs", "573,00")):
            with page.expect_navigation():
                page.get_by_role("group", name=about).get_by_label("Answer").fill(answer)
                page.keyboard.press("Enter")
        expect(page.locator("#result")).to_contain_text("Final")

        click(page, "Review and approve")
        assert_accessible(page)
        for box in page.locator("#pending").get_by_role("checkbox").all():
            box.check()
        click(page, "Accept the ticked papers")
        recognises_owner(False)
        page.get_by_role("button", name="Approve with your passkey").click()
        expect(page.get_by_role("alert")).to_contain_text("nothing happened")
        recognises_owner(True)
        click(page, "Approve with your passkey")
        expect(page.get_by_role("status")).to_contain_text("The sign-off is recorded")

        [action] = desk.desk.actions.find()
        assert (action.status, office.reviews.get(action.review_id).snapshot.draft.cells["C9.1"]) == ("done", 3784)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the dossier").click()
        with ZipFile(download.value.path()) as archive:
            [approval] = json.loads(archive.read("manifest.json"))["approvals"]
            assert approval["review_sha256"] == hashlib.sha256(archive.read("package.json")).hexdigest()
            assert (approval["approved_by"], archive.read("originals/01-cu-2026.pdf")) == ("anna", files[names[0]])


def test_a_passphrase_gives_way_to_a_passkey(desk, browser):
    enrol_passphrase(desk)
    with desk.page(browser) as page:
        plug_in_passkey(page)
        page.goto("/account")
        page.get_by_text("Move to a passkey").click()
        page.get_by_role("textbox", name="Approval passphrase").fill(PASSPHRASE)
        click(page, "Confirm")
        page.get_by_label("Name of the device").fill("Laptop")
        click(page, "Enrol")
        page.get_by_text("Add a passkey").click()
        click(page, "Confirm with your passkey")
        page.get_by_role("button", name="Enrol").click()
        expect(page.get_by_role("alert")).to_contain_text("holds a passkey of yours already")
    assert [(each.method, each.label) for each in Credentials(desk.office.store).of("anna")] == [("passkey", "Laptop")]


@pytest.mark.parametrize(
    "looks",
    [{"locale": "it-IT", "color_scheme": "dark", "viewport": {"width": 360, "height": 740}}, {}],
    ids=["phone", "desktop"],
)
def test_every_page_is_accessible_with_all_of_it_open(desk, browser, looks):
    office, actions = desk.office, desk.desk.actions
    enrol_passphrase(desk)
    return_id = start_return(office)
    office.returns.answer(return_id, "domicile.rate", "0.8", "assistant", confirmed=False)
    office.editor("session", "anna").type_in(return_id, "E1.2", "900", office.returns.view(return_id).draft.version)
    action = actions.propose(ActionKind.SUBMIT_RETURN, office.reviews.freeze(return_id, "assistant"), "assistant")
    route = "POST /PrecomWeb/api/dichiarazione/salvataggio/bozza azione=salva"
    portal_map = actions.propose_map("a" * 64, [Text(it=route, en=route)], "portal")
    paths = (
        f"/returns/{return_id}",
        f"/approvals/{action.id}",
        f"/approvals/{portal_map.id}",
        "/approvals",
        "/account",
    )
    with desk.page(browser, **looks) as page:
        for path in paths:
            assert page.goto(path).ok
            page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
            assert_accessible(page)
