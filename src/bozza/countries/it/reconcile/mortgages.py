"""Mortgage interest. The bank's statement covers the whole loan; only the person knows what part of it counts."""

from collections.abc import Sequence
from decimal import Decimal

from bozza.countries.it.form730.mortgage import mortgage_code, own_interest
from bozza.countries.it.law.years import law_of
from bozza.countries.it.reconcile.screening import belongs, in_year
from bozza.i18n import Text, tr
from bozza.reconcile.case import AnswerType, Case
from bozza.reconcile.document import Document, conflict
from bozza.reconcile.facts import Fact, as_read, mention, sources_of

_ROW = ("E7",)
# The code of a loan to build the main home, by that of a loan of the same date to buy it.
_TO_BUILD = {7: 10, 48: 46, 57: 55}

_MAIN_HOME = tr("Was this mortgage taken to buy the house that in {year} was your main home, or a relative's?")
_BUILT_HOME = tr("Was this mortgage taken to build or rebuild the house that in {year} was your main home?")
_SHARE = tr("What is your share of the mortgage, in percent? Add your spouse's only if they are your dependant.")
_SIGNED = tr("When was the mortgage signed, or last renegotiated?")
_COVERED = tr("Did the house, with notary, taxes and other charges, cost at least as much as you borrowed?")
_COST = tr("What did the house cost, with notary, taxes and other charges?")
_CAPITAL = tr("How much was borrowed?")
_NO_INTEREST = tr("How much interest was paid in {year} on the whole mortgage?")
_INTEREST = tr("the mortgage interest")
_CHARGES = tr("the charges on the mortgage")
_OWN_PART = tr("Your share ({share}%) of the interest, within the cap.")
_RENEGOTIATED = tr(
    "If the mortgage was renegotiated, moved or taken over, the code in row E7 follows the new contract's date."
)


def enter_mortgages(case: Case, statements: Sequence[Document]) -> None:
    kept: list[Document] = []
    for statement in statements:
        codes = [excerpt for excerpts in (statement.fields, *statement.items) if (excerpt := excerpts.get("tax_code"))]
        if original := next((other for other in kept if _is_copy(statement, other)), None):
            case.set_aside(statement, "duplicate", original)
        elif belongs(case, statement, codes, {case.taxpayer: True}) and in_year(
            case, statement, statement.fields.get("tax_year")
        ):
            kept.append(statement)
            _enter(case, statement)


def _is_copy(statement: Document, other: Document) -> bool:
    """Each holder may be sent a copy of their own."""
    ours, theirs = statement.fields, other.fields
    same = any(name in ours and ours.value(name) == theirs.value(name) for name in ("interest", "number"))
    return same and not conflict(ours, theirs, "tax_year", "interest")


def _enter(case: Case, statement: Document) -> None:
    purpose = statement.fields.value("purpose")
    to_build = purpose in ("construction", "renovation")
    group = "E8" if to_build else "E7"
    cells = (*_ROW, "E8", "E9", "E10") if to_build else _ROW

    def ask(topic: str, text: Text, type: AnswerType, likely: str | None, maximum: int | None = None) -> Fact:
        key, text = f"{statement.tag}.{topic}", text.format(year=case.year)
        return case.ask(key, text, cells, statement.ids, type=type, suggested=likely, maximum=maximum)

    def known(name: str, text: Text, type: AnswerType) -> Fact:
        excerpt = statement.fields.get(name)
        return (
            as_read(excerpt) if excerpt and excerpt.sure else ask(name, text, type, excerpt.value if excerpt else None)
        )

    main_home = ask(
        "main_home", _BUILT_HOME if to_build else _MAIN_HOME, "yes_no", "no" if purpose == "other" else "yes"
    )
    if not main_home.yes:
        return
    paid = [
        case.read(statement.fields["interest"], _INTEREST, cells)
        if "interest" in statement.fields
        else known("interest", _NO_INTEREST, "money")
    ]
    if "charges" in statement.fields:
        paid.append(case.read(statement.fields["charges"], _CHARGES, cells))
    interest = sum((fact.amount for fact in paid), Decimal(0))
    share = _stated_share(case, statement) or ask("share", _SHARE, "percent", _even_share(statement), 100)
    signed = known("contract_date", _SIGNED, "date")
    conditions = [main_home, ask("covered", _COVERED, "yes_no", "yes")]
    if not conditions[-1].yes:
        cost, capital = ask("cost", _COST, "money", None), known("capital", _CAPITAL, "money")
        conditions += [cost, capital]
        if 0 < cost.amount < capital.amount:
            interest *= cost.amount / capital.amount
    code = mortgage_code(int(signed.value[:4] or case.year - 1))
    if to_build:
        code = _TO_BUILD[code]
        interest = min(interest, law_of(case.year).parameters["expense.10"]["cap"].value)
    if own := own_interest(case.year, interest, share.amount / 100):
        row = case.ledger.new_row(group)
        case.ledger.put(f"{row}.1", code, signed if signed.sources else mention(statement))
        whole = Fact(str(own), sources_of([*paid, share, *conditions]) or mention(statement).sources)
        case.ledger.add(f"{row}.2", whole.because(_OWN_PART.format(share=share.value), "TUIR art. 15(1)(b)"))
        case.checklist.append(_RENEGOTIATED)


def _stated_share(case: Case, statement: Document) -> Fact | None:
    """A sole holder has it all. A printed share stands unless the spouse's may be added to it."""
    if statement.fields.certain("holders") == "1":
        return Fact("100", (statement.fields["holders"].source,))
    for holder in statement.items:
        if (
            holder.value("tax_code") == case.taxpayer
            and holder.certain("share")
            and "FAM1.6" not in case.ledger.cells()
        ):
            return Fact(f"{(holder.amount('share') * 100).normalize():f}", (holder["share"].source,))
    return None


def _even_share(statement: Document) -> str:
    holders = max(int(statement.fields.amount("holders")), len(statement.items), 1)
    return f"{round(Decimal(100) / holders, 2).normalize():f}"
