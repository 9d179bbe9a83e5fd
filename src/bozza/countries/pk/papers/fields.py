"""The fields of Pakistani papers."""

from bozza.documents.identity.document import FIELDS
from bozza.documents.kind import FieldSpec
from bozza.i18n import tr

_SPECS = {
    **FIELDS,
    "cnic": FieldSpec(tr("CNIC"), "cnic"),
    "ntn": FieldSpec(tr("NTN"), "text"),
    "iban": FieldSpec(tr("IBAN"), "iban"),
    "father_name": FieldSpec(tr("Father's or husband's name"), "text"),
    "relation": FieldSpec(tr("Father or husband"), "code"),
    "country_of_stay": FieldSpec(tr("Country of stay"), "text"),
    "lifetime": FieldSpec(tr("Valid for life"), "code"),
    "period": FieldSpec(tr("Month (YYYY-MM)"), "text"),
    "period_start": FieldSpec(tr("Start of the period"), "date"),
    "period_end": FieldSpec(tr("End of the period"), "date"),
    "opening_balance": FieldSpec(tr("Opening balance"), "money"),
    "closing_balance": FieldSpec(tr("Closing balance"), "money"),
    "balance": FieldSpec(tr("Balance"), "money"),
    "balance_date": FieldSpec(tr("Date of the balance"), "date"),
    "currency": FieldSpec(tr("Currency, if not rupees"), "code"),
    "tax_year": FieldSpec(tr("Tax year"), "integer"),
    "section": FieldSpec(tr("Section", "fields"), "text"),
    "gross_amount": FieldSpec(tr("Gross amount"), "money"),
    "tax_withheld": FieldSpec(tr("Tax withheld"), "money"),
    "gross_pay": FieldSpec(tr("Gross pay"), "money"),
    "net_pay": FieldSpec(tr("Net pay"), "money"),
    "cpr_number": FieldSpec(tr("CPR number"), "text"),
    "date": FieldSpec(tr("Payment date"), "date"),
    "amount": FieldSpec(tr("Amount paid"), "money"),
}


def specs(*names: str) -> dict[str, FieldSpec]:
    return {name: _SPECS[name] for name in names}
