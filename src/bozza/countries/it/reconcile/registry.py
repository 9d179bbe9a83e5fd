"""The buildings and land on a visura catastale, in quadri B and A. One that the draft already has is left as it is."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal

from bozza.core.money import whole_euros
from bozza.countries.it.form730.cells import place
from bozza.countries.it.reconcile.returns import cell_value
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import as_read
from bozza.rules.dossier import NOTHING, Choice

# The group of each sort of property, the figure that tells one from another, and the column of the share.
_SORTS = {"building": ("B1", "cadastral_income", "4"), "land": ("A1", "owners_income", "5")}
_MAIN_HOME, _AT_DISPOSAL, _LET, _ANNEX, _OTHER = "1", "2", "3", "5", "9"
_ANNEXES = ("C2", "C6", "C7")

_NOT_HELD = Choice(value=NOTHING, label=tr("I did not hold it that year"))
_USES = (
    Choice(value=_MAIN_HOME, label=tr("My main home")),
    Choice(value=_ANNEX, label=tr("An annex of my main home")),
    Choice(value=_AT_DISPOSAL, label=tr("A home kept for my own use")),
    Choice(value=_LET, label=tr("Let")),
    Choice(value=_OTHER, label=tr("Something else")),
    _NOT_HELD,
)
_TITLES = (
    Choice(value="1", label=tr("Not let")),
    Choice(value="3", label=tr("Let at a free rent")),
    _NOT_HELD,
)
_USE = tr("How did you use, in {year}, the building on the visura whose cadastral income is €{amount}?")
_TITLE = tr("How did you hold, in {year}, the land on the visura whose owner's income is €{amount}?")
_RENT = tr("What is 95% of that building's rent for {year}? If it is under the flat tax, add the lease.")
_FIGURE = tr("an income or a share on the visura")
_BARE = tr("Bare ownership is not declared.")
_IN_THE_DRAFT = tr("A property on the visura is already in the draft.")


def enter_registered_property(case: Case, extracts: Sequence[Document]) -> None:
    for visura in extracts:
        cells = case.ledger.cells()
        known = Counter((place(cell).group, value) for cell, value in cells.items() if place(cell).column == "1")
        units = list(_units(visura))
        ours = [(unit, owner) for unit, owners in units for owner in _as_holder(case, visura, owners)]
        if units and not ours:
            case.set_aside(visura, "other person")
        for unit, owner in ours:
            group, figure, _ = _SORTS[unit["item"].value]
            identity = (group, whole_euros(Decimal(unit[figure].value)))
            if owner and owner.certain("right") == "bare":
                case.leave(unit[figure], _BARE)
            elif known[identity]:
                known[identity] -= 1
                case.leave(unit[figure], _IN_THE_DRAFT)
            else:
                _enter(case, visura, unit, owner)


def _units(visura: Document) -> Iterator[tuple[Excerpts, list[Excerpts]]]:
    """A list of holders is that of all the properties since the list before."""
    units: list[Excerpts] = []
    owners: list[Excerpts] = []
    for item in visura.items:
        if item.value("item") == "owner":
            owners.append(item)
        if item.value("item") not in _SORTS:
            continue
        if owners and units:
            yield from ((unit, owners) for unit in units)
            units, owners = [], []
        units.append(item)
    yield from ((unit, owners) for unit in units)


def _as_holder(case: Case, visura: Document, owners: Sequence[Excerpts]) -> list[Excerpts | None]:
    """The taxpayer's rights. None stands for one that the visura does not spell out."""
    if own := [owner for owner in owners if owner.value("tax_code") == case.taxpayer]:
        return list(own)
    unclear = not owners or not all(owner.certain("tax_code") for owner in owners)
    return [None] if unclear and visura.fields.certain("tax_code") in (None, case.taxpayer) else []


def _enter(case: Case, visura: Document, unit: Excerpts, owner: Excerpts | None) -> None:
    group, figure, share_column = _SORTS[unit["item"].value]
    row, key = case.ledger.new_row(group), unit[figure].key_for("use")
    text = (_USE if group == "B1" else _TITLE).format(year=case.year, amount=unit.amount(figure))
    choices, likely = (_USES, _likely_use(case, unit)) if group == "B1" else (_TITLES, "1")
    # A visura with past states lists one property several times.
    likely = NOTHING if "history" in visura.fields and unit is not visura.items[0] else likely
    use = case.ask(key, text, [row], visura.ids, type="choice", choices=choices, suggested=likely)
    if use.value == NOTHING:
        return
    case.ledger.put(f"{row}.2", use.code, use, as_read(unit[figure]))
    for name, column in ((figure, "1"), ("farming_income", "3")):
        if name in unit:
            income = case.read(unit[name], _FIGURE, [f"{row}.{column}"])
            case.ledger.put(f"{row}.{column}", whole_euros(income.amount), income)
    if owner:
        cell = f"{row}.{share_column}"
        share = case.read(owner["share"], _FIGURE, [cell], "percent")
        if (value := cell_value(cell, share.value)) is not None:
            case.ledger.put(cell, value, share)
    if group == "B1" and (town := unit.certain("town")):
        case.details[f"{row}.9"] = town
    if group == "B1" and use.value == _LET:
        text = _RENT.format(year=case.year)
        rent = case.ask(unit[figure].key_for("rent"), text, [f"{row}.6"], visura.ids, type="money")
        case.ledger.put(f"{row}.5", 1, use)
        case.ledger.add(f"{row}.6", rent)


def _likely_use(case: Case, unit: Excerpts) -> str:
    cells, category = case.ledger.cells(), unit.value("category") or "A"
    has_a_home = any((place(cell).group, place(cell).column, cells[cell]) == ("B1", "2", 1) for cell in cells)
    in_town = unit.value("town") in (None, cells.get("domicile.town"))
    if category in _ANNEXES:
        return _ANNEX if in_town else _OTHER
    if not category.startswith("A") or category == "A10":
        return _OTHER
    return _MAIN_HOME if in_town and not has_a_home else _AT_DISPOSAL
