"""What last year's return hands on: buildings, instalments, a lease, credits, and the advances that it set."""

from bozza.countries.it.form730.cells import place
from bozza.countries.it.reconcile.returns import Row, copy_row, read_cell, rows_of
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, as_read
from bozza.reconcile.ledger import row_of

# For each group: the column of the instalment's number, how many there are, and the columns that go with it.
_INSTALMENTS = (
    ("E4", "1", 4, ("2",)),
    ("E5", "1", 4, ("2",)),
    ("E6", "1", 4, ("2",)),
    ("E41", "8", 10, ("1", "2", "4", "7", "9", "10")),
    ("E57", "1", 10, ("2",)),
    ("E57", "3", 10, ("4",)),
    ("E61", "7", 10, ("1", "2", "6", "8")),
)
# Lines of the 730-3: advances that fell due during this tax year, and credits kept to be spent with an F24.
_ADVANCES = {"line_94": "F1.1", "line_95": "F1.2", "line_100": "F1.5", "line_101": "F1.6"}
_CREDITS = {"line_501": "F3.1", "line_502": "F3.8", "line_503": "F3.11", "line_504": "F3.5"}

_DAYS_OWNED = tr(
    "For how many days of {year} did you hold the building in last year's row {row}, with the same use and "
    "share? Write 0 if you no longer had it."
)
_RENT = tr("What is the {year} rent of the building in row {row}? Give 95% of it, or all of it under cedolare secca.")
_STILL_RENTING = tr("Last year you had the tenant's credit. Did the same lease hold in {year}, for as many days?")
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
_NO_STATEMENT = tr("The statement of mortgage interest, which you claimed last year.")


def carry_over(case: Case, last: Document, *, has_mortgage: bool, has_lease: bool) -> None:
    rows = rows_of(last)
    for row, columns in rows.items():
        group = place(row).group
        _carry_instalments(case, last, row, columns)
        if group == "B1":
            _carry_building(case, last, row, columns)
        elif group == "E71" and not has_lease:
            text = _STILL_RENTING.format(year=case.year)
            if (lease := case.ask(f"{last.tag}.{row}", text, [group], last.ids, suggested="yes")).yes:
                copy_row(case, columns, case.ledger.new_row(group), lease)
    if "E7" in rows and not has_mortgage:
        case.missing.append(_NO_STATEMENT)
    if spread := last.fields.get("line_136"):
        row = case.ledger.new_row("E6")
        case.ledger.put(f"{row}.1", 2, as_read(spread).because(_NEXT))
        case.ledger.add(f"{row}.2", read_cell(case, spread, f"{row}.2"))
    _carry_lines(case, last)
    if not last.warnings.isdisjoint(("730_unplaced_value", "730_joint")):
        case.ask_to_check(f"{last.tag}.complete", _UNREAD, ["B1", "E41", "E57", "E61"], last.ids)


def _carry_instalments(case: Case, last: Document, row: str, columns: Row) -> None:
    for group, counter, most, others in _INSTALMENTS:
        if group != place(row).group or columns.keys().isdisjoint(others):
            continue
        if counter in columns:
            number = read_cell(case, columns[counter], f"{row}.{counter}")
        elif group in ("E4", "E5"):
            continue  # Claimed in one go.
        else:
            text = _NO_NUMBER.format(row=row)
            number = case.ask(f"{last.tag}.{row}.{counter}", text, [row], last.ids, type="integer", maximum=most)
        if 0 < number.code < most:
            # Rows keep their names, so that the questions about them do too.
            copy_row(case, {name: excerpt for name, excerpt in columns.items() if name in others}, row)
            case.ledger.put(f"{row}.{counter}", number.code + 1, number.because(_NEXT))


def _carry_building(case: Case, last: Document, row: str, columns: Row) -> None:
    days_before = columns["3"].value if "3" in columns else "365"
    text = _DAYS_OWNED.format(year=case.year, row=row)
    days = case.ask(f"{last.tag}.{row}", text, [row], last.ids, type="integer", suggested=days_before, maximum=365)
    if not days.code:
        return
    changes: dict[str, Fact] = {}
    if rent := columns.get("6"):
        text = _RENT.format(year=case.year, row=row)
        answer = case.ask(rent.key, text, [f"{row}.6"], last.ids, type="money", suggested=rent.value)
        changes["6"] = answer.given(as_read(rent))
    copy_row(case, {name: excerpt for name, excerpt in columns.items() if name != "3"}, row, changes=changes)
    case.ledger.put(f"{row}.3", days.code, days, as_read(next(iter(columns.values()))))


def _carry_lines(case: Case, last: Document) -> None:
    for line, cell in (_ADVANCES | _CREDITS).items():
        if (stated := last.fields.get(line)) and cell not in case.ledger.cells():
            advance = row_of(cell) == "F1"
            text = (_ADVANCE if advance else _CREDIT).format(amount=last.fields.amount(line))
            likely = "0.00" if advance else stated.value
            answer = case.ask(stated.key, text, [cell], last.ids, type="money", suggested=likely)
            case.ledger.add(cell, answer.given(as_read(stated)))
            if advance:
                case.missing.append(_NO_F24)
