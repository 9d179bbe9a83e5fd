"""The fields that several forms have."""

from bozza.documents.kind import FieldSpec
from bozza.i18n import tr

TAX_CODE = FieldSpec(tr("Codice fiscale"), "tax_code")
TAXPAYER = {
    "tax_code": TAX_CODE,
    "tax_year": FieldSpec(tr("Tax year"), "integer"),
    "birth_date": FieldSpec(tr("Date of birth"), "date"),
    "municipality_start": FieldSpec(tr("Municipality on 1 January"), "code"),
    "province_start": FieldSpec(tr("Province on 1 January"), "code"),
    "municipality_next": FieldSpec(tr("Municipality on the next 1 January"), "code"),
    "province_next": FieldSpec(tr("Province on the next 1 January"), "code"),
}
