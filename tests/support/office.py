"""A workspace with papers in it, for tests of everything above intake."""

from contextlib import closing, contextmanager
from functools import cache

from sqlalchemy import select

from bozza.app.kinds import KIND_PACKAGES
from bozza.app.wiring import build_office, build_worker, open_office
from bozza.core.hashing import new_id
from bozza.core.reading import Field, Reading
from bozza.documents.reader import Reader
from bozza.documents.source import Source
from bozza.intake.decisions import Decisions
from bozza.intake.proposals import propose
from bozza.intake.sources import stow
from bozza.settings import Settings
from bozza.store.store import Store
from bozza.store.tables.papers import FileRow, PaperRow, ProposalRow
from bozza.store.values import Arrival, Match, Person

TAX_CODE = "RSSMRA80A01F205X"
EMPLOYER = "00743110157"


@contextmanager
def office_at(home=None, **settings):
    """In a real workspace at `home`, or in memory."""
    if home:
        with open_office(Settings(home=home, **settings), create=True) as office:
            yield office
    else:
        with closing(Store.in_memory()) as store:
            yield build_office(store, Settings(**settings))


def take_in(office, files, client_id=None):
    """Put `{name: bytes}` through the real workflow. Returns the papers."""
    ids = [office.inbox.receive(data, Arrival(name=name), "upload", "test", client_id) for name, data in files.items()]
    work_off(office)
    return office.papers.in_files(ids)


class _Lasting(Reader):
    def close(self):
        """Its process ends with this one."""


@cache
def warm_reader():
    """One real reader for all tests, since starting one takes longer than most of them."""
    return _Lasting(KIND_PACKAGES, 1, 300)


def worker_for(office, **options):
    return build_worker(office, Settings(max_workers=1, timeout=300), warm_reader(), **options)


def work_off(office):
    with worker_for(office) as worker:
        worker.drain()


def reading(kind, **values):
    return Reading(kind=kind, fields={name: Field(value=value, sure=True) for name, value in values.items()})


def cu(tax_code=TAX_CODE, **values):
    boxes = {"box_1": "30000.00", "box_6": "365", "box_21": "4500.00", "box_22": "450.00"}
    about = {"employer_tax_code": EMPLOYER, "tax_year": "2025", "municipality_start": "F205", "province_start": "MI"}
    return reading("it.cu", tax_code=tax_code, **(about | boxes | values))


def add_paper(office, client_id, paper, name="paper.pdf"):
    """A proposed paper with this reading, without running a reader. Returns its id."""
    data = paper.model_dump_json().encode()
    sha256 = office.store.keys.digest("test", data)
    file = FileRow(id=new_id("fi"), digest=new_id("di"), blob=office.store.vault.put(data), sha256=sha256)
    file.size, file.channel, file.arrival, file.client_id = len(data), "upload", Arrival(name=name), client_id
    source = stow(office.store.vault, file.id, Source(sha256=sha256), None)
    row = PaperRow(id=new_id("pa"), file_id=file.id, source_id=source.id, kind=paper.kind, reading=paper)
    row.fingerprint = sha256
    with office.store.writing() as session:
        for each in (file, source, row):
            session.add(each)
            session.flush()
        propose(session, row, Match(client_id=client_id), "test")
    return row.id


def start_return(office, *papers, tax_code=TAX_CODE, name="Mario Rossi"):
    """A client with these readings (a CU by default), and the id of their 2025 return."""
    client = office.clients.add(Person(name=name, tax_code=tax_code), "test")
    for paper in papers or [cu(tax_code)]:
        add_paper(office, client.id, paper)
    return office.returns.open(client.id, 2025)


def settle(office, return_id):
    """Answer every question with its suggestion or the plainest answer, which makes the return final."""
    plain = {"yes_no": "no", "percent": "0.8", "money": "0", "integer": "0"}
    while questions := office.returns.view(return_id).questions:
        first = questions[0]
        office.returns.answer(return_id, first.key, first.suggested or plain[first.type], "test")


def final_return(office, tax_code=TAX_CODE, name="Mario Rossi"):
    """One with a refund, in the 35% bracket, and with no question left."""
    return_id = start_return(office, cu(tax_code, box_1="45000.00", box_21="13000.00"), tax_code=tax_code, name=name)
    settle(office, return_id)
    return return_id


def pending_proposals(office):
    with office.store.reading() as session:
        return list(session.scalars(select(ProposalRow).filter_by(status="pending").order_by(ProposalRow.created_at)))


def accept_all(office):
    for proposal in pending_proposals(office):
        Decisions(office.store, office.kinds).accept(proposal.id, proposal.version, "test")
