"""Checks of what the instructions forbid, in the rows whose columns depend on a code."""

from collections.abc import Callable, Iterator

from bozza.countries.it.form730.buildings import LET
from bozza.countries.it.form730.energy import energy_terms
from bozza.countries.it.form730.flat_incomes import ALWAYS_FLAT
from bozza.countries.it.form730.instalments import TIMING
from bozza.countries.it.form730.miscellaneous import CHOIR_FEES, SHORT_SUBLET, WITH_COSTS
from bozza.countries.it.form730.pay import gross_pay
from bozza.countries.it.form730.sheet import YEAR_DAYS, Sheet
from bozza.countries.it.form730.works import renovation_terms, sundry_terms

# What a check yields: the finding's code, and the cell that it is about.
Found = Iterator[tuple[str, str | None]]

_CAMPIONE = "B513"
_AMENDABLE_YEARS = range(2, 7)
# A column that may be filled only when another of its row holds one of these codes.
_ONLY_WITH = (
    ("A1", "1", "2", ("1", "2", "3", "5", "6", "7", "10", "11")),
    ("A1", "6", "2", ("2",)),
    ("A1", "10", "2", ("1", "2", "3", "4", "5", "6", "7", "10")),
    ("B1", "6", "2", LET),
    ("B1", "13", "2", ("8", "12")),
    ("D4", "2", "3", (SHORT_SUBLET,)),
    ("D4", "5", "3", WITH_COSTS),
    ("D4", "6", "3", ("1", "2", "3", "4", "5", "6", *CHOIR_FEES, "8", "9", "14")),
    ("E41", "8A", "1", ("2023",)),
    ("E56", "5A", "2", ("2023",)),
    ("E61", "7A", "2", ("2023",)),
    ("G15", "2", "1", ("2", "4", "11", "14", "15", "16", "17", "18")),
    ("G15", "6", "1", ("6", "8", "9", "10", "14", "15", "16", "17", "18")),
    ("W1", "11", "3", ("15", "19")),
    ("W1", "13", "3", ("19",)),
)


def _columns(sheet: Sheet) -> Found:
    for group, column, decider, codes in _ONLY_WITH:
        for row in sheet.rows(group):
            if sheet.ticked(f"{row}.{column}") and sheet.code(f"{row}.{decider}") not in ("", *codes):
                yield "column_not_allowed", f"{row}.{column}"
    barred = [f"{row}.5" for row in sheet.rows("D4") if sheet.code(f"{row}.2")]
    barred += [f"{row}.7" for row in sheet.rows("M31") if sheet.code(f"{row}.1") in ALWAYS_FLAT]
    barred += [f"{row}.{n}" for row in sheet.rows("G4") if sheet.code(f"{row}.2") == str(sheet.year) for n in "56789"]
    if not any(sheet.code(f"{row}.3") in CHOIR_FEES for row in sheet.rows("D4")):
        barred += [f"{row}.{n}" for row in sheet.rows("F2") for n in "56"]
    if not gross_pay(sheet, "3"):
        barred += [f"{row}.{n}" for row in sheet.rows("F2") for n in "78"]
    yield from (("column_not_allowed", cell) for cell in barred if sheet.ticked(cell))


def _property(sheet: Sheet) -> Found:
    for group, column in (("A1", "4"), ("B1", "3")):
        days = 0
        for position, row in enumerate(sheet.rows(group)):
            continues = sheet.ticked(f"{row}.8")
            days = sheet.days(f"{row}.{column}").rounded() + (days if continues else 0)
            if continues and not position:
                yield "continues_nothing", f"{row}.8"
            if days > YEAR_DAYS:
                yield "days_over_year", f"{row}.{column}"
    for row in sheet.rows("B1"):
        if sheet.code(f"{row}.7") in ("1", "3") and sheet.code(f"{row}.2") != "9":
            yield "column_not_allowed", f"{row}.7"
    if sheet.number("F15") > sheet.figure("farming_partner", "most"):
        yield "over_cap", "F15"


