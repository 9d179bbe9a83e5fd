"""`eligible` and `deductible`: what a bill's facts come to. They are shown with it, and follow its corrections."""

from collections.abc import Collection
from decimal import Decimal

from bozza.core.errors import BozzaError
from bozza.core.money import money_text
from bozza.core.reading import Field, Reading
from bozza.countries.it.law.health import Charge, care_part, cash_part, within
from bozza.i18n import tr

PHARMACY = "it.pharmacy_receipt"

_PARTS = ("eligible", "deductible", "vet_deductible")
_FACTS = {"total", "eligible", "payment", "public_provider", "lines"}
_OUTSIDE = tr("The deductible part ({part}) must lie between zero and the total ({total}). Correct one or the other.")


def with_parts(reading: Reading, typed: Collection[str] = ()) -> Reading:
    """The reading with its parts worked out, apart from those that a person `typed`."""
    fields, pharmacy = dict(reading.fields), reading.kind == PHARMACY
    if not (total := fields.get("total")):
        return reading

    def put(name: str, amount: Decimal, *, sure: bool) -> None:
        if name not in typed:
            fields[name] = total.model_copy(update={"value": money_text(amount), "sure": sure})

    lines = [item for item in reading.items if "class" in item]
    charges = [Charge(line["class"].value, Decimal(line["amount"].value), line["class"].sure) for line in lines]
    care = care_part(Decimal(total.value), charges, at_pharmacy=pharmacy)
    known = care.sure and total.sure and "partly_covered" not in reading.warnings
    put("eligible", care.amount, sure=known)
    if pharmacy and (for_animals := sum(each.amount for each in charges if each.nature == "vet_medicine")):
        put("vet_deductible", within(Decimal(total.value), Decimal(for_animals)), sure=known)
    if eligible := fields.get("eligible"):
        whole, payment = Decimal(eligible.value), reading.value("payment")
        cash = cash_part(whole, charges, _yes_or_no(fields.get("public_provider")), at_pharmacy=pharmacy)
        settled = payment == "traceable" or (cash.sure and (payment == "cash" or cash.amount == whole))
        plain = {"unpaid", "conditional_expense"}.isdisjoint(reading.warnings)
        put("deductible", cash.amount if payment == "cash" else whole, sure=eligible.sure and settled and plain)
    return reading.model_copy(update={"fields": fields})


def revised(reading: Reading, changed: Collection[str], typed: Collection[str]) -> Reading:
    """After a correction. `changed` names this one's fields, and `typed` those of all corrections so far."""
    if not _FACTS.isdisjoint(changed):
        reading = with_parts(reading, typed)
        # These repeat what was read, which no longer holds.
        stale = ("cash_payment", "payment_unknown") if "payment" in changed else ()
        reading = reading.model_copy(update={"warnings": tuple(w for w in reading.warnings if w not in stale)})
    total = reading.fields.get("total")
    for part in (Decimal(value) for name in _PARTS if name in typed and (value := reading.value(name))):
        whole = Decimal(total.value) if total else abs(part)
        if within(whole, part) != part:
            raise BozzaError("bad_amount", _OUTSIDE.format(part=part, total=whole))
    return reading


def _yes_or_no(field: Field | None) -> bool | None:
    return field.value == "yes" if field and field.sure else None
