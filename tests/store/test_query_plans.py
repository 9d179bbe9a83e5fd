"""The embedded database keeps no statistics, so it plans a query for three papers as it would for a million."""

from sqlalchemy import event

from bozza.app.proposal_queue import of_client
from tests.support.office import accept_all, office_at, start_return, take_in
from tests.support.records import MARIO, receipt


def test_one_clients_work_does_not_go_through_everyones_papers(tmp_path):
    with office_at(tmp_path) as office:
        return_id, run = start_return(office), {}
        client_id = office.clients.of_return(return_id).id
        accept_all(office)

        @event.listens_for(office.store.engine, "before_cursor_execute")
        def note(_connection, _cursor, statement, parameters, *_):
            if statement.startswith("SELECT") and "papers" in statement:
                run[statement] = parameters

        take_in(office, {f"{day}.pdf": receipt(MARIO.tax_code, day) for day in range(8)})
        office.returns.refresh(return_id)
        of_client(office.store, client_id)
        with office.store.reading() as session:
            explain = session.connection().exec_driver_sql
            steps = [
                step.detail for each in list(run.items()) for step in explain(f"EXPLAIN QUERY PLAN {each[0]}", each[1])
            ]
    about_papers = [step for step in steps if " papers" in step]
    assert len(about_papers) > 5
    assert [step for step in about_papers if step.startswith("SCAN") or step.endswith("(status=?)")] == []
