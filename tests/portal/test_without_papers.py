"""What the portal holds stays unless a paper or a person says otherwise, and an untaught portal is still compared."""

import pytest

from bozza.assistant.settings import AssistantSettings
from bozza.assistant.toolsets.portal import PortalPage, read_portal_draft
from bozza.assistant.workbench import Workbench
from bozza.connectors.portal.service import PortalService
from bozza.demo.portal.agency import DELEGATOR, QUADRI, USER, Agency
from bozza.demo.specimens import dossier
from bozza.drafts.portal_edits import mismatches
from tests.support.office import add_paper, reading, settle
from tests.support.refusals import refused


@pytest.fixture
def quadri():
    return "CE"


def compared(workspace):
    view = workspace.office.returns.view(workspace.return_id, workspace.portal)
    return view, {each.offer.field: each for each in mismatches(workspace.office.store, view)}


def shows(window, words):
    return window.run(window.page.locator("bozza-notice", has_text=words).inner_text())


def test_the_practice_portal_holds_the_samples_prefilled_return():
    held = Agency().drafts[dossier.TAXPAYER]
    assert {cell: int(held[cell]) for quadro in QUADRI.values() for cell in quadro if cell in held} == dossier.PREFILLED


def test_having_no_paper_empties_and_lowers_nothing(practice, joined):
    office, client_id = joined.office, joined.office.clients.of_return(joined.return_id).id
    receipt = {"tax_code": USER, "date": "2025-02-11", "total": "20.00", "deductible": "20.00", "payment": "traceable"}
    add_paper(office, client_id, reading("it.pharmacy_receipt", **receipt))
    settle(office, joined.return_id)
    practice.draft["C9.1"] = "3600"
    view, unlike = compared(joined)
    assert [(unlike[cell].offer.value, unlike[cell].founded) for cell in ("C9.1", "E1.2")] == [
        (3550, True),
        (20, False),
    ]
    with refused("needs_a_paper"):
        joined.editor.apply_evidence(joined.return_id, [unlike["E1.2"].offer.id], view.draft.version)

    practice.draft.update({"C2.1": "2", "C2.3": "5000"})
    office.returns.answer(joined.return_id, "E1.2", "20", "anna")
    view, unlike = compared(joined)
    assert [unlike[cell].founded for cell in ("C2.3", "C9.1", "E1.2")] == [False, False, True]
    assert not unlike["C2.3"].offer.sure
    with refused("needs_a_paper"):
        joined.editor.apply_evidence(joined.return_id, [unlike["C2.3"].offer.id], view.draft.version)
    assert practice.requests.count(("POST", practice.naming.api)) == 0


@pytest.mark.parametrize("quadri", [""])
def test_an_untaught_portal_gives_the_open_quadro_without_a_request(practice, window, workspace):
    address = f"{practice.naming.pages}/quadro/C"
    window.take_back(address)
    window.run(window.page.get_by_role("heading", name="Quadro C").wait_for())
    assert window.run(window.page.locator("meta[name=google]").get_attribute("content")) == "notranslate"
    practice.requests.clear()
    window.hand_over()
    bench = Workbench(AssistantSettings(), lambda: workspace.office, portal=workspace.portal)
    with workspace.joined_to(window):
        read = read_portal_draft.function(bench, PortalPage(declaration_id=workspace.return_id))
        assert (read.cells["C1.3"], "E1.2" in read.cells) == (28500, False)
        assert ("C10", 414, 420) in [(each.field, each.portal, each.papers) for each in read.differences]
        with refused("portal_not_taught"):
            workspace.office.reviews.freeze(workspace.return_id, "assistant", workspace.portal)
        other = workspace.office.clients.ensure(DELEGATOR, "test").id
        with refused("wrong_taxpayer"):
            workspace.portal.seen(workspace.office.returns.open(other, 2025))
    told = PortalService(workspace.office, window, print).compare_glimpse()
    assert any("nel portale 414, dai documenti 420" in line.it for line in told)
    assert practice.requests == []
    window.take_back()
    assert window.page.url.endswith(address)


def test_a_blocked_link_and_an_expired_login_say_why(practice, window, draft):
    draft.read("d")
    window.run(window.page.get_by_role("link", name="Quadro B").click())
    assert "premi Invio" in shows(window, "Blocked")
    logins = dict(practice.agency.logins)
    practice.agency.logins.clear()
    with refused("login_expired"):
        draft.read("d")
    practice.agency.logins.update(logins)
    assert "log in again" in shows(window, "login has ended")
