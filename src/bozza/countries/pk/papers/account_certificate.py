"""A bank's letter that someone holds an account, often with its balance on a day."""

from bozza.core.reading import Reading
from bozza.countries.pk.papers.fields import specs
from bozza.countries.pk.papers.holder import holder, own_iban
from bozza.countries.pk.papers.paper import (
    amount_of,
    amounts,
    first_look,
    foreign_currency,
    is_pakistani,
    is_titled,
    papers,
    reading,
)
from bozza.countries.pk.rupees import looks_like_money
from bozza.documents.kind import Kind
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.values import Printed, agreed, in_cells, present
from bozza.documents.labelled.words import any_of
from bozza.documents.source import Source
from bozza.i18n import tr

_NAME = "pk.account_certificate"
_TITLE = any_of(
    r"(?:account|maintenance|balance|bank) (?:certificate|confirmation|letter|verification)",
    r"(?:certificate|confirmation) of (?:bank )?(?:account|balance|maintenance)",
)
_LETTER = any_of(r"whom it may concern|certif(?:y|ied) that|confirm(?:ed)? that")
_HOLDS = any_of(r"maintain|\bholds?\b|account title|title of account|balance")
_ACCOUNT = any_of(r"\biban|account n|\bpk\d\d")
_BALANCE = any_of(r"\bbalance|to the credit|st(?:ood|ands) at")
_OTHER_BALANCE = any_of(r"average|minimum|opening|\blien|equivalent|\blimit\b")


def _recognise(source: Source) -> float:
    grid = first_look(source)
    if not is_pakistani(grid) or not _ACCOUNT.search(grid.plain):
        return 0.0
    if is_titled(grid, _TITLE):
        return 0.87
    return 0.75 if _LETTER.search(grid.plain) and _HOLDS.search(grid.plain) else 0.0


def _is_balance(found: Printed) -> bool:
    if found.adjacent and _OTHER_BALANCE.search(found.lead):
        return False
    in_column = found.label_cell is not found.cell and _BALANCE.search(found.heading)
    if in_column and not found.is_labelled(_BALANCE):
        return looks_like_money(found.spelling) and not _OTHER_BALANCE.search(found.heading)
    return found.is_labelled(_BALANCE) and not _OTHER_BALANCE.search(found.lead or found.caption)


def _read(grid: Grid) -> Reading:
    money = amounts(grid.cells)
    balance = amount_of([each for each in money if _is_balance(each)], spelled=True)
    if balance is None and (loose := [each for each in money if looks_like_money(each.spelling)]):
        balance = loose[0].field(sure=False)
    days = [each for each in in_cells(grid.cells, dates) if each.is_labelled(_BALANCE)]
    fields = present(
        iban=own_iban(grid.cells), balance=balance, balance_date=agreed(days), currency=foreign_currency(grid.cells)
    )
    return reading(_NAME, holder(grid) | fields)


KIND = Kind(
    name=_NAME,
    label=tr("Account certificate (Pakistan)"),
    recognise=_recognise,
    extract=lambda source: papers(source, _read, "iban"),
    fields=specs("name", "cnic", "ntn", "iban", "balance", "balance_date", "currency"),
    holder=("cnic", "iban", "name"),
)
