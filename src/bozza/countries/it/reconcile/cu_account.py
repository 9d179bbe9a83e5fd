"""Where each filled box of a CU ends. One that reaches no cell, and has no reason here, is asked about."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from bozza.countries.it.form730.cells import place
from bozza.countries.it.papers.cu.boxes import LAST_EARLIER_YEAR, boxes_for
from bozza.countries.it.reconcile.cu_boxes import BOX, has
from bozza.countries.it.reconcile.cu_cells import SPOUSES_BOXES
from bozza.countries.it.reconcile.screening import INCOME_ROWS
from bozza.i18n import Text, tr
from bozza.reconcile.case import Case
from bozza.reconcile.document import Document


def _to(first: int, last: int) -> range:
    return range(first, last + 1)


_DESCRIBES = tr("The CU's dates, days and codes only serve to read its other boxes.")
_NO_EFFECT: dict[Text, Iterable[int]] = {
    _DESCRIBES: (
        *(*_to(6, 11), 390, 411, 415, 420, *_to(424, 427), 443, 444, 458, 461, 472, 473, 571, 591, *_to(681, 683)),
        *(718, *_to(721, 724), *_to(788, 799)),
    ),
    tr("The tax and credits that the employer worked out: the return works them out again."): (
        361,
        362,
        367,
        368,
        373,
        374,
        375,
        382,
        383,
        *_to(392, 403),
        719,
        720,
        *_to(726, 741),
    ),
    tr("Balances of the last return that were not withheld: they are paid apart, with an F24."): (
        *_to(51, 55),
        63,
        73,
        83,
        93,
        263,
        273,
        283,
        293,
    ),
    tr("A spouse's advances and credits: they go in the spouse's return."): SPOUSES_BOXES,
    tr("Deductions that the employer already took off the income: they are not entered again."): (
        416,
        418,
        419,
        421,
        *_to(431, 439),
        477,
    ),
    tr("Amounts that other boxes of the CU already include."): (
        469,
        470,
        *_to(531, 570),
        574,
        575,
        *_to(580, 582),
        594,
        595,
        *_to(600, 602),
        *_to(751, 756),
    ),
    tr("Costs that the employer or a fund refunded: they only lower the costs that you claim."): (442, *_to(701, 706)),
    tr("Sums that are exempt, taxed for good, or taxed separately: they are not declared."): (
        479,
        *_to(481, 483),
        *_to(511, 515),
        *_to(519, 526),
        631,
        632,
    ),
}
_REASONS = {box: reason for reason, boxes in _NO_EFFECT.items() for box in boxes}
# Credits that the employer gave, and the groups of the draft from which the return gives them again.
_GIVEN_AGAIN = {
    369: ("E1", "E2", "E3", "E4", "E5", "E7", "E8"),
    370: ("E71", "E72"),
    372: ("E71", "E72"),
}
_COST_CODES = range(341, 353, 2)
_SPORT_DAYS, _SPORT = 787, (781, 782, 784, 785)
# What an employer settled for good, which a later one's CU does not take over.
_NOT_ABSORBED = (64, 74, 84, 94, 121, 122, 124, 126, 127, 572, 573, 578, 592, 652, 655)

_OF_THE_EARLIER = tr("{box} that this one includes")


def no_effect(box: int) -> Text | None:
    """Why a box that reached no cell cannot bear on the tax."""
    return _REASONS.get(box)


def account_for_boxes(case: Case, certificates: Sequence[Document], documents: Sequence[Document]) -> None:
    """Once the draft is complete. `documents` are all the CUs among the papers."""
    filled = {place(cell).group for cell in case.ledger.cells()}
    cited = {(source.paper, source.field) for sources in case.ledger.sources.values() for source in sources}
    for cu in certificates:
        for name, excerpt in cu.fields.by_name.items():
            if not name.startswith("box_") or (excerpt.source.paper, name) in cited:
                continue
            box = int(name.removeprefix("box_"))
            if (reason := no_effect(box)) and "." in excerpt.value and reason is not _DESCRIBES:
                case.leave(excerpt, reason)
            elif not (reason or _is_settled(case, cu, box, filled, certificates)):
                case.follow(cu, [excerpt], _name(case, box), _GIVEN_AGAIN.get(box, INCOME_ROWS))
        for other in documents:
            if (case.usages[other.id].why, case.usages[other.id].related) == ("absorbed", cu.id):
                _follow_absorbed(case, cu, other)


def _is_settled(case: Case, cu: Document, box: int, filled: set[str], certificates: Sequence[Document]) -> bool:
    if box == _SPORT_DAYS:
        # One employer has counted these days or not, as the law says. Several cannot know the year's total.
        return sum(has(each, *_SPORT) for each in certificates) == 1
    if box in _COST_CODES:
        return has(cu, box + 1)
    return not filled.isdisjoint(_GIVEN_AGAIN.get(box, ())) or (box == 725 and case.year <= LAST_EARLIER_YEAR)


def _follow_absorbed(case: Case, cu: Document, absorbed: Document) -> None:
    for box in _NOT_ABSORBED:
        name = f"box_{box}"
        if absorbed.fields.amount(name) > cu.fields.amount(name) + Decimal(1):
            text = _OF_THE_EARLIER.format(box=BOX.format(box=box))
            case.follow(cu, [absorbed.fields[name]], text, ("C4", "C16", "F1", "F3"))


def _name(case: Case, box: int) -> Text:
    known = boxes_for(case.year).get(box)
    if not known:
        return BOX.format(box=box)
    label = Text(it=max(known.labels, key=len), en=known.english)
    return Text.joined([BOX.format(box=box), label], ": ")
