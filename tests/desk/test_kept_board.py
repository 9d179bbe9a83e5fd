from datetime import timedelta

import pytest

from bozza.app.board import board, stage_of
from bozza.app.board_sheet import Wanted
from bozza.app.daemon import refreshing
from bozza.app.directory import Directory
from bozza.app.erasure import erase
from bozza.app.kept_board import KeptBoard
from bozza.approval.approvals import Approvals
from bozza.core.errors import BozzaError
from bozza.desk.warming import kept_warm
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Actions
from bozza.drafts.lifecycle import Stage
from bozza.store.columns import now
from bozza.store.tables.approvals import ActionRow
from bozza.store.tables.returns import ReturnRow
from bozza.store.values import Person
from tests.support.desk import running_desk, text
from tests.support.intake import until
from tests.support.office import (
    accept_all,
    add_paper,
    cu,
    final_return,
    office_at,
    settle,
    start_return,
)

WIFE = "SMPMRT85D52F205A"


@pytest.fixture(autouse=True)
def worked_out(monkeypatch):
    """Every office counts as large. Gives the clients whose rows of 2025 were worked out."""
    ids = []

    def counting(office, clients, year, **options):
        ids.extend(client.id for client in clients if year == 2025)
        return board(office, clients, year, **options)

    monkeypatch.setattr("bozza.app.kept_board.LARGE", 0)
    monkeypatch.setattr("bozza.desk.warming.LARGE", 0)
    monkeypatch.setattr("bozza.app.kept_board.board", counting)
    return ids


@pytest.fixture
def office(tmp_path, database_url):
    with office_at(tmp_path, database_url=database_url) as opened:
        yield opened


def states(kept):
    return {line.client.title: line.state for line in kept.choose(2025, Wanted()).lines}


def propose(office, return_id):
    return Actions(office.store).propose(ActionKind.SIGN_OFF, office.reviews.freeze(return_id, "a"), "a")


def second_job(office, return_id):
    client = office.clients.of_return(return_id)
    add_paper(office, client.id, cu(client.person.tax_code, employer_tax_code="00488410010"))


def couple(office, *, proposed=True):
    his, hers = final_return(office), final_return(office, WIFE, "Marta Sampieri")
    office.returns.join(his, office.clients.of_return(hers).id, "a")
    for each in (his, hers):
        settle(office, each)
    accept_all(office)
    office.returns.refresh_stale()
    if proposed:
        propose(office, his)
    return his, hers


def test_it_follows_every_change_and_works_out_no_one_else(office, tmp_path, worked_out):
    directory, actions = Directory(office.store), Actions(office.store)
    kept, bystander = KeptBoard(office, directory), office.clients.add(Person(name="Anna Verdi"), "test").id
    kept.follow()
    return_id = start_return(office)
    client, seen = office.clients.of_return(return_id), set()
    for change in (
        lambda: office.returns.refresh(return_id),
        lambda: accept_all(office),
        lambda: settle(office, return_id),
        lambda: propose(office, return_id),
        lambda: Approvals(office.store, office.reviews).decline(actions.find()[0].id, "anna"),
        lambda: second_job(office, return_id),
        lambda: office.clients.update(
            client.id, client.version, Person(name="A", tax_code=client.person.tax_code), "a", None
        ),
    ):
        change()
        office.returns.refresh_stale()
        chosen, rows = kept.choose(2025, Wanted()), board(office, directory.search(""), 2025)
        assert chosen.lines == rows
        for state in Stage:
            having = [row for row in rows if state in row.facts]
            assert (chosen.counts[state], kept.choose(2025, Wanted(state=state)).lines) == (len(having), having)
        seen |= {row.state for row in rows}
    erase(office, tmp_path, client.id, "anna")
    assert states(kept) == {"Anna Verdi": Stage.NOT_STARTED}
    assert (worked_out.count(bystander), len(seen) >= 4) == (1, True)


def test_a_figure_that_its_papers_have_outdated_is_not_ready(office):
    kept, return_id = KeptBoard(office, Directory(office.store)), final_return(office)
    accept_all(office)
    office.returns.refresh_stale()
    assert states(kept) == {"Mario Rossi": Stage.READY}
    second_job(office, return_id)
    accept_all(office)
    [line] = kept.choose(2025, Wanted()).lines
    assert (line.state, line.provisional) == (Stage.TO_CHECK, True)


