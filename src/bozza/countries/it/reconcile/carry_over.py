"""What last year's return hands on: property, instalments, leases, credits, and the advances that it set.

Which columns go on is in the cells' table. What stays behind is accounted for in `last_year.py`.
"""

from collections.abc import Collection
from decimal import Decimal

from bozza.countries.it.form730.cells import groups, label, place
from bozza.countries.it.form730.table import Instalments
from bozza.countries.it.law.incomes import taxed_part_of_rent
from bozza.countries.it.reconcile.returns import Row, cells_of, copy_details, copy_row, read_cell, rows_of
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, as_read

# Lines of the 730-3: advances that fell due during this tax year, and credits kept to be spent with an F24.
_ADVANCES = {"line_94": "F1.1", "line_95": "F1.2", "line_97": "F1.3", "line_100": "F1.5", "line_101": "F1.6"}
_CREDITS = {"line_501": "F3.1", "line_502": "F3.8", "line_503": "F3.11", "line_504": "F3.5"}
# What found no room in last year's tax, and the cell in which it goes on.
RESIDUES = {
    "line_130": "G9.2",
    "line_131": "G1.1",
    "line_133": "G5.4",
    "line_134": "G3.4",
    "line_149": "E33.2",
    "line_156": "G8.1",
}
# Among the groups that are renewed: the rent of a building that is let briefly.
SHORT_LETS = "short_lets"
# The column of the days, for what is owned.
_DAYS = {"A1": "4", "B1": "3"}
# These run for a number of years that the law sets, whatever happens meanwhile.
_BY_LAW = ("E56", "E58")
# Columns that count the years, and those that hold again but are not among the carried ones.
_COUNTERS = {"E14": "2", "E56": "5"}
_ALSO_HOLD = {"W1": ("10", "11", "14")}
_SHORT_LET_CODES = ("2", "3")

_DAYS_OWNED = tr(
    "For how many days of {year} did you hold the building in last year's row {row}, with the same use and "
    "share? Write 0 if you no longer had it."
)
_DAYS_OF_LAND = tr(
    "For how many days of {year} did you hold the land in last year's row {row}, with the same title and share? "
    "Write 0 if you no longer had it."
)
_RENT = tr("What is the {year} rent of the building in row {row}? Give 95% of it, or all of it under cedolare secca.")
_STILL_RENTING = tr("Last year you had the tenant's credit. Did the same lease hold in {year}, for as many days?")
_STILL_HOLDS = tr("Last year you had row {row} ({label}). Does it hold for {year} too?")
_THIS_YEARS = tr("What is {year}'s amount for {cell} ({label})?")
_ADVANCE = tr(
    "Last year's return set an advance of €{amount}, which I find on no CU and no F24. How much of it did you pay?"
)
_CREDIT = tr(
    "Last year's return left a credit of €{amount} to be spent with an F24. How much of it was not refunded to you?"
)
_UNREAD = tr(
    "I did not understand all of last year's return, or it was a joint one. Check that the buildings and "
    "instalments in the draft are yours, and that none is missing."
)
_NO_NUMBER = tr("Which instalment was row {row} in last year's return?")
_NEXT = tr("The instalment after last year's.")
_NO_F24 = tr("The F24 receipts for the advances.")


def carry_over(case: Case, last: Document, rents: Collection[Decimal], renewed: Collection[str]) -> None:
    """`rents` are those of the leases as landlord. This year's papers give the groups in `renewed` afresh."""
    case.last_year = cells_of(last)
    for row, columns in rows_of(last).items():
        name = place(row).group
        if not (group := groups().get(name)):
            continue
        for instalments in group.instalments:
            _carry_instalments(case, last, row, columns, instalments)
        if name in _DAYS:
            _carry_property(case, last, row, columns, rents, short_lets=SHORT_LETS in renewed)
        elif name in renewed:
            case.use(*columns.values())
        elif group.carried:
            _carry_row(case, last, row, columns)
    if spread := last.fields.get("line_136"):
        row = case.ledger.new_row("E6")
        case.ledger.put(f"{row}.1", 2, as_read(spread).because(_NEXT))
        case.ledger.add(f"{row}.2", read_cell(case, spread, f"{row}.2"))
    for line, cell in RESIDUES.items():
        if residue := last.fields.get(line):
            case.ledger.add(cell, read_cell(case, residue, cell))
    _carry_credits(case, last)
    if not last.warnings.isdisjoint(("730_unplaced_value", "730_joint")):
        case.ask_to_check(f"{last.tag}.complete", _UNREAD, ["B1", "E41", "E57", "E61"], last.ids)


def _only(columns: Row, names: Collection[str]) -> Row:
    return {name: excerpt for name, excerpt in columns.items() if name in names}


