"""Who may not use the 730 (instructions, part I): these cases are refused by name."""

from bozza.countries.it.form730.cells import groups, label
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.i18n import Text, tr

_ELSEWHERE = tr("{why} Have the return completed by a CAF or an accountant.")
_REDDITI_PF = tr("{case}. This needs the Redditi PF return, which is not computed.")
_SHORT_LETS = tr("Short lets of more than {most} flats are a business, and need the Redditi PF return.")
# Stored drafts may have these ticks. Each spouse's lines are their own, and the superbonus has its rows.
_NO_BAR = ("joint", "superbonus")


def check_scope(sheet: Sheet) -> None:
    for case in groups()["scope"].columns if sheet.rows("scope") else ():
        if case not in _NO_BAR and sheet.ticked(f"scope.{case}"):
            raise _refused(_REDDITI_PF.format(case=label(f"scope.{case}")))
    _check_short_lets(sheet)


def _refused(why: Text) -> RefusalError:
    return RefusalError("redditi_pf", _ELSEWHERE.format(why=why))


def _check_short_lets(sheet: Sheet) -> None:
    """Each flat starts on a row without the continuation tick."""
    flat, let_briefly = "", set()
    for row in sheet.rows("B1"):
        flat = flat if sheet.ticked(f"{row}.8") else row
        if sheet.code(f"{row}.11") in ("2", "3"):
            let_briefly.add(flat)
    if (most := sheet.law("short_lets")["most"]) < len(let_briefly):
        raise _refused(_SHORT_LETS.format(most=most.formula))
