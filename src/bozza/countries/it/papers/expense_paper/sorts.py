"""What sort of paper it is, by its title, unless its body shows another."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from bozza.countries.it.papers.expense_paper.bodies import OPENING, Sort, by_its_body
from bozza.countries.it.papers.expense_paper.passages import Passage
from bozza.countries.it.papers.expense_paper.settlement import means, paid
from bozza.documents.labelled.words import Labels, any_of, plain

# Such a bill gives no fields, only this warning.
UTILITY_BILL = "utility_bill"

# Of the titles in one cell, the first here stands.
_TITLES: tuple[tuple[Sort, Labels], ...] = (
    ("proforma", any_of(r"^(?:\w+\s){0,4}pro forma", r"^(?:pre)?(?:avviso|progetto) di (?:parcella|fattura|notula)")),
    (
        "quote",
        any_of(
            r"^(?:\w+\s){0,2}preventivo\b(?! (?:n \S+ )?(?:accettat|approvat))",
            r"^piano di (?:cura|trattamento)(?: e)? preventivo|^piano di (?:cura|trattamento) n\b",
            r"^(?:nostra )?offerta (?:n|nr|econ|commerc|tecnic)",
        ),
    ),
    (
        "quote",
        any_of(
            r"^proposta (?:n\b|d ordine|di (?:polizza|acquisto|fornitura|contratto|assicura)|commerc|econ)",
            r"^stima\b|^quotazione|^computo metrico|^simulazione",
        ),
    ),
    ("credit_note", any_of(r"^nota (?:di )?(?:credito|accredito|variazione)")),
    (
        "notice",
        any_of(
            r"^(?:pagopa )?(?:avviso|richiesta|invito|sollecito|promemoria) (?:di|al) (?:pagament|scadenz|rinnov)",
            r"^sollecito\b|^promemoria (?:di |della )?(?:prenotazione|appuntamento)|^avviso (?:di )?rata",
        ),
    ),
    (
        "transfer",
        any_of(
            r"^(?:\w+\s){0,4}(?:bonific[oi]|postagiro)\b(?! (?:bancari\w )?(?:del|il|ricevut|su|a vista|entro|\d))",
            r"^contabile\b|^disposizione con ritenuta|^(?:esito|ricevuta|conferma|dettaglio) (?:della |di )?disposiz",
            r"^(?:dettagli[o]?|esito|conferma) (?:del |della |dell |di )?(?:operazione|movimento)|^distinta\b",
            r"^(?:disposizione|ordine) di pagamento|^(?:le tue|lista|elenco) (?:operazioni|disposizioni)",
            r"^estratto (?:di |del )?conto corrente|^(?:lista|elenco) (?:dei )?movimenti",
        ),
    ),
    (
        "invoice",
        any_of(
            r"^(?:copia (?:di cortesia |conforme |analogica |cliente )?(?:della )?"
            r"|(?:tipo(?:logia)? )?(?:di )?documento )?"
            r"(?:td\d\d |(?:\w+ ){1,2}e (?=fattura))?(?:fattura(?!t)|fatt\b|ft\b"
            r"|doc(?:umento)? (?:sanitario|contabile|n\b|\d)"
            r"|(?:la tua|ecco la) fattura|parcella|notula|nota (?:di )?(?:onorar"
            r"|spese|n\b))"
        ),
    ),
    (
        "receipt",
        any_of(
            r"^(?:\w+\s){0,3}(?:ricevuta|quietanza)",
            r"^documento commerciale|^scontrino|^bollettino|^conferma (?:d\w* )?(?:ordine|pagam|acquist|donaz|iscriz)",
            r"^hai pagato|^contratto (?:di |d )(?:appalto|fornitura|opera)|^(?:copia commissione|ordine cliente)",
        ),
    ),
    (
        "statement",
        any_of(
            r"^(?:\w+\s){0,2}(?:attesta[zt]|certifica[zt]|dichiarazione|riepilog|prospetto|estratto|rendicont"
            r"|situazione|resoconto|riparto)",
            r"^si (?:attesta|certifica|dichiara)|^posizione|^pagamenti|^elenco|^storico",
        ),
    ),
)
_LATER = any_of(r"alla consegna|al ritiro|da (?:pagar|corrispond|versar)\w+ con|alla posa|a fine lavori|al montaggio")
_ORDERED = any_of(r"conferma (?:d\w* )?(?:ordine|iscrizione)|^contratto|^copia commissione|^ordine cliente")
# What follows these is another paper, which this one is about.
_REASON = any_of(r"(?:causale|comunicazione|messaggio|riferiment[oi]|rif|motivo|not[ae])(?: \w+){0,2}")
_TITLE_WORDS = 14


class Titled(NamedTuple):
    """`title` is None where only the paper's body shows its sort."""

    sort: Sort
    title: Passage | None


def sort_of(found: Sequence[Passage]) -> Titled | None:
    words = " ".join(each.plain for each in found)
    titles = _titles(found)
    # Further down, a transfer is only how the paper is to be paid.
    first = next((each for each in titles if each.sort != "transfer" or each.title in found[:OPENING]), None)
    found_sort = by_its_body(found, words, first.sort if first else None)
    if found_sort:
        return Titled(found_sort, next((each.title for each in titles if each.sort == found_sort), None))
    # A bare mention of a transfer is how an invoice is to be paid.
    others = [each for each in titles if each.sort != "transfer"]
    if (
        others
        and others[0].title
        and _ORDERED.search(others[0].title.plain)
        and not (said.value == "yes" if (said := paid(found)) else means(found) and not _LATER.search(words))
    ):
        return Titled("notice", others[0].title)
    return others[0] if others else None


def _titles(found: Sequence[Passage]) -> list[Titled]:
    titles = []
    for passage, below in zip(found, [*found[1:], None], strict=False):
        # A table may have a column of invoices, and an invoice its title as the caption of its number.
        for cell in () if passage.is_heading and len(passage.cells) > 2 and below and below.amounts else passage.cells:
            if cell is not passage.cells[0] and _REASON.fullmatch(plain(passage.cells[0].text)):
                continue
            words = plain(re.sub(r"^(?:oggetto|subject)\s*:", "", cell.text, flags=re.IGNORECASE))
            sort = _named(words) or next(
                (
                    name
                    for each in re.split(r" [-–] |: ", cell.text)[1:2]
                    if (name := _named(plain(each))) in ("statement", "receipt")
                ),
                None,
            )
            if sort and (len(cell.words) <= _TITLE_WORDS or sort == "statement") and not cell.words[0].text.islower():
                titles.append(Titled(sort, passage))
    return titles


def _named(words: str) -> Sort | None:
    return next((name for name, pattern in _TITLES if pattern.search(words)), None)
