"""Why a paper that looks like a cost gives no expense."""

from bozza.i18n import tr

BY_SORT = {
    "utility_bill": tr("Utility bills earn nothing."),
    "quote": tr("It is a quote, not a cost that was paid."),
    "proforma": tr("It is a pro-forma: it is no invoice, and nothing shows that it was paid."),
    "notice": tr("It is a request for payment, not a receipt."),
    "works_notice": tr("It is a notice about works: their invoice and transfer are missing."),
    "credit_note": tr("It is a credit note, and I do not find the invoice that it corrects."),
}
UNPAID = tr("The paper says that it was not paid.")
NO_TYPE = tr("I do not recognise on this paper a cost that lowers the tax.")
NO_AMOUNT = tr("I do not find on this paper the amount that was paid.")
NO_PART = tr("No line of this paper qualifies as: {type}.")
