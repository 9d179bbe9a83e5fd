"""From the text of health papers and exports to the return."""

from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bozza.core.errors import BozzaError
from bozza.core.reading import Field
from bozza.countries.it.papers.health.amounts import revised
from bozza.demo.specimens.expenses import SUPPLIER_VAT, fatturapa
from tests.support.dossiers import CHILD, DOCTOR, ME, answered, cells, cu, dependant, paper, reconciled
from tests.support.typed import read_file, read_typed

FLAT = "Codice fiscale;Partita IVA;Erogatore;Data pagamento;Numero;Tipo spesa;Importo;Tracciato"
REAL = (
    "Data emissione;Data pagamento;Numero documento;Emesso da;Denominazione;Partita IVA;Tipo spesa;Importo;"
    "Spesa detraibile;Importo totale;Detraibile;Pagamento;Rimborsato;Tipo spesa rimborso;Importo rimborso"
)


def filed(name, reading, corrected=()):
    return paper(name, reading.kind, {}).model_copy(update={"reading": reading, "corrected": tuple(corrected)})


def typed(name, text):
    return filed(name, *read_typed(text.replace("|", "\n")))


def csv(name, *rows):
    return filed(name, *read_file("\n".join(rows).encode()))


def entry(amount="340,00", number="207", person=ME, day="09/09/2025"):
    return f"{person};{DOCTOR};STUDIO NERI;{day};{number};SR;{amount};SI"


def head(total, number="7", verdict="'SI';'Tracciato'", refund="'NO'"):
    return f"14-02-2025;14-02-2025;'{number}';'Farmacia';'DELL'ORSO; SNC';'{DOCTOR}';;;;{total};{verdict};{refund}"


def item(sort, amount, verdict="SI"):
    return f";;;;;;'{sort}';{amount};'{verdict}'"


def visit(name="visit", number="n. 207", day="09/09/2025", charges="Visita 340,00|Totale 340,00", paid="Bancomat"):
    return typed(name, f"Studio medico|P.IVA {DOCTOR}|Fattura {number} del {day}|Paziente {ME}|{charges}|{paid}")


def till(name, title, items, total, number, code=ME):
    return typed(
        name,
        f"FARMACIA ORSO|P.IVA {DOCTOR}|DOCUMENTO COMMERCIALE|{title}|DESCRIZIONE|{items}|TOTALE COMPLESSIVO {total}|"
        f"Pagamento contante {total}|10-04-2025 10:42|DOCUMENTO N. {number}|{code}",
    )


def corrected(original, *, rework=True, **values):
    """Without `rework`, as the first release stored a correction."""
    fields = original.reading.fields | {name: Field(value=value, sure=True) for name, value in values.items()}
    reading = original.reading.model_copy(update={"fields": fields})
    return filed(original.id, revised(reading, values, values) if rework else reading, values)


def health(*papers):
    """The amount, and the topics of the questions."""
    result = reconciled(cu(items=[dependant("F1", CHILD, percent=100)]), *papers)
    topics = [next(word for word in each.key.split(".")[1:] if word.isalpha()) for each in result.questions]
    return cells(result).get("E1.2", 0), *(topic for topic in topics if topic != "yours")


