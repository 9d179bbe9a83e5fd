"""The part of a paper's amounts that is of one type, checked against the paper's own sums."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations

from bozza.core.dates import MONTHS
from bozza.core.money import CENT
from bozza.countries.it.expenses.signs import Signs, first
from bozza.countries.it.expenses.telling.bill import Bill, Item, affirmed
from bozza.documents.labelled.words import any_of
from bozza.reconcile.document import Excerpt
from bozza.reconcile.expense import Person

_MARKED_OUT = any_of(
    r"(?:pagat\w|carico|sostenut\w|versat\w) d\w+ (?:fratell|sorell|altr[oai]\b|coered|cognat|comune|regione)",
    r"\bnon (?:e |sono )?(?:detraibil|deducibil|agevolabil)|\bin(?:detraibil|deducibil)|\bno$|\bcauzion|\bdeposito\b",
    r"\bmora\b|\bsanzion|\bpenale|^commission[ei](?! (?:di )?(?:agenzia|mediaz|intermediaz))",
)
_REFUND = any_of(r"^(?:\w+\s){0,4}(?:rimbors|storno|restituzion|sconto|riduzione|esonero)")
_COVERED = (r"\brimborsat[aeio]|\bwelfare|\bvoucher|a carico (?:del|della|dell) (?:comune|regione|azienda)",)
_ROUNDING = Decimal("0.02")
# A paper may give the credit itself as "the deductible amount".
_RATES = tuple(Decimal(rate) / 100 for rate in (19, 26, 30, 35, 36, 50, 65))
_MOST_COMBINED = 10
_WHEN_AND_HOW = re.compile(
    rf"\b(?:{'|'.join(MONTHS)}|prim[ao]|second[ao]|terz[ao]|quart[ao]|rat[ae]|acconto|saldo|mes[ei]|anno|data|euro|\w+mestre"
    r"|(?:pag|vers|sald|incass|addebit|esegu|ricev|bonif|bollett|scont|rimbors)\w*|carta|credito|debito|bancomat|contanti|postale|quota)\b"
)
_VAT_RATE = re.compile(r"\b(4|5|10|22) ?%")
_USUAL_VAT = tuple(Decimal(rate) / 100 for rate in (4, 5, 10, 22))
_UNTAXED = any_of(r"anticipa|\bart 15|\besent|\besclus|\bimpost[ae]|\btass[ae]|diritti|fuori campo|\bvisur")
_DEDUCTIBLE_PART = any_of(r"(?<!non\s)\b(?:detraibil|deducibil)")


@dataclass(frozen=True)
class Share:
    """Some of the qualifying amount. What it leaves open is as on the paper as a whole."""

    amount: Decimal
    sure: bool
    source: Excerpt | None = None
    paid_on: Excerpt | None = None
    person: Person | None = None
    means: str | None = None
    words: str = ""


def qualifying(bill: Bill, signs: Signs, lines: Sequence[Item] | None = None) -> list[Share]:
    """Nothing, if no part qualifies. `lines` are those to look at, where others are of another type."""
    total = bill.fields.get("total")
    charged = [each for each in bill.of("line") if each.values.value("paid") != "no"]
    typed = total is not None and total.corrected
    by_lines = _by_lines(bill, signs, charged if lines is None else lines) if bill.of("line") else None
    if by_lines is None or (
        total and not _adds_up(bill) and (typed or (not _dated(charged) and lines is None and _all_kept(bill, signs)))
    ):
        shares = _by_total(bill, signs, by_lines)
    else:
        shares = by_lines
    shares = _as_stated(bill, shares) if lines is None else shares
    doubted = first((*signs.doubts, *_COVERED), bill.affirmed) and not (typed or _typed(bill, "deductible"))
    return [replace(each, sure=False) for each in shares] if doubted else shares


def _typed(bill: Bill, name: str) -> bool:
    return name in bill.fields and bill.fields[name].corrected


def verdict(signs: Signs, words: str) -> bool | None:
    """Whether a line qualifies, or None if its words do not say."""
    if _MARKED_OUT.search(words) and not re.search(
        r"(?:esclus|senza|netto)\w* (?:\w+ ){0,2}(?:cauz|depos|mora)", words
    ):
        return False
    said = affirmed(words)
    kept, excluded = first(signs.kept, said), first(signs.excluded, said)
    if kept and excluded:
        # In `quota di tesseramento` the second word says what the first is for.
        qualifies = not signs.strict and re.fullmatch(
            r"\w*(?: (?:di|del|della|per))? ", said[kept.end() : excluded.start()]
        )
        return (kept.start(), -kept.end()) < (excluded.start(), -excluded.end()) and not qualifies
    return True if kept else False if excluded else None


def _all_kept(bill: Bill, signs: Signs) -> bool:
    return (
        not signs.strict
        and not (signs.column or signs.less)
        and all(verdict(signs, each.words) is not False for each in bill.of("line"))
    )


def _dated(lines: Sequence[Item]) -> bool:
    return sum("paid_on" in each.values for each in lines) > 1


def _sum(items: Sequence[Item]) -> Decimal:
    return sum((each.amount for each in items), Decimal())


def _adds_up(bill: Bill) -> bool:
    return _on_top(bill) is not None


def _on_top(bill: Bill) -> tuple[Decimal, Decimal] | None:
    """The VAT less discounts, and the stamp, that take the lines to the total. None if nothing does."""
    lines = bill.of("line")
    paid = [each for each in lines if each.values.value("paid") != "no"]
    years = (
        {(each.values.value("paid_on") or "")[:4] for each in paid}
        if all("paid_on" in each.values for each in paid)
        else set()
    )
    subsets = [
        lines,
        paid,
        *([each for each in paid if (each.values.value("paid_on") or "")[:4] == year] for year in years),
    ]
    tax, stamp, off = _sum(bill.of("tax")), _sum(bill.of("stamp")), abs(_sum(bill.of("discount")))
    nothing = Decimal()
    for added, stamped in ((tax, stamp), (tax, nothing), (nothing, stamp), (nothing, nothing)):
        for subset in subsets:
            gap = bill.total - abs(_sum(subset)) - added + off - stamped
            if "total" not in bill.fields or abs(gap) <= _ROUNDING:
                return added - off + (gap if "total" in bill.fields else 0), stamped
    return None


def _by_lines(bill: Bill, signs: Signs, lines: Sequence[Item]) -> list[Share]:
    verdicts = {each: verdict(signs, each.words) for each in lines}
    if signs.strict and not any(verdicts.values()) and _wholly_excluded(bill, signs):
        return []
    vouched = _vouched(bill, signs, verdicts)
    on_top = _on_top(bill)
    added, stamp = on_top or (Decimal(), Decimal())
    outgoing = all(each.amount < 0 for each in bill.of("line"))
    kept = [each for each, said in verdicts.items() if said or (said is None and _follows(signs, each, verdicts))]
    # An amount that nothing explains may be part of the cost, or its total.
    checked = on_top is not None and vouched and ("total" in bill.fields or _stand_alone(bill, signs, kept))
    shares = []
    for line in kept:
        amount, found = _own_part(bill, signs, line)
        amount = (
            abs(amount)
            if outgoing
            else -abs(amount)
            if _REFUND.search(line.words) and "total" not in bill.fields
            else amount
        )
        rate = _rate(bill, line, added)
        amount += amount * (added / abs(_sum(bill.of("line"))) if rate is None else rate)
        # Among rows with a day of payment, one without may not have been paid.
        found = found and ("paid_on" in line.values or not _dated(kept))
        sure = (
            checked and found and (rate is not None or len(kept) == len(bill.of("line"))) and line.values["amount"].sure
        )
        shares.append(
            Share(
                amount,
                sure,
                line.values["amount"],
                line.values.get("paid_on"),
                line.person,
                line.values.value("payment"),
                line.words,
            )
        )
    if shares and stamp:
        shares[0] = replace(shares[0], amount=shares[0].amount + stamp)
    return _less_loose_parts(bill, signs, shares)


def _stand_alone(bill: Bill, signs: Signs, lines: Sequence[Item]) -> bool:
    """With no total to check by, lines are trusted if they are one row, one column, all dated or all understood."""
    tabled = len({each.heading for each in lines}) == 1 and bool(lines[0].heading) and bill.sort != "invoice"
    understood = all(verdict(signs, each.words) or not _is_strange(signs, each) for each in lines)
    # Undated rows that speak of several years may have been paid in any of them.
    years = {year for each in lines if "paid_on" not in each.values for year in re.findall(r"\b20\d\d\b", each.words)}
    if (
        len(years) > 1
        and not bill.fields.get("tax_year", "payment_date")
        and not all(each.words[:4] in years for each in lines)
    ):
        return False
    repeated = any(2 * each.amount == _sum(lines) for each in lines) and len(lines) > 2
    return (
        not bill.of("stated", "tax", "subtotal")
        and not repeated
        and (
            len({each.row for each in lines}) == 1
            or tabled
            or (understood and bill.sort == "statement")
            or all("paid_on" in each.values for each in lines)
        )
    )


def _follows(signs: Signs, line: Item, verdicts: dict[Item, bool | None]) -> bool:
    """Whether a line that says nothing for itself counts."""
    if not signs.strict:
        return True
    if any(verdicts.values()):
        return first(signs.extras, line.words) is not None
    return False not in verdicts.values()


def _vouched(bill: Bill, signs: Signs, verdicts: dict[Item, bool | None]) -> bool:
    """Whether no line is in doubt. Where lines are strict and say nothing, the rest of the paper must."""
    if any(
        first(signs.kept, said) and first(signs.excluded, said)
        for each in verdicts
        if signs.strict and (said := affirmed(each.words)) and verdicts[each]
    ):
        return False
    silent = [each for each, said in verdicts.items() if said is None and not first(signs.extras, each.words)]
    if not signs.strict:
        # Beside lines that say what they are, one in unknown words may be something else.
        both = any(
            said and " e " in each.words and first(signs.excluded, affirmed(each.words))
            for each, said in verdicts.items()
        )
        return not both and not (any(verdicts.values()) and any(_is_strange(signs, each) for each in silent))
    if not silent:
        return True
    if all(first(signs.column, part.words) for line in silent for part in _parts(bill, line)[:1] or [line]):
        return True
    return len(silent) == len(verdicts) and _wholly_kept(bill, signs)


def _is_strange(signs: Signs, line: Item) -> bool:
    words = [word for word in _WHEN_AND_HOW.sub("", line.words).split() if word.isalpha() and len(word) > 3]
    return bool(words) and not line.person and not first((*signs.subject, *signs.hints), line.words)


def _wholly_kept(bill: Bill, signs: Signs) -> bool:
    return bool(first(signs.kept, bill.affirmed)) and not first(signs.excluded, bill.affirmed)


def _wholly_excluded(bill: Bill, signs: Signs) -> bool:
    return not first(signs.kept, bill.affirmed) and bool(first(signs.excluded, bill.affirmed))


def _parts(bill: Bill, whole: Item) -> list[Item]:
    return [each for each in bill.of("part") if whole.row and each.row == whole.row]


def _own_part(bill: Bill, signs: Signs, line: Item) -> tuple[Decimal, bool]:
    """A row's qualifying columns, and whether they are there for a type that needs them."""
    parts = _parts(bill, line)
    if said := [each for each in (line, *parts) if _DEDUCTIBLE_PART.search(each.heading)]:
        return said[0].amount, True
    if first(signs.column, line.heading) and not first(signs.less, line.heading):
        return line.amount, True
    if own := [each for each in parts if first(signs.column, each.words) and not first(signs.less, each.words)]:
        return own[0].amount, True
    out = [
        each
        for each in parts
        if first(signs.less, each.words)
        or (each.amount < line.amount and not signs.strict and verdict(signs, each.words) is False)
    ]
    split = bool(out) or any(first((*signs.less, *signs.column), each.words) for each in bill.of("line", "part"))
    return line.amount - _sum(out), split or not signs.less


