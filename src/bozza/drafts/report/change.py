"""The difference from last year in words."""

from decimal import Decimal

from bozza.i18n import Text, tr
from bozza.rules.advice import Absent, YearOnYear

_SAME = tr("The result is the same as last year's.")
_BETTER = tr("The result is {amount} euro better than last year's.")
_WORSE = tr("The result is {amount} euro worse than last year's.")
_CAUSE = tr("The main cause is worth {amount} euro: {label}.")
_PARTIAL = tr("The comparison leaves out taxes that cannot be worked out for one of the years.")
_ABSENT = tr("{label}: it saved {worth} euro last year, and is absent now.")
_ENDED = tr("{label}: it saved {worth} euro last year, but its instalments have ended.")


def change_text(change: YearOnYear) -> Text:
    gap = change.now - change.before
    sentences = [(_WORSE if gap > 0 else _BETTER if gap else _SAME).format(amount=Decimal(abs(gap)))]
    if main := next((cause for cause in change.causes if cause.effect * gap > 0), None):
        label = Text(*(words[0].lower() + words[1:] for words in (main.label.it, main.label.en)))
        sentences.append(_CAUSE.format(amount=Decimal(abs(main.effect)), label=label))
    return Text.joined(sentences if change.whole else [*sentences, _PARTIAL], " ")


def absent_text(absent: Absent) -> Text:
    return (_ENDED if absent.ended else _ABSENT).format(label=absent.label, worth=Decimal(absent.worth))
