import pytest

from bozza.app.kinds import KIND_PACKAGES
from bozza.documents.kind import kinds_in
from tests.countries.pk.layouts import IBAN, LAYOUTS, SLIPS, STATEMENTS
from tests.support.identity import photographed, read_bytes, read_pages, typeset
from tests.support.papers import picture_of
from tests.support.typed import shown

FIELDS = {kind.name: kind.fields for kind in kinds_in(KIND_PACKAGES)}
SLIP = SLIPS["two plain totals"][0]
STATEMENT = STATEMENTS["a summary under the rows"][0]
EXPORT = f"""Account Title,Usman Ali Chaudhry
IBAN,{IBAN}
Opening Balance,PKR 10000.00
Closing Balance,PKR 13500.50
Currency,PKR
Booking Date,Value Date,Doc No,Description,Debit,Credit,Available Balance
01 Dec 2025,01 Dec 2025,1001,Raast P2P to PK24MEZN0001230104567891,1500.00,,8500.00
09 Dec 2025,09 Dec 2025,1002,Payment of Profit,,5000.50,13500.50
"""


@pytest.mark.parametrize("read", [read_pages, lambda text: read_bytes(typeset(text))], ids=["typed", "PDF"])
@pytest.mark.parametrize(("kind", "text", "expected"), LAYOUTS.values(), ids=LAYOUTS)
def test_layouts(read, kind, text, expected):
    [reading] = read(text)
    assert (reading.kind, dict(zip(expected, shown(reading.fields, *expected), strict=True))) == (kind, expected)
    assert reading.fields.keys() <= FIELDS[kind].keys()


def test_in_a_photo_all_but_the_cnic_can_be_sure():
    [reading] = read_bytes(photographed(picture_of(typeset(SLIP), 140), turn=183, blur=0.5, quality=60))
    assert shown(reading.fields, "cnic", "gross_pay", "net_pay") == ("3740512093847?", "65000.00", "63880.00")
    assert reading.warnings == ("cnic_unconfirmed",)


def test_each_month_is_a_slip_and_a_copy_counts_once():
    readings = read_pages(SLIP, SLIP, SLIP.replace("Mar-26", "Apr-26"))
    assert [(each.value("period"), each.pages) for each in readings] == [("2026-03", (1, 2)), ("2026-04", (3,))]


def test_a_statement_runs_over_pages():
    first, summary = STATEMENT.split("        Total debits")
    second = """
        Posting Date   Transaction Details        Ref No       Amount     Dr/Cr       Balance
        10 Jan 2026    Cash 10:42                 779001       850.00     DR        34,000.00
        Total debits"""
    [reading] = read_pages(first, second + summary.replace("Rs. 34,850", "34,000"))
    assert shown(reading.fields, "opening_balance", "closing_balance") == ("40000.00", "34000.00")


def test_a_closing_balance_that_the_rows_do_not_reach_is_doubted():
    [reading] = read_pages(STATEMENT.replace("Rs. 34,850", "Rs. 84,850"))
    assert (*shown(reading.fields, "closing_balance"), *reading.warnings) == ("84850.00?", "rows_do_not_add_up")


def test_an_iban_that_fails_its_check_is_doubted():
    [reading] = read_pages(STATEMENT.replace(IBAN, IBAN[:-1] + "3"))
    assert shown(reading.fields, "iban") == (f"{IBAN[:-1]}3?",)


@pytest.mark.parametrize("separator", [",", ";"])
def test_a_statement_exported_as_a_spreadsheet(separator):
    [reading] = read_bytes(EXPORT.replace(",", separator).encode("utf-8-sig"))
    assert shown(reading.fields) == {
        "name": "Usman Ali Chaudhry",
        "iban": IBAN,
        "opening_balance": "10000.00",
        "closing_balance": "13500.50",
    }


def test_a_balance_in_a_middle_column_and_dates_with_the_month_first():
    rows = "Date,Balance,Details,Debit,Credit,Ref\n12/01/2025,8500.00,Raast,1500.00,,71\n"
    rows += "12/19/2025,9000.00,Profit,,500.00,72"
    [reading] = read_bytes(rows.encode())
    assert shown(reading.fields, "opening_balance", "closing_balance") == ("10000.00?", "9000.00?")


@pytest.mark.parametrize(
    "text",
    [
        "Karachi Mart  NTN 0712345-8\nSales Tax Invoice  FBR POS\n01/02/2026 10:42\nTotal  Rs. 450.00\nCash  500.00",
        "Statement of Account\nOpening balance  £10.00\nDate  Details  Debit  Credit  Balance\nClosing balance  £10.00",
        "Salary Slip\nPAN ABCDE1234F\nBasic  Rs. 20,000\nGross Pay  Rs. 25,000\nNet Pay  Rs. 24,000",
    ],
    ids=["a shop in Karachi", "a British statement", "an Indian slip"],
)
def test_other_papers_are_left_alone(text):
    assert not any(reading.kind.startswith("pk.") for reading in read_pages(text))
