"""The F24, ordinary or simplified, and the quietanza that proves it paid."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import pairwise, zip_longest

from bozza.core.money import money_text
from bozza.core.reading import Box, Field, Reading
from bozza.countries.it.papers.boxed.entries import TICK, codes_in
from bozza.countries.it.papers.boxed.fields import TAX_CODE
from bozza.countries.it.papers.boxed.person import date_by
from bozza.countries.it.papers.boxed.slots import cut_to
from bozza.countries.it.papers.f24.rows import amount_of, column_heads, read_rows
from bozza.documents.kind import RESEMBLES, FieldSpec, Kind
from bozza.documents.layout import below, find, fold, mentions, page_text, same_row, source_text
from bozza.documents.source import Page, Source
from bozza.i18n import Text as Text
from bozza.i18n import tr

NAME = "it.f24"

_TITLE = "modello di pagamento"
_TOTALS = (
    "saldo finale",
    "saldo delega",
    "totale versato",
    "importo versato",
    "totale addebitato",
    "totale addebito",
    "totale pagato",
    "importo pagato",
    "importo addebitato",
)
_PAID_ON = (
    "eseguito il",
    "data esecuzione",
    "data di esecuzione",
    "data di addebito",
    "eseguito in data",
    "pagato il",
    "addebitato il",
    "data del versamento",
    "data versamento",
    "data di pagamento",
    "data pagamento",
    "data addebito",
)
_PAID = (
    "quietanza",
    "pagamento eseguito",
    "versamento eseguito",
    "addebito eseguito",
    "addebitato il",
    "pagato il",
    "ricevuta di pagamento",
    "operazione eseguita",
    "stato eseguito",
)
_NOT_PAID = (
    "non costituisce quietanza",
    "non vale come quietanza",
    "non eseguito",
    "prenotat",
    "annullat",
    "scartat",
    "in attesa",
)
# A return speaks of the F24 in its rows of credits.
_A_RETURN = re.compile(r"\bQUADRO ?[A-Z]{1,2}\b|^(?:R[A-Z]|LM)\d{1,2} ", re.MULTILINE)
# In points: the logo and the form's name stand this far above its title.
_ABOVE_THE_TITLE = 40


def _recognise(source: Source) -> float:
    text = source_text(source)
    named = "f24" in fold(text) or mentions(
        text, "modello di pagamento unificato", "quietanza di versamento", "versamenti con elementi identificativi"
    )
    if not named or _A_RETURN.search(text):
        return 0
    columns = mentions(text, "tributo", "elementi identificativi") and any(map(column_heads, source.pages))
    if columns and mentions(text, "codice tributo", "cod. tributo", "elementi identificativi", *_TOTALS):
        return 0.98
    form = mentions(text, "codice tributo") and mentions(text, "debito") and mentions(text, "credito")
    return 0.98 if form else RESEMBLES * mentions(text, "tributo", *_TOTALS, *_PAID)


def _extract(source: Source) -> list[Reading]:
    """Equal forms can be separate payments, so a copy is told by its caption and not by its content."""
    alike: dict[tuple[str | None, ...], dict[str, list[Reading]]] = {}
    for parts in _forms(source.pages):
        form = _read(parts)
        alike.setdefault((form.value("tax_code"), form.value("total")), {}).setdefault(_caption(parts[0]), []).append(
            form
        )
    forms = [_best(filter(None, copies)) for captions in alike.values() for copies in zip_longest(*captions.values())]
    return sorted([form for form in forms if form.fields] or forms[:1], key=lambda form: form.pages)


def _forms(pages: Iterable[Page]) -> Iterator[list[Page]]:
    """The simplified form is printed twice on a page, and a long quietanza runs over two."""
    parts: list[Page] = []
    for page in pages:
        titles = [title.box.top - _ABOVE_THE_TITLE for title in find(page.words, _TITLE) if title.text.isupper()]
        for top, bottom in pairwise((0, *titles[1:], page.height)):
            if parts and (titles or (_total(parts[-1]) and _recognise(Source(sha256="", pages=(page,))) > RESEMBLES)):
                yield parts
                parts = []
            parts.append(cut_to(page, Box(0, top, page.width, bottom)))
    if parts:
        yield parts


def _caption(page: Page) -> str:
    """On the simplified form the caption runs up the margin, so it is told by single words."""
    words = {fold(word.text) for word in page.words}
    if "soggetto" in words:
        return "taxpayer"
    if "copia" not in words:
        return "receipt" if "quietanza" in words else ""
    return "second" if re.search(r"\b2\W*[aª°]?\W*copia", page_text(page), re.IGNORECASE) else "first"


def _best(copies: Iterable[Reading]) -> Reading:
    """The bank stamps only one copy."""
    found = list(copies)
    best = max(found, key=lambda form: ("paid" in form.fields, sum(field.sure for field in form.fields.values())))
    return best.model_copy(update={"pages": tuple(sorted({page for form in found for page in form.pages}))})


def _read(parts: Sequence[Page]) -> Reading:
    first = parts[0]
    rows = [row for part in parts for row in read_rows(part)]
    total = next(filter(None, map(_total, parts)), None)
    pages = tuple(part.number for part in parts)
    if not rows and not total:
        return Reading(kind=NAME, warnings=("f24_blank",), pages=pages)
    balance = sum((_amount(row, "debit") - _amount(row, "credit") for row in rows), Decimal())
    agreed = total is not None and Decimal(total.value) == balance
    fields = {
        "tax_code": next(iter(codes_in(first, first.words, firms=True)), None),
        "total": _judged(total, agreed or total.sure) if total else Field(value=money_text(balance), sure=False),
        "date": next(filter(None, map(_date, parts)), None),
        "paid": next(filter(None, map(_confirmation, parts)), None),
    }
    items = (row | {name: _judged(row[name], agreed) for name in ("debit", "credit") if name in row} for row in rows)
    return Reading(
        kind=NAME,
        fields={name: field for name, field in fields.items() if field},
        items=tuple(items),
        warnings=() if agreed else ("f24_rows_disagree",),
        pages=pages,
    )


def _amount(row: dict[str, Field], column: str) -> Decimal:
    return Decimal(row[column].value) if column in row else Decimal()


def _judged(amount: Field, sure: bool) -> Field:
    return amount.model_copy(update={"sure": sure})


def _total(page: Page) -> Field | None:
    """On the form the balance follows `EURO`, a line under its title."""
    labels = find(page.words, *_TOTALS)
    euros = [euro for euro in find(page.words, "euro") if euro.box.left > page.width / 2]
    for label in (*euros[:1], *labels):
        row = [word for word in page.words if word.box.left >= label.box.right - 1 and same_row(word.box, label.box)]
        if amount := amount_of(page, row):
            return amount
    under = (amount_of(page, phrase.words) for label in labels for phrase in below(page.words, label.box, reach=2))
    return next(filter(None, under), None)


def _date(page: Page) -> Field | None:
    return date_by(page, *_PAID_ON) or date_by(page, "estremi del versamento", downwards=55)


def _confirmation(page: Page) -> Field | None:
    marks = find(page.words, *_PAID)
    return marks[0].field(page, TICK, sure=not mentions(page_text(page), *_NOT_PAID)) if marks else None


KIND = Kind(
    name=NAME,
    label=tr("F24 tax payment"),
    recognise=_recognise,
    extract=_extract,
    fields={
        "tax_code": TAX_CODE,
        "total": FieldSpec(tr("Final balance"), "money"),
        "date": FieldSpec(tr("Date of payment"), "date"),
        "paid": FieldSpec(tr("Payment confirmed"), "code"),
    },
    holder=("tax_code",),
)
