"""The codice fiscale on a card, where it is printed and also given as a barcode."""

from stdnum.it import codicefiscale

from bozza.core.identifiers import valid_number
from bozza.core.reading import Field
from bozza.countries.it.identifiers import tax_codes
from bozza.documents.identity.document import IdentityDocument
from bozza.documents.kind import FieldSpec
from bozza.i18n import tr

TAX_CODE = FieldSpec(tr("Tax code"), "tax_code")


def add_tax_code(card: IdentityDocument) -> None:
    """The code spells the date of birth and the sex, so it also confirms or contradicts those."""
    printed = [code for cell in card.face.cells if cell.page for code in tax_codes(cell.span.words, cell.page.number)]
    barred = [
        Field(value=number, sure=True, page=page.number, box=barcode.box)
        for page, barcode in card.barcodes
        if len(barcode.text) == 16 and (number := valid_number(barcode.text, "codice_fiscale"))
    ]
    codes = sorted(printed + barred, key=lambda code: not code.sure)
    if not codes:
        return
    code = card.fields["tax_code"] = codes[0]
    if len({each.value for each in codes if each.sure}) > 1:
        card.warnings.append("barcode_differs_from_print" if barred else "several_documents")
        card.fields["tax_code"] = code.doubted()
    elif code.sure:
        _compare(card, code)


def _compare(card: IdentityDocument, code: Field) -> None:
    card.fields.setdefault("gender", code.model_copy(update={"value": codicefiscale.get_gender(code.value)}))
    if born := card.fields.get("date_of_birth"):
        same = codicefiscale.get_birth_date(code.value).isoformat()[2:] == born.value[2:]
        card.fields["date_of_birth"] = born.model_copy(update={"sure": same})
        if born.sure and not same:
            card.warnings.append("tax_code_differs_from_birth")
            card.fields["tax_code"] = code.doubted()
