"""A certificate of tax collected or deducted, under rule 42 of the Income Tax Rules: a form, a table or a letter."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import Literal

from bozza.core.money import money_text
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
from bozza.countries.pk.papers.periods import section, tax_year
from bozza.countries.pk.rupees import looks_like_money
from bozza.documents.kind import Kind
from bozza.documents.labelled.grid import Grid
from bozza.documents.labelled.values import Printed, present
from bozza.documents.labelled.words import Labels, any_of
from bozza.documents.source import Source
from bozza.i18n import tr

Role = Literal["tax", "gross", "other"]

_NAME = "pk.withholding_certificate"
_TITLE = any_of(
    r"certificate (?:of|for) .{0,30}(?:deduction|collection|withh|\btax)",
    r"(?:withholding|\btax|\bwht|deduction|collection) (?:\w+\s){0,2}cert",
)
_TAKEN = r"(?:deduct|collect|withh[eo]ld|charged|recover)"
_TAX = r"(?:\btax\b|\bwht\b)"
_SAYS_SO = any_of(rf"{_TAX}.{{0,40}}{_TAKEN}|{_TAKEN}.{{0,30}}{_TAX}")
_CERTIFIES = any_of(r"certif(?:y|ied) that|rule 42|section 164")
# Of the phrases in a label, the first here that fits decides.
_LABELS: tuple[tuple[Role, Labels], ...] = (
    ("other", any_of(r"zakat|\bnet\b|^(?:\w+\s)?rate\b|sales tax|\b(?:gst|fed)\b|excise")),
    (
        "other",
        any_of(r"balance|exempt|^(?:tax\s|amount\s)*deposited|after tax"),
    ),
    ("gross", any_of(r"(?:on|from) which|subject to|liable to|before tax|taxable|\bgross")),
    ("tax", any_of(rf"{_TAX}(?! year)|amount {_TAKEN}|^(?:total )?(?:deduct(?:ed|ion)|withheld)")),
    ("gross", any_of(r"value|\bprofit|salary|\bbill|usage|charges|payments?\b|\bpaid\b|withdraw|income|dividend")),
    ("gross", any_of(r"\brent\b|recharge|transaction|base amount|principal")),
)
# In a sentence, the last of these before the amount decides.
_CUES: tuple[tuple[Role, Labels], ...] = (
    ("other", any_of(r"zakat|\bnet\b|sales tax|balance")),
    ("tax", any_of(rf"{_TAX}(?! year| ordinance| number)|{_TAKEN}|certif(?:y|ied) that (?:a sum|an amount|$)")),
    ("gross", any_of(r"(?:\bon|against|from) (?:(?!tax)\w+\s){0,3}(?:value|amount|sum)\b|\bgross|taxable|\bvalue")),
    ("gross", any_of(r"\bprofit|salary|\bbill|usage|charges|payments?\b|withdrawal|dividend|\brent\b|recharge")),
    ("gross", any_of(r"(?:\bon|against|out of)$|on account of (?!(?:income |advance |withholding )*tax)|earned")),
)
_TAX_AFTER = any_of(
    rf"^(?:(?!\bon\swhich|\bfrom\swhich|\btax\b|\band\sa).){{0,90}}?"
    rf"(?:(?:was|been|is) {_TAKEN}|(?:\bas|account of|towards) (?:\w+\s){{0,2}}{_TAX})"
)
_GROSS_AFTER = any_of(
    r"^(?:\w+\s){0,4}(?:on|from) which|^(?:was|has been) (?:paid|credited|billed)|^as (?:profit|salary)"
)
_TOTAL = any_of(r"^(?:grand )?total\b")
_RATE = re.compile(r"(\d\d?(?:\.\d+)?) ?%")
_SENTENCE_WORDS = 8


def _recognise(source: Source) -> float:
    grid = first_look(source)
    if not is_pakistani(grid):
        return 0.0
    if is_titled(grid, _TITLE) and (_SAYS_SO.search(grid.plain) or section(grid.cells)):
        return 0.9
    return 0.8 if _CERTIFIES.search(grid.plain) and _SAYS_SO.search(grid.plain) else 0.0


def _by_label(text: str) -> Role | None:
    return next((role for role, label in _LABELS if label.search(text)), None)


def _role(found: Printed) -> Role | None:
    after_colon = re.search(r": ?$", found.cell.text[: found.start])
    if found.label_cell is found.cell and len(found.cell.span.words) > _SENTENCE_WORDS and not after_colon:
        if _GROSS_AFTER.search(found.trail):
            return "gross"
        cues = [(cue.end(), role) for role, pattern in _CUES for cue in pattern.finditer(found.lead)]
        before = max(cues, key=lambda cue: cue[0])[1] if cues else None
        return before or ("tax" if _TAX_AFTER.search(found.trail) else None)
    beside = ("tax" if _CERTIFIES.search(found.lead) else _by_label(found.lead)) if found.adjacent else None
    if found.label_cell is found.cell:
        return beside
    # In a row of several numbers the words on the left say what the row is, and the heading what each number is.
    row = amounts(found.cell.grid.rows[found.cell.row])
    alone = sum(each.label_cell is found.label_cell for each in row) == 1
    if alone and beside:
        return beside
    return _by_label(found.heading) if not alone or found.caption == found.heading or not found.lead else None


def _figure(found: Sequence[Printed], *, confirmed: bool, spelled: bool = False) -> Field | None:
    """A column of months or of sections has a total, or else is added up for a person to check."""
    if totals := _totals(found):
        rows = [each for each in found if each not in totals and each.heading == totals[0].heading]
        adds_up = sum(map(number, rows)) == number(totals[0])
        return amount_of(totals, confirmed=confirmed or adds_up, spelled=spelled)
    if len(found) > 1 and len({each.heading for each in found}) == 1 and _by_label(found[0].heading):
        return found[-1].field(money_text(sum(map(number, found), Decimal())), sure=False)
    return amount_of(found, confirmed=confirmed, spelled=spelled)


def _likeliest(found: Sequence[Printed]) -> Sequence[Printed]:
    """Bare digits give way to what is written as money, unless they stand in its column."""
    columns = {each.heading for each in found if looks_like_money(each.spelling)}
    return [each for each in found if looks_like_money(each.spelling) or each.heading in columns - {""}] or found


def _totals(found: Sequence[Printed]) -> list[Printed]:
    return [each for each in found if _TOTAL.search(each.lead)]


def _is_at_printed_rate(grid: Grid, taxes: Sequence[Printed], grosses: Sequence[Printed]) -> bool:
    tax, gross = (number((_totals(found) or found)[0]) for found in (taxes, grosses))
    return any(gross * Decimal(rate) / 100 == tax for rate in _RATE.findall(grid.text))


def _read(grid: Grid) -> Reading:
    money = [unsigned(each) for each in amounts(grid.cells)]
    roles = {each: _role(each) for each in money}
    taxes, grosses = (_likeliest([each for each in money if roles[each] == role]) for role in ("tax", "gross"))
    at_rate = bool(taxes and grosses) and _is_at_printed_rate(grid, taxes, grosses)
    tax, gross = _figure(taxes, confirmed=at_rate, spelled=True), _figure(grosses, confirmed=at_rate)
    unexplained = [each for each in money if not roles[each] and looks_like_money(each.spelling)]
    if tax and not gross and unexplained and number(largest := max(unexplained, key=number)) > number(tax):
        gross = largest.field(sure=False)
    if gross and not tax:
        gross = gross.doubted()
    warnings = []
    if tax and gross and number(tax) * 2 > number(gross):
        tax, gross = tax.doubted(), gross.doubted()
        warnings.append("tax_out_of_proportion")
    fields = present(tax_year=tax_year(grid.cells), section=section(grid.cells), gross_amount=gross, tax_withheld=tax)
    return reading(_NAME, holder(grid) | fields, *warnings)


KIND = Kind(
    name=_NAME,
    label=tr("Withholding tax certificate (Pakistan)"),
    recognise=_recognise,
    extract=lambda source: papers(source, _read, "cnic", "tax_year", "section"),
    fields=specs("name", "cnic", "ntn", "tax_year", "section", "gross_amount", "tax_withheld"),
    holder=("cnic", "ntn", "name"),
)
