"""The papers of an invented employee for 2025, with the slips that a real pile has."""

from datetime import date
from decimal import Decimal
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from bozza.demo.specimens import cu, expenses
from bozza.demo.specimens.form730 import form_730

YEAR = 2025
TAXPAYER = "SMPMRT85D52F205A"
NAME = "ESEMPIO MARTA"

CHILD = "SMPLCU16C03F205A"
_EMPLOYER = "09990060155"
_BOXES = {
    1: "28500.00",
    6: "365",
    8: "2019-09-02",
    10: "X",
    21: "3683.55",
    22: "398.50",
    26: "66.00",
    27: "162.00",
    29: "68.40",
    361: "6615.00",
    367: "1931.45",
    368: "1000.00",
    374: "2931.45",
    375: "3683.55",
    390: "2",
    718: "1",
    719: "28500.00",
    721: "365",
    724: "2",
}
# The pre-filled return knows only the health costs in Sistema TS, so it lacks the specialist's invoice.
PREFILLED = {
    "C1.1": 2,
    "C1.2": 1,
    "C1.3": 28500,
    "C5.1": 365,
    "C9.1": 3684,
    "C10": 399,
    "C11": 66,
    "C12": 162,
    "C13": 68,
    "C14.1": 2,
    "C14.5": 1,
    "C14.6": 28500,
    "C14.8": 365,
    "C14.9": 2,
    "E1.2": 391,
    "E8.1": 29,
    "E8.2": 244,
}
_FEBRUARY, _MAY, _JULY, _OCTOBER = date(2025, 2, 11), date(2025, 5, 14), date(2025, 7, 3), date(2025, 10, 23)
_PHARMACY = "FARMACIA DELL'ESEMPIO"
LISTED = (
    expenses.TsRow(expenses.PHARMACY_VAT, _PHARMACY, _FEBRUARY, "0042-0017", "FC", Decimal("18.60")),
    expenses.TsRow(expenses.PHARMACY_VAT, _PHARMACY, _FEBRUARY, "0042-0017", "AA", Decimal("12.90")),
    expenses.TsRow(expenses.VET_VAT, "AMBULATORIO VETERINARIO ESEMPIO", _JULY, "18", "SV", Decimal("244.00")),
    expenses.TsRow(expenses.SUPPLIER_VAT, "STUDIO DENTISTICO ESEMPIO", date(2025, 9, 9), "207", "SR", Decimal(340)),
    expenses.TsRow(expenses.PHARMACY_VAT, _PHARMACY, _OCTOBER, "0296-0051", "AD", Decimal("32.40")),
)


def sample_dossier(*, photos: bool = True) -> dict[str, bytes]:
    """File names and contents. The photo is of a cost that is also in the export, so the draft is the same without."""
    basket = [("FARMACO AIC 012745093", Decimal("18.60")), ("PARAFARMACO", Decimal("12.90"))]
    receipt = expenses.pharmacy_receipt(TAXPAYER, _FEBRUARY, basket)
    files = {
        "cu-2026.pdf": cu.certificazione_unica(
            tax_code=TAXPAYER,
            name=NAME,
            employer_tax_code=_EMPLOYER,
            employer="OFFICINE ESEMPIO S.R.L.",
            year=YEAR,
            boxes=_BOXES,
            dependants=[cu.Dependant("F1", CHILD, percent=100)],
        ),
        "precompilata.pdf": form_730(tax_code=TAXPAYER, name=NAME, year=YEAR, cells=PREFILLED),
        "spese-sanitarie.xlsx": expenses.ts_export(TAXPAYER, LISTED),
        "scontrino.pdf": receipt,
        "scontrino (1).pdf": receipt,
        "scontrino-2024.pdf": expenses.pharmacy_receipt(TAXPAYER, date(2024, 12, 19), basket[:1], number="0353-0102"),
        "visita.pdf": expenses.medical_invoice(CHILD, _MAY, Decimal(180)),
        "veterinario.pdf": expenses.vet_receipt(TAXPAYER, _JULY, Decimal("244.00")),
    }
    if photos:
        device = [("DISPOSITIVO MEDICO CE", Decimal("32.40"))]
        files["IMG_2041.jpg"] = _photo_of(expenses.pharmacy_receipt(TAXPAYER, _OCTOBER, device, number="0296-0051"))
    return files


def _photo_of(pdf: bytes) -> bytes:
    """The first page, a little askew on a table."""
    table = "#8d7b68"
    document = pdfium.PdfDocument(pdf)
    try:
        page = document[0].render(scale=3).to_pil().convert("RGB")
    finally:
        document.close()
    photo = ImageOps.expand(page.rotate(1.5, Image.Resampling.BICUBIC, expand=True, fillcolor=table), 50, table)
    out = BytesIO()
    photo.save(out, "JPEG", quality=82)
    return out.getvalue()
