"""Making one client of two records of the same person, and erasing a client from the desk."""

from pathlib import Path

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from bozza.app.client_matching import row_key
from bozza.app.erasure import erase
from bozza.approval.enrolment import Enrolment
from bozza.core.errors import BozzaError
from bozza.drafts.office import Office
from bozza.i18n import tr
from bozza.intake.client_marks import mark
from bozza.intake.clients import contact_key, detail_keys, identifier_key
from bozza.intake.erasure import Erased
from bozza.store.store import found
from bozza.store.tables import all_tables
from bozza.store.tables.clients import ClientKeyRow, ClientMarkRow, ClientRow
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.tables.returns import ReturnRow
from bozza.store.values import Person, ProposalStatus


def merged(one: ClientRow, other: ClientRow) -> tuple[ClientRow, ClientRow, Person]:
    """The record that stays, the one that goes, and the details of both. The one with a tax code stays."""
    if one.id == other.id:
        raise BozzaError("same_client", tr("Choose another client."), "client")
    if one.person.tax_code and other.person.tax_code:
        why = tr(
            "They have two different tax codes, so they are two people. If one is wrong, first remove it or "
            "erase that client."
        )
        raise BozzaError("two_people", why, "client")
    kept, gone = (other, one) if other.person.tax_code else (one, other)
    first, second = kept.person, gone.person
    contacts = {contact_key(each): each for each in (*second.contacts, *first.contacts)}
    numbers = {identifier_key(each): each for each in (*second.identifiers, *first.identifiers)}
    both = Person(
        name=first.name or second.name,
        tax_code=first.tax_code,
        household=first.household or second.household,
        contacts=tuple(contacts.values()),
        identifiers=tuple(numbers.values()),
    )
    return kept, gone, both


def merge_clients(office: Office, versions: dict[str, int], actor: str) -> str:
    """`versions` are those of the two clients as the person saw them. Returns the id of the one that stays."""
    store = office.store
    with store.writing() as session:
        rows = [found(session, ClientRow, client_id, lock=True) for client_id in versions]
        if any(row.version != versions[row.id] for row in rows):
            raise BozzaError("version_conflict", tr("Someone else changed this client. Look again, then retry."))
        kept, gone, both = merged(rows[0], rows[-1])
        years = list(session.scalars(select(ReturnRow.year).where(ReturnRow.client_id.in_(versions))))
        if len(years) != len(set(years)):
            why = tr("Both have a return for the same year, and one would be lost.")
            raise BozzaError("two_returns", why, "client")
        _hand_over(session, gone.id, kept.id)
        earlier = {*detail_keys(gone.person, gone.delegation_until), row_key(gone.person)}
        until = max(filter(None, (kept.delegation_until, gone.delegation_until)), default=None)
        session.delete(gone)
        mark(store, session, ((kept.id, key) for key in earlier))
        fields = office.clients.update_in(session, kept, both, until)
        store.audit.record(session, actor, "clients_merged", client=kept.id, merged=gone.id, fields=fields)
    return kept.id


def erase_client(office: Office, home: Path, client_id: str, operator: str, ticket: str, answer: str) -> Erased:
    """It cannot be undone, so it takes the operator's passkey or approval passphrase."""
    Enrolment(office.store).confirm(operator, "erase", client_id, ticket, answer)
    return erase(office, home, client_id, operator)


def _hand_over(session: Session, gone: str, kept: str) -> None:
    theirs = ProposalRow.paper_id.in_(select(PaperRow.id).filter_by(client_id=gone))
    for proposal in session.scalars(select(ProposalRow).where(theirs | (ProposalRow.status == ProposalStatus.PENDING))):
        match = proposal.match
        if gone in (match.client_id, *(each.client_id for each in match.candidates)):
            renamed = [
                each.model_copy(update={"client_id": kept}) if each.client_id == gone else each
                for each in match.candidates
            ]
            candidates = tuple({each.client_id: each for each in reversed(renamed)}.values())[::-1]
            chosen = kept if match.client_id == gone else match.client_id
            proposal.match = match.model_copy(update={"client_id": chosen, "candidates": candidates})
            proposal.version += 1
    session.execute(delete(ClientKeyRow).filter_by(client_id=gone))
    shared = ClientMarkRow.digest.in_(list(session.scalars(select(ClientMarkRow.digest).filter_by(client_id=kept))))
    session.execute(delete(ClientMarkRow).filter_by(client_id=gone).where(shared))
    session.execute(update(ReturnRow).filter_by(client_id=gone).values(revision=-1))
    # Following every foreign key also moves what a table added later holds.
    for table in all_tables().tables.values():
        for key in (key for key in table.foreign_keys if key.column.table is ClientRow.__table__):
            session.execute(update(table).where(key.parent == gone).values({key.parent.name: kept}))