def _choices(sheet: Sheet) -> Found:
    for group, ticks in (("C4", "789"), ("C16", "567")):
        rows = sheet.rows(group)
        chosen = {tick for row in rows for tick in ticks if sheet.ticked(f"{row}.{tick}")}
        if not chosen and (sheet.column(group, "2") or sheet.column(group, "3")):
            yield "taxation_not_chosen", f"{rows[0]}.{ticks[1]}"
        if len(rows) > 1 and set(ticks[:2]) <= chosen:
            yield "cells_exclusive", f"{rows[0]}.{ticks[0]}"
    if sheet.rows("E72") and not gross_pay(sheet, "2", "4", "8", "9"):
        yield "moved_without_work", "E72.1"
    if sheet.rows("G10") and sheet.has("E7", "E71", "E72"):
        yield "reliefs_exclusive", f"{sheet.rows('G10')[0]}.2"
    if sheet.has("L1", "L2") and sheet.code("domicile.town") not in ("", _CAMPIONE):
        yield "not_at_campione", "domicile.town"
    used = sheet.column("F10", "1") + sheet.column("F10", "2") + sheet.column("F10", "3") + sheet.column("F10", "4")
    for row, spent in (("I1", used), ("I2", sheet.column("F10", "6"))):
        if spent > sheet.number(f"{row}.1") and not sheet.ticked(f"{row}.2"):
            yield "kept_less_than_used", f"{row}.1"


def _years(sheet: Sheet) -> Found:
    wrong = [f"{row}.2" for row in sheet.rows("G4") if sheet.number(f"{row}.2") > sheet.year]
    amended = (f"{row}.1" for row in sheet.rows("F4") if sheet.code(f"{row}.1"))
    wrong += [cell for cell in amended if sheet.year - int(sheet.code(cell)) not in _AMENDABLE_YEARS]
    if (signed := sheet.code("E14.1")) and not sheet.law("leasing").covers(int(signed[:4])):
        wrong.append("E14.1")
    for row in sheet.rows("E59"):
        if (number := sheet.code(f"{row}.1")) and not sheet.law("green_home_vat").band(sheet.year + 1 - int(number)):
            wrong.append(f"{row}.1")
    if sheet.number("C18") and not sheet.in_force("relocation"):
        wrong.append("C18")
    yield from (("not_for_this_year", cell) for cell in wrong)


def _instalments(sheet: Sheet) -> Found:
    for group, terms, amount in (
        ("E41", renovation_terms, "9"),
        ("E56", sundry_terms, "3"),
        ("E61", energy_terms, "8"),
    ):
        timing = TIMING[group]
        for row in sheet.rows(group):
            if (found := sheet.attempt(terms, row)) is None:
                continue
            plan, number = found[1], sheet.code(f"{row}.{timing.number}")
            if plan.first > sheet.year or (number and int(number) != sheet.year + 1 - plan.first):
                yield "instalment_mismatch", f"{row}.{timing.number}"
            elif not plan.runs_in(sheet.year):
                yield "instalments_ended", f"{row}.{amount}"
            if sheet.code(f"{row}.{timing.rate}") in tuple(timing.superbonus) and not plan.superbonus:
                yield "column_not_allowed", f"{row}.{timing.rate}"
    couples = sheet.law("young_couples")
    if sheet.number("E58.2") and couples["paid"] + couples["years"] <= sheet.year:
        yield "instalments_ended", "E58.2"


def _abroad(sheet: Sheet) -> Found:
    for group, column in (("W1", "4"), ("M31", "2")):
        rows = (row for row in sheet.rows(group) if sheet.code(f"{row}.3") != "21" and sheet.code(f"{row}.1") != "J")
        yield from (("state_missing", f"{row}.{column}") for row in rows if not sheet.code(f"{row}.{column}"))


CHECKS: tuple[Callable[[Sheet], Found], ...] = (_columns, _property, _choices, _years, _instalments, _abroad)
