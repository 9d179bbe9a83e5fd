"""A lease in which the taxpayer is the landlord: its rent belongs in the building's row of quadro B."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from bozza.core.money import money_text, whole_euros
from bozza.countries.it.form730.cells import place
from bozza.countries.it.law.incomes import taxed_part_of_rent
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpt
from bozza.reconcile.facts import mention
from bozza.reconcile.ledger import row_of
from bozza.rules.dossier import Choice, Usage

_SORTS = ("lease", "lease_registration")
_YEAR_DAYS = 365
_NEW = "new"
# Columns 2 (use), 5 (how much of the rent is written) and 11 (flat tax), by the answer.
_REGIMES = {"flat": (3, 3, 1), "flat_agreed": (8, 3, 1), "ordinary": (3, 1, None), "ordinary_agreed": (8, 1, None)}

_RENT = tr("You are the landlord in this lease. What is the rent of {year} for the whole property?")
_WHICH = tr("Which building is this lease for?")
_ROW = tr("The one in row {row}, whose cadastral income is €{amount}")
_ANOTHER = Choice(value=_NEW, label=tr("Another"))
_CADASTRAL = tr("What is the cadastral income of the property let?")
_REGIME = tr("How is the rent of this lease taxed?")
_OTHER_DAYS = tr(
    "The lease covers {days} days of {year}. The other days on which you held the property need another row of "
    "quadro B: enter it, or confirm that none is needed."
)
_CHOICES = (
    Choice(value="flat", label=tr("Flat tax, free rent")),
    Choice(value="flat_agreed", label=tr("Flat tax, agreed rent")),
    Choice(value="ordinary", label=tr("IRPEF, free rent")),
    Choice(value="ordinary_agreed", label=tr("IRPEF, agreed rent")),
)


class Lease(NamedTuple):
    """The papers and the rent of one lease.

    `rent` is for the `days` of the tax year on which it ran. A contract and its registration are one lease.
    """

    documents: tuple[Document, ...]
    rent: Decimal
    days: int


def leases_as_landlord(case: Case, documents: Iterable[Document]) -> list[Lease]:
    found: dict[object, Lease] = {}
    for paper in documents:
        landlords = (item.value("tax_code") for item in paper.items if item.value("party") == "landlord")
        if paper.fields.value("sort") in _SORTS and case.taxpayer in landlords and (days := _days(case, paper)):
            rent = _yearly_rent(paper) * days / _YEAR_DAYS
            key = (rent, paper.fields.value("start_date")) if rent else paper.tag
            found[key] = Lease((*(found[key].documents if key in found else ()), paper), rent, days)
    return list(found.values())


def _days(case: Case, paper: Document) -> int:
    """A lease renews itself, so one whose first term has ended may still run."""
    first, last = date(case.year, 1, 1), date(case.year, 12, 31)
    start = max(date.fromisoformat(paper.fields.value("start_date") or str(first)), first)
    end = date.fromisoformat(paper.fields.value("end_date") or str(last))
    return min(max(((min(end, last) if end >= first else last) - start).days + 1, 0), _YEAR_DAYS)


def _figure(paper: Document, words: str) -> Excerpt | None:
    described = (
        (item, f"{item.value('description')} {item.value('heading')}") for item in paper.items if "amount" in item
    )
    return next((item["amount"] for item, text in described if re.search(words, text, re.IGNORECASE)), None)


def _yearly_rent(paper: Document) -> Decimal:
    if yearly := _figure(paper, r"canone.*(annu|anno)|annu.*canone"):
        return Decimal(yearly.value)
    monthly = _figure(paper, r"mensil|al mese")
    return Decimal(monthly.value) * 12 if monthly else Decimal(0)


def enter_leases(case: Case, leases: Sequence[Lease]) -> None:
    """After the buildings of last year and of a visura are in."""
    matched: set[str] = set()
    for lease in leases:
        cells = case.ledger.cells()
        rows = {
            row_of(cell): int(cells[cell]) for cell in cells if (place(cell).group, place(cell).column) == ("B1", "1")
        }
        written = {whole_euros(lease.rent * part) for part in (1, taxed_part_of_rent(case.year))}
        row = next((row for row in rows if row not in matched and cells.get(f"{row}.6") in written), None)
        matched.add(row or _enter_lease(case, lease, {row: rows[row] for row in rows if row not in matched}))
        for paper in lease.documents:
            case.usages[paper.id] = Usage(counts=True)
            case.use(paper)


def _enter_lease(case: Case, lease: Lease, rows: dict[str, int]) -> str:
    paper, papers = lease.documents[0], [each.id for each in lease.documents]
    stated = _figure(paper, "rendita")
    cells = case.ledger.cells()
    row = _NEW
    if rows:
        same = [row for row, amount in rows.items() if stated and whole_euros(Decimal(stated.value)) == amount]
        let = [row for row in rows if f"{row}.6" in cells and not stated]
        choices = [*(Choice(value=row, label=_ROW.format(row=row, amount=rows[row])) for row in rows), _ANOTHER]
        key, likely = f"{paper.tag}.building", (*same, *let, _NEW)[0]
        row = case.ask(key, _WHICH, ["B1"], papers, type="choice", choices=choices, suggested=likely).value
    if row not in rows:
        row, likely = case.ledger.new_row("B1"), stated.value if stated else "0.00"
        cadastral = case.ask(
            f"{paper.tag}.cadastral_income", _CADASTRAL, [f"{row}.1"], papers, type="money", suggested=likely
        )
        case.ledger.put(f"{row}.1", whole_euros(cadastral.amount), cadastral, mention(paper))
    wording = " ".join(item.value("description") or "" for item in paper.items).lower()
    likely = ("flat" if "cedolare" in wording else "ordinary") + "_agreed" * ("concordat" in wording)
    regime = case.ask(f"{paper.tag}.regime", _REGIME, [row], papers, type="choice", choices=_CHOICES, suggested=likely)
    text = _RENT.format(year=case.year)
    rent = case.ask(f"{paper.tag}.rent", text, [f"{row}.6"], papers, type="money", suggested=money_text(lease.rent))
    for column, code in zip(("2", "5", "11"), _REGIMES[regime.value], strict=True):
        case.ledger.clear(f"{row}.{column}")
        if code:
            case.ledger.put(f"{row}.{column}", code, regime, mention(paper))
    part = 1 if regime.value.startswith("flat") else taxed_part_of_rent(case.year)
    case.ledger.put(f"{row}.6", whole_euros(rent.amount * part), rent, mention(paper))
    if lease.days < _YEAR_DAYS:
        _split_the_year(case, row, lease.days, paper)
    return row


def _split_the_year(case: Case, row: str, days: int, paper: Document) -> None:
    case.ledger.put(f"{row}.3", days, mention(paper))
    case.ask_to_check(f"{paper.tag}.other_days", _OTHER_DAYS.format(days=days, year=case.year), ["B1"], paper.ids)
