"""Checks a paper's amounts against each other: which only repeat others, and which is the total."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from bozza.core.reading import Field
from bozza.countries.it.papers.expense_paper.roles import Role, column_rank, is_instalment
from bozza.countries.it.papers.expense_paper.sums import Sum
from bozza.documents.labelled.words import plain

_ROUNDING = Decimal("0.02")


def settle(sums: Sequence[Sum]) -> tuple[Field | None, bool]:
    """Mends the roles. Gives the total without the fees of paying, and whether the lines add up to it."""
    _mend(sums)
    _make_add_up(sums)
    lines, totals = _of(sums, "line"), _of(sums, "total")
    fees = _added(_of(sums, "fee"))
    for total in reversed(totals) if lines else ():
        for fee in (Decimal(), fees):
            if _adds_up(sums, abs(total.value) - fee):
                return total.amount.field(sure=True, value=abs(total.value) - fee), True
    # Each child or each year may have a total of its own, and the paper none.
    if len(totals) > 1 and lines and _adds_up(sums, abs(_added(totals))):
        return totals[-1].amount.field(sure=True, value=abs(_added(totals))), True
    if not totals:
        return None, False
    # Of what was charged and what was paid, the balance tells the second.
    owed = _added(_of(sums, "balance"))
    if (
        owed
        and not lines
        and (paid := next((each for each in totals if each.value + owed in {other.value for other in totals}), None))
    ):
        return paid.amount.field(sure=True), False
    values = {abs(each.value) for each in totals}
    values -= {value + fees for value in values if fees}
    best = max((each for each in totals if abs(each.value) in values), key=lambda each: abs(each.value))
    legible = len(totals) > 1 or best.amount.is_legible()
    agreed = len(values) == 1 and (not lines or _taxed(sums, best.value))
    return best.amount.field(sure=agreed and legible, value=abs(best.value)), False


def said_to_be_deductible(sums: Sequence[Sum]) -> Field | None:
    """One sum, however often it is printed, or the whole of several."""
    stated = _of(sums, "deductible")
    if not stated:
        return None
    largest = max(stated, key=lambda each: each.value)
    if len({each.value for each in stated}) == 1 or 2 * largest.value == _added(stated):
        return largest.amount.field(sure=len(stated) > 1 or largest.amount.is_legible())
    return largest.amount.field(sure=False, value=_added(stated))


def _of(sums: Sequence[Sum], *roles: Role) -> list[Sum]:
    return [each for each in sums if each.role in roles]


def _added(sums: Sequence[Sum]) -> Decimal:
    return sum((each.value for each in sums), Decimal())


def _taxed(sums: Sequence[Sum], total: Decimal) -> bool:
    """Whether the summary of VAT vouches for the total, though some line was not understood."""
    return bool(_of(sums, "subtotal")) and _added(_of(sums, "subtotal", "tax", "stamp")) == total


def _adds_up(sums: Sequence[Sum], total: Decimal) -> bool:
    """Prices may include VAT and the stamp or not, and a statement may total only what was paid, or one year."""
    lines = _of(sums, "line")
    paid = [each for each in lines if not each.paid]
    years = {each.paid_on.day.year for each in paid if each.paid_on}
    subsets = [
        lines,
        paid,
        *([each for each in paid if each.paid_on and each.paid_on.day.year == year] for year in years),
    ]
    off = abs(_added(_of(sums, "discount")))
    tax, stamp = _added(_of(sums, "tax")), _added(_of(sums, "stamp"))
    return any(
        abs(abs(_added(subset)) - off + extra - total) <= _ROUNDING
        for subset in subsets
        for extra in (0, tax, stamp, tax + stamp)
    )


def _mend(sums: Sequence[Sum]) -> None:
    if not _of(sums, "line", "stated", "total") and len(rates := _of(sums, "rate")) == 1:
        rates[0].role = "stated"
    dated = [each for each in _of(sums, "total") if each.paid_on]
    if not _of(sums, "line") and len({each.paid_on.day for each in dated if each.paid_on}) > 1:
        for each in dated:
            each.role = "line"
    _keep_to_one_column(sums)
    subtotals = _of(sums, "subtotal")
    if len(subtotals) == 1 and not _of(sums, "total", "tax", "stamp"):
        subtotals[0].role = "total"
    _mark_payments(sums)
    _mark_repeats(sums)
    stated = _of(sums, "stated")
    listed = _of(sums, "line")
    if stated and not _of(sums, "total") and all(_is_prose(each) for each in listed):
        _mark_prose([*stated, *listed], ())
    elif stated and listed:
        for each in stated:
            whole = abs(each.value) == abs(_added(listed)) or _adds_up(sums, each.value)
            each.role = "total" if whole and each.times == 1 else "figure" if whole else each.role
    elif stated:
        _mark_prose(stated, _of(sums, "total"))
    for each in _of(sums, "line", "total"):
        if not each.value:
            each.role = "figure"


def _make_add_up(sums: Sequence[Sum]) -> None:
    """Where the lines miss the total, the total may show what was misread: the column, or what is no charge."""
    totals, fees = _of(sums, "total"), _added(_of(sums, "fee"))
    wanted = [abs(each) - fee for each in (*(total.value for total in totals), _added(totals)) for fee in (0, fees)]

    def holds() -> bool:
        return bool(_of(sums, "line")) and any(_adds_up(sums, each) for each in wanted)

    if not totals or holds() or not _of(sums, "line"):
        return
    for changes in _other_readings(sums, totals[-1]):
        before = {each: each.role for each in changes}
        for each, role in changes.items():
            each.role = role
        if holds():
            return
        for each, role in before.items():
            each.role = role
    for each in _of(sums, "line"):
        if len(each.passage.cells) == 1 and abs(each.value) > max(wanted):
            each.role = "figure"


def _other_readings(sums: Sequence[Sum], total: Sum) -> Iterator[dict[Sum, Role]]:
    lines = _of(sums, "line")
    parts = [
        (line, part) for line in lines for part in _of(sums, "part") if part.passage is line.passage and part.heading
    ]
    for heading in dict.fromkeys(part.heading for _, part in parts if not part.heading.startswith("di cui")):
        swapped = {line: part for line, part in parts if part.heading == heading}
        for line, part in swapped.items():
            part.description, part.paid_on, part.paid = line.description, line.paid_on, line.paid
        yield {**dict.fromkeys(swapped, "part"), **dict.fromkeys(swapped.values(), "line")}
        for part in swapped.values():
            part.description = part.heading
    yield dict.fromkeys(_of(sums[sums.index(total) :], "line"), "figure")
    yield {each: "figure" for each in lines if len(each.passage.cells) == 1}
    # Among equal lines there is no telling which is left out.
    for each in lines:
        if sum(other.value == each.value for other in lines) == 1:
            yield {each: "figure"}
    for each in _of(sums, "figure", "stated", "deductible", "part"):
        if each.value:
            yield {each: "line"}


def _keep_to_one_column(sums: Sequence[Sum]) -> None:
    """An account sets what was paid beside what was used, each in a column of its own."""
    lines = [each for each in _of(sums, "line") if len(each.passage.headings) > 2 and len(each.passage.cells) > 2]
    for each in lines:
        others = (other for other in lines if other.passage.headings is each.passage.headings)
        if column_rank(each.heading) <= 0 < max(column_rank(other.heading) for other in others) - 2:
            each.role = "figure"


def _is_prose(line: Sum) -> bool:
    return len(line.passage.cells) == 1 and line.passage.text[0].isupper() and line.passage.text.endswith(".")


def _mark_payments(sums: Sequence[Sum]) -> None:
    """After the total come the payments of it, whatever they are called."""
    totals = [index for index, each in enumerate(sums) if each.role == "total"]
    if not totals or not _of(sums[: totals[0]], "line"):
        return
    total, later = sums[totals[0]], sums[totals[0] + 1 :]
    settling = [
        each for each in _of(later, "line", "stated", "total") if each.paid_on or is_instalment(plain(each.description))
    ]
    if sum(abs(each.value) for each in settling) <= abs(total.value) and not _adds_up(
        sums, abs(sums[totals[-1]].value)
    ):
        for each in settling:
            each.role = "payment"
    for each in _of(settling, "stated", "total"):
        each.role = "payment" if abs(each.value) < abs(total.value) else each.role


def _mark_repeats(sums: Sequence[Sum]) -> None:
    """A line that is the sum of those before it is their subtotal, whatever it is called."""
    run: list[Sum] = []
    for index, each in enumerate(sums):
        if each.role == "line" and run and not each.paid_on and each.value == _added(run):
            following = next((other.role for other in sums[index + 1 :] if other.role != "part"), None)
            totals = _of(sums, "total")
            counted = any(_adds_up(sums, abs(total.value)) for total in totals)
            if not counted and (
                len(run) > 2
                or following == "tax"
                or (
                    len(run) == 2
                    and (run[0].value != run[1].value or run[1].paid_on)
                    and (totals or following != "line")
                )
            ):
                each.role = "subtotal" if totals else "total"
                run = []
                continue
        run = [*run, each] if each.role == "line" else [] if each.role in ("total", "subtotal") else run


def _mark_prose(stated: Sequence[Sum], totals: Sequence[Sum]) -> None:
    """With no table, the sums that sentences state are the lines, and one that holds the others is the total."""
    if totals and all(each.value > max(total.value for total in totals) for each in stated):
        for each in stated:
            each.role = "figure"
        return
    if any(total.value == each.value for total in totals for each in stated):
        for each in stated:
            each.role = "total" if any(total.value == each.value for total in totals) else "part"
        return
    largest = max(stated, key=lambda each: each.value)
    others = [each for each in stated if each is not largest]
    repeated = all(
        each.value == largest.value
        and not (each.paid_on and largest.paid_on and each.paid_on.day != largest.paid_on.day)
        for each in others
    )
    for each in stated:
        each.role = "total" if repeated and not totals else "line"
    if not totals and len(others) > 1 and _added(others) == largest.value:
        largest.role = "total"
