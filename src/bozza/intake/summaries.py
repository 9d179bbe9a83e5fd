"""What may be remembered of a decision: a few sentences of our own, never a paper's or a person's words."""

import re
from collections.abc import Mapping

from bozza.core.errors import BozzaError
from bozza.core.identifiers import mask
from bozza.i18n import Text, tr
from bozza.intake.kinds import Kinds
from bozza.store.tables.papers import PaperRow, ProposalRow
from bozza.store.values import ProposalStatus

# Listed, so that a new kind's fields are restricted until someone adds them here.
FACTS = {
    "tax_year": tr("tax year"),
    "date": tr("date"),
    "total": tr("total"),
    "tax_code": tr("tax code"),
    "cnic": tr("CNIC", "summaries"),
    "iban": tr("IBAN"),
}
_IDENTIFIERS = {"tax_code", "cnic", "iban"}
_FIGURE = re.compile(r"[0-9]{4}(-[0-9]{2}-[0-9]{2})?|-?[0-9]{1,9}\.[0-9]{2}")

_DECISIONS: dict[str, Text] = {
    ProposalStatus.ACCEPTED: tr("accepted and filed"),
    ProposalStatus.REJECTED: tr("rejected"),
    ProposalStatus.SENT_BACK: tr("sent back"),
}
_CORRECTIONS = {"kind": tr("kind of paper"), "client": tr("client")}
_CORRECTED = tr(" Corrected: {what}.")


def masked_facts(facts: Mapping[str, str]) -> list[Text]:
    """Identifiers are masked, and so is whatever is not a plain date or amount. Other keys are refused."""
    if not facts.keys() <= FACTS.keys():
        raise BozzaError("restricted_key", tr("Memory takes only {facts}.").format(facts=", ".join(FACTS)))
    return [
        tr("{label} {value}").format(
            label=FACTS[key], value=value if key not in _IDENTIFIERS and _FIGURE.fullmatch(value) else mask(value)
        )
        for key, value in facts.items()
    ]


def summarise(kinds: Kinds, proposal: ProposalRow, paper: PaperRow) -> Text:
    facts = masked_facts({key: value for key in FACTS if (value := paper.reading.value(key))})
    labels = {name: spec.label for name, spec in kinds.specs(paper.kind).items()} | _CORRECTIONS
    corrected = [labels[name] for name in proposal.corrected if name in labels]
    return tr("{paper}: {decision}.{corrected}").format(
        paper=_listed([kinds.label(paper.kind), *facts]),
        decision=_DECISIONS[proposal.status],
        corrected=_CORRECTED.format(what=_listed(corrected)) if corrected else "",
    )


def _listed(texts: list[Text]) -> Text:
    return Text.joined(texts)