BASKET = head("25,4"), item("Farmaco", "12,5"), item("Ticket", "4"), item("Altre spese", "8,9", "NO")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (BASKET, (17,)),
        (BASKET * 2, (17,)),
        ((head("25"), item("Farmaco", "12,5"), item("Farmaco", "12,5")), (25,)),
        ((head("90"),), (90,)),
        ((head("90", verdict="'NO';'Non tracciato'"), item("Prestazioni", "90", "NO")), (0,)),
        ((head("90", verdict="'SI';'Non tracciato'"), item("Prestazioni", "90")), (90,)),
        ((head("90", refund="'SI';'Ticket';30"), item("Ticket", "90")), (60,)),
        ((head("90", refund="'SI'"), item("Ticket", "90"), ";;;;;;;;;;;;;'Ticket';30"), (60,)),
        ((head("90", refund="'SI'"), item("Ticket", "90")), (0, "refunded")),
        (BASKET[:2], (13, "complete")),
        ((head("90"), head("70")), (70, "amends")),
    ],
)
def test_the_real_layout(rows, expected):
    assert health(csv("list", REAL, *rows)) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ([entry()], [entry(), entry("10,00", "208")], (350,)),
        ([entry()], [entry("430,00")], (430, "amends")),
        ([entry()], [entry(day="10/09/2025")], (340, "amends")),
        ([entry()], [entry(number="")], (340,)),
        ([entry(number="9/2025")], [entry(number="set-25")], (340,)),
        ([entry(), entry("60,00", "208")], [entry(number=""), entry("60,00", "")], (400,)),
        ([entry(number="")], [entry(number="", person=CHILD)], (680,)),
        ([entry()], [entry(number="208")], (680,)),
        ([entry(number="")], [entry(number="", day="09/10/2025")], (680,)),
        ([entry(), entry()], [], (340, "twice")),
    ],
)
def test_two_lists(one, other, expected):
    assert health(csv("a", FLAT, *one), csv("b", FLAT, *other)) == expected


@pytest.mark.parametrize(
    ("column", "good", "bad", "expected"),
    [
        ("Stato", "Valido", "Annullato", (340,)),
        ("Annullato", "NO", "SI", (340,)),
        ("Data annullamento", "", "01/10/2025", (340,)),
        ("Valido", "SI", "NO", (340,)),
        ("Note", "", "forse da annullare con il medico", (340, "stands")),
        ("Sit.", "", "K", (540, "mark")),
        ("Comune", "Pisa", "Lucca", (540,)),
    ],
)
def test_a_further_column(column, good, bad, expected):
    assert health(csv("list", f"{FLAT};{column}", f"{entry()};{good}", f"{entry('200,00', '208')};{bad}")) == expected


def test_a_voided_entry_cancels_its_copies():
    later = csv("later", f"{FLAT};Stato", f"{entry()};Annullato")
    assert (health(later, csv("earlier", FLAT, entry())), health(later, visit())) == ((0,), (0, "stands"))


def test_equal_monthly_fees_add_up():
    fees = [visit(str(month), "", f"09/0{month}/2025") for month in (3, 4, 5)]
    assert health(*fees) == (1020,)
    amount, *topics = health(*(unsure(fee, {"date"}) for fee in fees))
    assert (amount, "copy" in topics) == (1020, True)


SALE = "di vendita", "FARMACO 30,00|FARMACO 20,00|COSMETICO 10,00", "60,00", "0100-0007"
REFERENCE = "Documento di riferimento:|N. 0100-0007 del 10-04-2025"


@pytest.mark.parametrize(
    ("title", "items", "total", "expected"),
    [
        (f"emesso per ANNULLAMENTO|{REFERENCE}", "REPARTO 1 60,00", "60,00", 340),
        ("DOCUMENTO DI ANNULLO", SALE[1], "60,00", 340),
        (f"emesso per RESO|{REFERENCE}", "FARMACO 20,00", "20,00", 370),
        (f"emesso per RESO|{REFERENCE}", "COSMETICO 10,00", "10,00", 390),
    ],
)
def test_a_void_or_a_return_subtracts(title, items, total, expected):
    assert health(visit(), till("sale", *SALE), till("back", title, items, total, "0100-0008", "")) == (expected,)


def test_a_void_without_its_sale_is_asked_about():
    void = till("void", f"emesso per ANNULLAMENTO|{REFERENCE}", *SALE[1:3], "0100-0008")
    assert health(visit(), void) == (340, "stands")


