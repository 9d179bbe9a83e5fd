"""What is printed comes back, whatever the amounts; and no damage makes a reader fail."""

import csv
import io
from datetime import date
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.demo.specimens.boxed import printed_amount
from bozza.demo.specimens.expenses import fatturapa
from tests.support.dossiers import DOCTOR, ME
from tests.support.typed import read_file, read_typed, shown

AMOUNTS = st.decimals("0.10", "9999.99", places=2)
DAYS = st.dates(date(2024, 1, 1), date(2025, 12, 31))
NATURES = {"FARMACO": True, "DISP. MEDICO CE": True, "TICKET": True, "PARAFARMACO": False, "INTEGRATORE": False}
FRAGMENTS = (
    *("FARMACIA", "TOTALE COMPLESSIVO", "Fattura n. 3", "Paziente", "Sconto", "Resto", "Mutuo", "Interessi passivi"),
    *("F24", "codice tributo", "debito", "credito", "Saldo finale", "QUADRO E", "MODELLO 730/2026", "E1", "C1", "E8"),
    *("CERTIFICAZIONE UNICA 2026", "DATI FISCALI", "Redditi di pensione", "Mod. N.", "Datore di lavoro", ME, DOCTOR),
    *("1", "6", "21", "721", "365", "0,00", ",00", "-2,00", "1.234,56", "31/12/2025", "X", "(3)", "....", "€", "\n"),
)


@given(st.lists(st.tuples(st.sampled_from(sorted(NATURES)), AMOUNTS), min_size=1, max_size=6))
def test_a_pharmacy_basket(basket):
    total = printed_amount(sum(amount for _, amount in basket))
    rows = "".join(f"{name}   10%   {printed_amount(amount)}\n" for name, amount in basket)
    text = f"FARMACIA\nDOCUMENTO COMMERCIALE\n{rows}TOTALE COMPLESSIVO {total}\nPagamento elettronico {total}"
    deductible = sum(amount for name, amount in basket if NATURES[name])
    assert shown(read_typed(text)[0].fields, "deductible") == (f"{deductible:.2f}",)


@given(st.lists(AMOUNTS, min_size=1, max_size=4), DAYS, st.sampled_from(["%d/%m/%Y", "%d.%m.%y", "%Y-%m-%d"]))
def test_a_medical_invoice(fees, day, spelling):
    rows = "".join(f"Visita medica   {printed_amount(fee)}\n" for fee in fees)
    text = f"Studio medico\nFattura n. 9 del {day:{spelling}}\n{rows}Totale € {printed_amount(sum(fees))}\nPOS"
    assert shown(read_typed(text)[0].fields, "date", "deductible") == (str(day), f"{sum(fees):.2f}")


@given(st.lists(st.tuples(AMOUNTS, AMOUNTS), min_size=2, max_size=12))
def test_a_mortgages_instalments(instalments):
    rows = "".join(
        f"28/{month:02}/2025   {printed_amount(capital):>10}   {printed_amount(interest):>10}\n"
        for month, (capital, interest) in enumerate(instalments, 1)
    )
    (reading,) = read_typed(f"Certificazione mutuo anno 2025\nScadenza       Capitale    Interessi\n{rows}")
    assert shown(reading.fields, "interest") == (f"{sum(interest for _, interest in instalments):.2f}",)


@given(
    st.lists(st.tuples(DAYS, st.sampled_from(["FC", "SR", "AA"]), AMOUNTS), min_size=1, max_size=6),
    st.permutations(range(4)),
    st.sampled_from(";,\t"),
    st.sampled_from(["utf-8", "cp1252", "utf-16"]),
)
def test_an_export_in_any_order_of_columns(costs, order, separator, encoding):
    rows = [("Data pagamento", "Tipo spesa", "Importo €", "Erogatore")]
    rows += [(f"{day:%d/%m/%Y}", sort, printed_amount(amount), "Sanità, snc") for day, sort, amount in costs]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([row[index] for index in order] for row in rows)
    (reading,) = read_file(text.getvalue().encode(encoding))
    found = [shown(item, "payment_date", "type", "amount") for item in reading.items]
    assert found == [(str(day), sort, f"{amount:.2f}") for day, sort, amount in costs]


@given(st.data())
def test_a_damaged_electronic_invoice_is_read_or_refused(data):
    whole = fatturapa(ME, date(2025, 3, 4), Decimal(100))
    at = data.draw(st.integers(0, len(whole) - 1))
    for reading in read_file(whole[:at] + data.draw(st.binary(max_size=2)) + whole[at + 1 :]):
        assert reading.error is None or reading.error.code not in ("reader_failed", "unreadable")


@settings(max_examples=100)
@given(st.lists(st.sampled_from([*FRAGMENTS, "\n", "\n", "     "]), min_size=20, max_size=80))
def test_no_jumble_of_words_makes_a_reader_fail(words):
    assert [reading.error for reading in read_typed(" ".join(words)) if reading.error] == []
