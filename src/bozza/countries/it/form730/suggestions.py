"""Lawful choices that would lower the tax. Each is tried through the engine, so its saving is what taking it gives."""

from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from bozza.countries.it.form730.choices import CHOICES, Choice
from bozza.countries.it.form730.couple_choices import couple_choices
from bozza.countries.it.form730.expenses import expense_credit
from bozza.countries.it.form730.scope import check_scope
from bozza.countries.it.form730.settlement import OF_THE_YEAR
from bozza.countries.it.form730.sheet import RefusalError, Sheet
from bozza.countries.it.form730.tax import FOR_COSTS, credits_lost
from bozza.countries.it.form730.validation import inconsistencies, malformed
from bozza.i18n import tr
from bozza.rules.advice import Changes, Filer, Suggestion, changed
from bozza.rules.dossier import Cells

SheetOf = Callable[[Cells], Sheet]

_SPREAD = tr(
    "Your health costs exceed this year's tax. Spread them over four years: with a similar tax, you get back "
    "{later} euro in the next three."
)
_LOST = tr(
    "{lost} euro of credits are lost, because they exceed the tax. In future, where the law allows, let a "
    "relative with more tax pay the costs."
)


def tax_of_the_year(sheet: Sheet) -> int | None:
    """What the return settles of the year's taxes. Advances are left out: they only move a payment."""
    values = [sheet.line(rule).value for rule in OF_THE_YEAR]
    return None if None in values else sum(filter(None, values))


def suggestions(sheet_of: SheetOf, filer: Filer, spouse: Filer | None) -> list[Suggestion]:
    """The largest saving first. There is none while a result is unknown."""
    filers = (filer, spouse) if spouse else (filer,)
    if any(malformed(each.cells) for each in filers):
        return []
    sheets = [sheet_of(each.cells) for each in filers]
    try:
        for sheet in sheets:
            check_scope(sheet)
    except RefusalError:
        return []
    choices = [choice for source in CHOICES for choice in source(sheets[0])]
    if spouse:
        choices += couple_choices((sheets[0], sheets[1]), (filer, spouse))
    tried = [found for choice in choices if (found := _tried(sheet_of, sheets, choice)) and found.saving > 0]
    tried.sort(key=lambda each: (each.kind == "next_year", -each.saving))
    return [*tried, *_for_want_of_tax(sheet_of, sheets[0])]


def _errors(sheet: Sheet) -> set[tuple[str, str | None]]:
    return {(each.code, each.field) for each in inconsistencies(sheet) if each.severity == "error"}


def _tried(sheet_of: SheetOf, sheets: Sequence[Sheet], choice: Choice) -> Suggestion | None:
    """`None` if the choice changes nothing, cannot be worked out, or would fail a check."""
    saving, both, pairs = 0, [Changes(), Changes()], []
    for side, (before, wanted) in enumerate(zip(sheets, (choice.changes, choice.spouse_changes or {}), strict=False)):
        both[side] = {cell: value for cell, value in wanted.items() if before.cells.get(cell) != value}
        if both[side]:
            after = sheet_of(changed(before.cells, both[side]))
            if (old := tax_of_the_year(before)) is None or (new := tax_of_the_year(after)) is None:
                return None
            saving += old - new
            pairs.append((before, after))
    if not pairs or (
        saving > 0 and any(_errors(after) and _errors(after) - _errors(before) for before, after in pairs)
    ):
        return None
    return Suggestion(
        code=choice.code, kind=choice.kind, saving=saving, article=choice.article, text=choice.text,
        changes=both[0], spouse_changes=both[1],
    )  # fmt: skip


def _for_want_of_tax(sheet_of: SheetOf, sheet: Sheet) -> Iterator[Suggestion]:
    # Only credits for costs are lost by anybody's choice.
    if not (lost := min(credits_lost(sheet), sum(sheet.line(credit).value or 0 for credit in FOR_COSTS))):
        return
    choice = Choice("spread_health_costs", "TUIR art. 15(1)(c)", _SPREAD, {"E1.spread": 1})
    if spread := _tried(sheet_of, [sheet], choice):
        after, years = sheet_of(changed(sheet.cells, spread.changes)), sheet.law("health")["years"].rounded()
        put_off = (sheet.line(expense_credit).value or 0) - (after.line(expense_credit).value or 0)
        later = max(put_off - (years - 1) * credits_lost(after), 0)
        if later + spread.saving > 0 < later:
            yield spread.model_copy(update={"later": later, "text": _SPREAD.format(later=Decimal(later))})
            return
    yield Suggestion(
        code="credits_lost", kind="note", saving=0, article="TUIR art. 11(3)", text=_LOST.format(lost=Decimal(lost))
    )
