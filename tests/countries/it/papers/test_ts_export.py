from datetime import date
from decimal import Decimal

import pytest

from bozza.demo.specimens.expenses import TsRow, ts_export
from tests.support.typed import read_file, shown

CODE, VAT = "RSSMRA80A01H501U", "00743110157"
HEADER = "Partita IVA;Erogatore;Data pagamento;Numero documento;Tipo spesa;Importo;Pagamento tracciato"
ROWS = f"{VAT};Sanità;03/02/2025;7;SR;1.200,50;SI\n{VAT};Sanità;14/02/2025;8;FC;9,80;NO"
NAMES = ("issuer_vat", "issuer_name", "payment_date", "number", "type", "amount", "traced")
EXPECTED = [
    (VAT, "Sanità", "2025-02-03", "7", "SR", "1200.50", "yes"),
    (VAT, "Sanità", "2025-02-14", "8", "FC", "9.80", "no"),
]


def read(text, encoding="utf-8"):
    (reading,) = read_file(text.encode(encoding))
    return reading


def test_the_specimen_is_read():
    rows = [
        TsRow(VAT, "Sanità", date(2025, 2, 3), "7", "SR", Decimal("1200.50")),
        TsRow(VAT, "Sanità", date(2025, 2, 14), "8", "FC", Decimal("9.80"), traced=False),
    ]
    (reading,) = read_file(ts_export(CODE, rows))
    assert shown(reading.fields) == {"total": "1210.30", "rows": "2", "tax_code": CODE}
    assert [shown(item, *NAMES) for item in reading.items] == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\n{ROWS}",
        f"{HEADER}\n" + ROWS.replace("03/02/2025", "45691"),
        f"Spese 2025\n\n{HEADER.upper()}\n{ROWS}\n;;;;;;\nTotale;;;;;€ 1.210,30;\nEstratto il 02/05/2026",
        f"{HEADER}\n{ROWS}\n;;;;;1210,30;",
        f"{HEADER}\n{ROWS}\n;;Totale al 31/12/2025;;;1210,30;",
        f"{HEADER}\n" + ROWS.replace("\n", f"\nSubtotale;;;;;1200,50;\n{HEADER}\n"),
        "Ammontare (€),Pagato il,Struttura,P. IVA,N. doc.,Voce,Modalità di pagamento,Importo detraibile\n"
        "1200.5,2025-02-03,Sanità,743110157,7,Visite specialistiche,Carta di credito,1\n"
        '9.8,2025-02-14,Sanità,IT00743110157,8,"Farmaco, anche omeopatico",Contanti,1',
        "Soggetto;Identificativo;Data spesa;Nr;Classe;Euro;Tracciabilità\n"
        f"Sanità;{VAT};3 feb 2025;7;SR;1200,5;S\nSanità;{VAT};14.02.25;8;FC;9,8;N",
    ],
)
def test_a_table_gives_the_same_however_it_was_saved(text, encoding):
    reading = read(text, encoding)
    assert (reading.kind, shown(reading.fields)) == ("it.ts_export", {"total": "1210.30", "rows": "2"})
    assert [shown(item, *NAMES) for item in reading.items] == EXPECTED


def test_a_header_alone_is_an_empty_export():
    assert shown(read(HEADER).fields) == {"total": "0.00", "rows": "0"}


def test_further_lines_of_a_document_take_its_particulars():
    last = read(f"{HEADER}\n{ROWS}\n;;;;AA;5,00;").items[-1]
    assert shown(last, "number", "payment_date", "type", "amount") == ("8", "2025-02-14", "AA", "5.00")


@pytest.mark.parametrize(
    ("column", "cells", "expected"),
    [
        ("Note", "-20,00;", ("-20.00", "yes", None)),
        ("Rimborso", "20,00;SI", ("-20.00", "yes", None)),
        ("Tipo documento", "20,00;Rimborso", ("-20.00", "yes", None)),
        ("Rimborso", "20,00;NO", ("20.00", None, None)),
        ("Importo rimborsato", "20,00;5,00", ("20.00", None, "5.00")),
    ],
)
def test_refunds(column, cells, expected):
    (item,) = read(f"Erogatore;Data;Tipo;Importo;{column}\nASL;03/02/2025;TK;{cells}").items
    assert shown(item, "amount", "refund", "refunded") == expected


def test_a_printed_total_that_disagrees_leaves_a_doubt():
    reading = read(f"{HEADER}\n{ROWS}\nTotale;;;;;1.310,30;")
    assert (shown(reading.fields, "total"), reading.warnings) == (("1210.30?",), ("total_mismatch",))


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("9,80", "nove", "bad_amount"),
        ("9,80", "", "bad_amount"),
        ("9,80", "9.800", "bad_amount"),
        ("14/02", "02/14", "bad_date"),
    ],
)
def test_a_bad_cell_is_named(old, new, code):
    error = read(f"{HEADER}\n{ROWS.replace(old, new)}").error
    assert error.code == code
    assert "Row 3" in error.message


def test_a_bank_statement_is_not_an_export():
    assert read("Data;Descrizione;Importo\n03/02/2025;FARMACIA ROSSI;-9,80").kind == "unknown"


@pytest.mark.parametrize("foot", [";Complessivo;;;;1.210,30;", ";;;;;;\nRiepilogo\n;;;;SR;1.200,50;\n;;;;FC;9,80;"])
def test_a_summary_under_the_rows_is_not_a_cost(foot):
    assert shown(read(f"{HEADER}\n{ROWS}\n{foot}").fields, "total", "rows") == ("1210.30", "2")


@pytest.mark.parametrize(
    ("header", "traced"),
    [
        ("Data pag.;Struttura;Cod. spesa;Imp. pagato;Pag. tracciato", "SI"),
        ("Pagato il;Chi ha emesso il documento;Tipo di spesa;Spesa €;Modalità", "POS"),
        ("DT_PAGAMENTO;DS_EROGATORE;CD_TIPO_SPESA;IM_SPESA;CONTANTI", "N"),
    ],
)
def test_other_headings(header, traced):
    (item,) = read(f"{header}\n03/02/2025;Sanità;SR;10,00;{traced}").items
    assert shown(item, "payment_date", "issuer_name", "type", "amount", "traced") == (
        "2025-02-03",
        "Sanità",
        "SR",
        "10.00",
        "yes",
    )