def test_a_return_that_cannot_be_renewed_holds_up_no_other(office, monkeypatch):
    broken, sound = start_return(office), start_return(office, tax_code=WIFE)
    with office.store.writing() as session:
        session.get(ReturnRow, broken).year = 1999
    with pytest.raises(BozzaError):
        office.returns.refresh_stale()
    office.returns.refresh_stale()
    assert office.returns.stale() == []
    assert office.returns.of_client(office.clients.of_return(sound).id)[0].cells["C1.3"] == 30000
    monkeypatch.setattr("bozza.drafts.returns.now", lambda: now() + timedelta(minutes=2))
    assert office.returns.stale() == [broken]


@pytest.mark.parametrize(("workers", "at_desk", "goes_on"), [(1, True, True), (2, False, True), (2, True, False)])
def test_a_desk_renews_a_few_summaries_and_leaves_the_rest_to_other_workers(workers, at_desk, goes_on):
    with office_at() as office:
        start_return(office)
        for number in range(workers):
            office.workers.beat(f"wo_{number}")
        assert refreshing(office, at_desk=at_desk).work() is goes_on
        assert office.returns.stale() == []


def test_a_sign_off_is_not_counted_while_its_return_is_out_of_date(office):
    kept, return_id = KeptBoard(office, Directory(office.store)), final_return(office)
    accept_all(office)
    office.returns.refresh_stale()
    action = propose(office, return_id)
    with office.store.writing() as session:
        session.get(ActionRow, action.id).status = "done"
    assert kept.choose(2025, Wanted()).counts[Stage.SIGNED_OFF] == 1
    second_job(office, return_id)
    assert kept.choose(2025, Wanted()).counts[Stage.SIGNED_OFF] == 0


@pytest.mark.parametrize("renewed", [False, True])
def test_a_change_to_one_half_outgrows_both_with_or_without_the_worker(office, renewed):
    kept, (his, _) = KeptBoard(office, Directory(office.store)), couple(office)
    assert set(states(kept).values()) == {Stage.TO_APPROVE}
    second_job(office, his)
    if renewed:
        office.returns.refresh_stale()
    [hers] = kept.choose(2025, Wanted(text="marta")).lines
    assert Stage.TO_APPROVE not in (hers.state, *states(kept).values())


@pytest.mark.parametrize("large", [0, 500])
def test_one_spouse_is_not_ready_once_the_others_papers_have_changed(office, monkeypatch, large):
    monkeypatch.setattr("bozza.app.kept_board.LARGE", large)
    kept, (his, hers) = KeptBoard(office, Directory(office.store)), couple(office, proposed=False)
    assert set(states(kept).values()) == {Stage.READY}
    second_job(office, his)
    accept_all(office)
    assert set(states(kept).values()) == {Stage.TO_CHECK}
    assert stage_of(office, hers, 2025) is Stage.TO_CHECK


def test_an_absurd_amount_leaves_the_row_without_a_figure(office):
    start_return(office, cu(box_21="12345678901.00"))
    assert office.returns.refresh_stale() == 1
    [line] = KeptBoard(office, Directory(office.store)).choose(2025, Wanted()).lines
    assert (line.outcome, line.provisional) == (None, True)


def test_an_erasure_takes_a_former_spouses_open_proposal_along(office, tmp_path):
    directory, (his, _) = Directory(office.store), couple(office)
    kept = KeptBoard(office, directory)
    office.returns.separate(his, "a")
    kept.follow()
    erase(office, tmp_path, office.clients.of_return(his).id, "anna")
    assert kept.choose(2025, Wanted()).lines == board(office, directory.search(""), 2025)
    assert Stage.TO_APPROVE not in states(kept).values()


def test_a_large_offices_desk_starts_warm_and_keeps_up_while_no_one_looks(tmp_path, worked_out, monkeypatch):
    monkeypatch.setattr("bozza.app.kept_board._LEFT_TO_A_PAGE", 0)
    monkeypatch.setattr("bozza.desk.warming._FOLLOW_SECONDS", 0.05)
    with running_desk(tmp_path) as desk:
        return_id = start_return(desk.office)
        with kept_warm(desk.app):
            assert worked_out == [desk.office.clients.of_return(return_id).id]
            settle(desk.office, return_id)
            until(lambda: len(worked_out) > 1, 30)
            assert "To check" in text(desk.client().get("/?year=2025"))
