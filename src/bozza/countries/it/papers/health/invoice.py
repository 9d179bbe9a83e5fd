"""An invoice for care, of a person or of an animal. VAT and stamp duty charged to the customer are part of the cost."""

import re
from collections.abc import Sequence
from decimal import Decimal

from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.health.care import speaks_of
from bozza.countries.it.papers.health.goods import nature
from bozza.countries.it.papers.health.paper import HealthPaper, TextRow, money
from bozza.countries.it.papers.health.parties import TITLE
from bozza.documents.kind import RESEMBLES
from bozza.documents.labelled.amounts import CURRENCY
from bozza.documents.labelled.entries import TillRow, entries
from bozza.documents.labelled.total import is_quantity
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import SURE_CONFIDENCE, source_text
from bozza.documents.source import Page, Source

# These speak of health costs and invoices without being one.
_OTHER_PAPER = any_of(
    r"^(?:piano di cura e )?preventivo|bolletta|busta paga|cedolino|estratto conto|certificazione unica|^modello 730",
    r"^quadro [a-z]\b|denominazione erogatore|documenti di spesa|premio (?:annuo|lordo|di polizza|assicurativo)",
    r"\bsinistro",
)
_MONEY = re.compile(rf"{CURRENCY}|\bpagat|\bsaldat|\biva\b", re.IGNORECASE)
_STAMP_DUTY = any_of(r"\bbollo")
_STAMP_DUTY_NOTICE = any_of(r"superior|\boltre\b|\bsopra\b|eccedent")
_NOT_CARE = any_of(
    r"parcheggio|telefon|comfort|alberghier|accompagnator|copia (?:della )?cartella|non (?:sanitari|detraibil)",
    r"mangim|crocchett|toelett|\bpensione\b|\bcibo\b|guinzaglio|integrator|cosmetic|parafarmac",
)
_CONDITIONAL = any_of(r"estetic|sbiancament|botulin|\bfiller|termal|massagg|osteopat|chiroprat|palestra|pilates")
# Care of people is exempt from VAT (DPR 633/1972 art. 10(18)), so the full rate marks something else.
_FULL_VAT = re.compile(r"\biva\W*(?:al )?22\b", re.IGNORECASE)
_COVERED = any_of(r"(?:a carico|quota|rimbors\w+) (?:d\w+ )?(?:l )?(?:fondo|assicura|compagnia|cassa|mutua|ente\b)")
_SHOP = any_of(r"\bottic[ao]\b|\bsanitaria\b.*\b(?:srl|snc|sas)\b|audioprotes")
_WITHOUT_TRACE = ("medicine", "vet_medicine", "device", "ticket")


def score_invoice(source: Source, score: float, care: re.Pattern[str], *hints: re.Pattern[str]) -> float:
    """`score` for an invoice that names the care. One that only hints at it, or has no title, resembles one."""
    found = entries(source.pages)
    labels = [entry.label for entry in found]
    if not any(entry.amounts for entry in found) or any(map(_OTHER_PAPER.search, labels)):
        return 0
    priced = any(entry.amounts and entry.role not in ("item", "count") for entry in found)
    titled, named = any(map(TITLE.search, labels)), speaks_of(care, labels)
    if priced and titled and named:
        return score
    hinted = (titled or priced) and any(speaks_of(hint, labels) for hint in hints)
    return RESEMBLES if (named or hinted) and (titled or _MONEY.search(source_text(source))) else 0


def read_invoice(pages: Sequence[Page], kind: str, *, animal: bool) -> Reading:
    paper = HealthPaper(pages)
    bought = [_line(entry, animal) for entry in _charges(paper.entries)]
    if not paper.total:
        return paper.reading(kind, {}, bought, ())
    doubts = _doubts(paper, bought, animal=animal)
    excluded = sum((line.amount for line in bought if line.category == "other"), Decimal())
    total = Decimal(paper.total.value)
    # With VAT or a discount on top, the lines do not say what part of the total they are.
    plain_sum = not excluded or sum(line.amount for line in bought) == total
    eligible = money(total - excluded, paper.total, sure=paper.total.sure and plain_sum and not doubts)
    amounts = {"total": paper.total, "eligible": eligible, "deductible": _deductible(paper, eligible, bought)}
    return paper.reading(kind, amounts, bought, doubts)


def _doubts(paper: HealthPaper, bought: Sequence[TextRow], *, animal: bool) -> list[str]:
    charged = [entry for entry in paper.entries if entry.amounts and entry.amount.value]
    taxed = any(_FULL_VAT.search(entry.text) for entry in charged) and any(
        each.category == "service" for each in bought
    )
    doubts = {
        "conditional_expense": taxed or (not animal and any(_CONDITIONAL.search(each.entry.label) for each in bought)),
        "partly_covered": any(_COVERED.search(entry.label) for entry in charged),
    }
    return [code for code, applies in doubts.items() if applies]


def _charges(found: Sequence[TillRow]) -> list[TillRow]:
    priced = [entry for entry in found if entry.amounts and not is_quantity(entry)]
    end = max((index for index, entry in enumerate(priced) if entry.role in ("final", "total")), default=0)
    charges = (entry for entry in priced[:end] if entry.role == "item" or _STAMP_DUTY.search(entry.label))
    return [entry for entry in charges if entry.amount.value and not _STAMP_DUTY_NOTICE.search(entry.label)]


def _line(entry: TillRow, animal: bool) -> TextRow:
    goods = nature(entry.text)
    if _STAMP_DUTY.search(entry.label):
        category = "stamp_duty"
    elif _NOT_CARE.search(entry.label):
        category = "other"
    elif animal:
        category = "vet_medicine" if goods == "medicine" else "vet_service"
    else:
        category = goods if goods in ("medicine", "device", "ticket") else "service"
    return TextRow(entry, category, abs(entry.amount.value), sure=entry.amount.span.confidence >= SURE_CONFIDENCE)


def _deductible(paper: HealthPaper, eligible: Field, bought: Sequence[TextRow]) -> Field:
    """Cash is allowed only for medicines and devices, and at public or accredited providers."""
    care = [line for line in bought if line.category not in ("stamp_duty", "other")]
    tickets = {line.category for line in care} == {"ticket"}
    if paper.payment.value == "traceable" or paper.public_provider.value == "yes" or tickets:
        return eligible
    # A line that names a medicine or a device may still be for the care that used it.
    goods = [line.amount for line in care if line.category in _WITHOUT_TRACE]
    if 0 < len(goods) == len(care) and paper.says(_SHOP):
        return eligible
    if paper.payment.value == "unknown" or 0 < len(goods) == len(care):
        return eligible.doubted()
    return money(sum(goods, Decimal()), eligible, sure=not goods and paper.public_provider.sure)
