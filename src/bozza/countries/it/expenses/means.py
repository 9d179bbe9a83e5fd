"""How an expense must have been paid."""

from typing import NamedTuple, get_args

from bozza.countries.it.expenses.need import Need
from bozza.i18n import Text, tr
from bozza.reconcile.expense import Means


class MeansRule(NamedTuple):
    """A payment by one of `refused` does not count. One that is by none of `accepted` either is asked about.

    Where the rule has `exceptions`, a refused one is asked about too.
    """

    label: Text
    accepted: tuple[str, ...]
    refused: tuple[str, ...] = ()
    need: Need | None = None
    reason: Text | None = None
    exceptions: bool = False


ANY_MEANS = MeansRule(tr("any"), get_args(Means))

# L. 160/2019 art. 1(679), and each gift's own article.
TRACEABLE = MeansRule(
    tr("not cash"),
    accepted=("traceable", "card", "cheque", "transfer", "tax_transfer"),
    refused=("cash",),
    need=Need(
        "traceable",
        tr("Did you pay by card, transfer, cheque, postal slip or pagoPA, and not in cash?"),
        likely="yes",
        shared=True,
    ),
    reason=tr("Paid in cash: this cost counts only if the payment can be traced."),
)

# L. 160/2019 art. 1(680).
TRACEABLE_CARE = TRACEABLE._replace(
    label=tr("cash only for medicines, devices or public providers"),
    need=Need(
        "traceable_care",
        tr(
            "Did you pay by a traceable means, or was it for medicines, medical devices, or at a public or "
            "accredited provider?"
        ),
        likely="yes",
        shared=True,
    ),
    exceptions=True,
)

TAX_TRANSFER = MeansRule(
    tr("the bank's transfer for tax credits"),
    accepted=("tax_transfer",),
    refused=("cash", "card", "cheque"),
    need=Need(
        "tax_transfer",
        tr("Did you pay for the works with the bank's transfer for tax credits (the “bonifico parlante”)?"),
        likely="yes",
        shared=True,
    ),
    reason=tr("Works count only if they were paid with the bank's transfer for tax credits."),
)

CARD_OR_TRANSFER = MeansRule(
    tr("card or transfer"),
    accepted=("traceable", "card", "transfer", "tax_transfer"),
    refused=("cash", "cheque"),
    need=Need(
        "card_or_transfer",
        tr("Did you pay by card, transfer or loan, and not in cash or by cheque?"),
        likely="yes",
        shared=True,
    ),
    reason=tr("This cost does not count if it was paid in cash or by cheque."),
)
