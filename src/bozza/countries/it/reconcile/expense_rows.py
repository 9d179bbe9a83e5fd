"""From claims to cells: each one's share and caps, and a row for it. Rows are allotted here alone, so none compete."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal

from bozza.core.money import CENT, whole_euros
from bozza.countries.it.form730.cells import groups, place, row_names
from bozza.countries.it.reconcile.claim import Claim
from bozza.i18n import Text, tr
from bozza.reconcile.facts import Fact, sources_of
from bozza.reconcile.ledger import Ledger
from bozza.rules.dossier import Cells

# What a return with these cells costs the taxpayer, where that can be told.
TaxOf = Callable[[Cells], tuple[int | None, ...]]

_SHARE = tr("Your share: {percent}%.")
_OVER_CAP = tr("The part above the cap of €{cap}.")
_OVER_SHARED_CAP = tr("Your part of what is above the cap of €{cap}, which is one for all who pay.")
_BETTER = tr("Of the two ways that the law allows, this saves more.")


def the_better_way(claims: Sequence[Claim], cells: Cells, tax_of: TaxOf) -> list[Claim]:
    """Where a type has two ways, all its claims go the one that leaves less to pay."""

    def tax(these: Sequence[Claim]) -> tuple[int | None, ...]:
        trial = Ledger(row_names)
        for cell, value in cells.items():
            trial.put(cell, value)
        enter_claims(trial, these)
        return tax_of(trial.cells())

    chosen = list(claims)
    for name in dict.fromkeys(
        claim.type.name for claim in claims if claim.type and claim.row.otherwise and claim.share
    ):
        other = [
            replace(
                claim, row=claim.row.otherwise, grounds=(*claim.grounds, Fact("").because(_BETTER, claim.type.article))
            )
            if claim.type and claim.type.name == name and claim.row.otherwise
            else claim
            for claim in chosen
        ]
        known = [
            (one, two) for one, two in zip(tax(chosen), tax(other), strict=True) if one is not None and two is not None
        ]
        if known and known[0][1] < known[0][0]:
            chosen = other
    return chosen


def enter_claims(ledger: Ledger, claims: Sequence[Claim], reserved: Sequence[str] = ()) -> dict[Claim, str]:
    """Gives the row of each claim that has one."""
    spent: dict[tuple[object, ...], Decimal] = defaultdict(Decimal)
    by_row: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    for claim in claims:
        row = claim.row
        spent[_unit(claim)] += claim.whole
        if claim.share:
            by_row[row.cell, tuple(row.columns.items()), row.unit if row.apart else ""].append(claim)
    pools: dict[str, Decimal] = defaultdict(Decimal)
    allotted: dict[Claim, str] = {}
    for together in sorted(by_row.values(), key=_order):
        amounts = [fact for claim in together for fact in _own_amounts(claim)]
        amounts += _over_caps(together, spent, pools)
        if name := _enter(ledger, together, amounts, reserved):
            allotted |= dict.fromkeys(together, name)
    return allotted


def _order(claims: Sequence[Claim]) -> tuple[str, str, Decimal]:
    """By what the rows hold, so that the order of the papers does not move them."""
    row = claims[0].row
    return (
        row.cell,
        " ".join(f"{value:>4}" for value in row.columns.values()),
        -sum((each.own for each in claims), Decimal(0)),
    )


def _unit(claim: Claim) -> tuple[object, ...]:
    return claim.type and claim.type.name, claim.row.unit, claim.row.unit_cap


def _own_amounts(claim: Claim) -> list[Fact]:
    first, *rest = claim.amounts
    amounts = [first.given(*claim.grounds), *rest]
    if claim.share != 1:
        note = _SHARE.format(percent=Decimal(f"{round(claim.share * 100, 2).normalize():f}"))
        amounts.append(Fact(str(claim.own - claim.whole)).because(note))
    return amounts


def _over_caps(
    claims: Sequence[Claim], spent: dict[tuple[object, ...], Decimal], pools: dict[str, Decimal]
) -> list[Fact]:
    row, article = claims[0].row, claims[0].type.article if claims[0].type else None
    cuts: dict[Text, Decimal] = defaultdict(Decimal)
    for claim in claims:
        cap, by_all = claim.row.unit_cap, spent[_unit(claim)]
        if cap is not None and by_all > cap:
            alone = sum(each.own for each in claims if _unit(each) == _unit(claim)) == by_all
            note = (_OVER_CAP if alone else _OVER_SHARED_CAP).format(cap=Decimal(whole_euros(cap)))
            cuts[note] += claim.own * (by_all - cap) / by_all
    kept = sum(claim.own for claim in claims) - sum(cuts.values()) + Decimal(0)
    if row.cap is not None:
        room = row.cap - pools[row.pool] if row.pool else row.cap
        pools[row.pool] += min(kept, room)
        if kept > room:
            cuts[_OVER_CAP.format(cap=Decimal(whole_euros(row.cap)))] += kept - room
    return [Fact(str(-cut.quantize(CENT))).because(note, article) for note, cut in cuts.items()]


def _enter(ledger: Ledger, claims: Sequence[Claim], amounts: Sequence[Fact], reserved: Sequence[str]) -> str | None:
    row, first = claims[0].row, place(claims[0].row.cell)
    group = groups()[first.group]
    if row.columns and row.takes_amount and whole_euros(sum((fact.amount for fact in amounts), Decimal(0))) < 1:
        return None
    name = (
        ledger.new_row(first.group, reserved) if row.columns and (group.repeats or len(group.rows) > 1) else first.row
    )
    behind = Fact("", sources_of([Fact("", claim.amounts[0].sources[:1]) for claim in claims]))
    for column, value in row.columns.items():
        ledger.put(f"{name}.{column}", value, behind, *([] if row.takes_amount else claims[0].grounds))
    if row.takes_amount:
        for fact in amounts:
            ledger.add(f"{name}.{first.column}".rstrip("."), fact)
    return name
