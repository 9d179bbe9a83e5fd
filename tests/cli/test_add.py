"""`bozza add`, through the real command."""

import json

import pytest

from bozza.drafts.interview import progress
from tests.support.office import final_return, office_at
from tests.support.programs import run_bozza
from tests.support.terminal import at_terminal


@pytest.fixture
def office(tmp_path):
    with office_at(tmp_path / "home") as opened:
        yield opened


def test_an_amount_is_enough_and_nothing_is_replaced(office, tmp_path):
    def add(*arguments):
        done = run_bozza("add", *arguments, "--json", BOZZA_HOME=tmp_path / "home")
        return done.returncode, json.loads(done.stdout)

    office.interview.add(final_return(office), "vet", {"amount": "300", "means": "card"}, "test")
    _, added = add("school", "amount=650")
    assert [added["draft"][cell] for cell in ("E8.1", "E8.2", "E9.1", "E9.2")] == [12, 650, 29, 300]
    assert (added["item"]["effect"], added["final"], len({each["key"] for each in added["questions"]})) == (
        -124,
        False,
        1,
    )
    _, edited = add("--edit", added["item"]["id"], "means=card")
    assert (edited["draft"], edited["final"]) == (added["draft"], True)
    _, undone = add("--undo", added["item"]["id"])
    assert (undone["item"]["effect"], undone["draft"]["E8.1"]) == (124, 29)
    status, refused = add("school", "650")
    assert (status, "amount=650" in refused["error"]["message"]) == (2, True)


def test_the_interview_at_a_prompt_can_be_left_and_resumed(office, tmp_path):
    return_id = final_return(office)
    replies = [
        ("dependants to add", "0"),
        ("land to add", ""),
        ("besides pay", "1"),
        ("What income is it", "1"),
        ("before tax", "two thousand"),
        ("is not an amount", "2.000"),
        ("withheld from it", "400"),
        ("To remove it", "0"),
        ("any to add", ""),
    ]
    status, shown = at_terminal("add", "--language", "en", replies=replies, BOZZA_HOME=tmp_path / "home")
    view = office.returns.view(return_id)
    assert (status, view.cells["D5.2"], "worse" in shown) == (0, 2000, True)
    assert [each.name for each in progress(view).open_sections] == ["property", "costs"]