def _carry_instalments(case: Case, last: Document, row: str, columns: Row, instalments: Instalments) -> None:
    counter, most, others = instalments
    if columns.keys().isdisjoint(others):
        return
    case.use(*_only(columns, others).values())
    if counter in columns:
        number = read_cell(case, columns[counter], f"{row}.{counter}")
    elif place(row).group in ("E4", "E5"):
        return  # Claimed in one go.
    else:
        text = _NO_NUMBER.format(row=row)
        number = case.ask(f"{last.tag}.{row}.{counter}", text, [row], last.ids, type="integer", maximum=most)
    if within := groups()[place(row).group].columns[counter].within:
        most = int(columns[within[0]].value) if within[0] in columns else most
    if 0 < number.code < most:
        # Rows keep their names, so that the questions about them do too.
        copy_row(case, _only(columns, others), row)
        copy_details(case, last, row, row)
        case.ledger.put(f"{row}.{counter}", number.code + 1, number.because(_NEXT))


def _carry_property(
    case: Case, last: Document, row: str, columns: Row, rents: Collection[Decimal], *, short_lets: bool
) -> None:
    group = place(row).group
    days_column = _DAYS[group]
    case.use(*columns.values())
    before = columns[days_column].value if days_column in columns else "365"
    text = (_DAYS_OWNED if group == "B1" else _DAYS_OF_LAND).format(year=case.year, row=row)
    days = case.ask(f"{last.tag}.{row}", text, [row], last.ids, type="integer", suggested=before, maximum=365)
    if not days.code:
        return
    # The special case is carried too, under the question above.
    kept = {name: excerpt for name, excerpt in columns.items() if name != days_column}
    changes: dict[str, Fact] = {}
    if group == "B1" and (rent := columns.get("6")):
        parts = (1, taxed_part_of_rent(case.year))
        leased = any(abs(Decimal(rent.value) - each * part) < 1 for each in rents for part in parts)
        if short_lets and "11" in columns and columns["11"].value in _SHORT_LET_CODES and rent.key not in case.answers:
            del kept["6"]
        elif not (leased and days.value == before) or rent.key in case.answers:
            text = _RENT.format(year=case.year, row=row)
            answer = case.ask(rent.key, text, [f"{row}.6"], last.ids, type="money", suggested=rent.value)
            changes["6"] = answer.given(as_read(rent))
    copy_row(case, kept, row, changes=changes)
    copy_details(case, last, row, row)
    case.ledger.put(f"{row}.{days_column}", days.code, days, as_read(next(iter(columns.values()))))


def _carry_row(case: Case, last: Document, row: str, columns: Row) -> None:
    """Amounts that are not carried belong to their year, and this year's are asked for."""
    name = place(row).group
    group = groups()[name]
    case.use(*columns.values())
    holds = Fact("yes")
    if name not in _BY_LAW:
        text = _STILL_RENTING if name == "E71" else _STILL_HOLDS.format(row=row, label=group.label, year=case.year)
        # A report on this year's investments has likely filled the row already.
        anew = name == "W1" and any(
            (place(cell).group, place(cell).column, str(value)) == (name, "3", last.fields.value(f"{row}.3"))
            and all(source.paper not in last.ids for source in case.ledger.sources[cell])
            for cell, value in case.ledger.cells().items()
        )
        likely = "no" if anew else "yes"
        holds = case.ask(f"{last.tag}.{row}", text.format(year=case.year), [name], last.ids, suggested=likely)
    if not holds.yes:
        return
    to = case.ledger.new_row(name) if group.repeats else row
    kept = (*group.carried, *_ALSO_HOLD.get(name, ()))
    copy_row(case, _only(columns, kept), to, holds)
    copy_details(case, last, row, to)
    for number, excerpt in columns.items():
        cell = f"{to}.{number}"
        if number == _COUNTERS.get(name):
            count = read_cell(case, excerpt, cell)
            case.ledger.put(cell, min(count.code + 1, 10) if name in _BY_LAW else count.code + 1, count.because(_NEXT))
        elif number not in kept and group.columns[number].type == "money":
            text = _THIS_YEARS.format(year=case.year, cell=cell, label=label(cell))
            answer = case.ask(excerpt.key, text, [cell], last.ids, type="money", suggested=excerpt.value)
            case.ledger.add(cell, answer.given(as_read(excerpt)))


def _carry_credits(case: Case, last: Document) -> None:
    for line, cell in _CREDITS.items():
        if (stated := last.fields.get(line)) and cell not in case.ledger.cells():
            text = _CREDIT.format(amount=last.fields.amount(line))
            answer = case.ask(stated.key, text, [cell], last.ids, type="money", suggested=stated.value)
            case.ledger.add(cell, answer.given(as_read(stated)))


def ask_about_advances(case: Case, last: Document) -> None:
    """Once the CUs and the F24s are in."""
    for line, cell in _ADVANCES.items():
        if (stated := last.fields.get(line)) and cell not in case.ledger.cells():
            text = _ADVANCE.format(amount=last.fields.amount(line))
            answer = case.ask(stated.key, text, [cell], last.ids, type="money", suggested="0.00")
            case.ledger.add(cell, answer.given(as_read(stated)))
            case.missing.append(_NO_F24)
