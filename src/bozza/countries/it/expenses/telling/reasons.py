"""Why a paper that looks like a cost gives no expense."""

from bozza.i18n import Text

BY_SORT = {
    "utility_bill": Text(it="Le bollette non sono detraibili.", en="Utility bills earn nothing."),
    "quote": Text(it="È un preventivo, non una spesa pagata.", en="It is a quote, not a cost that was paid."),
    "proforma": Text(it="È una pro forma: non è una fattura e non risulta pagata.", en="It is a pro-forma: it is no invoice, and nothing shows that it was paid."),
    "notice": Text(it="È una richiesta di pagamento, non una ricevuta.", en="It is a request for payment, not a receipt."),
    "works_notice": Text(it="È una comunicazione sui lavori: mancano la fattura e il bonifico.", en="It is a notice about works: their invoice and transfer are missing."),
    "credit_note": Text(it="È una nota di credito, e non trovo la fattura che corregge.", en="It is a credit note, and I do not find the invoice that it corrects."),
}
UNPAID = Text(it="Il documento dice che non è stato pagato.", en="The paper says that it was not paid.")
NO_TYPE = Text(it="Non riconosco in questo documento una spesa detraibile o deducibile.", en="I do not recognise on this paper a cost that lowers the tax.")
NO_AMOUNT = Text(it="Non trovo su questo documento l'importo pagato.", en="I do not find on this paper the amount that was paid.")
NO_PART = Text(it="Nessuna voce di questo documento rientra in: {type}.", en="No line of this paper qualifies as: {type}.")
