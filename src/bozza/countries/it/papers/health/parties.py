"""Who issued a paper and whom it is for. A doctor's own codice fiscale is printed too, usually first."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import takewhile
from typing import NamedTuple

from bozza.core.reading import Box, Field
from bozza.countries.it.identifiers import tax_codes, vat_numbers
from bozza.countries.it.papers.expense_paper.names import age, is_minor_child, is_parent_of
from bozza.documents.labelled.entries import TillRow
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import Span, lines, phrases
from bozza.documents.source import Page

TITLE = any_of(
    r"fattura|ricevuta|parcella|documento commerciale|scontrino|quietanza|nota (?:di )?(?:cred|onor)",
    r"^(?:nota|notula|fatt) (?:n|nr|num|numero)\b|(?:attestazione|attestato) di (?:avvenuto )?pagamento",
)

_VAT_LABEL = any_of(r"iva\b|iva\d|\bp i\b|\bpi\d")
_PATIENT = any_of(r"\bpaziente|\bassistit[oa]|\butente|\bminore\b|\bfigli[oa]\b|res[ae] (?:a|per)|benefici|fruitore")
_CUSTOMER = any_of(
    r"client[ei]|intesta|\bspett|destinatari|pagante|pagatore|proprietari|committente|acquirente|genitore",
    r"\bsig(?:nor[ae]?|ra)?\b|\bgent(?:ile|mo|ma)?\b|\begr|\bricev\w+ da",
)
_ISSUER = any_of(r"\bdott|\bdr\b|\bprof\b|\bmedico\b|\balbo\b|\bordine\b|emittente|prestatore")
_SUBJECT = any_of(r"^(?:oggetto|causale|descrizione|pratica|rif)\b")
_BLOCK_LINES = 6


class _Party(IntEnum):
    """In rising order of claim to be the person whom the paper is for."""

    ISSUER = 0
    # A patient may be a "dottore" too.
    GRADUATE = 1
    LETTERHEAD = 2
    UNLABELLED = 3
    CUSTOMER = 4
    PATIENT = 5


class _Named(NamedTuple):
    party: _Party
    code: Field


def letterhead(found: Sequence[TillRow]) -> list[str]:
    """The plain lines about the issuer: the first few, and those that lead up to its VAT number."""
    vat = next((index for index, row in enumerate(found) if vat_numbers(row.span.words, row.page.number)), 0)
    about: list[str] = []
    for block in (found[:_BLOCK_LINES], found[max(vat - 2, 0) : vat + 1]):
        for row in (row for row in block if not row.amounts):
            cells = [plain(cell.text) for cell in phrases(row.span.words, gap=2)]
            # The customer's address may stand beside the issuer's.
            about += takewhile(lambda cell: not (_CUSTOMER.search(cell) or _SUBJECT.search(cell)), cells)
            if about and (_CUSTOMER.search(cells[0]) or _SUBJECT.search(cells[0])):
                break
    return about


def issuer(pages: Sequence[Page]) -> dict[str, Field]:
    numbers = [
        (not _VAT_LABEL.search(plain(line.text)), number)
        for page in pages
        for line in lines(page.words)
        for number in vat_numbers(line.words, page.number)
    ]
    fields = {}
    if numbers:
        # A telephone number can have eleven digits too.
        unlabelled, number = min(numbers, key=lambda each: (each[0], each[0] and not each[1].sure))
        fields["issuer_vat"] = number.doubted() if unlabelled and len(numbers) > 1 else number
    names = (each for each in phrases(pages[0].words, gap=2) if sum(map(str.isalpha, each.text)) > 5)
    if name := next((each for each in names if not TITLE.search(plain(each.text))), None):
        fields["issuer_name"] = name.field(pages[0])
    return fields


def customer(pages: Sequence[Page], year: int) -> dict[str, Field]:
    """`tax_code`, and `payer_tax_code` when someone else is billed for the patient."""
    named = [each for page in pages for each in _named_on(page)]
    issuers = {each.code.value for each in named if each.party == _Party.ISSUER}
    others = [each for each in named if each.party >= _Party.CUSTOMER or each.code.value not in issuers]
    if not others:
        return {}
    party, code = max(reversed(others), key=lambda each: (each.party, each.code.sure))
    rivals = [each for each in others if each.code.value != code.value]
    people = {each.code.value: each.code for each in others if each.party >= _Party.UNLABELLED}
    if len(people) == 2:
        younger, elder = sorted(people, key=lambda each: age(each, year))
        patients = {each.code.value for each in others if each.party == _Party.PATIENT}
        # A parent pays for a child, but a grown child may pay for a parent who is called the patient.
        if is_minor_child(younger, elder, year) or (is_parent_of(elder, younger, year) and patients != {elder}):
            return {"tax_code": people[younger], "payer_tax_code": people[elder]}
    unclear = party <= _Party.LETTERHEAD or any(each.party == party for each in rivals)
    fields = {"tax_code": code.doubted() if unclear else code}
    if payers := [each.code for each in rivals if each.party == _Party.CUSTOMER and party == _Party.PATIENT]:
        fields["payer_tax_code"] = payers[0]
    return fields


def _named_on(page: Page) -> Iterator[_Named]:
    rows = lines(page.words)
    title = next((index for index, row in enumerate(rows) if TITLE.search(plain(row.text))), 0)
    for index, row in enumerate(rows):
        for code in tax_codes(row.words, page.number):
            assert code.box
            party = _party(rows, index, code.box, page)
            above = {_Party.UNLABELLED: _Party.LETTERHEAD, _Party.GRADUATE: _Party.ISSUER} if index < title else {}
            yield _Named(above.get(party, party), code)


def _party(rows: Sequence[Span], index: int, box: Box, page: Page) -> _Party:
    """By the nearest label in the block of text that leads up to the code."""
    column = _column(rows[index], box)
    block = [Span(tuple(word for word in rows[index].words if word.box.left <= box.left))]
    for row in reversed(rows[max(index - _BLOCK_LINES, 0) : index]):
        over = _over(row, column)
        if any(tax_codes(each.words, page.number) or vat_numbers(each.words, page.number) for each in over):
            break
        block += over
    for text in (plain(span.text) for span in block):
        for party, label in ((_Party.PATIENT, _PATIENT), (_Party.CUSTOMER, _CUSTOMER)):
            if label.search(text):
                return party
    beside = [each for row in rows[max(index - 1, 0) : index + 2] for each in _over(row, column)]
    with_vat = any(vat_numbers(each.words, page.number) for each in beside)
    if with_vat and index > 1 and TITLE.search(plain(rows[index].text)):
        return _Party.UNLABELLED
    titled = any(_ISSUER.search(plain(span.text)) for span in block[:3])
    return _Party.ISSUER if with_vat else _Party.GRADUATE if titled else _Party.UNLABELLED


def _column(row: Span, box: Box) -> Box:
    """The code together with its own label, even if that stands in a cell of its own."""
    cells = [cell for cell in phrases(row.words, gap=2) if cell.box.left <= box.right]
    labelled = len(cells) > 1 and len(cells[-1].words) == 1 and len(cells[-2].words) <= 3
    return Box.around(cell.box for cell in cells[-2 if labelled else -1 :])


def _over(row: Span, column: Box) -> list[Span]:
    return [each for each in phrases(row.words, gap=2) if each.box.left < column.right and column.left < each.box.right]
