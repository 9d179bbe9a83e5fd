"""The draft follows the folder, and whatever lies in it is accounted for."""

import os
import shutil

import pypdfium2 as pdfium
import pytest

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import Reading
from bozza.documents.files import list_folder
from bozza.i18n import Text
from bozza.store.tables.papers import PaperRow
from tests.support.containers import pdf_holding
from tests.support.intake import receipt
from tests.support.office import accept_all, office_at, pending_proposals, settle, start_return, warm_reader
from tests.support.papers import pdf_of, rows_of
from tests.support.pki import shared_pki
from tests.support.signed import cades


@pytest.fixture
def office(tmp_path):
    with office_at(tmp_path / "home") as opened:
        yield opened


class Folder:
    """Receipt number n is for 5 + n euros."""

    def __init__(self, flow, path):
        self.flow, self.office, self.path = flow, flow.office, path
        self.return_id = start_return(flow.office)
        settle(flow.office, self.return_id)
        self.put("a.pdf", receipt(95))
        self.put("b.pdf", receipt(195))

    def put(self, name, data):
        (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        (self.path / name).write_bytes(data)

    def prepare(self):
        """The health costs, and the topics of the questions about papers."""
        client_id, listing = self.view.client_id, list_folder(self.path, self.path / "home")
        batch = self.office.folders.take_in(self.path, listing, "test", client_id)
        self.flow.worker().drain()
        self.office.folders.follow(batch, [client_id], 2025, "test")
        return self.state

    @property
    def view(self):
        return self.office.returns.view(self.return_id)

    @property
    def state(self):
        view = self.view
        return view.cells.get("E1.2"), sorted(each.key.rpartition(".")[2] for each in view.questions if each.papers)

    def answer(self, topic, value):
        self.office.returns.answer_all(self.return_id, self.view.keys_about(topic), value, "test")

    def store_instead(self, name, reading):
        [record] = [
            each for each in self.office.papers.of_client(self.view.client_id) if each.file.arrival.name == name
        ]
        with self.office.store.writing() as session:
            row = session.get(PaperRow, record.paper.id)
            row.reading = reading(row.reading)
            row.kind = row.reading.kind
        self.office.returns.refresh(self.return_id)


@pytest.fixture
def folder(flow, tmp_path):
    folder = Folder(flow, tmp_path / "papers")
    assert folder.prepare() == (300, [])
    return folder


@pytest.mark.parametrize("accepted", [False, True])
def test_a_file_taken_out_stops_counting_is_asked_about_once_and_counts_when_it_is_back(folder, accepted):
    if accepted:
        accept_all(folder.office)
    (folder.path / "b.pdf").unlink()
    assert folder.prepare() == (100, ["removed"])
    folder.answer("removed", "yes")
    assert folder.prepare() == (100, [])
    folder.put("b.pdf", receipt(195))
    assert folder.prepare() == (300, [])


def test_the_person_may_keep_it(folder):
    (folder.path / "b.pdf").unlink()
    folder.prepare()
    folder.answer("removed", "no")
    assert folder.prepare() == (300, [])


@pytest.mark.parametrize("move", [None, shutil.move, shutil.copytree])
def test_a_file_changed_in_place_counts_as_it_is_now_also_in_a_renamed_folder(folder, move):
    if move:
        move(folder.path, folder.path.with_name("730"))
        folder.path = folder.path.with_name("730")
    folder.put("b.pdf", receipt(295))
    assert folder.prepare() == (400, ["removed"])


def test_a_second_folder_adds_to_the_first_even_once_that_is_gone(folder):
    shutil.rmtree(folder.path)
    folder.path = folder.path.with_name("more")
    folder.put("c.pdf", receipt(45))
    assert folder.prepare() == (350, [])


def test_a_renamed_file_is_not_read_again(folder):
    (folder.path / "b.pdf").rename(folder.path / "farmacia.pdf")
    steps = len(folder.flow.ran)
    assert (folder.prepare(), len(folder.flow.ran)) == ((300, []), steps)


def test_links_and_hidden_files_are_read_litter_is_not_and_the_rest_is_asked_about(folder, tmp_path):
    folder.put("../elsewhere/c.pdf", receipt(5))
    folder.put(".d.pdf", receipt(15))
    for litter in (".DS_Store", "._a.pdf", "Thumbs.db", "~$lettera.docx", ".Trash-1000/e.pdf"):
        folder.put(litter, receipt(995))
    for link, target in {"linked": "elsewhere", "round": "papers"}.items():
        (folder.path / link).symlink_to(tmp_path / target)
    assert folder.prepare() == (330, [])

    folder.put(".hidden/f.pdf", receipt(25))
    folder.put("empty.pdf", b"")
    folder.put("empty too.pdf", b"")
    (folder.path / "dangling.pdf").symlink_to("nowhere")
    (folder.path / "up").symlink_to(tmp_path)
    assert folder.prepare() == (330, ["what"] * 5)
    folder.answer("what", "nothing")
    folder.put("empty later.pdf", b"")
    assert folder.prepare() == (330, ["what"])


@pytest.mark.skipif(os.geteuid() == 0, reason="Root lists every folder.")
def test_a_folder_that_cannot_be_listed_is_listed_as_that(tmp_path):
    (tmp_path / "shut").mkdir(0)
    assert isinstance(list_folder(tmp_path, tmp_path / "home")["shut"], BozzaError)


@pytest.mark.parametrize("accepted", [False, True])
@pytest.mark.parametrize("error", [None, Problem.saying("machine_failed", Text.verbatim("MemoryError"))])
def test_what_an_older_bozza_or_a_failing_machine_did_not_read_is_read_again(folder, error, accepted):
    folder.store_instead(
        "b.pdf", lambda old: Reading(error=error, pages=old.pages, edition=old.edition if error else 0)
    )
    if accepted:
        accept_all(folder.office)
    assert folder.state == (100, ["what"])
    assert folder.prepare() == (300, [])


def test_what_a_person_said_of_an_unknown_paper_is_not_read_over(folder):
    folder.store_instead("b.pdf", lambda old: Reading(pages=old.pages))
    folder.answer("what", "nothing")
    assert folder.prepare() == (100, [])


def test_a_correction_keeps_answers_and_outranks_a_later_copy(folder):
    def unsure(old):
        return old.model_copy(update={"fields": old.fields | {"date": old.fields["date"].doubted()}})

    folder.store_instead("b.pdf", unsure)
    [key] = [question.key for question in folder.view.questions if question.papers]
    folder.office.returns.answer(folder.return_id, key, "yes", "test")
    [proposal] = [
        each for each in pending_proposals(folder.office) if folder.flow.paper(each).reading.value("total") == "200.00"
    ]
    folder.flow.decisions.correct(proposal.id, proposal.version, "anna", fields={"total": "150", "deductible": "150"})
    assert folder.state == (250, [])
    folder.put("0 copy.pdf", receipt(195))
    assert folder.prepare() == (250, [])


def test_a_paper_beside_a_signature_that_does_not_match_it_is_asked_about(folder):
    folder.put("b.pdf.p7s", cades(receipt(195), shared_pki().good, detached=True))
    assert folder.prepare() == (300, [])
    folder.put("a.pdf.p7s", cades(receipt(5), shared_pki().good, detached=True))
    assert folder.prepare() == (300, ["genuine"])
    folder.answer("genuine", "no")
    assert folder.state == (200, [])


def test_reading_again_finds_the_attachments_that_an_older_bozza_missed(folder, monkeypatch):
    reader = warm_reader()
    opened = reader.open
    folder.put("c.pdf", pdf_holding({"d.pdf": receipt(45)}, "Gentile cliente"))
    with monkeypatch.context() as older:
        older.setattr(reader, "open", lambda *given: opened(*given)[:1])
        folder.prepare()
    folder.store_instead("c.pdf", lambda old: Reading(pages=old.pages))
    assert folder.prepare() == (350, ["what"])


def test_a_return_is_not_final_while_a_file_waits_to_be_read(folder):
    assert folder.view.final
    folder.flow.receive(receipt(45), client_id=folder.view.client_id)
    assert not folder.view.final
    folder.flow.worker().drain()
    assert (folder.view.final, folder.state) == (True, (350, []))


@pytest.mark.parametrize(("page", "questions"), [("Gita, versati 85,00", ["what"]), ("Grazie e arrivederci", [])])
def test_a_page_with_an_amount_is_not_lost_behind_another_paper(folder, page, questions):
    pile = pdfium.PdfDocument(receipt(45))
    pile.import_pages(pdfium.PdfDocument(pdf_of(rows_of([page]))))
    pile.save(folder.path / "pile.pdf")
    assert folder.prepare() == (350, questions)
