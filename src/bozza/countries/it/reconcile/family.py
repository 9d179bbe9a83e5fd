"""The dependants: those on the CUs, those on a return if the person confirms them, and those whom they added."""

from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz.distance import Levenshtein

from bozza.core.hashing import canonical_hash
from bozza.countries.it.expenses.household import Household, Relative
from bozza.countries.it.law.years import law_of
from bozza.countries.it.reconcile.added import added_dependants, born_on
from bozza.countries.it.reconcile.relatives import CHILDREN, SPOUSE, add_others_lists, certificates_of, earns_too_much
from bozza.countries.it.reconcile.screening import MOST_MISREAD
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpt, Excerpts
from bozza.reconcile.facts import Fact, as_read, sources_of
from bozza.rules.dossier import Addition, Provenance
from bozza.rules.interview import NAME

_RELATIONS = ("F", "F1", "D", "G", "A", "P", SPOUSE)
_ROWS = ("FAM1", "FAM2")

_STILL = tr("Relative no. {number} on this return is on no CU. Were they your dependant in {year}?")
_EARNS = tr(
    "This CU is of a relative listed as your dependant, but the income is over the limit. Were they really one?"
)
_RELATION = tr("how a dependant is related to you")
_MONTHS = tr("the months for which a relative was a dependant")
_SHARE = tr("your share of a dependant")
_HOW_LONG = tr("For how many months of {year} was the relative in row {row} your dependant?")
_WHAT_SHARE = tr("What is your share, in percent, of the dependant in row {row}? Between two parents it is usually 50.")
_CREDIT_MONTHS = tr(
    "I cannot read the birth date of the child in row {row}. In how many months of {year} were they 21 to 29?"
)
_UNLISTED = tr(
    "This CU grants family credits (box 362), but I find no list of dependants. Add that page, or enter them by hand."
)
_BY_AGE = tr("From the date of birth in the tax code.")


def enter_family(
    case: Case,
    certificates: Sequence[Document],
    returns: Sequence[Document],
    all_certificates: Sequence[Document],
    added: Sequence[Addition],
) -> Household:
    """Fills the dependants' rows, and gives everyone whose costs count."""
    listed = [item for cu in certificates for item in cu.items_of("dependant")]
    people: list[Excerpts] = []
    for person in sorted(listed, key=lambda item: -item.amount("months")):
        if not _is_among(person, people):
            people.append(person)
    doubtful = list(people)
    for earlier in returns:
        for number, person in enumerate(earlier.items_of("dependant"), 1):
            if not _is_among(person, doubtful):
                doubtful.append(person)
                people += [person] if _is_confirmed(case, earlier, number, person) else []
    people += added_dependants(case, added, people)
    household = Household(case.year, case.taxpayer, case.spouse)
    for person in people:
        if not _earns_too_much(case, household, person, all_certificates):
            _take_in(case, household, person, _enter(case, person))
    household.outsiders |= {person.value("tax_code") or "" for person in doubtful} - household.people.keys()
    add_others_lists(case, household, all_certificates)
    for cu in certificates:
        if "box_362" in cu.fields and not (doubtful or people):
            case.ask_to_check(f"{cu.tag}.family", _UNLISTED, (*_ROWS, "E1.2"), cu.ids)
    return household


def enter_unlisted_child(
    case: Case, household: Household, code: str, grounds: Sequence[Fact], papers: Sequence[str]
) -> None:
    """The form lists every dependant whose costs are claimed, also one who earns no credit."""
    relative, born = household.relatives.get(code), household.born(code)
    if relative is None or relative.row or born is None or not relative.child:
        return
    source = Provenance(paper=papers[0]) if papers else next(iter(sources_of(grounds)), Provenance())
    months = 13 - born.month if born.year == case.year else 12
    values = {"relation": "F", "tax_code": code, "months": str(months)} | ({"percent": "0"} if relative.listed else {})
    stem = f"child{canonical_hash([case.taxpayer, code])[:4]}"
    person = Excerpts({name: Excerpt(value, True, f"{stem}.{name}", source) for name, value in values.items()})
    household.relatives[code] = replace(relative, row=_enter(case, person))


def _take_in(case: Case, household: Household, person: Excerpts, row: str) -> None:
    code, cells = person.value("tax_code") or person.value("id") or "", case.ledger.cells()
    if row != "FAM1":
        child, percent = cells[f"{row}.1"] in CHILDREN, str(cells.get(f"{row}.7", person.value("percent")))
        sure, name = bool(person.certain("tax_code") or "id" in person), person.value(NAME) or ""
        born = born_on(person, case.year)
        household.relatives[code] = Relative(code, sure, child, row, percent=percent, name=name, born=born)
    elif cells["FAM1.6"]:
        household.spouse = household.kept = case.spouse or code


