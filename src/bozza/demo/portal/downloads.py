"""The files that the practice portal offers, made from Italy's specimen papers."""

from datetime import date
from decimal import Decimal

from bozza.demo.portal.agency import YEAR
from bozza.demo.portal.site import Downloads
from bozza.demo.specimens import dossier


def practice_downloads() -> Downloads:
    return {"precompilata.pdf": _prefilled_return, "spese-sanitarie.xlsx": _health_expenses}


def _prefilled_return(tax_code: str, name: str, cells: dict[str, str]) -> bytes:
    from bozza.demo.specimens.form730 import form_730

    return form_730(tax_code=tax_code, name=name, year=YEAR, cells={cell: int(text) for cell, text in cells.items()})


def _health_expenses(tax_code: str, name: str, cells: dict[str, str]) -> bytes:
    from bozza.demo.specimens.expenses import DOCTOR_VAT, TsRow, ts_export

    if (tax_code, cells["E1.2"]) == (dossier.TAXPAYER, str(dossier.PREFILLED["E1.2"])):
        return ts_export(tax_code, dossier.LISTED)
    visit = TsRow(DOCTOR_VAT, "STUDIO MEDICO DI PROVA", date(YEAR, 3, 14), "12", "SR", Decimal(cells["E1.2"]))
    return ts_export(tax_code, [visit])
