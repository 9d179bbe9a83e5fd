import os

import pytest

from bozza.app.cached_form import CachedForm730
from bozza.demo.specimens.dossier import TAXPAYER
from bozza.documents.limits import FILE_BYTES
from bozza.drafts.office import Office
from bozza.intake.decisions import Decisions
from bozza.store.tables.papers import FileRow
from bozza.store.values import Person
from tests.support.assistant import assistant_in
from tests.support.intake import rows
from tests.support.office import TAX_CODE, add_paper, cu, pending_proposals, reading, start_return
from tests.support.returns import town_row, write_rates


@pytest.fixture
def root(tmp_path):
    for name in ("papers/cu.pdf", "papers/notes.txt", "papers-private/secret.pdf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "papers" / "link.pdf").symlink_to(tmp_path / "papers-private" / "secret.pdf")
    (tmp_path / "papers" / "door").symlink_to(tmp_path / "papers-private")
    return tmp_path / "papers"


def taken_in(office):
    return sorted(file.arrival.name for file in rows(office, FileRow) if file.size)


def test_without_a_root_nothing_is_opened_and_the_cure_is_named(office, root):
    with assistant_in(office) as assistant:
        assert assistant.refusal("add_documents", path=str(root / "cu.pdf")) == "no_allowed_roots"
    assert "BOZZA_ALLOWED_ROOTS" in assistant.heard[0]
    assert taken_in(office) == []


def test_roots_are_judged_on_the_resolved_path(office, root):
    outside = ["link.pdf", "door", "door/secret.pdf", "../papers-private", "../papers-private/absent.pdf", ".."]
    with assistant_in(office, allowed_roots=[root], allowed_extensions="pdf") as assistant:
        for name in outside:
            assert assistant.refusal("add_documents", path=f"{root}/{name}") == "outside_allowed_roots"
        assert assistant.refusal("add_documents", path=f"{root}/notes.txt") == "file_type_not_allowed"
        assert assistant.refusal("add_documents", path=f"{root}/absent.pdf") == "file_not_found"
        assert assistant.refusal("add_documents", path=f"{root}/\0") == "file_not_found"
        assert assistant.refusal("add_documents", path=str(root), year=1999) == "unsupported_year"
        assert taken_in(office) == []
        barred = {"outside_allowed_roots": 2, "file_type_not_allowed": 1}
        for _ in range(2):
            assert assistant.call("add_documents", path=str(root), wait_seconds=0)["problems"] == barred
    assert taken_in(office) == ["cu.pdf"]


def test_the_workspace_and_our_reports_are_no_papers_and_an_odd_file_stops_nothing(office, tmp_path):
    (tmp_path / "bozza-730-2025-X.html").write_text("a report")
    (tmp_path / "huge.pdf").touch()
    os.truncate(tmp_path / "huge.pdf", FILE_BYTES + 1)
    (tmp_path / os.fsdecode(b"caff\xe8.pdf")).write_text("named in Latin-1")
    with assistant_in(office, allowed_roots=[tmp_path], home=tmp_path / "home") as assistant:
        assert assistant.call("add_documents", path=str(tmp_path), wait_seconds=0)["problems"] == {"too_large": 1}
        assert assistant.refusal("add_documents", path=str(tmp_path / "home" / "workspace.json")) == "no_files"
    assert taken_in(office) == ["caff\\xe8.pdf"]


def test_papers_of_two_people_leave_the_choice_to_the_person(office):
    papers = [office.papers.get(add_paper(office, None, cu(code))) for code in (TAX_CODE, TAXPAYER)]
    run_id = office.inbox.bundle([paper.file.id for paper in papers])
    with assistant_in(office) as assistant:
        run = assistant.call("open_declaration", run_id=run_id, year=2025)
        assert assistant.refusal("open_declaration", year=2025) == "owner_needed"
    assert run["declaration_id"] is None
    assert {each["tax_code"] for each in run["candidates"]} == {"************205X", "************205A"}


@pytest.mark.parametrize("query", ["Mario Rossi", "ROSSI  mario", TAX_CODE.lower()])
def test_a_client_is_found_but_not_named(office, query):
    return_id = start_return(office)
    office.clients.add(Person(name="Anna Bianchi"), "test")
    with assistant_in(office) as assistant, assistant_in(office, allow_pii=True) as trusted:
        [client] = assistant.call("find_client", query=query)["clients"]
        assert (client["name"], client["declarations"][0]["declaration_id"]) == (None, return_id)
        assert trusted.call("find_client", query=query)["clients"][0]["name"] == "Mario Rossi"


def test_a_long_list_comes_in_short_pages(office):
    receipts = [reading("receipt", total=f"{number}.00") for number in range(60)]
    which, totals, cursor = {"declaration_id": start_return(office, *receipts)}, [], 0
    with assistant_in(office) as assistant:
        while cursor is not None:
            page = assistant.call("list_documents", **which, cursor=cursor)
            totals, cursor = totals + [each["total"] for each in page["documents"]], page["next_cursor"]
        assert assistant.refusal("list_documents", **which, cursor=61) == "bad_cursor"
        assert assistant.refusal("list_documents") == "one_id_needed"
    assert sorted(totals) == sorted(each.value("total") for each in receipts)
    assert max(map(len, assistant.heard)) < 8000


def test_a_proposal_files_nothing_and_the_decision_can_be_recalled(office):
    client_id = office.clients.add(Person(name="Mario Rossi"), "test").id
    filing = {"document_id": add_paper(office, None, cu()), "client_id": client_id}
    with assistant_in(office) as assistant:
        assert assistant.call("submit_filing_proposal", **filing)["status"] == "pending"
        assert office.papers.get(filing["document_id"]).paper.status == "proposed"
        assert assistant.call("recall", query="Certificazione Unica 2025")["decisions"] == []
        [proposal] = pending_proposals(office)
        Decisions(office.store, office.kinds, [office.memory.remember]).accept(proposal.id, proposal.version, "test")
        [decision] = assistant.call("recall", query="Certificazione Unica 2025", client_id=client_id)["decisions"]
        assert (decision["document_id"], decision["decision"]) == (filing["document_id"], "accepted")
        assert assistant.refusal("submit_filing_proposal", **filing) == "already_decided"


def test_a_running_server_sees_new_rates_and_new_papers(office, tmp_path):
    office = Office(office.store, office.kinds, CachedForm730([rates := tmp_path / "rates"]))
    which = {"declaration_id": start_return(office)}
    with assistant_in(office) as assistant:
        draft = assistant.call("get_declaration_draft", **which)
        assert draft["lines"]["municipal_surtax"] == 240
        rates.mkdir()
        write_rates(rates, 2025, town_row("F205", "MILANO", "MI", (",5", "Aliquota unica")))
        assert assistant.call("get_declaration_draft", **which)["lines"]["municipal_surtax"] == 150
        add_paper(office, draft["client_id"], cu(employer_tax_code="09990060155", box_1="1000.00"))
        assert assistant.call("get_declaration_draft", **which)["lines"]["total_income"] == 31000