def _is_among(person: Excerpts, people: Sequence[Excerpts]) -> bool:
    def same(other: Excerpts) -> bool:
        if person.value("relation") == other.value("relation") == SPOUSE:
            return True
        slack = 0 if person.certain("tax_code") and other.certain("tax_code") else MOST_MISREAD
        return Levenshtein.distance(person.value("tax_code") or "", other.value("tax_code") or "") <= slack

    return any(map(same, people))


def _cells_of(person: Excerpts) -> tuple[str, str]:
    return "FAM1" if person.value("relation") == SPOUSE else "FAM2", "E1.2"


def _is_confirmed(case: Case, earlier: Document, number: int, person: Excerpts) -> bool:
    this_year = earlier.fields.value("tax_year") == str(case.year)
    text = _STILL.format(number=number, year=case.year)
    return case.ask_about(earlier, f"dependant_{number}", text, _cells_of(person), likely=this_year)


def _earns_too_much(case: Case, household: Household, person: Excerpts, certificates: Sequence[Document]) -> bool:
    code, child = person.value("tax_code"), person.value("relation") in CHILDREN
    if code is None or not earns_too_much(case, household, code, certificates, child=child):
        return False
    theirs = certificates_of(case, code, certificates)[0]
    return not case.ask_about(theirs, "dependant", _EARNS, _cells_of(person), likely=False)


def _enter(case: Case, person: Excerpts) -> str:
    anchor = next(iter(person.by_name.values()))
    stated = person.get("relation")
    relation = case.read_code(stated, _RELATION, _ROWS, _RELATIONS) if stated else Fact("F", (anchor.source,))
    row = "FAM1" if relation.value == SPOUSE else case.ledger.new_row("FAM2")
    case.ledger.put(f"{row}.1", relation.value, relation)
    if code := person.certain("tax_code"):
        case.details[f"{row}.4"] = code

    def asked(topic: str, text: Text, cell: str, likely: str, most: int) -> Fact:
        text = text.format(row=row, year=case.year)
        key = anchor.key_for(topic)
        answer = case.ask(key, text, [cell], anchor.papers, type="integer", suggested=likely, maximum=most)
        return answer.given(as_read(anchor))

    if "months" in person:
        months = case.read(
            person["months"], _MONTHS, [f"{row}.6", *([] if row == "FAM1" else [f"{row}.10"])], "integer", 12
        )
    else:
        months = asked("months", _HOW_LONG, row, "12", 12)
    case.ledger.put(f"{row}.6", min(months.code, 12), months)
    if row == "FAM1":
        return row
    earns_credit = relation.value not in CHILDREN
    if relation.value in CHILDREN:
        credit = _enter_age(case, row, person, relation.value) or asked("credit", _CREDIT_MONTHS, f"{row}.10", "0", 12)
        if earns_credit := min(credit.code, months.code) > 0:
            case.ledger.put(f"{row}.10", min(credit.code, months.code), credit)
    if "percent" in person:
        share = case.read_code(person["percent"], _SHARE, [f"{row}.7"], _shares(person["percent"].value))
        case.ledger.put(f"{row}.7", share.code if share.value.isdecimal() else share.value, share)
    elif earns_credit:
        share = asked("percent", _WHAT_SHARE, f"{row}.7", "50", 100)
        case.ledger.put(f"{row}.7", share.code, share)
    return row


def _shares(printed: str) -> list[str]:
    """Children are shared in halves, other relatives among all who keep them."""
    other = [printed] if printed.isdecimal() and int(printed) <= 100 else []
    return list(dict.fromkeys(["50", "100", "0", "C", *other]))


def _enter_age(case: Case, row: str, child: Excerpts, relation: str) -> Fact | None:
    """Marks a minor, and gives the months from that of the 21st birthday to the one before the 30th."""
    born = born_on(child, case.year)
    if born is None:
        # One who was added is being asked their date of birth.
        return Fact("0") if "id" in child else None
    code = (
        as_read(child["tax_code"]).because(_BY_AGE, "TUIR art. 12(1)(c)")
        if "tax_code" in child
        else as_read(child["born"])
    )
    if case.year - born.year <= 18:
        case.ledger.put(f"{row}.minor", 1, code)
    law = law_of(case.year).parameters["dependants"]
    least, below = law["credit_from_age"].value, None if relation == "D" else law.get("credit_below_age")
    ages = [case.year - born.year - (month < born.month) for month in range(1, 13)]
    return Fact(str(sum(age >= least and (below is None or age < below.value) for age in ages)), code.sources)
