"""The synthetic mode's taxpayer. Her papers exist only as readings, so no file is opened and no reader runs."""

import hashlib
from collections.abc import Mapping

from bozza.core.hashing import new_id
from bozza.core.reading import Field, Reading
from bozza.documents.source import Source
from bozza.drafts.office import Office
from bozza.intake.proposals import propose
from bozza.intake.sources import stow
from bozza.store.tables.papers import FileRow, PaperRow
from bozza.store.values import Arrival, Match, Person

_ACTOR = "synthetic"
_YEAR = 2025
_TAXPAYER = "SMPMRT85D52F205A"


def _fields(values: Mapping[str, object]) -> dict[str, Field]:
    return {name: Field(value=str(value), sure=True) for name, value in {"tax_code": _TAXPAYER, **values}.items()}


def _reading(kind: str, values: Mapping[str, object], *items: Mapping[str, object]) -> Reading:
    return Reading(kind=kind, fields=_fields(values), items=tuple(map(_fields, items)))


def _visit(day: str, amount: str) -> Reading:
    """It does not say how it was paid, which leaves a question to ask."""
    amounts = dict.fromkeys(("total", "deductible", "eligible"), amount)
    invoice = _reading("it.medical_invoice", {"issuer_vat": "09990020159", "date": day, "number": "41", **amounts})
    doubt = {"deductible": invoice.fields["deductible"].doubted()}
    return invoice.model_copy(update={"fields": invoice.fields | doubt, "warnings": ("payment_unknown",)})


def _papers() -> list[Reading]:
    """The pre-filled return knows of the pharmacy but not of the specialist. One invoice is of the wrong year."""
    job = {"employer_tax_code": "09990060155", "municipality_start": "F205", "province_start": "MI"}
    boxes = {1: "28500.00", 6: 365, 8: "2019-09-02", 21: "3683.55", 22: "398.50", 26: "66.00", 27: "162.00"}
    boxes |= {29: "68.40", 390: 2, 718: 1, 719: "28500.00", 721: 365, 724: 2}
    cells = {"C1.1": 2, "C1.2": 1, "C1.3": 28500, "C5.1": 365, "C9.1": 3684, "C10": 399, "C11": 66, "C12": 162}
    cells |= {"C13": 68, "C14.1": 2, "C14.5": 1, "C14.6": 28500, "C14.8": 365, "C14.9": 2, "E1.2": 212}
    listed = {"issuer_vat": "09990010150", "payment_date": "2025-02-11", "number": "17", "amount": "212.00"}
    return [
        _reading("it.cu", {"tax_year": _YEAR, **job, **{f"box_{number}": each for number, each in boxes.items()}}),
        _reading("it.730", {"tax_year": _YEAR, **cells}),
        _reading("it.ts_export", {"rows": 1, "total": "212.00"}, listed | {"type": "FC", "traced": "yes"}),
        _visit("2025-05-14", "380.00"),
        _visit("2024-11-20", "120.00"),
    ]


def invent_return(office: Office) -> None:
    """The draft starts from the pre-filled values, as one in the portal would, which leaves an edit to be made."""
    client = office.clients.add(Person(name="Marta Esempio", tax_code=_TAXPAYER), _ACTOR)
    for reading in _papers():
        _add_paper(office, client.id, reading)
    return_id = office.returns.open(client.id, _YEAR)
    for offer in office.returns.view(return_id).offers:
        if offer.origin == "prefilled":
            version = office.returns.view(return_id).draft.version
            office.editor(_ACTOR, _ACTOR).apply_evidence(return_id, [offer.id], version)


def _add_paper(office: Office, client_id: str, reading: Reading) -> None:
    data = reading.model_dump_json().encode()
    sha256, vault = hashlib.sha256(data).hexdigest(), office.store.vault
    file = FileRow(id=new_id("fi"), digest=sha256, blob=vault.put(data), sha256=sha256, size=len(data))
    file.channel, file.arrival, file.client_id = "upload", Arrival(name=reading.kind), client_id
    source = stow(vault, file.id, Source(sha256=sha256), None)
    paper = PaperRow(id=new_id("pa"), file_id=file.id, source_id=source.id, kind=reading.kind, reading=reading)
    paper.fingerprint = sha256
    with office.store.writing() as session:
        for row in (file, source, paper):
            session.add(row)
            session.flush()
        propose(session, paper, Match(client_id=client_id), _ACTOR)
