"""The entries of a household's Sistema TS lists, each once: downloads overlap, and entries are amended or voided."""

from collections import defaultdict
from collections.abc import Sequence
from decimal import Decimal

from bozza.countries.it.reconcile.bills import Bill, export_bills, row_number
from bozza.countries.it.reconcile.export_rows import standing_rows
from bozza.countries.it.reconcile.kinds import EXPORT
from bozza.countries.it.reconcile.screening import REACH, People, belongs
from bozza.documents.layout import fold
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts, conflict
from bozza.rules.dossier import Choice

# A vet's types, and those that count only on conditions.
_COUNTED_OTHERWISE = {"FV", "SV", "CT", "PI", "IC"}

_TOTAL_DIFFERS = tr("The rows of this list do not add up to its total. Download it again in full, or check the costs.")
_UNDATED = tr("Some entries of this Sistema Tessera Sanitaria list have no date. Did you pay them in {year}?")
_VOID = tr("Entry {row} is voided.")
_AMENDED = tr(
    "Two entries of Sistema Tessera Sanitaria look like one cost that was amended: entry {first} (€{was}) and "
    "entry {second} (€{amount}). Which stands?"
)
_VERSIONS = (
    Choice(value="first", label=tr("The first")),
    Choice(value="second", label=tr("The second")),
    Choice(value="both", label=tr("They are two separate costs")),
)


def listed_once(case: Case, exports: Sequence[Document], household: People) -> tuple[list[Bill], list[Bill]]:
    """The entries that stand, and the voided ones."""
    shelves: dict[str, list[Bill]] = defaultdict(list)
    listed: dict[Bill, None] = {}
    found = {export: _household_entries(case, export, household) for export in exports}
    for export, entries in found.items():
        taken: set[Bill] = set()
        fresh = [entry for entry in entries if not _is_listed(entry, entries, _near(shelves, entry), listed, taken)]
        for entry in fresh:
            near = _near(shelves, entry)
            listed[entry] = None
            if rival := next(
                (each for each in near if each in listed and each not in taken and _amends(entry, each)), None
            ):
                taken.add(rival)
                for superseded in _superseded(case, rival, entry):
                    del listed[superseded]
            for key in _keys(entry):
                shelves[key].append(entry)
        if entries and not fresh:
            case.set_aside(export, "duplicate", next((each.document for each in listed if each in taken), None))
        elif fresh and not any(is_of_the_year(case, entry) for entry in fresh):
            case.set_aside(export, "wrong year")
        elif fresh and "total_mismatch" in export.warnings:
            case.ask_to_check(f"{export.tag}.complete", _TOTAL_DIFFERS, REACH[EXPORT], export.ids, shared=True)
    voided = [entry for entries in found.values() for entry in entries if _is_void(entry)]
    for entry in voided:
        case.leave(entry.head["amount"], _VOID.format(row=row_number(entry.head)))
    # A list that was downloaded before an entry was voided still has it.
    stale = {
        each
        for void in voided
        for each in _near(shelves, void)
        if each.document is not void.document and _is_same(void, each)
    }
    stale -= {each for each in stale for entries in found.values() if _is_reissued(each, entries)}
    return [entry for entry in listed if not _is_void(entry) and entry not in stale], voided


def is_of_the_year(case: Case, entry: Bill) -> bool:
    """The day of payment sets the year. A row without one is taken to be of the year of its export."""
    return entry.paid_on is None or entry.paid_on.value.startswith(str(case.year))


def _household_entries(case: Case, export: Document, household: People) -> list[Bill]:
    rows = [row for row in export.items if "amount" in row]
    if not belongs(case, export, [row["tax_code"] for row in rows if "tax_code" in row], household):
        return []
    rows = [row for row in rows if row.certain("tax_code") in (None, *household)] or rows
    years = {day[:4] for row in rows if (day := row.value("payment_date", "date"))}
    undated = [row for row in rows if not row.value("payment_date", "date")]
    if undated and years != {str(case.year)}:
        text, key = _UNDATED.format(year=case.year), f"{export.tag}.undated"
        if not case.ask(key, text, REACH[EXPORT], export.ids, suggested="yes", shared=True).yes:
            rows = [row for row in rows if row not in undated]
    return export_bills(export, list(standing_rows(case, export, rows)))


def _keys(entry: Bill) -> list[str]:
    return sorted(entry.traits["date"].values | entry.traits["number"].values) or [""]


def _near(shelves: dict[str, list[Bill]], entry: Bill) -> list[Bill]:
    """The entries of the same day or number, that may be of the same person and issuer."""
    found = dict.fromkeys(each for key in _keys(entry) for each in shelves.get(key, ()))
    return [each for each in found if _same_parties(entry.head, each.head)]


