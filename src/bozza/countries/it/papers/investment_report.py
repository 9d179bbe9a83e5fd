"""A broker's or an exchange's yearly tax report. Only its stated totals are read, never its trades."""

import re
from collections import defaultdict
from collections.abc import Iterator

from bozza.core.reading import Field, Reading
from bozza.countries.it.papers.boxed.entries import TICK, codes_in
from bozza.countries.it.papers.boxed.fields import TAX_CODE, TAXPAYER
from bozza.documents.kind import FieldSpec, Kind
from bozza.documents.labelled.amounts import amounts_in
from bozza.documents.labelled.words import any_of, plain
from bozza.documents.layout import lines, source_text
from bozza.documents.source import Page, Source
from bozza.i18n import tr

NAME = "it.investment_report"

_TITLE = any_of(
    "(rendiconto|report|riepilogo|resoconto|prospetto|certificazione|rapporto|estratto) (annuale|fiscale)",
    "regime (dichiarativo|amministrato|del risparmio)",
    "tax (report|statement|summary)",
    "annual (activity )?(report|statement)",
    r"\bquadr[oi] (r?t|r?w)\b",
)
_SUBJECTS = [
    any_of(words)
    for words in (
        "plusvalenz|minusvalenz|capital gain|realized|realised",
        "dividend|cedol[ae]\\b",
        "portafoglio|portfolio|dossier titoli|strumenti finanziari",
        "cripto|crypto|bitcoin|staking",
        "ivafe|broker|exchange|trading",
    )
]
_CRYPTO = any_of("cripto", "crypto", "bitcoin")
_WITHHELD_FOR_GOOD = any_of("regime (del risparmio )?(amministrato|gestito)")
_TO_DECLARE = any_of("dichiarativo", r"\bquadr[oi] (r?t|r?w|r?m)\b", "ivafe")
# The first that a label matches names it.
_TOTALS = {
    "": any_of(
        "imposta",
        "ritenut",
        "withh",
        r"\btax(es)?\b",
        "ivafe",
        "bollo",
        "non realizzat",
        "unreali",
        "latent",
        "nett[io]",
    ),
    "initial_value": any_of("valore iniziale", "(valore|saldo).* 0?1 0?1 20", "(opening|starting) (value|balance)"),
    "final_value": any_of(
        "valore finale", "(valore|saldo|patrimonio).* 31 (12|dic)", "(closing|ending|year end) (value|balance)"
    ),
    "proceeds": any_of("corrispettivi", "proceeds", "(totale|controvalore) (delle )?vendite"),
    "cost": any_of("costi (o valori )?di acquisto", "totale (dei )?costi", "cost basis", "costo (di carico|fiscale)"),
    "gains": any_of("plusvalenz", "capital gains?", "reali[sz]ed (gain|profit)"),
    "losses": any_of("minusvalenz", "reali[sz]ed loss"),
    "dividends": any_of("dividend"),
    "interest": any_of("interessi", "interest", r"cedol[ae]\b"),
}
_FOREIGN_MONEY = re.compile(r"USD|GBP|CHF|[$£]")
_YEAR = re.compile(
    r"(?:fiscale|anno|imposta|year|report|statement|periodo|redditi)\D{0,12}(20\d\d)\b|31[/.]12[/.](20\d\d)",
    re.IGNORECASE,
)


def _recognise(source: Source) -> float:
    text = plain(source_text(source))
    subjects = sum(bool(subject.search(text)) for subject in _SUBJECTS)
    return 0.86 if subjects >= 2 and _TITLE.search(text) else 0


def _extract(source: Source) -> list[Reading]:
    """A total that is stated twice with different amounts, or not in euro, is doubted."""
    text = plain(source_text(source))
    found: dict[str, list[Field]] = defaultdict(list)
    for page in source.pages:
        for name, field in _stated(page):
            found[name].append(field)
    fields = {
        name: stated[0] if len({each.value for each in stated}) == 1 else stated[0].doubted()
        for name, stated in found.items()
    }
    if _CRYPTO.search(text):
        fields["crypto"] = Field(value=TICK, sure=not any(subject.search(text) for subject in _SUBJECTS[1:2]))
    if _WITHHELD_FOR_GOOD.search(text):
        fields["withheld"] = Field(value=TICK, sure=not _TO_DECLARE.search(text))
    return [Reading(kind=NAME, fields=fields)]


def _stated(page: Page) -> Iterator[tuple[str, Field]]:
    yield from (("tax_code", code) for code in codes_in(page, page.words))
    for line in lines(page.words):
        if year := _YEAR.search(line.text):
            yield "tax_year", line.part(*year.span()).field(page, year[1] or year[2])
        if amounts := amounts_in(line, page):
            label = plain(line.text[: amounts[0].start])
            if name := next((name for name, words in _TOTALS.items() if words.search(label)), None):
                signed = re.search(r"[-−(] ?(€|EUR)? ?$", line.text[: amounts[-1].start]) and name != "losses"
                plainly = len(amounts) == 1 and not (_FOREIGN_MONEY.search(line.text) or signed)
                yield name, amounts[-1].field(sure=plainly and amounts[-1].is_legible(), value=abs(amounts[-1].value))


LABELS = {
    "proceeds": tr("Total proceeds of sales"),
    "cost": tr("Total purchase cost of what was sold"),
    "gains": tr("Realised gains"),
    "losses": tr("Realised losses"),
    "dividends": tr("Gross foreign dividends"),
    "interest": tr("Gross foreign interest"),
    "initial_value": tr("Value on 1 January"),
    "final_value": tr("Value on 31 December"),
}

KIND = Kind(
    name=NAME,
    label=tr("Tax report on investments"),
    recognise=_recognise,
    extract=_extract,
    fields={
        "tax_code": TAX_CODE,
        "tax_year": TAXPAYER["tax_year"],
        "crypto": FieldSpec(tr("Crypto-assets"), "code"),
        "withheld": FieldSpec(tr("Taxes paid by the intermediary"), "code"),
        **{name: FieldSpec(label, "money") for name, label in LABELS.items()},
    },
    holder=("tax_code",),
)