@pytest.mark.parametrize("rework", [True, False])
@pytest.mark.parametrize("others", [(), ("list",), ("copy",)])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({"total": "430.00"}, 430),
        ({"payment": "cash"}, 0),
        ({"deductible": "300.00"}, 300),
        ({"date": "2024-09-09"}, 0),
    ],
)
def test_a_correction_outranks_every_reading(values, expected, others, rework):
    papers = {"list": csv("list", FLAT, entry()), "copy": visit("copy")}
    assert health(corrected(visit(), rework=rework, **values), *map(papers.get, others))[0] == expected


def test_a_corrected_means_of_payment_brings_a_cost_back():
    by_card = corrected(visit(paid="Contanti"), payment="traceable")
    assert (by_card.reading.value("deductible"), health(by_card)) == ("340.00", (340,))


@pytest.mark.parametrize("part", ["340.01", "-1.00"])
def test_a_part_outside_the_total_is_refused(part):
    with pytest.raises(BozzaError, match="between zero and the total"):
        corrected(visit(), deductible=part)
    assert health(corrected(visit(), rework=False, deductible=part))[1:] == ("deductible",)


def test_the_medicines_count_when_a_pharmacys_service_does_not():
    mixed = till("mixed", "di vendita", "FARMACO 30,00|ECG 20,00", "50,00", "1")
    assert cells(answered(cu(), mixed, traceable="no"))["E1.2"] == 30


def test_an_electronic_invoice_counts_once_and_its_credit_note_subtracts():
    xml = fatturapa(ME, date(2025, 3, 4), Decimal(100)).replace(b"Manutenzione della caldaia", b"Visita oculistica")
    copy = typed("copy", f"Oculista|P.IVA {SUPPLIER_VAT}|Fattura n. 7 del 04/03/2025|Cliente {ME}|Totale 122,00|POS")
    invoice, note = filed("xml", *read_file(xml)), filed("note", *read_file(xml.replace(b"TD01", b"TD04")))
    assert (health(invoice), health(invoice, copy), health(invoice, note, visit())) == ((122,), (122,), (340,))


def test_a_transfer_tells_how_and_when_an_invoice_was_paid():
    facts = {"sort": "transfer", "total": "340.00", "reference": "207", "payment": "traceable", "date": "2025-01-08"}
    assert health(visit(day="20/12/2024", paid="Da saldare"), paper("transfer", "it.expense_paper", facts)) == (340,)


@pytest.mark.parametrize("sort", ["receipt", "transfer"])
def test_a_paper_of_no_particular_kind_is_one_cost_with_its_entry(sort):
    facts = {"sort": sort, "total": "340.00", "issuer_name": "Studio Neri", "date": "2025-09-09", "tax_code": ME}
    assert health(csv("list", FLAT, entry()), paper("slip", "it.expense_paper", facts)) == (340,)


def unsure(original, names):
    fields = {name: field.doubted() if name in names else field for name, field in original.reading.fields.items()}
    return filed(original.id, original.reading.model_copy(update={"fields": fields}))


DOUBTS = st.sets(st.sampled_from(["date", "number", "total", "issuer_vat", "tax_code"]))


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(1, 3), st.sampled_from([70, 90]), DOUBTS), min_size=2, max_size=4))
def test_distinct_papers_add_up_or_ask(visits):
    papers = [
        unsure(visit(str(n), f"n. {n}", f"09/0{month}/2025", f"Visita {fee},00|Totale {fee},00"), doubts)
        for n, (month, fee, doubts) in enumerate(visits, start=1)
    ]
    amount, *topics = health(*papers)
    assert topics or amount == sum(fee for _, fee, _ in visits)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(50, 900), st.sampled_from(["Contanti", "Bancomat", ""]), st.booleans(), st.booleans())
def test_a_correction_equals_a_correct_reading(fee, misread_means, cash, parking):
    def bill(total, means):
        return visit(charges=f"Visita {fee},00|{'Parcheggio 5,00|' * parking}Totale {total},00", paid=means)

    total = fee + 5 * parking
    mended = corrected(bill(total + 300, misread_means), total=f"{total}.00", payment="cash" if cash else "traceable")
    assert health(mended) == health(bill(total, "Contanti" if cash else "Bancomat"))