def _rate(bill: Bill, line: Item, added: Decimal) -> Decimal | None:
    """What is added to a line: its own VAT, or an even share with the others that bear any. None if that is a guess."""
    lines = bill.of("line")
    if not added or not _sum(lines):
        return Decimal()
    rates = {
        each: Decimal(found[1]) / 100
        for each in lines
        if (found := _VAT_RATE.search(each.values.value("description") or ""))
    }
    if abs(sum(each.amount * rate for each, rate in rates.items()) - added) <= _ROUNDING:
        return rates.get(line, Decimal())
    for taxed in (lines, [each for each in lines if not _UNTAXED.search(each.words)]):
        if _sum(taxed) and any(abs(abs(_sum(taxed)) * rate - added) <= _ROUNDING for rate in _USUAL_VAT):
            return added / abs(_sum(taxed)) if line in taxed else Decimal()
    return None


def _less_loose_parts(bill: Bill, signs: Signs, shares: list[Share]) -> list[Share]:
    """Under the total, a paper may say what part of it is someone else's."""
    rows = {each.row for each in bill.of("line")}
    within = any(each.row in rows for each in bill.of("part"))
    out = [each for each in bill.of("part") if each.row not in rows and not within and first(signs.less, each.words)]
    return scaled(shares, sum(each.amount for each in shares) - _sum(out)) if out and shares else shares


