"""A statement of account, printed or exported as a spreadsheet."""

import re
from collections.abc import Sequence

from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.pk.numbers import ibans
from bozza.countries.pk.papers.fields import specs
from bozza.countries.pk.papers.holder import holder, own_iban
from bozza.countries.pk.papers.ledger import Movement, heading_row, movements
from bozza.countries.pk.papers.paper import (
    amount_of,
    amounts,
    first_look,
    foreign_currency,
    is_pakistani,
    is_titled,
    number,
    papers,
    reading,
)
from bozza.countries.pk.papers.periods import period, whole_months
from bozza.documents.kind import Kind
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.values import Printed, present
from bozza.documents.labelled.words import Labels, any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "pk.bank_statement"
_TITLE = any_of(r"statement of (?:the )?account|(?:account|bank|\be|a c) statement|statement period|account activity")
_OPENING = any_of(
    r"(?:opening|beginning|starting|previous)(?: ledger| book)? bal",
    r"balance (?:at|as at) (?:\w+\s)?(?:start|beg)|^opening$",
)
_BROUGHT = any_of(r"brought f(?:or)?w|\bb fw?d?\b")
_CLOSING = any_of(
    r"(?:closing|ending|final)(?: ledger| book)? bal", r"balance (?:at|as at) (?:\w+\s)?(?:end|close)|^closing$"
)
_CARRIED = any_of(r"carried f(?:or)?w|\bc fw?d?\b")
_AS_AT = any_of(r"^balance (?:as )?(?:at|on|of)\b")
_FOREIGN = re.compile(r"[€£$]|\b(?:EUR|GBP|USD|IFSC|INR)\b")


def _recognise(source: Source) -> float:
    grid = first_look(source)
    ledger = heading_row(grid) is not None
    if not is_pakistani(grid):
        # A later page says little, and would otherwise pass for a receipt.
        return 0.6 if ledger and source.pages and source.pages[0].number > 1 and not _FOREIGN.search(grid.text) else 0
    balances = any(label.search(cell.plain) for cell in grid.cells for label in (_OPENING, _CLOSING))
    titled = is_titled(grid, _TITLE)
    return 0.86 if ledger + balances + titled + (titled and any(ibans(grid.text))) >= 2 else 0.6 * ledger


def _extract(source: Source) -> list[Reading]:
    pakistani = source.tables or is_pakistani(Grid(source.pages[:2]))
    return papers(source, _read, "iban", "period_start") if pakistani else []


def _read(grid: Grid) -> Reading:
    top = heading_row(grid)
    head = [cell for row in grid.rows[:top] for cell in row]
    moves = [] if top is None else movements(grid, top)
    worded = [row for row in grid.rows if any(_says_balance(cell.plain) for cell in row)]
    near = sorted({row[0].row + step for row in worded for step in (0, 1, 2)} & set(range(len(grid.rows))))
    figures = amounts([cell for index in near for cell in grid.rows[index]])
    start, end = days if any(days := period(head)) else whole_months(head)
    opening = _opening(_stated(figures, _OPENING) or _stated(figures, _BROUGHT)[:1] or _as_at(figures, start), moves)
    stated = _stated(figures, _CLOSING) or _as_at(figures, end)
    closing, warnings = _closing(stated, _stated(figures, _CARRIED)[-1:], moves)
    fields = present(
        iban=own_iban(head),
        period_start=start,
        period_end=end,
        opening_balance=opening,
        closing_balance=closing,
        currency=foreign_currency(head),
    )
    return reading(_NAME, holder(grid, head=head) | fields, *warnings)


def _says_balance(text: str) -> bool:
    return any(label.search(text) for label in (_OPENING, _BROUGHT, _CLOSING, _CARRIED, _AS_AT))


def _stated(figures: Sequence[Printed], label: Labels) -> list[Printed]:
    """In a row of the ledger, the label is followed by the totals of other columns and then by the balance."""
    beside = {each.label_cell: each for each in figures if label.search(each.lead)}
    under = [each for each in figures if not _says_balance(each.lead) and label.search(each.caption)]
    return [*beside.values(), *(each for each in under if not beside and each.label_cell is not each.cell)]


def _as_at(figures: Sequence[Printed], day: Field | None) -> list[Printed]:
    dated = [each for each in figures if each.adjacent and _AS_AT.search(each.lead)]
    return [
        each
        for each in dated
        if day and each.label_cell and day.value in {d for d, _, _ in dates(each.label_cell.text)}
    ]


def _opening(stated: Sequence[Printed], moves: Sequence[Movement]) -> Field | None:
    later = [move for move in moves if all(move.balance.cell.row != each.cell.row for each in stated)]
    if stated:
        return amount_of(stated, confirmed=bool(later) and later[0].follows(number(stated[0])))
    if not moves or len(sizes := moves[0].sizes - {0}) != 1:
        return None
    [size] = sizes
    first = moves[0].balance
    [movement] = [each for each in amounts(first.cell.to_left + first.cell.to_right) if abs(number(each)) == size][
        :1
    ] or [first]
    debit = number(movement) < 0 or re.search(r"debit|withdraw|\bdr\b|\bout\b", movement.heading)
    return first.field(money_text(number(first) + (size if debit else -size)), sure=False)


def _closing(
    stated: Sequence[Printed], carried: Sequence[Printed], moves: Sequence[Movement]
) -> tuple[Field | None, tuple[str, ...]]:
    """Unless it is called the closing balance, a page may be missing after it."""
    earlier = [move for move in moves if all(move.balance.cell.row != each.cell.row for each in stated)]
    last = earlier[-1].balance if earlier else None
    if stated:
        reached = last is not None and number(last) == number(stated[0])
        field = amount_of(stated, confirmed=reached)
        return (field.doubted(), ("rows_do_not_add_up",)) if field and last and not reached else (field, ())
    final = max([*carried, *([last] if last else [])], key=lambda each: each.cell.row, default=None)
    return final.field(sure=False) if final else None, ()


KIND = Kind(
    name=_NAME,
    label=tr("Bank statement (Pakistan)"),
    recognise=_recognise,
    extract=_extract,
    fields=specs(
        "name", "iban", "cnic", "ntn", "period_start", "period_end", "opening_balance", "closing_balance", "currency"
    ),
    holder=("iban", "cnic", "name"),
)
