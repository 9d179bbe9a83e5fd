"""The return in the window, read and written through the shipped practice map."""

import pytest
from starlette.responses import JSONResponse, Response

from bozza.connectors.portal.check import check_map
from bozza.core.errors import BozzaError
from bozza.demo.portal.agency import DELEGATOR, USER
from bozza.demo.portal.naming import RENAMED, USUAL
from bozza.drafts.provider import WriteRefused
from tests.support.portal import log_in
from tests.support.refusals import refused


def refused_unwritten(code):
    return pytest.raises(WriteRefused, check=lambda error: error.code == code)


def test_cells_are_read_and_written_and_the_portals_own_sums_are_kept_apart(practice, draft):
    before = draft.read("d")
    assert before.cells == {"C1.1": 2, "C1.2": 1, "C1.3": 28500, "C5.1": 365, "C9.1": 3550, "C10": 414, "E1.2": 310}
    assert (before.identity, before.delegation) == ("************205A", None)

    draft.write("d", "E41.1", 2023, before.version)
    after = draft.read("d")
    assert (after.cells, after.computed) == (before.cells | {"E41.1": 2023}, {"E41.8": 3})
    assert (after.version, after.login) == (before.version + 1, before.login)
    with refused_unwritten("field_not_in_portal"):
        draft.write("d", "E41.8", 4, after.version)


def test_a_change_made_elsewhere_refuses_the_write_and_raises_the_version(practice, draft):
    version = draft.read("d").version
    practice.draft["E21"] = "900"
    with refused_unwritten("version_conflict"):
        draft.write("d", "E1.2", 400, version)
    assert practice.draft["E1.2"] == "310"
    assert draft.read("d").version == version + 1


def test_an_unverified_map_only_reads(practice, window, draft_in):
    draft = draft_in(window, verified=False)
    with refused_unwritten("map_unverified"):
        draft.write("d", "E1.2", 400, draft.read("d").version)


@pytest.mark.parametrize("quadri", ["E"])
def test_nothing_is_read_while_the_person_drives_and_their_turn_ends_the_login(practice, window, draft):
    login = draft.read("d").login
    assert "assistant is driving" in window.run(window.page.locator("bozza-banner").inner_text())
    window.take_back()
    assert "You are driving" in window.run(window.page.locator("bozza-banner").inner_text())
    session = draft.session()
    assert (session.state, session.identity) == ("person_driving", None)
    with refused("person_driving"):
        draft.read("d")
    with refused_unwritten("person_driving"):
        draft.write("d", "E1.2", 400, 0)
    window.hand_over()
    assert draft.read("d").login != login


@pytest.mark.parametrize("quadri", ["C"])
def test_a_delegation_is_shown_masked_and_only_its_taxpayers_return_is_read(practice, window, draft, draft_in):
    login = draft.read("d").login
    for each in practice.agency.logins.values():
        each.taxpayer = DELEGATOR
    assert draft.session().delegation == "************205W"
    with refused("wrong_taxpayer"):
        draft.read("d")
    assert draft_in(window, taxpayer=DELEGATOR).read("d").cells["C1.3"] == 19200
    with refused("wrong_taxpayer"):
        draft_in(window, taxpayer=DELEGATOR, year=2024).read("d")
    for each in practice.agency.logins.values():
        each.taxpayer = USER
    assert draft.read("d").login != login


def test_an_expired_login_asks_the_person_to_log_in_again(practice, window, draft):
    for login in practice.agency.logins.values():
        login.last_seen -= 3600
    with refused("login_expired"):
        draft.read("d")
    assert draft.session().state == "login_expired"
    window.take_back()
    log_in(window)
    window.hand_over()
    assert draft.session().state == "assistant_driving"


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        (Response(status_code=401), "login_expired"),
        (Response(status_code=500), "portal_unavailable"),
        (Response(status_code=404), "portal_changed"),
    ],
)
def test_a_page_whose_data_does_not_come_is_not_read_as_empty(practice, draft, answer, code):
    practice.answers["GET", f"{USUAL.api}/quadro/B"] = answer
    with refused(code):
        draft.read("d")


def test_text_in_a_field_is_not_passed_on(practice, draft):
    practice.draft["C1.1"] = "Ciao"
    with pytest.raises(BozzaError, match="'RC001001' holds something") as caught:
        draft.read("d")
    assert "Ciao" not in caught.value.message


def test_a_denied_request_is_named_without_its_token(practice, draft):
    practice.add_script(f"fetch('/pratica/{USER};jsessionid=segreto')")
    with pytest.raises(BozzaError, match=r"GET /pratica/\*;jsessionid=\*, which was denied"):
        draft.read("d")


def test_a_renamed_field_stops_the_reading_and_is_named(practice, draft):
    practice.rename(USUAL._replace(field=lambda cell: "reddito" if cell == "B1.1" else USUAL.field(cell)))
    with pytest.raises(BozzaError, match=r"quadro/B lacks 'RB001001'; .* adds 'reddito'"):
        draft.read("d")


def test_check_tries_every_part_and_writes_nothing(practice, window):
    practice.requests.clear()
    practice.answers["GET", practice.map.downloads["prefilled"]] = JSONResponse({}, 404)
    outcomes = {checked.part.rpartition("/")[2]: checked.error is None for checked in check_map(window)}
    assert outcomes == {"B": True, "C": True, "E": True, "prefilled": False, "health_expenses": True, "send": True}
    practice.rename(RENAMED)
    assert all(checked.error.code == "portal_changed" for checked in check_map(window))
    assert {method for method, _ in practice.requests} == {"GET"}
