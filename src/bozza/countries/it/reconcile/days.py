"""Days of work and of pension. A day in two periods counts once (730 instructions, row C5)."""

from collections.abc import Sequence
from datetime import date

from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, mention, sources_of

FULL_YEAR = 365

_DAYS = tr("the number of days in box {box} of the CU")
_NO_DAYS = tr("I find no days in box {box} of this CU. How many are there? Write 0 if the box is empty.")
_OVERLAP = tr(
    "The dates on these CUs do not show how far their periods overlap. How many days do they cover in all, "
    "counting shared days once?"
)
_WORK_AND_PENSION = tr(
    "A day counts for work or for pension, not for both. Beside the days of work, how many are of pension alone?"
)
_COUNTED_ONCE = tr("Shared days count once.")


def period_of(cu: Document, year: int) -> set[int]:
    """The days of the year between boxes 8 and 9."""
    start = max(date.fromisoformat(cu.fields.value("box_8") or f"{year}-01-01"), date(year, 1, 1))
    end = min(date.fromisoformat(cu.fields.value("box_9") or f"{year}-12-31"), date(year, 12, 31))
    return set(range(start.toordinal(), end.toordinal() + 1))


def enter_days(case: Case, certificates: Sequence[Document]) -> None:
    jobs = [cu for cu in certificates if cu.fields.get("box_1", "box_2", "box_6")]
    pensions = [cu for cu in certificates if cu.fields.get("box_3", "box_7")]
    work = days_in_all(case, jobs, 6, "C5.1")
    pension = days_in_all(case, pensions, 7, "C5.2")
    if work.amount and pension.amount:
        pension = _beside_work(case, work, pension, jobs, pensions)
    for cell, days in (("C5.1", work), ("C5.2", pension)):
        if days.amount:
            case.ledger.put(cell, int(days.amount), days)


def days_in_all(case: Case, certificates: Sequence[Document], box: int, cell: str) -> Fact:
    facts = {cu: _days_on(case, cu, box, cell) for cu in certificates}
    stated = {cu: min(int(fact.amount), FULL_YEAR) for cu, fact in facts.items() if fact.amount}
    sources = sources_of(facts.values())
    if len(stated) < 2:
        return Fact(str(sum(stated.values())), sources)
    periods = {cu: period_of(cu, case.year) for cu in stated}
    # A CU that absorbed another has more days than its own dates hold: they count too, and its dates prove nothing.
    covered = len(set().union(*periods.values())) + sum(max(stated[cu] - len(periods[cu]), 0) for cu in stated)
    dated = all(dates_are_sure(cu) and stated[cu] <= len(periods[cu]) for cu in stated)
    unbroken = all(stated[cu] == min(len(periods[cu]), FULL_YEAR) for cu in stated)
    apart = covered == sum(map(len, periods.values()))
    total = Fact(str(max(*stated.values(), min(sum(stated.values()), covered, FULL_YEAR))), sources)
    if FULL_YEAR not in stated.values() and not (dated and (unbroken or apart)):
        papers = [cu.id for cu in stated]
        answer = case.ask(
            f"days.{box}", _OVERLAP, [cell], papers, type="integer", suggested=total.value, maximum=FULL_YEAR
        )
        total = Fact(answer.value, sources + answer.sources)
    return total if total.amount == sum(stated.values()) else total.because(_COUNTED_ONCE, "TUIR art. 13")


def dates_are_sure(cu: Document) -> bool:
    return all(excerpt.sure for name in ("box_8", "box_9") if (excerpt := cu.fields.get(name)))


def _days_on(case: Case, cu: Document, box: int, cell: str) -> Fact:
    if excerpt := cu.fields.get(f"box_{box}"):
        return case.read(excerpt, _DAYS.format(box=box), [cell], "integer", FULL_YEAR + 1)
    likely = cu.fields.value("box_6") or str(min(len(period_of(cu, case.year)), FULL_YEAR))
    text = _NO_DAYS.format(box=box)
    answer = case.ask(f"{cu.tag}.box_{box}", text, [cell], cu.ids, type="integer", suggested=likely, maximum=FULL_YEAR)
    return answer.given(mention(cu))


def _beside_work(case: Case, work: Fact, pension: Fact, jobs: Sequence[Document], pensions: Sequence[Document]) -> Fact:
    """Shared days go to work, whose credit is the larger."""
    worked = set().union(*(period_of(cu, case.year) for cu in jobs))
    retired = set().union(*(period_of(cu, case.year) for cu in pensions))
    room = FULL_YEAR - int(work.amount)
    if pension.amount <= room and (worked.isdisjoint(retired) or len(worked | retired) >= work.amount + pension.amount):
        return pension
    alone = min(int(pension.amount), room, max(len(worked | retired) - int(work.amount), 0))
    papers = list(dict.fromkeys(cu.id for cu in (*jobs, *pensions)))
    answer = case.ask(
        "days.pension", _WORK_AND_PENSION, ["C5.2"], papers, type="integer", suggested=str(alone), maximum=room
    )
    return Fact(answer.value, pension.sources + answer.sources).because(_COUNTED_ONCE, "TUIR art. 13")
