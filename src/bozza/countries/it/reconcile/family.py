"""The dependants: those on the CUs, and those on a return if the person confirms them."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from rapidfuzz.distance import Levenshtein
from stdnum.it import codicefiscale

from bozza.countries.it.reconcile.cu_pages import INCOME_BOXES
from bozza.countries.it.reconcile.screening import MOST_MISREAD, People
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document, Excerpts
from bozza.reconcile.facts import Fact, as_read

_SPOUSE = "C"
_RELATIONS = ("F", "F1", "D", "G", "A", "P", _SPOUSE)
_CHILDREN = ("F1", "F", "D")
_ROWS = ("FAM1", "FAM2")
# TUIR art. 12(2) and 12(1)(c), the upper age from L. 207/2024 art. 1(11).
_INCOME_LIMIT = Decimal("2840.51")
_INCOME_LIMIT_TO_24 = Decimal(4000)
_CREDIT_FROM_AGE, _CREDIT_UNTIL_AGE, _UPPER_AGE_SINCE = 21, 30, 2025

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
    case: Case, certificates: Sequence[Document], returns: Sequence[Document], all_certificates: Sequence[Document]
) -> People:
    """Fills the dependants' rows, and gives the tax codes of everyone whose costs count."""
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
    people = [person for person in people if not _earns_too_much(case, person, all_certificates)]
    for person in people:
        _enter(case, person)
    for cu in certificates:
        if "box_362" in cu.fields and not doubtful:
            case.ask_to_check(f"{cu.tag}.family", _UNLISTED, (*_ROWS, "E1.2"), cu.ids)
    return {person.value("tax_code") or "": bool(person.certain("tax_code")) for person in people} | {
        case.taxpayer: True
    }


def _is_among(person: Excerpts, people: Sequence[Excerpts]) -> bool:
    def same(other: Excerpts) -> bool:
        if person.value("relation") == other.value("relation") == _SPOUSE:
            return True
        slack = 0 if person.certain("tax_code") and other.certain("tax_code") else MOST_MISREAD
        return Levenshtein.distance(person.value("tax_code") or "", other.value("tax_code") or "") <= slack

    return any(map(same, people))


def _cells_of(person: Excerpts) -> tuple[str, str]:
    return "FAM1" if person.value("relation") == _SPOUSE else "FAM2", "E1.2"


def _is_confirmed(case: Case, earlier: Document, number: int, person: Excerpts) -> bool:
    this_year = earlier.fields.value("tax_year") == str(case.year)
    text = _STILL.format(number=number, year=case.year)
    return case.ask_about(earlier, f"dependant_{number}", text, _cells_of(person), likely=this_year)


def _earns_too_much(case: Case, person: Excerpts, certificates: Sequence[Document]) -> bool:
    code, born = person.value("tax_code"), _birth_date(case, person)
    theirs = [
        cu
        for cu in certificates
        if cu.fields.value("tax_code") == code and cu.fields.value("tax_year") == str(case.year)
    ]
    young = born is not None and person.value("relation") in _CHILDREN and case.year - born.year <= 24
    income = sum({cu.fields.amount(*INCOME_BOXES) for cu in theirs})
    if code is None or income <= (_INCOME_LIMIT_TO_24 if young else _INCOME_LIMIT):
        return False
    return not case.ask_about(theirs[0], "dependant", _EARNS, _cells_of(person), likely=False)


def _birth_date(case: Case, person: Excerpts) -> date | None:
    code = person.certain("tax_code")
    if code is None or len(code) != 16 or not codicefiscale.is_valid(code):
        return None
    return codicefiscale.get_birth_date(code, minyear=case.year - 98)


def _enter(case: Case, person: Excerpts) -> None:
    anchor = next(iter(person.by_name.values()))
    stated = person.get("relation")
    relation = case.read_code(stated, _RELATION, _ROWS, _RELATIONS) if stated else Fact("F", (anchor.source,))
    row = "FAM1" if relation.value == _SPOUSE else case.ledger.new_row("FAM2")
    case.ledger.put(f"{row}.1", relation.value, relation)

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
        return
    earns_credit = relation.value not in _CHILDREN
    if relation.value in _CHILDREN:
        credit = _enter_age(case, row, person, relation.value) or asked("credit", _CREDIT_MONTHS, f"{row}.10", "0", 12)
        if earns_credit := min(credit.code, months.code) > 0:
            case.ledger.put(f"{row}.10", min(credit.code, months.code), credit)
    if "percent" in person:
        share = case.read_code(person["percent"], _SHARE, [f"{row}.7"], _shares(person["percent"].value))
        case.ledger.put(f"{row}.7", share.code if share.value.isdecimal() else share.value, share)
    elif earns_credit:
        share = asked("percent", _WHAT_SHARE, f"{row}.7", "50", 100)
        case.ledger.put(f"{row}.7", share.code, share)


def _shares(printed: str) -> list[str]:
    """Children are shared in halves, other relatives among all who keep them."""
    other = [printed] if printed.isdecimal() and int(printed) <= 100 else []
    return list(dict.fromkeys(["50", "100", "0", "C", *other]))


def _enter_age(case: Case, row: str, child: Excerpts, relation: str) -> Fact | None:
    """Marks a minor, and gives the months from that of the 21st birthday to the one before the 30th."""
    born = _birth_date(case, child)
    if born is None:
        return None
    code = as_read(child["tax_code"]).because(_BY_AGE, "TUIR art. 12(1)(c)")
    if case.year - born.year <= 18:
        case.ledger.put(f"{row}.minor", 1, code)
    no_upper_age = relation == "D" or case.year < _UPPER_AGE_SINCE
    ages = [case.year - born.year - (month < born.month) for month in range(1, 13)]
    return Fact(
        str(sum(age >= _CREDIT_FROM_AGE and (no_upper_age or age < _CREDIT_UNTIL_AGE) for age in ages)), code.sources
    )
