"""An invoice for care, of a person or of an animal: who issued it, and the nature of each line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from bozza.core.money import CENT
from bozza.core.reading import Reading
from bozza.countries.it.papers.expense_paper.pages import without_small_print
from bozza.countries.it.papers.health.care import Care, care_on
from bozza.countries.it.papers.health.goods import STAMP_DUTY, is_conditional, is_shop, nature, nature_on_invoice
from bozza.countries.it.papers.health.paper import HealthPaper, TextRow
from bozza.countries.it.papers.health.parties import TITLE, letterhead
from bozza.countries.it.papers.health.second_reading import SecondReading, is_more_than_a_bill
from bozza.documents.kind import RESEMBLES
from bozza.documents.labelled.amounts import CURRENCY
from bozza.documents.labelled.entries import TillRow, entries
from bozza.documents.labelled.total import is_quantity
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import source_text
from bozza.documents.source import Page, Source

# These speak of health costs and invoices without being one.
_ABOUT_CARE = any_of(r"accredit|convenzion|dispositiv|\besent|sanitari|\bssn\b|\bbollo|prescri|estetic|paga(?:t|ment)")
_OTHER_PAPER = any_of(
    r"^(?:piano di cura e )?preventivo|bolletta|busta paga|cedolino|estratto conto|certificazione unica|^modello 730",
    r"^non (?:costituisce|e una) fattura|totale (?:previsto|preventiv|stimato)",
    r"^quadro [a-z]\b|denominazione erogatore|documenti di spesa|premio (?:annuo|lordo|di polizza|assicurativo)",
    r"\bsinistro (?:n|del)\b|^ordinante|(?:ricevuta|contabile|disposizione|conferma) (?:di |del )?bonifico",
)
_MONEY = re.compile(rf"{CURRENCY}|\bpagat|\bsaldat|\biva\b", re.IGNORECASE)
_CONTINUED = any_of(r"totale pagina|a riportare|^segue\b|\bpag(?:ina)? 1 (?:di )?[2-9]\b")
_STAMP_DUTY_NOTICE = any_of(r"superior|\boltre\b|\bsopra\b|eccedent")
# Care of people is exempt from VAT (DPR 633/1972 art. 10(18)), so the full rate marks something else.
_FULL_VAT = re.compile(r"\biva\W*(?:al )?22\b", re.IGNORECASE)
_VAT_RATES = (Decimal("1.22"), Decimal("1.10"), Decimal("1.04"))
_COVERED = any_of(
    r"(?:a carico|quota|rimbors\w+) (?:d\w+ )?(?:l )?(?:fondo|assicura|compagnia|cassa|mutua|ente\b)",
    r"^(?!.*bollo).*\bdi cui (?:\w+ )?a carico",
)
_REFUNDED = any_of(
    r"(?<!non\s)(?<!se\s)(?:e stat[oa]|sono stat[ie]|interamente|integralmente) (?:rimborsat|pagat"
    r"|liquidat)\w (?:direttamente )?"
    r"da\w* (?:\w+ )?(?:fondo|assicura|compagnia|cassa sanit|mutua)",
    r"convenzione diretta con",
)


def score_invoice(source: Source, wanted: Care, score: float) -> float:
    """`score` for an invoice for that care. One that only hints at care, or has no title, resembles one."""
    care = _care_billed(*source.pages)
    if (care == "animal") != (wanted == "animal") or not care:
        return 0
    found = entries(source.pages)
    labels = [entry.label for entry in found]
    priced = any(entry.amounts and entry.role not in ("item", "count") for entry in found)
    titled = any(map(TITLE.search, labels))
    if (priced or any(map(_CONTINUED.search, labels))) and titled and care == wanted:
        return RESEMBLES if is_more_than_a_bill(source.pages) else score
    return RESEMBLES if titled or ((priced or care == wanted) and _MONEY.search(source_text(source))) else 0


# The doctor's kind and the vet's ask this in turn.
@lru_cache(maxsize=1)
def _care_billed(*pages: Page) -> Care | None:
    found = entries(pages)
    if not any(entry.amounts for entry in found) or any(_OTHER_PAPER.search(entry.label) for entry in found):
        return None
    charges = _charges(found)
    # A description that wraps has its amount on one line only.
    described = [(_description(found, entry), entry.amount.value) for entry in charges]
    return care_on(letterhead(found), described, [entry.label for entry in found if entry not in charges])


def _description(found: Sequence[TillRow], charge: TillRow) -> str:
    above = found[max(found.index(charge) - 1, 0)]
    wordless = len(re.findall("[a-z]{4,}", charge.label)) == 0
    return f"{above.label} {charge.label}" if wordless and not above.amounts else charge.label


def read_invoice(pages: Sequence[Page], kind: str, *, animal: bool) -> Reading:
    paper = HealthPaper([without_small_print(page, keep=_ABOUT_CARE) for page in pages])
    shop = any(map(is_shop, letterhead(paper.entries)))
    second = SecondReading(pages)
    total = second.total(paper.total)
    charges = [(entry, _description(paper.entries, entry)) for entry in _charges(paper.entries)]
    if (
        total
        and second.adds_up_to(total)
        and (len(charges) < len(second.charges) or total.value != (paper.total or total).value)
    ):
        charges = [(entry, entry.label) for entry in second.charges]
    bought = []
    marked = shop and any(nature(words) in ("device", "medicine") for _, words in charges)
    for entry, words in charges:
        category, sure = nature_on_invoice(words, animal=animal, shop=shop, among_marked=marked)
        bought.append(TextRow(entry, category, abs(entry.amount.value), sure))
    if total and any(line.category == "other" for line in bought):
        bought = _with_vat(bought, Decimal(total.value))
    reading = paper.reading(
        kind, total, bought, [*_doubts(paper, bought, animal=animal), *["unpaid"] * second.is_unpaid]
    )
    return reading.model_copy(update={"fields": second.days(reading.fields) | reading.fields})


def _with_vat(bought: list[TextRow], total: Decimal) -> list[TextRow]:
    """If one rate of VAT on every line gives the total, each line bears its own."""
    for rate in _VAT_RATES:
        taxed = [
            line if line.category == "stamp_duty" else replace(line, amount=(line.amount * rate).quantize(CENT))
            for line in bought
        ]
        if abs(sum(line.amount for line in taxed) - total) <= 2 * CENT:
            return taxed
    return bought


def _doubts(paper: HealthPaper, bought: Sequence[TextRow], *, animal: bool) -> list[str]:
    charged = [entry for entry in paper.entries if entry.amounts and entry.amount.value]
    services = [line for line in bought if line.category == "service"]
    taxed = bool(services) and any(_FULL_VAT.search(entry.text) for entry in charged)
    doubts = {
        "conditional_expense": taxed or (not animal and any(is_conditional(line.entry.label) for line in services)),
        "partly_covered": any(_COVERED.search(entry.label) for entry in charged) or paper.says(_REFUNDED),
    }
    return [code for code, applies in doubts.items() if applies]


def _charges(found: Sequence[TillRow]) -> list[TillRow]:
    priced = [entry for entry in found if entry.amounts and not is_quantity(entry)]
    # "Totale pagato con POS" is both the total and its payment.
    closing = (each.role in ("final", "total") or each.label.startswith("totale pagato") for each in priced)
    end = max((index for index, closes in enumerate(closing) if closes), default=0)
    end = end or max((index for index, entry in enumerate(priced) if entry.role == "tender"), default=0)
    charges = (entry for entry in priced[:end] if entry.role == "item" or STAMP_DUTY.search(entry.label))
    return [entry for entry in charges if entry.amount.value and not _STAMP_DUTY_NOTICE.search(entry.label)]
