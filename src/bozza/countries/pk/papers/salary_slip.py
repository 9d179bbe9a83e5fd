"""A month's pay, from a private employer or the government."""

from collections.abc import Sequence
from itertools import permutations

from bozza.core.reading import Field, Reading
from bozza.countries.pk.papers.fields import specs
from bozza.countries.pk.papers.holder import holder
from bozza.countries.pk.papers.paper import (
    amount_of,
    amounts,
    first_look,
    is_pakistani,
    is_titled,
    number,
    papers,
    reading,
    unsigned,
)
from bozza.countries.pk.papers.periods import months, period
from bozza.countries.pk.rupees import looks_like_money
from bozza.documents.kind import Kind
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.values import Printed, agreed, in_cells, present
from bozza.documents.labelled.words import Labels, any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "pk.salary_slip"
_TITLE = any_of(r"(?:salary|\bpay|payroll|wages?) (?:slip|advice|statement|stub|bill)|statement of (?:earnings|salary)")
_GROSS = any_of(
    r"\bgross\b(?! deduc)|gross(?:pay|sal)|total (?:earning|emolument|pay and allow|salary|payments|pay$|income$)"
)
_NET = any_of(
    r"\bnet (?:pay|salary|amount|total|wage|earning|transfer)|take home|^net$|(?:amount|salary) (?:payable|credited)"
)
_DEDUCTIONS = any_of(r"(?:total|gross) deduction|^(?:less )?deductions?(?: total)?(?: rs| pkr)?$")
_TAX = any_of(r"\btax\b|incometax|\bwht\b|\bitax\b|\btds\b")
_OTHER_TAX = any_of(
    r"profession|taxable|tax (?:year|no|number|rate|credit|rebate|payable|chargeable|liab)|(?:before|after) tax"
)
_TOTAL = any_of(r"^totals?(?: rs| pkr)?$")
_NOT_THIS_MONTH = any_of(
    r"\by t d\b|to date|\btill\b|\bupto|annual|yearly|cumulative|\bf y\b|so far|this year|for the year",
    r"previous|last month|\brate\b|entitle",
)
_PERIOD = any_of(r"month|period|slip|salary|advice|payroll|\bfor$")
_OTHER_MONTH = any_of(r"join|birth|since|\btill\b|arrear|print|appoint|increment|retire|\bupto")


def _recognise(source: Source) -> float:
    grid = first_look(source)
    if not is_pakistani(grid):
        return 0.0
    signs = sum(is_titled(grid, label) for label in (_TITLE, _GROSS, _NET, any_of(r"\bbasic|deductions")))
    return 0.88 if signs >= 3 or (signs == 2 and is_titled(grid, _TITLE)) else 0.0


def _month(grid: Grid) -> Field | None:
    found = [each for each in in_cells(grid.cells, months) if not each.is_labelled(_OTHER_MONTH)]
    if labelled := [each for each in found if each.is_labelled(_PERIOD)]:
        return agreed(labelled)
    start, end = period(grid.cells)
    if start and end and not (found and start.value[:7] != end.value[:7]):
        sure = start.sure and end.sure and start.value[:7] == end.value[:7]
        return end.model_copy(update={"value": end.value[:7], "sure": sure})
    return agreed(found)


def _called(money: Sequence[Printed], label: Labels) -> list[Printed]:
    """Beside the label or, where labels head the columns, under it. The year's running totals do not count."""
    beside = [each for each in money if label.search(each.lead) and (each.adjacent or looks_like_money(each.spelling))]
    under = [each for each in money if each.label_cell is not each.cell and label.search(each.caption)]
    labelled = [(each, each.lead) for each in beside] or [(each, each.caption) for each in under if _is_bare(each)]
    return [
        each
        for each, words in labelled
        if not (_NOT_THIS_MONTH.search(f"{words} {each.heading}") or (label is _TAX and _OTHER_TAX.search(words)))
    ]


def _is_bare(found: Printed) -> bool:
    """Under `Deductions` stands the first deduction, which has a label of its own."""
    in_a_row = len(amounts(found.cell.to_right[:2])) == 2
    return not found.lead or not found.adjacent or in_a_row


def _read(grid: Grid) -> Reading:
    money = [unsigned(each) for each in amounts(grid.cells)]
    gross, net, deductions, tax = (_called(money, label) for label in (_GROSS, _NET, _DEDUCTIONS, _TAX))
    # Two columns may each end in a plain `Total`, and then only the sum tells which is which.
    totals = _called(money, _TOTAL)
    sums = [
        (one, other, rest)
        for one, other in permutations(dict.fromkeys((*gross, *deductions, *totals)[:12]), 2)
        for rest in net
        if number(one) - number(other) == number(rest) and one not in deductions and other not in gross
    ]
    adds_up = len({(one.value, rest.value) for one, _, rest in sums}) == 1
    if adds_up:
        gross, net = [sums[0][0]], [sums[0][2]]
    fields = present(
        gross_pay=amount_of(gross, confirmed=adds_up),
        tax_withheld=amount_of(tax),
        net_pay=amount_of(net, confirmed=adds_up, spelled=True),
    )
    warnings = ("pay_does_not_add_up",) if gross and net and deductions and not sums else ()
    if warnings:
        fields = {name: field.doubted() for name, field in fields.items()}
    return reading(_NAME, holder(grid) | present(period=_month(grid)) | fields, *warnings)


KIND = Kind(
    name=_NAME,
    label=tr("Salary slip (Pakistan)"),
    recognise=_recognise,
    extract=lambda source: papers(source, _read, "cnic", "period"),
    fields=specs("name", "cnic", "ntn", "period", "gross_pay", "tax_withheld", "net_pay"),
    holder=("cnic", "ntn", "name"),
)
