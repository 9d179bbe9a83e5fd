"""Any Italian paper about a cost: an invoice, a receipt, a statement, a letter, a transfer, a lease, a court's order.

It gives facts only. What type of expense the paper is, and how much of it qualifies, is told when reconciling.
"""

from collections.abc import Sequence

from bozza.core.reading import Reading
from bozza.countries.it.papers.expense_fields import specs
from bozza.countries.it.papers.expense_paper import heading
from bozza.countries.it.papers.expense_paper.extras import BILL_WITH_EXTRAS, charges_extras
from bozza.countries.it.papers.expense_paper.facts import NAME, ExpensePaper, paper_on
from bozza.countries.it.papers.expense_paper.sorts import UTILITY_BILL
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.labelled.words import any_of
from bozza.documents.layout import page_text
from bozza.documents.source import Page, Source
from bozza.i18n import tr

# Above any receipt, and below every kind that knows one paper well.
_SCORE = 0.62
_ITALIAN = any_of(
    r"\b(?:di|del|dei|della|delle|alla|dal|sul|non|nel|mese|anno|quota|pagato|pagamenti|versamento|per|con|il|totale"
    r"|importo|pagamento|fattura|ricevuta|causale|euro|iva|codice|fiscale|data"
    r"|via)\b"
)
# These papers have sums and tax codes too, on pages that their own readers do not claim.
_TAX_FORM = any_of(
    r"^certificazione (?:unica|di cui all art 4|lavoro dipendente)|codice fiscale del percipiente|^annotazioni(?: cod"
    r"| descr|$)",
    r"\bquadro [rlc][a-z]\b|^quadro [a-z]\b|^r[a-z]\d\d?\b|^persone fisiche|^modello (?:730|f24|redditi)\b.{0,30}$",
    r"delega irrevocabile|^sezione erario|^(?:cedolino|busta paga|libro unico)|netto (?:in busta|del mese)",
    r"prospetto di liquidazione|^visura",
)
_TILL = any_of(r"^documento commerciale|^scontrino(?! dell energia)|^resto\b|^mf \w\w \d")
_WITHOUT_SUMS = ("lease", "lease_registration", "court_order", "works_notice")
_GOES_ON = any_of(r"^(?:a )?riporto|\bpag(?:ina)? (?:[2-9]|\d\d)\b|\bsegue da")


def _recognise(source: Source) -> float:
    paper = paper_on(*source.pages)
    words = [each.plain for each in paper.passages]
    italian = len(set(_ITALIAN.findall(" ".join(words))))
    # An invoice's number may look like a row of a return.
    invoiced = paper.titled is not None and paper.titled.sort == "invoice" and paper.titled.title in paper.passages[:12]
    if not (italian or paper.titled) or (not invoiced and any(map(_TAX_FORM.search, words))):
        return 0
    if paper.titled and paper.titled.sort in _WITHOUT_SUMS:
        return _SCORE
    roles = {each.role for each in paper.sums}
    if not roles or (any(map(_TILL.search, words)) and not _names_a_customer(paper)):
        return 0
    charged = any(
        each.role in ("line", "stated", "total", "deductible", "rate") or (each.in_prose and not each.ruled_out)
        for each in paper.sums
    )
    # Any two will do: a title, a customer, and a charge in Italian.
    named = bool(paper.titled) + _names_a_customer(paper)
    charged = charged or (italian > 2 and any(not each.ruled_out for each in paper.sums) and _names_a_payer(paper))
    told = named + charged > 1 or (italian > 2 and charged and (paper.parties or "total" in roles))
    return _SCORE if told else 0


def _names_a_customer(paper: ExpensePaper) -> bool:
    """Any other till receipt is just a receipt."""
    return any(each.code and "issuer" not in each.parts for each in paper.parties)


def _names_a_payer(paper: ExpensePaper) -> bool:
    return any("payer" in each.parts for each in paper.parties)


def _extract(source: Source) -> list[Reading]:
    runs: list[list[Page]] = []
    seen = set()
    for page in source.pages:
        if (text := page_text(page)) in seen:
            continue
        seen.add(text)
        if not runs or _starts_another(runs[-1], page):
            runs.append([])
        runs[-1].append(page)
    return list(map(_read, runs))


def _read(pages: Sequence[Page]) -> Reading:
    reading = paper_on(*pages).reading()
    if UTILITY_BILL in reading.warnings and charges_extras(pages):
        return reading.model_copy(update={"warnings": (*reading.warnings, BILL_WITH_EXTRAS)})
    return reading


def _starts_another(run: Sequence[Page], page: Page) -> bool:
    before, new = paper_on(*run), paper_on(page)
    if not new.titled or not before.titled or any(_GOES_ON.search(each.plain) for each in new.passages):
        return False
    if before.titled.sort in _WITHOUT_SUMS:
        return new.titled.sort != before.titled.sort and (
            new.titled.title in new.passages[:6] or new.titled.sort in _WITHOUT_SUMS
        )
    numbers = [
        number.value for each in (before, new) if each.titled and (number := heading.number(each.passages, each.titled))
    ]
    if len(numbers) == 2:
        return numbers[0] != numbers[1]
    if new.titled.sort != before.titled.sort:
        return new.titled.sort in ("transfer", *_WITHOUT_SUMS) or (
            new.titled.title in new.passages[:8] and bool(new.sums)
        )
    return all(any(each.role in ("total", "stated") for each in paper.sums) for paper in (before, new))


KIND = Kind(
    name=NAME,
    label=tr("Expense paper"),
    recognise=_recognise,
    extract=_extract,
    fields={
        "sort": FieldSpec(tr("Sort of paper", "expense_paper"), "code"),
        **specs("issuer_name", "issuer_vat", "number", "date", "tax_code", "payer_tax_code"),
        "beneficiary_tax_code": FieldSpec(tr("Tax code of whom it was for"), "tax_code"),
        **specs("total", "deductible", "payment", "payment_date"),
        "paid": FieldSpec(tr("Paid"), "code"),
        "due_date": FieldSpec(tr("Due date"), "date"),
        "tax_year": FieldSpec(tr("Year"), "integer"),
        "reference": FieldSpec(tr("Invoice that it refers to"), "text"),
        "start_date": FieldSpec(tr("Start date"), "date"),
        "end_date": FieldSpec(tr("End date"), "date"),
        "contract_date": FieldSpec(tr("Contract date", "expense_paper"), "date"),
    },
    holder=("tax_code", "payer_tax_code", "beneficiary_tax_code"),
)
