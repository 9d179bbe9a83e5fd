import pytest

from tests.support.typed import read_typed, shown


def receipt(body, origin="ocr"):
    (reading,) = read_typed(body.replace("|", "\n"), origin=origin)
    assert reading.kind == "receipt"
    return reading.fields


@pytest.mark.parametrize(
    ("body", "total"),
    [
        ("Tea 2.50|Cake 4.00|TOTAL 6.50|CASH 10.00|CHANGE 3.50", "6.50"),
        ("Brot 2,50 A|Pfand -0,25 B|SUMME EUR 2,25|Geg. BAR EUR 5,00|Rückgeld BAR EUR 2,75", "2.25"),
        ("Pain 1,20|Vin 8,00|TOTAL HT 7,67|TVA 20% 1,53|NET A PAYER 9,20|CB 9,20", "9.20"),
        ("Menú 12,00|Base imponible 10,91|TOTAL 12,00 €|Efectivo 20,00|Cambio 8,00", "12.00"),
        ("Rice 20.00|Total 20.00|Service 10% 2.00|GST 6% 1.32|Grand Total 23.32", "23.32"),
        ("Rice 20.00|Total 20.00|Discount 2.00|Total 18.00|Visa 18.00", "18.00"),
        ("Lamp 1,250.00|TOTAL|RM 1,250.00|Cash 1,000.00|Card 250.00", "1250.00"),
        ("Pen 3.00|Ink 4.00|Total savings 9.00|Total Qty 2.00|T0TAL 7.00", "7.00"),
        ("Pen 10.60|TOTAL 10.60|Cash 10.60|GST Summary Amount Tax|Total 10.00 0.60", "10.60"),
        ("Pen 10.60|Total Sales (Incl. GST @6%) 10.60|Cash 20.60|Balance 10.00", "10.60"),
        ("Pen 10.60|Total 10.60|Total GST included 0.60|Total includes 6% GST 0.60|Cash 10.60", "10.60"),
        ("Pen 10.60|Total Amount Paid 10.60|GST payable 0.60", "10.60"),
        ("Nasi 25,400|TOTAL 25,400|TUNAI 50,000|KEMBALI 24,600", "25400.00"),
        ("2 x 1,10|CAFFE 2,20|TOTALE EURO 2,20|CONTANTI 2,20", "2.20"),
        ("Petrol 86.00|Total RM 86 00|Visa RM 86 00", "86.00"),
        # A misread total, a total with nothing to check it by, and two totals a rounding apart.
        ("Tea 2.50|Cake 4.00|TOTAL 8.50|CASH 10.00|CHANGE 3.50", "8.50?"),
        ("TOTAL 6.50", "6.50?"),
        ("Pen 8.12|TOTAL 8.12|Rounding -0.02|TOTAL ROUNDED 8.10|CASH 8.10", "8.10?"),
        ("Pen 8.12|TOTAL 8.12|Rounding -0.02", "8.12?"),
    ],
)
def test_the_total_is_sure_only_when_the_receipt_bears_it_out(body, total):
    assert shown(receipt(f"RECEIPT 10:30|{body}"), "total") == (total,)


@pytest.mark.parametrize(
    ("lines", "day"),
    [
        ("25/03/2018 10:30", "2018-03-25"),
        ("12/28/2017 10:30", "2017-12-28"),
        ("2016/05/01 10:30", "2016-05-01"),
        ("05-Aug-17 10:30", "2017-08-05"),
        ("Datum 04.03.20 10:30", "2020-03-04"),
        ("04/03/2020 10:30|di cui IVA 0,00", "2020-03-04"),
        ("Coupon valid until 30/04/2018|25/03/2018 10:30", "2018-03-25"),
        ("04/03/2020 10:30", "2020-03-04?"),
        ("Date 24/03/2018 23:30|Out 25/03/2018 01:10", "2018-03-24?"),
    ],
)
def test_the_date_is_sure_unless_ambiguous_or_contested(lines, day):
    assert shown(receipt(f"RECEIPT|TOTAL 6.50|CASH 6.50|{lines}", "text"), "date") == (day,)


def test_a_scanned_date_needs_a_second_sighting():
    body = "RECEIPT|TOTAL 6.50|CASH 6.50|25/03/2018 10:30"
    assert shown(receipt(body), "date") == ("2018-03-25?",)
    assert shown(receipt(f"{body}|Closed 25/03/18"), "date") == ("2018-03-25",)


def test_each_page_is_a_receipt_and_a_copy_counts_once():
    first, second = (f"RECEIPT 25/03/2018 {time}\nTOTAL 1.20\nCASH 1.20" for time in ("08:10", "15:45"))
    assert [reading.pages for reading in read_typed(first, first, second)] == [(1,), (3,)]


@pytest.mark.parametrize(
    "body",
    [
        "Bolletta gas|Fattura n. 12 del 14/10/2025|Sportello dalle 8:30|TOTALE DA PAGARE 94,29|Pagamento con addebito",
        "Cedolino di marzo|Totale competenze 2.100,00|Totale trattenute 500,00|Netto pagato 1.600,00",
        "Gentile cliente, il totale dei suoi acquisti è di 120,00 euro.|Cordiali saluti",
        "Thank you for your letter of 3 March 2025. We meet at 10:30.",
    ],
)
def test_other_papers_with_amounts_are_not_receipts(body):
    assert "receipt" not in [reading.kind for reading in read_typed(body.replace("|", "\n"))]


def test_long_lines_of_prose_and_figures_do_not_stall_the_patterns():
    lines = ["il mutuo per anno interessi " * 12, "1234567890 " * 20, "a" * 300, "via total iva " + "12 " * 60]
    assert read_typed("\n".join(f"{line} 1,00" for line in lines))[0].kind == "unknown"
