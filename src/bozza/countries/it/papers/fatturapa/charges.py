"""What an electronic invoice charges, line by line, and whether that comes to its total."""

from collections.abc import Iterator
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from bozza.core.money import CENT, money_text
from bozza.countries.it.papers.fatturapa.elements import DOCUMENT, Element, amount, children, text, texts


class Charge(NamedTuple):
    """One thing that an invoice charges.

    `amount` includes the line's VAT. `role` is that of an expense paper's item.
    """

    role: str
    description: str
    amount: Decimal
    rate: Decimal = Decimal()


def lines(body: Element) -> list[Charge]:
    found = [_taxed("line", text(each, "Descrizione"), each, "PrezzoTotale") for each in _details(body)]
    # A simplified invoice gives each line with its VAT already.
    simplified = [] if found else children(body, "DatiBeniServizi")
    for each in simplified:
        gross = amount(each, "Importo") or Decimal()
        found.append(Charge("line", text(each, "Descrizione"), gross))
    levies = children(body, f"{DOCUMENT}/DatiCassaPrevidenziale")
    found += [_taxed("tax", text(each, "TipoCassa"), each, "ImportoContributoCassa") for each in levies]
    # VAT is rounded once for each rate, so the lines may be some cents out.
    missing = (summary_total(body) or Decimal()) - sum((line.amount for line in found), Decimal())
    if found and abs(missing) <= CENT * len(found):
        largest = max(range(len(found)), key=lambda index: found[index].amount)
        found[largest] = found[largest]._replace(amount=found[largest].amount + missing)
    return found


def _details(body: Element) -> list[Element]:
    return children(body, "DatiBeniServizi/DettaglioLinee")


def _taxed(role: str, description: str, element: Element, path: str) -> Charge:
    net, rate = amount(element, path) or Decimal(), amount(element, "AliquotaIVA") or Decimal()
    return Charge(role, description, Decimal(money_text(net * (1 + rate / 100))), rate)


def summary_total(body: Element) -> Decimal | None:
    paths = ("DatiRiepilogo/ImponibileImporto", "DatiRiepilogo/Imposta", "Importo")
    sums = [part for path in paths if (part := amount(body, f"DatiBeniServizi/{path}")) is not None]
    return sum(sums, Decimal()) if sums else None


def adjustments(body: Element, summed: Decimal, total: Decimal) -> list[Charge] | None:
    """What leads from the VAT summary to the stated total, or None if nothing on the invoice does.

    Issuers differ on which of them the total includes, so each may be in or out.
    """
    for chosen in product(*([None, *ways] for ways in _possible(body, summed))):
        applied = [line for line in chosen if line]
        if abs(summed + sum(line.amount for line in applied) - total) <= CENT:
            return applied
    return None


def _possible(body: Element, summed: Decimal) -> Iterator[list[Charge]]:
    if rounding := amount(body, f"{DOCUMENT}/Arrotondamento"):
        yield [Charge("discount", "Arrotondamento", sign * rounding) for sign in (1, -1)]
    if stamp := amount(body, f"{DOCUMENT}/DatiBollo/ImportoBollo"):
        yield [Charge("stamp", "Bollo", stamp)]
    if withheld := amount(body, f"{DOCUMENT}/DatiRitenuta/ImportoRitenuta"):
        yield [Charge("figure", "Ritenuta", -abs(withheld))]
    if "S" in texts(body, "DatiBeniServizi/DatiRiepilogo/EsigibilitaIVA"):
        yield [
            Charge(
                "figure",
                "Scissione dei pagamenti",
                -(amount(body, "DatiBeniServizi/DatiRiepilogo/Imposta") or Decimal()),
            )
        ]
    left = summed
    for change in children(body, f"{DOCUMENT}/ScontoMaggiorazione"):
        size = amount(change, "Importo") or left * (amount(change, "Percentuale") or 0) / 100
        left += abs(size) if text(change, "Tipo") == "MG" else -abs(size)
    if left != summed:
        yield [
            Charge("discount" if left < summed else "line", "Sconto o maggiorazione", (left - summed).quantize(CENT))
        ]
