"""What a date means for a tax year's return: its form may not be out yet, or its deadline may have passed."""

from datetime import date, timedelta

from bozza.countries.it.law.years import law_of
from bozza.i18n import Text, tr

_UNPUBLISHED = tr(
    "The 730/{filed} is not published yet: this result is an estimate under the law in force, with the rows of "
    "the year before."
)
_PASSED = tr(
    "The deadline for the 730 was {deadline}. {unfiled} If you did file, you can amend it with a Redditi PF "
    "return until {amend}."
)
_IN_TIME = tr("You can still file the same figures on the Redditi PF return by {day}.")
_LATE = tr("You can still file the Redditi PF return by {day}, with a small penalty.")
_OMITTED = tr(
    "A return filed now counts as omitted, but lowers the penalties, and a refund can be claimed by "
    "application: ask a CAF."
)


def working_day(day: date) -> date:
    """A deadline on a Saturday or Sunday moves to Monday."""
    return day + timedelta(days={5: 2, 6: 1}.get(day.weekday(), 0))


def deadline(year: int) -> date:
    return date.fromisoformat(law_of(year).parameters["year"].word("filing_deadline"))


def keep_until(year: int) -> date:
    """The last day for the tax agency to check the return, and for the taxpayer to amend it."""
    return date(deadline(year).year + law_of(year).parameters["keeping_papers"]["years"].rounded(), 12, 31)


def notice(year: int, today: date) -> Text | None:
    parameters = law_of(year).parameters
    if today <= deadline(year):
        return _UNPUBLISHED.format(filed=year + 1) if parameters["year"].says("form_unpublished") else None
    law = parameters["late_filing"]
    in_time = working_day(date(year + 1, law["redditi_month"].rounded(), law["redditi_day"].rounded()))
    late = in_time + timedelta(days=law["late_days"].rounded())
    unfiled = (
        _IN_TIME.format(day=in_time) if today <= in_time else _LATE.format(day=late) if today <= late else _OMITTED
    )
    return _PASSED.format(deadline=deadline(year), unfiled=unfiled, amend=keep_until(year))
