"""A manager's certificate gives what the whole building spent, and the part of one owner. Only that part counts."""

from collections.abc import Sequence
from decimal import Decimal

from bozza.countries.it.expenses import expense_types
from bozza.countries.it.expenses.signs import first
from bozza.countries.it.expenses.telling.bill import Bill, Item
from bozza.countries.it.expenses.telling.qualifying import Share
from bozza.documents.labelled.words import any_of

_OWN = any_of(
    r"\b(?:sua|vostra|vs|tua) (?:quota|competenza|spettanza|carico|unita|parte)",
    r"quota (?:\w+ )?(?:attribuit|imputat|a (?:suo|lei|vs|carico)|di (?:sua )?(?:competenza|spettanza|pertinenza)"
    r"|millesimal|del condomino|spettante|individuale|detraibil|versat|pagat)",
    r"a (?:suo|vostro) carico|a lei (?:imputa|attribui|spetta)|da lei (?:versat|pagat|saldat|corrispost)"
    r"|a lei addebitat",
    r"(?:versat|pagat|corrispost)\w dal(?:la)? condomin[oa]\b",
    r"(?:lei|ella|condomin[oa]) ha (?:versato|pagato|corrisposto)|(?:imputa|attribui)\w+ all unita|pro quota",
    r"\b(?:quota|versato)$",
    r"millesimi|quota di riparto|\bcompete\b|^(?:rate|quote|importo|totale) (?:versat|pagat)\w(?! dal condominio)",
)
_ORDINARY = "ordinary"
_PAID = any_of(r"saldat|versat|pagat|corrispost")


def owners_shares(bill: Bill, name: str) -> dict[str, list[Share]]:
    """By type, since one certificate may list works under both laws, and ordinary charges too."""
    rows = {each.row: _type_of(each) for each in bill.of("line") if _OWN.search(each.heading)}
    names = set(rows.values())
    if len(names - {None}) < 2 and _ORDINARY not in names:
        return {name: _owners_share(bill, bill.items)}
    return {
        each: _owners_share(
            bill, [item for item in bill.items if item.row in rows and (rows[item.row] or name) == each]
        )
        for each in sorted({each or name for each in names} - {_ORDINARY})
    }


def _type_of(line: Item) -> str | None:
    signs = {name: expense_types()[name].signs for name in ("energy", "renovation")}
    said = (
        *((name, each.law) for name, each in signs.items()),
        (_ORDINARY, (r"(?:gestione|spese|esercizio) ordinari",)),
        *((name, each.subject) for name, each in signs.items()),
    )
    return next((name for name, words in said if first(words, line.words)), None)


def _owners_share(bill: Bill, items: Sequence[Item]) -> list[Share]:
    """Sure where the part that is due and the part that was paid agree."""
    year = bill.fields.get("tax_year")
    if (stated := bill.fields.get("deductible")) and stated.corrected:
        return [Share(Decimal(stated.value), True, stated, year)]
    holder = bill.fields.value("tax_code")
    named = {each: each.person for each in bill.of("line") if each.person}
    rows = {each.row for each, person in named.items() if (person.code.value if person.code else None) == holder}
    # A list of all the owners has a row for each under the same heading.
    columns = {each.heading for each in named if each.row in rows} - {""}
    theirs = {each.row for each in bill.of("line", "total") if each.heading in columns and each.row not in rows}
    charged = [
        each
        for each in bill.of("line", "part", "stated", "total", "deductible", "payment")
        if each in items and each.row not in theirs
    ]
    own = [
        each
        for each in charged
        if each.amount > 0
        and (
            each.role == "deductible"
            or _OWN.search(f"{each.words} {each.heading}")
            or (each.row in rows and each.role == "line")
        )
    ]
    # In a sentence, the words that say whose part it is may stand by the building's sum.
    own += [each for each in charged if each not in own and not each.heading and each.row in {one.row for one in own}]
    sums = _summed(own)
    if not sums:
        # What is due and what was paid are usually the same sum, and far less than the building's.
        amounts = [each.amount for each in charged]
        likeliest = min(amounts, key=lambda each: (amounts.count(each) < 2, each), default=None)
        return [Share(likeliest, False, paid_on=year)] if likeliest else []
    largest = max(each.amount for each in charged)
    sums = [each for each in sums if each[0] < largest] or sums
    amount, item = min(
        sums,
        key=lambda each: (
            each[1].role != "deductible",
            not _PAID.search(f"{each[1].words} {each[1].heading}"),
            each[0],
        ),
    )
    sure = len({value for value, _ in sums}) == 1 and (len(sums) > 1 or item.values["amount"].sure)
    sure = sure and (amount < largest or len({each.amount for each in charged}) == 1)
    return [Share(amount, sure, item.values["amount"], year)]


def _summed(own: list[Item]) -> list[tuple[Decimal, Item]]:
    """The lines of one column are parts of one sum."""
    columns: dict[object, list[Item]] = {}
    for each in own:
        columns.setdefault(each.heading if each.role == "line" and _OWN.search(each.heading) else each, []).append(each)
    return [(sum((each.amount for each in column), Decimal()), column[0]) for column in columns.values()]
