"""The Federal Board of Revenue's Computerized Payment Receipt (CPR), and the payment slip that comes before it."""

from collections.abc import Sequence

from bozza.core.dates import parse_date
from bozza.core.errors import BozzaError
from bozza.core.reading import Field, Reading
from bozza.countries.pk.numbers import cpr_numbers
from bozza.countries.pk.papers.fields import specs
from bozza.countries.pk.papers.holder import holder
from bozza.countries.pk.papers.paper import amount_of, amounts, first_look, is_titled, papers, reading
from bozza.countries.pk.papers.periods import section, tax_year
from bozza.countries.pk.rupees import looks_like_money
from bozza.documents.kind import Kind
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.values import Printed, agreed, in_cells, present
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "pk.tax_receipt"
_TITLE = any_of(r"computeri[sz]ed payment receipt|tax payment (?:receipt|challan|slip)|payment slip id")
_SIGNS = tuple(map(any_of, (r"\bcpr\b", r"\bpsid\b", r"\bfbr\b|board of revenue", r"tax year", r"receipt|challan")))
_PAID_ON = any_of(
    r"(?:payment|deposit|transaction|cpr|receipt|collection) date",
    r"date (?:of )?(?:pay|deposit|paid)|(?:paid|deposited|received) on",
)
_ANY_DATE = any_of(r"^dated?(?: (?:and )?time)?$|\bon$|\bdated$")
_TOTAL = any_of(
    r"\btotal|(?:amount|tax) (?:paid|deposited|received)|paid amount|sum of|(?:amount|payment) of(?: tax)?$|received"
)
_AMOUNT = any_of(r"\bamount")
_NOT_PAID = any_of(r"against which|taxable|\bgross|\bfee\b|charges")
_CPR_LENGTH = 21


def _recognise(source: Source) -> float:
    grid = first_look(source)
    signs = sum(bool(sign.search(grid.plain)) for sign in _SIGNS)
    if is_titled(grid, _TITLE) and signs >= 2:
        return 0.89
    return 0.78 if signs >= 3 and (any(cpr_numbers(grid.text)) or _SIGNS[1].search(grid.plain)) else 0.0


def _amount(money: Sequence[Printed]) -> Field | None:
    money = [each for each in money if not _NOT_PAID.search(f"{each.lead} {each.heading}")]
    totals = [each for each in money if each.is_labelled(_TOTAL)]
    others = [
        each
        for each in money
        if each.is_labelled(_AMOUNT) or (looks_like_money(each.spelling) and _AMOUNT.search(each.heading))
    ]
    found = totals or others
    repeated = bool(found) and sum(each.value == found[0].value for each in money) > 1
    if not found and (loose := [each for each in money if looks_like_money(each.spelling)]):
        return loose[-1].field(sure=False)
    return amount_of(found, confirmed=repeated, spelled=True)


def _date(grid: Grid, cpr: Field | None) -> Field | None:
    """A CPR's number starts with the day on which it was made."""
    try:
        coded = parse_date(cpr.value[2:10]).isoformat() if cpr else None
    except BozzaError:
        coded = None
    days = in_cells(grid.cells, dates)
    paid = [each for each in days if each.is_labelled(_PAID_ON)]
    if field := agreed(paid, confirmed=bool(paid) and paid[0].value == coded):
        return field
    if same := [each for each in days if each.value == coded]:
        return agreed(same, confirmed=True)
    if dated := [each for each in days if each.is_labelled(_ANY_DATE)]:
        return dated[0].field(sure=False)
    return cpr.model_copy(update={"value": coded, "sure": False}) if cpr and coded else None


def _read(grid: Grid) -> Reading:
    found = in_cells(grid.cells, cpr_numbers)
    cpr = agreed(found)
    if cpr and len(cpr.value) != _CPR_LENGTH and not found[0].span.exact:
        cpr = cpr.doubted()
    fields = present(
        cpr_number=cpr,
        date=_date(grid, cpr),
        tax_year=tax_year(grid.cells),
        section=section(grid.cells),
        amount=_amount(amounts(grid.cells)),
    )
    result = reading(_NAME, holder(grid) | fields)
    # A PSID only asks for a payment.
    return result if cpr else result.doubted("no_proof_of_payment")


KIND = Kind(
    name=_NAME,
    label=tr("FBR payment receipt (CPR)"),
    recognise=_recognise,
    extract=lambda source: papers(source, _read, "cpr_number"),
    fields=specs("name", "cnic", "ntn", "cpr_number", "date", "tax_year", "section", "amount"),
    holder=("cnic", "ntn", "name"),
)
