"""What the words beside an amount say about it. A language's words apply only to papers in that language."""

from collections.abc import Iterable
from typing import Literal

from bozza.documents.labelled.words import Labels, any_of

Role = Literal[
    "item", "count", "discount", "subtotal", "net", "tax", "rounding", "total", "final", "amount", "tender", "change"
]

_COMMON_WORDS = {
    "it": "totale iva importo fattura ricevuta documento pagamento pagato contanti contante resto di del della il via",
    "en": "total cash change tax gst vat amount invoice receipt thank you the of qty date due paid price subtotal",
    "de": "summe mwst ust betrag zahlen gesamt netto brutto und der für fur danke dank beleg rechnung gegeben gmbh",
    "fr": "tva ttc ht payer merci montant especes rendu rue les et facture votre",
    "es": "fecha gracias importe efectivo tarjeta cambio pagar factura recibo troco dinheiro obrigado",
    "ms": "jumlah tunai baki kembali terima kasih jalan sdn bhd rm rp",
}
_TOTAL = "t o t a l"
_TAX = r"(?:[gs]st|vat|tax|i v a|mwst|tva)"
# "Colesterolo totale" is a blood test and "Colgate Total" a toothpaste: a total's label starts with the word.
_OPENING = (
    r"(?:^(?:\w{1,3}\s){0,3}|(?:\d|sales?|bill|order|gross|final|invoice|items?|\bs|\bil|\bun|\bper|costo|prezzo) )"
)
# The first that fits wins, so "total discount" is a discount and "total incl. VAT" is no tax. `*` is any language.
_WORDS: tuple[tuple[Role, str, str], ...] = (
    ("count", "en", r"total (?:qty|quantit|items?\b|no\b)|\bpoints?\b|\bsav(?:ing|ed)"),
    ("count", "it", r"totale? (?:quantit|pezzi|articoli|pagina)|\bpunti\b|risparmi|non riscosso|non pagato"),
    ("count", "it", r"^riporto|a riportare"),
    ("count", "de", r"punkte|gespart"),
    ("change", "en", r"\bchange"),
    ("change", "it", r"\bresto\b"),
    ("change", "de", r"ruckgeld|zuruck|wechselgeld"),
    ("change", "fr es ms", r"\brendu|\bcambio$|\btroco|kembali|\bbaki\b"),
    ("tax", "en", rf"^(?:total )?[\d ]*{_TAX} [\d ]*(?:payable|total|amount|amt|included)|includes\b"),
    ("final", "en", r"(?:total|amt|amount).*(?:rounded|after (?:adj|round))|round(?:ed|ing|d)? total"),
    ("rounding", "en", r"rounding|\bround\b|\brnd|\badj"),
    ("rounding", "it de fr es", r"arrotond|\barrot\b|rundung|arrondi|redondeo"),
    ("subtotal", "*", r"sub t(?:o|t)|zwischensumme|sous total|parziale|totale (?:prestazion|competenz|onorar)"),
    ("discount", "en", r"\bdisc(?:ount|\b)"),
    ("discount", "*", r"\bscont[oi]|abbuono|rabatt|nachlass|descuento|voucher|coupon"),
    ("discount", "fr", r"remise"),
    ("final", "en", r"grand total|\bnett? (?:total|amount|amt)|payable|(?:amount|amt|total|balance) due|to pay\b"),
    ("final", "de", r"zu zahlen|zahlbetrag|(?:gesa[mn]t|end|rechnungs)(?:betrag|summe)"),
    ("final", "fr es", r"a payer|a pagar|\bttc\b"),
    ("final", "it", r"tot(?:ale)? (?:compl|fatt|doc|ricevuta|parcella|dovuto|generale)|importo (?:dovuto|totale)"),
    ("final", "it", r"d?a pagare|importo versato"),
    ("net", "en", r"\bexc[lt]|\bex gst|before|taxable"),
    ("net", "it de", r"imponib|\bnetto|\bohne\b|totale esente"),
    ("net", "fr es", r"\bht\b|imponib"),
    ("total", "*", rf"(?:{_TOTAL}|amount|summe).*(?:\bin[cgk]|\bwith\b|compres)(?!.*total)"),
    ("tax", "*", rf"(?<![a-z]){_TAX}(?![a-z])|total{_TAX}|steuer|\bimposte\b|totale imposta"),
    ("tax", "de", r"\bust\b"),
    ("change", "en", r"^balance$|^bal$"),
    ("tender", "en", r"\bcash(?!ier)|tender|\bpaid|\bpaym|received|accepted|master|\bdebit|credit\b|\bcard\b"),
    ("tender", "it", r"contant[ei]|\bpagament|\bpagato|elettronico|bancomat|\bcarta (?:di )?(?:cred|deb)|^cart[ae]$"),
    ("tender", "de", r"^bar(?:geld|zahlung)?$|gegeben|\bgeg\b|karte(?:nzahlung)?\b|girocard|^ec\b"),
    ("tender", "fr es ms", r"especes|^cb$|^carte$|efectivo|tarjeta|dinheiro|tunai"),
    ("tender", "*", r"\bvisa\b|master card|^maestro$|\bamex\b|^pos$|^cash$"),
    ("total", "*", rf"{_OPENING}(?:{_TOTAL}|tot\b|ttl\b)|summe\b|\bgesa[mn]t\b|jumlah|totaal"),
    ("amount", "*", r"\bamount|\bbetrag|\bimporto|\bimporte\b|\bmontant\b|\bsomma\b"),
)
_ROLES: list[tuple[Role, set[str], Labels]] = [
    (role, set(_COMMON_WORDS if codes == "*" else codes.split()), any_of(words)) for role, codes, words in _WORDS
]


def languages_of(words: Iterable[str]) -> frozenset[str]:
    """The language with most of its common words among these, and any that has half as many."""
    present = set(words)
    counts = {code: len(present.intersection(common.split())) for code, common in _COMMON_WORDS.items()}
    found = {code for code, count in counts.items() if count and 2 * count >= max(counts.values())}
    # Tills in Malaysia and Indonesia print their labels in English too.
    return frozenset(found | {"en"} if "ms" in found else found)


def role_of(label: str, languages: frozenset[str]) -> Role:
    """On a paper whose language is not known, all words apply."""
    spoken = ((role, words) for role, codes, words in _ROLES if codes & languages or not languages)
    return next((role for role, words in spoken if words.search(label)), "item")