def _same_parties(one: Excerpts, other: Excerpts) -> bool:
    names = [fold(head.value("issuer_name") or "") for head in (one, other)]
    by_name = not (one.certain("issuer_vat") and other.certain("issuer_vat")) and all(names)
    if conflict(one, other, "tax_code", "issuer_vat") or (by_name and names[0] != names[1]):
        return False
    return ("refund" in one) == ("refund" in other)


def _share(one: Bill, other: Bill, trait: str) -> bool | None:
    """None if either is not sure of it."""
    first, second = one.traits[trait], other.traits[trait]
    return True if first.values & second.values else False if first.sure and second.sure else None


def _total(*entries: Bill) -> Decimal:
    return sum((row.amount("amount") for entry in entries for row in entry.rows), Decimal())


def _is_void(entry: Bill) -> bool:
    return "void" in entry.head


def _is_same(one: Bill, other: Bill) -> bool:
    days = not conflict(one.head, other.head, "payment_date") and _share(one, other, "date") is not False
    return days and _share(one, other, "number") is not False and _total(one) == _total(other)


def _is_reissued(entry: Bill, entries: Sequence[Bill]) -> bool:
    """A list may have a document both voided and sent again."""
    alike = [each for each in entries if _same_parties(entry.head, each.head) and _is_same(entry, each)]
    return len(set(map(_is_void, alike))) == 2


def _is_listed(
    entry: Bill, beside: Sequence[Bill], near: Sequence[Bill], listed: dict[Bill, None], taken: set[Bill]
) -> bool:
    """Whether an earlier list has it. Each of that list's entries answers for one, and is then `taken`."""
    near = [each for each in near if _is_void(each) == _is_void(entry)]
    if twin := next(
        (each for each in near if each not in taken and _is_same(entry, each) and not _differs(entry, each)), None
    ):
        taken.add(twin)
        return True
    # A list without numbers shows all that one issuer charged on one day as a single entry.
    theirs = [
        each
        for each in near
        if each in listed and _share(entry, each, "date") and _share(entry, each, "number") is None
    ]
    ours = (
        [each for each in beside if _same_parties(entry.head, each.head) and _share(entry, each, "date")]
        if theirs
        else []
    )
    if len(theirs) + len(ours) > 2 and _total(*theirs) == _total(*ours):
        taken.update(theirs)
        return True
    return False


def _differs(one: Bill, other: Bill) -> bool:
    """Whether two entries of one amount would count differently."""
    refunds = {sum(row.amount("refunded") for row in entry.rows) for entry in (one, other)}
    counted = one.traits["amount"].values != other.traits["amount"].values and all(
        "type" in e.head for e in (one, other)
    )
    types = [{row.value("type") for row in entry.rows} for entry in (one, other)]
    retyped = all(None not in each for each in types) and bool((types[0] ^ types[1]) & _COUNTED_OTHERWISE)
    return len(refunds) > 1 or counted or retyped or conflict(one.head, other.head, "traced", "deductible")


def _amends(entry: Bill, other: Bill) -> bool:
    number, day = _share(entry, other, "number"), _share(entry, other, "date")
    if _is_void(entry) or _is_void(other):
        return False
    if entry.document is other.document:
        # Within one list, another day of payment is another instalment.
        return (
            bool(number and day) and "head_row" in entry.head and not conflict(entry.head, other.head, "payment_date")
        )
    if number and not day:
        return (
            _total(entry) == _total(other)
            and min(entry.traits["date"].values or {""})[:4] == min(other.traits["date"].values or {""})[:4]
        )
    return bool(day) and number is not False


def _superseded(case: Case, one: Bill, other: Bill) -> list[Bill]:
    """A list with later entries was downloaded later. Failing that, a later download gets the later name."""

    def lateness(entry: Bill) -> tuple[str, bool, int, str, int]:
        export, file = entry.document, entry.document.papers[0].file
        last = max(row.value("payment_date", "date") or "" for row in export.items)
        return last, any("refunded" in row for row in entry.rows), len(file), file, row_number(entry.head)

    if _is_same(one, other) and not _differs(one, other):
        return [other]
    first, second = sorted((one, other), key=lambda entry: (entry.document.tag, row_number(entry.head)))
    rows = row_number(first.head), row_number(second.head)
    text = _AMENDED.format(first=rows[0], second=rows[1], was=_total(first), amount=_total(second))
    key = f"{second.document.tag}.{rows[1]}.amends.{first.document.tag}.{rows[0]}"
    papers = tuple(dict.fromkeys((first.document.id, second.document.id)))
    likely = "second" if lateness(second) > lateness(first) else "first"
    if not is_of_the_year(case, first) and not is_of_the_year(case, second):
        return []
    chosen = case.ask(key, text, REACH[EXPORT], papers, type="choice", choices=_VERSIONS, suggested=likely, shared=True)
    return {"first": [second], "second": [first]}.get(chosen.value, [])
