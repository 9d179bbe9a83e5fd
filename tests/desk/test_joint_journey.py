"""A couple's folder to one approved package, in Chromium."""

import re

from playwright.sync_api import expect

from bozza.approval.enrolment import Enrolment
from bozza.demo.specimens.cu import certificazione_unica
from bozza.demo.specimens.dossier import TAXPAYER as SPOUSE
from bozza.documents.files import list_folder
from bozza.i18n.formats import euros_text
from tests.desk.approving import plug_in_passkey
from tests.support.desk import assert_accessible
from tests.support.intake import receipt
from tests.support.office import EMPLOYER, TAX_CODE, work_off

expect.set_options(timeout=60_000)


def cu_of(tax_code, income, withheld):
    boxes = {1: income, 6: "365", 8: "2020-01-01", 21: withheld, 718: "1", 719: income, 721: "365", 724: "2"}
    return certificazione_unica(
        tax_code=tax_code, name="A B", employer_tax_code=EMPLOYER, employer="Alfa Srl", year=2025, boxes=boxes
    )


def click(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def test_from_a_couples_folder_to_one_approved_package(desk, browser, tmp_path):
    office, folder = desk.office, tmp_path / "papers"
    files = {
        "lui.pdf": cu_of(TAX_CODE, "42000.00", "9900.00"),
        "lei.pdf": cu_of(SPOUSE, "45000.00", "11500.00"),
        "farmacia.pdf": receipt(495, SPOUSE),
        "appunti.txt": b"Chiedere al CAF",
        "vuoto.pdf": b"",
    }
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    client = office.clients.ensure(TAX_CODE, "test")
    office.folders.take_in(folder, list_folder(folder, tmp_path / "home"), "test", client.id)
    work_off(office)
    return_id = office.returns.open(client.id, 2025)

    with desk.page(browser) as page:
        plug_in_passkey(page)
        page.goto("/account")
        page.get_by_label("Code").fill(Enrolment(office.store).first_code("anna"))
        click(page, "Enrol")

        page.goto(f"/returns/{return_id}")
        page.get_by_text("File jointly with a spouse").click()
        page.get_by_label("The spouse's tax code").fill(SPOUSE.lower())
        click(page, "Make it joint")
        assert_accessible(page)
        expect(page.locator("#result")).to_contain_text("Provisional")
        for box in page.locator("#all-what").get_by_role("checkbox").all():
            box.check()
        click(page, "The ticked ones do not matter")

        page.locator("#couple").get_by_role("link", name="Spouse").click()
        expect(page.locator("#cell-E1\\.2")).to_contain_text("500")
        expect(page.locator("#result")).to_contain_text(re.compile("Final.*no one has accepted yet: 3", re.S))
        expect(page.locator("#papers").get_by_text("not accepted")).to_have_count(3)

        click(page, "Review and approve")
        assert_accessible(page)
        expect(page.locator("#spouse-cell-C1\\.3")).to_contain_text("45,000")
        for box in page.locator("#pending").get_by_role("checkbox").all():
            box.check()
        click(page, "Accept the ticked papers")
        shown = page.locator("#couple header").inner_text()
        click(page, "Approve with your passkey")
        expect(page.get_by_role("status")).to_contain_text("The sign-off is recorded")

    [action] = desk.desk.actions.find()
    review = office.reviews.get(action.review_id)
    his, hers = review.snapshot.halves
    assert (action.status, action.return_id, hers.taxpayer, "E1.2" in his.draft.cells) == (
        "done",
        return_id,
        SPOUSE,
        False,
    )
    total = euros_text(abs(his.outcome + hers.outcome), "en")
    assert total in shown
    assert all(part in office.reviews.report(review, "en") for part in (total, SPOUSE, "how they are netted"))
