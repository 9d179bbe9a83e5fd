"""An invented F24, with the bank's confirmation if it was paid."""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from bozza.demo.specimens.boxed import FormBox, FormPage, Look, printed_amount

_LOOK = Look(ink="#0e7490", tint="#d9f1f5", gutter=0, row_height=24)


class Row(NamedTuple):
    """A row of an invented F24.

    `entity` is a region's two digits or a municipality's cadastral code, and decides the section.
    """

    tribute: str
    year: int
    debit: str = "0"
    credit: str = "0"
    entity: str = ""


def f24(*, tax_code: str, name: str, rows: Sequence[Row], paid_on: str | None = None) -> bytes:
    sheet = FormPage(_LOOK)
    sheet.title("Mod. F24 - MODELLO DI PAGAMENTO UNIFICATO", 14)
    sheet.section(
        "CONTRIBUENTE", [[FormBox("", "CODICE FISCALE", " ".join(tax_code)), FormBox("", "DATI ANAGRAFICI", name)]]
    )
    sections = (
        ("SEZIONE ERARIO", "", [row for row in rows if not row.entity]),
        ("SEZIONE REGIONI", "codice regione", [row for row in rows if row.entity.isdigit()]),
        ("SEZIONE IMU E ALTRI TRIBUTI LOCALI", "codice comune", [row for row in rows if row.entity[:1].isalpha()]),
    )
    for heading, entity, its_rows in sections:
        labels = (
            entity,
            "codice tributo",
            "anno di riferimento",
            "importi a debito versati",
            "importi a credito compensati",
        )
        lines = [_values(row) for row in its_rows] or [("",) * len(labels)]
        cells = [
            [FormBox("", "" if index else label, value) for label, value in zip(labels, line, strict=True)]
            for index, line in enumerate(lines)
        ]
        sheet.section(heading, cells)
    total = printed_amount(sum(Decimal(row.debit) - Decimal(row.credit) for row in rows))
    sheet.section(
        "SALDO FINALE",
        [[FormBox("", width=3.6, boxed=False), FormBox("EURO", width=0.4, boxed=False), FormBox("", "", total)]],
    )
    day = date.fromisoformat(paid_on).strftime("%d/%m/%Y") if paid_on else ""
    sheet.section("ESTREMI DEL VERSAMENTO", [[FormBox("", "DATA", day), FormBox("", width=3, boxed=False)]])
    if paid_on:
        sheet.title(f"PAGAMENTO ESEGUITO IL {day} - QUIETANZA N. 0000000001", 8)
    return sheet.pdf()


def _values(row: Row) -> tuple[str, ...]:
    amounts = (printed_amount(amount) if Decimal(amount) else "" for amount in (row.debit, row.credit))
    return (row.entity, row.tribute, str(row.year), *amounts)
