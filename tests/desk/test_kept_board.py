from bozza.app.board import board
from bozza.app.directory import Directory
from bozza.app.erasure import erase
from bozza.app.kept_board import KeptBoard
from bozza.approval.approvals import Approvals
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Actions
from bozza.store.values import Person
from tests.support.office import accept_all, add_paper, cu, office_at, settle, start_return


def test_a_kept_board_follows_every_change_and_works_out_no_one_else(tmp_path, database_url, monkeypatch):
    worked_out = []

    def counting(office, clients, year):
        worked_out.extend(client.id for client in clients)
        return board(office, clients, year)

    monkeypatch.setattr("bozza.app.kept_board.FEW", 0)
    monkeypatch.setattr("bozza.app.kept_board.board", counting)
    with office_at(tmp_path, database_url=database_url) as office:
        directory, actions = Directory(office.store), Actions(office.store)
        kept, bystander = KeptBoard(office, directory), office.clients.add(Person(name="Anna Verdi"), "test").id
        kept.rows(directory.search(""), 2025)
        return_id = start_return(office)
        client, states = office.clients.of_return(return_id), set()
        for change in (
            lambda: office.returns.refresh(return_id),
            lambda: accept_all(office),
            lambda: settle(office, return_id),
            lambda: actions.propose(ActionKind.SUBMIT_RETURN, office.reviews.freeze(return_id, "a"), "a"),
            lambda: Approvals(office.store, office.reviews).decline(actions.find()[0].id, "anna"),
            lambda: add_paper(office, client.id, cu(employer_tax_code="00488410010")),
            lambda: office.clients.update(
                client.id, client.version, Person(name="A", tax_code=client.person.tax_code), "a", None
            ),
        ):
            change()
            office.returns.refresh_stale()
            rows = kept.rows(directory.search(""), 2025)
            assert rows == board(office, directory.search(""), 2025)
            states |= {row.state for row in rows}
        assert (worked_out.count(bystander), len(states) >= 4) == (1, True)
        erase(office, tmp_path, client.id, "anna")
        assert [row.client.id for row in kept.rows(directory.search(""), 2025)] == [bystander]
