"""Whose paper it is. Most also name a bank, an employer, a father or a payee, with numbers of their own."""

from collections.abc import Mapping, Sequence

from bozza.core.identifiers import valid_number
from bozza.core.reading import Field
from bozza.countries.pk.numbers import cnics, ibans, ntns
from bozza.countries.pk.papers.parties import holder_name, is_anothers
from bozza.documents.labelled.dates import dates
from bozza.documents.labelled.grid import Grid, Phrase
from bozza.documents.labelled.values import Printed, agreed, in_cells, present
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import SURE_CONFIDENCE

_CNIC_LABEL = any_of(r"\bc?nic|\bntn\b|identity|\bid (?:no|card)|registration n|national id")
_NTN_LABEL = any_of(r"\bntn\b|national tax n")
_OWN_IBAN = any_of(r"iban|account|\ba c\b")
_COUNTERPARTY = any_of(r"\b(?:to|from|ibft|raast|transfer|beneficiary|payee|sender|linked|remitter)\b")
_NEAR_ROWS = 4


def holder(grid: Grid, *, head: Sequence[Phrase] | None = None) -> dict[str, Field]:
    """`name`, `cnic` and `ntn`. `head` is the part of the paper that is about its holder, if not all of it."""
    cells = grid.cells if head is None else head
    found, name = holder_name(grid, cells)
    return present(name=name, cnic=_cnic(cells, found), ntn=_ntn(cells, found))


def unconfirmed(fields: Mapping[str, Field]) -> tuple[str, ...]:
    return ("cnic_unconfirmed",) if "cnic" in fields and not fields["cnic"].sure else ()


def confirmed_cnic(printed: Sequence[Printed]) -> Field | None:
    """It has no check digit, so OCR must find it in two places."""
    if not printed:
        return None
    clear = sum(each.span.confidence >= SURE_CONFIDENCE for each in printed)
    alike = len({each.value for each in printed}) == 1
    return printed[0].field(sure=alike and (clear > 1 or any(each.span.exact for each in printed)))


def own_iban(cells: Sequence[Phrase]) -> Field | None:
    found = in_cells(cells, ibans)
    own = [each for each in found if not _COUNTERPARTY.search(" ".join(each.lead.split()[-3:]))]
    likeliest = [each for each in own if each.is_labelled(_OWN_IBAN)] or own
    valid = [each for each in likeliest if valid_number(each.value, "iban")]
    if valid or not likeliest:
        field = agreed(valid, confirmed=True)
        # In a row with a date, an IBAN without a label may be a payee's.
        in_ledger = (
            field
            and not valid[0].is_labelled(_OWN_IBAN)
            and in_cells(valid[0].cell.grid.rows[valid[0].cell.row], dates)
        )
        return field.doubted() if field and in_ledger else field
    again = (number for number, _, _ in ibans(likeliest[0].second_reading) if valid_number(number, "iban"))
    return likeliest[0].field(number := next(again, None), sure=bool(number))


def _cnic(cells: Sequence[Phrase], name: Printed | None) -> Field | None:
    found = [each for each in in_cells(cells, cnics) if "-" in each.spelling or each.is_labelled(_CNIC_LABEL)]
    own = [each for each in found if not is_anothers(each)]
    if name and len({each.value for each in own}) > 1:
        own.sort(key=lambda each: (each.cell.row < name.cell.row, abs(each.cell.row - name.cell.row)))
    return confirmed_cnic(own)


def _ntn(cells: Sequence[Phrase], name: Printed | None) -> Field | None:
    """The one in the letterhead or under the signature is the issuer's."""
    if name is None:
        return None
    near = [cell for cell in cells if 0 <= cell.row - name.cell.row <= _NEAR_ROWS]
    own = [each for each in in_cells(near, ntns) if each.is_labelled(_NTN_LABEL) and not is_anothers(each)]
    field = agreed([each for each in own if each.cell is not name.cell or each.start > name.start])
    return field and field.model_copy(update={"sure": field.sure and own[0].span.exact})
