"""Which return a command means."""

from sqlalchemy import select

from bozza.core.errors import UsageError
from bozza.core.identifiers import valid_number
from bozza.drafts.office import Office
from bozza.i18n import tr
from bozza.store.tables.returns import CoupleRow, ReturnRow

ACTOR = "command line"


def checked_tax_code(typed: str) -> str:
    if (code := valid_number(typed, "codice_fiscale")) is None:
        raise UsageError(
            "bad_tax_code",
            tr("{typed!r} is not a valid codice fiscale. Check it letter by letter.").format(typed=typed),
        )
    return code


def choose_return(office: Office, year: int | None, taxpayer: str | None) -> str:
    """The only return that fits. An answer given to the wrong person's return would be a wrong number."""
    query = select(ReturnRow.id)
    if year is not None:
        query = query.filter_by(year=year)
    if taxpayer:
        client = office.clients.with_tax_code(checked_tax_code(taxpayer))
        query = query.filter_by(client_id=client and client.id)
    else:
        query = query.where(ReturnRow.id.not_in(select(CoupleRow.spouse_return_id)))
    with office.store.reading() as session:
        fitting = session.scalars(query.limit(2)).all()
    if not fitting:
        raise UsageError("no_return", tr("There is no such draft yet. Run `bozza prepare FOLDER --year YEAR` first."))
    if len(fitting) > 1:
        raise UsageError("several_returns", tr("The workspace holds several returns. Say which: --taxpayer, --year."))
    return fitting[0]