def _by_total(bill: Bill, signs: Signs, by_lines: list[Share] | None) -> list[Share]:
    total = bill.fields.get("total")
    if total is None:
        return []
    if by_lines is not None:
        if _all_kept(bill, signs):
            return (
                scaled([replace(each, sure=total.sure) for each in by_lines], bill.total)
                if _dated(bill.of("line")) and by_lines
                else [Share(bill.total, total.sure, total)]
            )
        lines = _sum(bill.of("line"))
        return [
            replace(each, sure=False)
            for each in scaled(by_lines, bill.total - lines + sum(each.amount for each in by_lines))
        ]
    parts = bill.of("part")
    own = [
        each
        for each in parts
        if (first(signs.column, each.words) and not first(signs.less, each.words))
        or (signs.strict and verdict(signs, each.words))
    ]
    if own:
        return [
            Share(each.amount, each.values["amount"].sure and each.amount <= bill.total, each.values["amount"])
            for each in own
        ]
    out = [
        each
        for each in parts
        if each.amount < bill.total and (first(signs.less, each.words) or verdict(signs, each.words) is False)
    ]
    words = " ".join(each.words for each in bill.of("total"))
    if signs.strict and _wholly_excluded(bill, signs):
        return []
    clear = (
        (_wholly_kept(bill, signs) or bool(out))
        if signs.strict
        else bool(out) or (verdict(signs, words) is not False and not signs.less)
    )
    clear = clear and not any(
        each not in out and not each.heading and _is_strange(signs, each) and not verdict(signs, each.words)
        for each in parts
    )
    return [Share(bill.total - _sum(out), total.sure and clear and not bill.of("stated"), total, words=words)]


