"""A throwaway office of invented clients, whose specimen papers go through the real workflow."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from decimal import Decimal
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread
from typing import NamedTuple

from stdnum.it.codicefiscale import calc_check_digit

from bozza.app import proposal_queue as queue
from bozza.app.operators import Operators
from bozza.app.wiring import open_office
from bozza.approval.approvals import Approvals
from bozza.approval.enrolment import Enrolment
from bozza.approval.execution import SignOff, execute
from bozza.core.errors import BozzaError
from bozza.demo.specimens import cu, dossier, expenses, family
from bozza.drafts.action_kinds import ActionKind
from bozza.drafts.actions import Actions
from bozza.drafts.office import Office
from bozza.intake.decisions import Decisions
from bozza.settings import Settings
from bozza.store.values import Arrival, Person

_OPERATOR = "demo"
_YEAR = dossier.YEAR
_EMPLOYER = "09990060155"
_PAPERS_EACH = 3
_LOOK_SECONDS = 0.2
_PLAINEST = {"yes_no": "no", "percent": "0.8", "money": "0", "integer": "0"}


class _Stage(IntEnum):
    """How far the office has got with someone."""

    LISTED = 0
    BEGUN = 1
    READ = 2
    FILED = 3
    PROPOSED = 4
    SIGNED_OFF = 5


class _Client(NamedTuple):
    """`stem` is a tax code without its check letter. `owed` is by how much the employer withheld too little."""

    name: str
    stem: str
    household: str
    stage: _Stage
    pay: int = 0
    owed: int = 0

    @property
    def tax_code(self) -> str:
        return self.stem + calc_check_digit(self.stem)


_CLIENTS = (
    _Client("Abbozzo Chiara", "BBZCHR91B47F205", "", _Stage.SIGNED_OFF, 43500),
    _Client("Campione Giulia", "CMPGLI79M55F205", "Campione", _Stage.PROPOSED, 47200),
    _Client("Campione Paolo", "CMPPLA76C12F205", "Campione", _Stage.FILED, 52400),
    _Client("Della Prova Niccolò", "DLLNCL88S21F205", "", _Stage.READ, 44100),
    _Client("Facsimile Elena", "FCSLNE68R60F205", "Facsimile", _Stage.FILED, 58300),
    _Client("Facsimile Davide", "FCSDVD99L03F205", "Facsimile", _Stage.BEGUN),
    _Client("Fittizio Aldo", "FTTLDA61E09F205", "", _Stage.FILED, 66800, owed=940),
    _Client("Ipotesi Lorenzo", "PTSLNZ83T18F205", "", _Stage.SIGNED_OFF, 49900, owed=410),
    _Client("Modello Sara", "MDLSRA94H63F205", "", _Stage.LISTED),
    _Client("Provino Irene", "PRVRNI72P44F205", "", _Stage.READ, 45600),
    _Client("Schizzo Tommaso", "SCHTMS90A27F205", "", _Stage.LISTED),
)
_STRANGER = _Client("", "GNTNNA90A41F205", "", _Stage.LISTED)


@contextmanager
def demo_office() -> Iterator[tuple[Office, Settings, str]]:
    """With the password that both signs in and approves there. Nothing of the real workspace is used.

    Its papers are left for the desk's own worker, so that the desk opens at once and a visitor sees them arrive.
    """
    with TemporaryDirectory(prefix="bozza-demo-") as folder:
        home = Path(folder)
        settings = Settings(home=home, key_file=home / "workspace.key", database_url=None)
        with open_office(settings, create=True) as office:
            password = f"demo-{secrets.token_hex(4)}"
            operators, enrolment = Operators(office.store), Enrolment(office.store)
            operators.join(operators.invite(_OPERATOR, _OPERATOR), _OPERATOR, password)
            enrolment.enrol_passphrase(_OPERATOR, enrolment.first_code(_OPERATOR), password)
            ids = [_add(office, number, client) for number, client in enumerate(_CLIENTS, 1)]
            _todays_post(office)
            closing = Event()
            clerk = Thread(target=_work_through, args=(office, ids, password, closing))
            clerk.start()
            try:
                yield office, settings, password
            finally:
                closing.set()
                clerk.join()


def _work_through(office: Office, ids: list[str], password: str, closing: Event) -> None:
    """Take each client to their stage once their papers are read, unless the visitor gets there first."""
    for client_id, client in zip(ids, _CLIENTS, strict=True):
        if client.stage < _Stage.READ:
            continue
        while len(queue.of_client(office.store, client_id)) < _PAPERS_EACH and queue.waiting(office.store).reading:
            if closing.wait(_LOOK_SECONDS):
                return
        with suppress(BozzaError):
            _advance(office, client_id, client.stage, password)


def _hand_in(office: Office, files: dict[str, bytes], client_id: str | None = None) -> None:
    for name, content in files.items():
        office.inbox.receive(content, Arrival(name=name), "upload", _OPERATOR, client_id)


def _add(office: Office, number: int, client: _Client) -> str:
    code, surname = client.tax_code, client.name.rpartition(" ")[0].lower().replace(" ", "-")
    until = date.today() + timedelta(days=61 * number - 75) if client.stage else None
    row = office.clients.add(Person(name=client.name, tax_code=code, household=client.household), _OPERATOR, until)
    if client.stage >= _Stage.BEGUN:
        office.returns.open(row.id, _YEAR)
    if client.stage >= _Stage.READ:
        basket = [("FARMACO AIC 012745093", Decimal("9.35") * number), ("PARAFARMACO", Decimal("7.90"))]
        fee, day = Decimal(260 + 85 * (5 * number % 11)), date(_YEAR, number, 2 * number + 3)
        files = {
            f"cu-{surname}.pdf": _certificate(client),
            f"fattura-{number + 30}.pdf": expenses.medical_invoice(code, day, fee, number=str(number + 30)),
            f"farmacia-{day:%d-%m}.pdf": expenses.pharmacy_receipt(code, day, basket, number=f"0042-{number:04}"),
        }
        _hand_in(office, files)
    return row.id


def _certificate(client: _Client) -> bytes:
    """Roughly what an employer in Milan withholds from pay above 40,000 euros."""
    pay = client.pay
    gross = 6440 + 0.35 * (min(pay, 50_000) - 28_000) + 0.43 * max(pay - 50_000, 0)
    withheld = gross - 1910 * max(50_000 - pay, 0) / 22_000 - client.owed
    amounts = {1: pay, 21: withheld, 22: 390 + 0.0172 * (pay - 28_000), 26: 0.0024 * pay, 27: 0.0056 * pay}
    amounts |= {29: 0.0024 * pay, 719: pay}
    return cu.certificazione_unica(
        tax_code=client.tax_code,
        name=client.name.upper(),
        employer_tax_code=_EMPLOYER,
        employer="OFFICINE ESEMPIO S.R.L.",
        year=_YEAR,
        boxes={6: "365", 718: "1", 721: "365"} | {box: f"{amount:.2f}" for box, amount in amounts.items()},
    )


def _advance(office: Office, client_id: str, stage: _Stage, password: str) -> None:
    store, return_id = office.store, office.returns.open(client_id, _YEAR)
    for item in queue.pending(store, client_id, 0) if stage >= _Stage.FILED else ():
        Decisions(store, office.kinds).accept(item.proposal.id, item.proposal.version, _OPERATOR)
    while stage >= _Stage.FILED and (questions := office.returns.view(return_id).questions):
        first = questions[0]
        office.returns.answer(return_id, first.key, first.suggested or _PLAINEST[first.type], _OPERATOR)
    if stage >= _Stage.PROPOSED:
        action = Actions(store).propose(ActionKind.SIGN_OFF, office.reviews.freeze(return_id, _OPERATOR), _OPERATOR)
    if stage >= _Stage.SIGNED_OFF:
        approvals = Approvals(store, office.reviews)
        ticket = approvals.challenge(action.id, action.sha256, _OPERATOR, "http://localhost").ticket
        execute(store, office.reviews, approvals.approve(action.id, _OPERATOR, ticket, password), SignOff())


def _todays_post(office: Office) -> None:
    marta = office.clients.add(Person(name=dossier.NAME.title(), tax_code=dossier.TAXPAYER), _OPERATOR)
    office.returns.open(marta.id, _YEAR)
    _hand_in(office, family.family_dossier(), marta.id)
    unknown = expenses.vet_receipt(_STRANGER.tax_code, date(_YEAR, 6, 5), Decimal(183))
    in_cash = expenses.medical_invoice(_CLIENTS[3].tax_code, date(_YEAR, 11, 20), Decimal(120), cash=True, number="88")
    _hand_in(office, {"ricevuta.pdf": unknown, "visita-novembre.pdf": in_cash, "scansione.pdf": unknown[:300]})
