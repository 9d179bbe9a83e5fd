"""The fields that Italian expense papers have in common."""

from bozza.documents.kind import FieldSpec
from bozza.i18n import tr

_SPECS = {
    "date": FieldSpec(tr("Date"), "date"),
    "total": FieldSpec(tr("Total"), "money"),
    "tax_code": FieldSpec(tr("Tax code"), "tax_code"),
    "payer_tax_code": FieldSpec(tr("Payer's tax code"), "tax_code"),
    "issuer_vat": FieldSpec(tr("Issuer's VAT number"), "vat"),
    "issuer_name": FieldSpec(tr("Issuer"), "text"),
    "number": FieldSpec(tr("Number"), "text"),
    "reference": FieldSpec(tr("Number of the paper that it refers to"), "text"),
    "payment": FieldSpec(tr("How it was paid"), "code"),
    "payment_date": FieldSpec(tr("Payment date"), "date"),
    "public_provider": FieldSpec(tr("Public or accredited"), "code"),
    "deductible": FieldSpec(tr("Deductible amount"), "money"),
    "eligible": FieldSpec(tr("Deductible if paid traceably"), "money"),
    "vet_deductible": FieldSpec(tr("Veterinary medicines"), "money"),
}


def specs(*names: str) -> dict[str, FieldSpec]:
    return {name: _SPECS[name] for name in names}