def _as_stated(bill: Bill, shares: list[Share]) -> list[Share]:
    """What the paper itself calls deductible confirms the amount, or takes its place."""
    stated = bill.fields.get("deductible")
    if stated is None:
        return shares
    amount, found = Decimal(stated.value), sum((each.amount for each in shares), Decimal())
    years = {each.paid_on.value[:4] if each.paid_on else "" for each in shares}
    by_year = [
        sum(each.amount for each in shares if (each.paid_on.value[:4] if each.paid_on else "") == year)
        for year in years
    ]
    if any(abs(amount - each) < CENT for each in (found, *by_year)):
        return [replace(each, sure=True) for each in shares]
    if not stated.corrected and any(abs(found * rate - amount) < CENT for rate in _RATES):
        return shares
    # More than was paid is the law's cap, which the paper recites.
    if not stated.corrected and found and amount > max(found, bill.fields.amount("total")):
        return shares
    if amount < 0 or (bill.total and amount > bill.total) or (len(years) > 1 and not stated.corrected):
        return [replace(each, sure=False) for each in shares]
    lines = [each.amount for each in bill.of("line", "part")][:_MOST_COMBINED]
    explained = not bill.of("line") or any(
        sum(some) == amount for size in range(1, 5) for some in combinations(lines, size)
    )
    sure = stated.corrected or (stated.sure and (explained or not amount))
    if not amount:
        return []
    return [replace(each, sure=sure, source=stated) for each in scaled(shares, amount)] or [Share(amount, sure, stated)]


def scaled(shares: Sequence[Share], amount: Decimal) -> list[Share]:
    """The same shares, in proportion, coming to this amount."""
    whole = sum(each.amount for each in shares)
    return [replace(each, amount=each.amount * amount / whole) for each in shares] if whole else []
