"""Profits on a CUPE, in row D1, and the totals of a broker's or an exchange's report, in quadri T, M and W."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from bozza.core.money import money_text
from bozza.countries.it.law.incomes import capital_income_percent, taxed_part_of_profits
from bozza.countries.it.papers.investment_report import LABELS
from bozza.countries.it.reconcile.cu_boxes import row_with
from bozza.countries.it.reconcile.screening import in_year, is_taxpayers
from bozza.i18n import tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document
from bozza.reconcile.facts import Fact, mention

# By the age of the profits: the code in D1, and the boxes (730 instructions, row D1).
_PROFITS = {1: (28, 31, 34, 37), 5: (29, 32, 35), 9: (30, 33, 36)}
_WITHHELD = "box_41"
# The number of shares, the percentage held, the profit on each, and the rate.
_DESCRIBE = ("box_25", "box_26", "box_27", "box_39", "box_40")
_SECURITIES, _CRYPTO = 20, 21
# The letter of each income in M31.
_CAPITAL_INCOME = {"dividends": "H", "interest": "G"}

_BOX = tr("box {box} of the CUPE")
_QUALIFIED = tr("Are the profits on this CUPE from a qualifying holding in a company that is not in a low-tax state?")
_NOT_ALL_READ = tr(
    "I did not read all the amounts on this CUPE. Compare it with row D1, and enter those that are missing."
)
_TAXED_THERE = tr("Under the administered or managed regime the intermediary pays the taxes.")
_TOTAL = tr("{name} in {year}, in euro: what is this report's total? Write 0 if there is none.")
_IS_CRYPTO = tr("Is this report about crypto-assets alone?")
_STATE = tr(
    "In which state is the intermediary? Write the three-digit code from the instructions, such as 040 for Ireland."
)
_COMPLETE = tr(
    "I took only this report's totals, at the rate of 26% and with the account all yours for the whole year. "
    "Check the draft for government bonds, funds, cash, staking and the losses of earlier years."
)


def enter_investments(case: Case, certificates: Sequence[Document], reports: Sequence[Document]) -> None:
    for cupe in _that_count(case, certificates):
        _enter_profits(case, cupe)
    for report in _that_count(case, reports):
        if report.fields.certain("withheld"):
            case.set_aside(report, "irrelevant", reason=_TAXED_THERE)
        else:
            _enter_report(case, report)


def _that_count(case: Case, documents: Sequence[Document]) -> list[Document]:
    kept: dict[tuple[tuple[str, str], ...], Document] = {}
    for document in documents:
        values = tuple(sorted((name, excerpt.value) for name, excerpt in document.fields.by_name.items()))
        if values in kept and any("." in value for _, value in values):
            case.set_aside(document, "duplicate", kept[values])
        elif is_taxpayers(case, document) and in_year(case, document, document.fields.get("tax_year")):
            kept[(*values, ("tag", document.tag)) if values in kept else values] = document
    return list(kept.values())


def _enter_profits(case: Case, cupe: Document) -> None:
    boxes = {name: each for name, each in cupe.fields.by_name.items() if name.startswith("box_")}
    for name in boxes.keys() - set(_DESCRIBE):
        case.follow(cupe, [boxes[name]], _BOX.format(box=name.removeprefix("box_")), ["D1"])
    if cupe.warnings & {"cu_unplaced_value"}:
        case.ask_to_check(f"{cupe.tag}.complete", _NOT_ALL_READ, ["D1"], cupe.ids)
    filled = [(code, box) for code, its in _PROFITS.items() for box in its if f"box_{box}" in boxes]
    if not filled or not (held := case.ask(f"{cupe.tag}.qualified", _QUALIFIED, ["D1"], cupe.ids, suggested="yes")).yes:
        return
    for code, box in filled:
        profit = case.read(boxes[f"box_{box}"], _BOX.format(box=box), ["D1"])
        row = row_with(case, "D1", "1", code, held, profit)
        case.ledger.add(
            f"{row}.2", replace(profit, value=money_text(profit.amount * taxed_part_of_profits(case.year, code)))
        )
    if _WITHHELD in boxes:
        case.ledger.add(f"{row}.4", case.read(boxes[_WITHHELD], _BOX.format(box=41), ["D1"]))


def _total(case: Case, report: Document, name: str, cell: str, likely: Decimal = Decimal(0)) -> Fact:
    """As it was read, or asked for by name."""
    if excerpt := report.fields.get(name):
        return case.read(excerpt, LABELS[name], [cell])
    text = _TOTAL.format(name=LABELS[name], year=case.year)
    answer = case.ask(f"{report.tag}.{name}", text, [cell], report.ids, type="money", suggested=money_text(likely))
    return answer.given(mention(report))


def _enter_report(case: Case, report: Document) -> None:
    crypto = bool(report.fields.certain("crypto"))
    if "crypto" in report.fields and not crypto:
        crypto = case.ask(f"{report.tag}.crypto", _IS_CRYPTO, ["T11", "T41", "W1"], report.ids, suggested="no").yes
    # With only the net result stated, these suggestions give the right tax until the two totals are known.
    proceeds, cost = (("T41.3", "T41.4") if case.year > 2024 else ("T41.1", "T41.2")) if crypto else ("T11.1", "T11.2")
    net = report.fields.amount("gains") - report.fields.amount("losses")
    sold = _total(case, report, "proceeds", proceeds, max(net + report.fields.amount("cost"), Decimal(0)))
    case.ledger.add(proceeds, sold)
    case.ledger.add(cost, _total(case, report, "cost", cost, max(sold.amount - net, Decimal(0))))
    state = None
    if not crypto:
        state = case.ask(f"{report.tag}.state", _STATE, ["W1", "M31"], report.ids, type="code", pattern="[0-9]{3}")
    for name, letter in _CAPITAL_INCOME.items():
        if name in report.fields or (name == "dividends" and not crypto):
            row = case.ledger.new_row("M31")
            if (income := _total(case, report, name, f"{row}.3")).amount:
                _begin(case, row, {"1": letter, "4": capital_income_percent(case.year)}, report)
                case.ledger.add(f"{row}.3", income)
                if state and state.value:
                    case.ledger.put(f"{row}.2", state.value, state)
    _enter_holding(case, report, _CRYPTO if crypto else _SECURITIES, state)
    case.ask_to_check(f"{report.tag}.complete", _COMPLETE, ["T11", "T41", "M31", "W1"], report.ids)


def _enter_holding(case: Case, report: Document, asset: int, state: Fact | None) -> None:
    row = case.ledger.new_row("W1")
    if not (value := _total(case, report, "final_value", f"{row}.8")).amount:
        return
    _begin(case, row, {"1": 1, "3": asset, "5": 100, "6": 1, "10": 365}, report)
    case.ledger.add(f"{row}.8", value)
    if "initial_value" in report.fields:
        case.ledger.add(f"{row}.7", _total(case, report, "initial_value", f"{row}.7"))
    if state and state.value:
        case.ledger.put(f"{row}.4", state.value, state)


def _begin(case: Case, row: str, codes: dict[str, int | str], report: Document) -> None:
    for column, code in codes.items():
        case.ledger.put(f"{row}.{column}", code, mention(report))
