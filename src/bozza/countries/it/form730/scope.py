"""Cases that are refused by name: who may not use the 730 (instructions, part I), and what no rule here computes."""

from bozza.countries.it.form730.cells import groups, label
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.i18n import Text, tr

_JOINT = tr("A joint return is not computed. Prepare one return for each spouse.")
_ELSEWHERE = tr("{why} Have the return completed by a CAF or an accountant.")
_SUPERBONUS = tr("The superbonus is not computed.")
_REDDITI_PF = tr("{case}. This needs the Redditi PF return, which is not computed.")
_OTHER_TAXATION = tr("Changing how the employer taxed the sums in row {row} is not computed.")
_ROW = tr("Row {row} is not computed.")
_SPORT = tr("Income from amateur sport (C14.7) is not computed.")
_CODE = tr("Code {code} in {cell} is not computed.")
_SHORT_LETS = tr("Short lets of more than {most} flats are a business, and need the Redditi PF return.")
_SUPERBONUS_CODES = (
    ("E41", "2", ("16", "17", "18")),
    ("E41", "7", ("1", "2")),
    ("E61", "1", ("30", "31", "32", "33")),
    ("E61", "6", ("1", "2")),
)
_UNCOMPUTED_CODES = (
    ("C1", "1", tuple(str(code) for code in range(3, 100))),
    ("B1", "2", ("14", "15", "16", "17")),
    ("B1", "7", tuple(str(code) for code in range(1, 100))),
)
# A row, the ticks that move a sum out of the way in which the employer taxed it, and the column of that sum.
_CHANGES_OF_TAXATION = (
    ("C4", "7", "3"),
    ("C4", "9", "3"),
    ("C4", "8", "2"),
    ("C16", "5", "3"),
    ("C16", "7", "3"),
    ("C16", "6", "2"),
)


def check_scope(sheet: Sheet) -> None:
    _check_declared(sheet)
    _check_rows(sheet)
    _check_short_lets(sheet)
    for group, tick, moved in _CHANGES_OF_TAXATION:
        if any(sheet.ticked(f"{row}.{tick}") for row in sheet.rows(group)) and sheet.column(group, moved):
            raise _refused("unsupported_row", _OTHER_TAXATION.format(row=group))


def _refused(code: str, why: Text) -> RefusalError:
    return RefusalError(code, _ELSEWHERE.format(why=why))


def _check_declared(sheet: Sheet) -> None:
    for case in groups()["scope"].columns:
        if not sheet.ticked(f"scope.{case}"):
            continue
        if case == "joint":
            raise RefusalError("joint_return", _JOINT)
        if case == "superbonus":
            raise _refused("superbonus", _SUPERBONUS)
        raise _refused("redditi_pf", _REDDITI_PF.format(case=label(f"scope.{case}")))


def _check_rows(sheet: Sheet) -> None:
    for group, rows in sheet.filled_rows.items():
        if group not in groups() and any(value for cell, value in sheet.cells.items() if cell.split(".")[0] in rows):
            raise _refused("unsupported_row", _ROW.format(row=rows[0]))
    if sheet.number("C14.7"):
        raise _refused("unsupported_row", _SPORT)
    if _first_with(sheet, _SUPERBONUS_CODES):
        raise _refused("superbonus", _SUPERBONUS)
    if cell := _first_with(sheet, _UNCOMPUTED_CODES):
        raise _refused("unsupported_code", _CODE.format(code=sheet.code(cell), cell=cell))


def _first_with(sheet: Sheet, listed: tuple[tuple[str, str, tuple[str, ...]], ...]) -> str | None:
    cells = ((f"{row}.{column}", codes) for group, column, codes in listed for row in sheet.rows(group))
    return next((cell for cell, codes in cells if sheet.code(cell) in codes), None)


def _check_short_lets(sheet: Sheet) -> None:
    """Each flat starts on a row without the continuation tick."""
    flat, let_briefly = "", set()
    for row in sheet.rows("B1"):
        flat = flat if sheet.ticked(f"{row}.8") else row
        if sheet.code(f"{row}.11") in ("2", "3"):
            let_briefly.add(flat)
    if (most := sheet.law("short_lets")["most"]) < len(let_briefly):
        raise _refused("redditi_pf", _SHORT_LETS.format(most=most.formula))
