from datetime import date
from decimal import Decimal

import pytest

from bozza.demo.specimens.expenses import DOCTOR_VAT, VET_VAT, medical_invoice, vet_receipt
from tests.support.dossiers import tax_code
from tests.support.typed import read_file, read_typed, shown

MARIO, CHILD, DOCTOR = map(tax_code, ("RSSMRA80A01H501", "RSSGLI15C50H501", "VRDLGU65B02F205"))


def invoice(charges="Visita ortopedica 100,00|Totale 100,00", payment="Pagato con bancomat", head="Studio medico"):
    body = f"{head}|P.IVA {DOCTOR_VAT}|Fattura n. 9 del 03/02/2025|Paziente {MARIO}|{charges}|{payment}"
    (reading,) = read_typed(body.replace("|", "\n"))
    return reading


def test_specimens_are_read():
    (visit,) = read_file(medical_invoice(MARIO, date(2025, 5, 4), Decimal(120)))
    (vet,) = read_file(vet_receipt(MARIO, date(2025, 6, 7), Decimal("183.00"), cash=True))
    names = ("tax_code", "issuer_vat", "number", "date", "total", "eligible", "deductible")
    assert (visit.kind, vet.kind) == ("it.medical_invoice", "it.vet_receipt")
    assert shown(visit.fields, *names) == (MARIO, DOCTOR_VAT, "41", "2025-05-04", "122.00", "122.00", "122.00")
    assert shown(vet.fields, *names) == (MARIO, VET_VAT, "18", "2025-06-07", "183.00", "183.00", "0.00")


def test_a_boxed_invoice_with_a_patient_a_payer_and_the_issuer_at_its_foot():
    (reading,) = read_typed(f"""
        POLIAMBULATORIO AURORA S.R.L.               Spett.le
        Via Roma 1, Pisa                            Dott. Mario Rossi
                                                    Via Po 2, Pisa
                                                    C.F. {MARIO}
        Tipo documento      Numero        Data documento
        Fattura             2025/A/77     30/12/2025

        Prestazione resa a Giulia Rossi, nata il 10/03/2015, C.F. {CHILD}
        Descrizione                                     Importo
        Ciclo di logopedia del 12/12/2025              1.200,00
        Marca da bollo                                     2,00

        Imponibile        IVA        Bollo        Totale documento
        1.200,00          0,00       2,00         1.202,00

        Saldato il 02/01/2026 a mezzo bonifico
        Esente art. 10 DPR 633 del 26/10/1972. Bollo su importi superiori a euro 77,47
        Dir. san. Luigi Verdi C.F. {DOCTOR} P.IVA {DOCTOR_VAT}
    """)
    assert shown(reading.fields, "tax_code", "payer_tax_code", "issuer_vat") == (CHILD, MARIO, DOCTOR_VAT)
    assert shown(reading.fields, "number", "date", "payment_date") == ("2025/A/77", "2025-12-30", "2026-01-02")
    assert shown(reading.fields, "total", "deductible") == ("1202.00", "1202.00")


def test_a_receipt_written_as_a_letter():
    (reading,) = read_typed(f"""
        Luigi Verdi, psicologo
        Codice fiscale {DOCTOR}
        Partita IVA {DOCTOR_VAT}

        Ricevuta sanitaria n° 15/2025                   Pisa, lì 7 marzo 2025
        Ricevo dal signor Mario Rossi, codice fiscale {MARIO},
        la somma di € 70 per un colloquio. Pagamento tracciato: sì
    """)
    found = shown(reading.fields, "tax_code", "number", "date", "total", "deductible")
    assert found == (MARIO, "15/2025", "2025-03-07", "70.00", "70.00")


def test_the_doctors_code_is_never_taken_for_a_missing_patients():
    body = f"Dott. Luigi Verdi, medico\n{DOCTOR}\nP.IVA {DOCTOR_VAT}\nFattura 3 del 03/02/2025\nTotale 50,00"
    (reading,) = read_typed(body)
    assert "tax_code" not in reading.fields
    assert "no_tax_code" in reading.warnings


@pytest.mark.parametrize(
    ("payment", "method", "deductible"),
    [
        ("Modalità di pagamento: CONTANTI", "cash", "0.00"),
        ("Pagamento tracciato: NO", "cash", "0.00"),
        ("Pagato in contanti. Per la detrazione il pagamento deve essere tracciabile.", "cash", "0.00"),
        ("Pagamento non in contanti", "traceable", "100.00"),
        ("Contanti 0,00|Carta di credito 100,00", "traceable", "100.00"),
        ("Pagamento: assegno bancario", "traceable", "100.00"),
        ("[ ] contanti [ ] POS", "unknown?", "100.00?"),
        ("IBAN IT60X0542811101000000123456", "unknown?", "100.00?"),
        ("Referto nel fascicolo sanitario elettronico", "unknown?", "100.00?"),
        ("Ai fini della detrazione: pagamenti tracciabili", "unknown?", "100.00?"),
        ("Da saldare con bonifico", "traceable", "100.00?"),
    ],
)
def test_private_care_must_be_paid_traceably(payment, method, deductible):
    assert shown(invoice(payment=payment).fields, "payment", "deductible", "eligible")[:2] == (method, deductible)


@pytest.mark.parametrize(
    ("head", "deductible"),
    [
        ("Azienda ULSS 9 - Ospedale civile", "100.00"),
        ("Centro medico accreditato con il S.S.N.", "100.00"),
        ("Ospedale San Prova", "0.00?"),
        ("Centro medico non convenzionato con il SSN", "0.00"),
    ],
)
def test_cash_is_allowed_at_public_and_accredited_providers(head, deductible):
    assert shown(invoice(payment="Pagato in contanti", head=head).fields, "deductible") == (deductible,)


@pytest.mark.parametrize(
    ("charges", "total", "deductible"),
    [
        ("Visita 100,00|Totale 100,00|Bollo 2,00|Netto a pagare 102,00", "102.00", "102.00"),
        ("Seduta 100,00|Contributo ENPAP 2% 2,00|Totale imponibile 102,00|Totale € 102,00", "102.00", "102.00"),
        ("Visita 100,00|Imponibile 100,00 IVA 22,00 Totale 122,00", "122.00", "122.00"),
        ("Colesterolo totale 90,00|Cambio della protesi 900,00|Totale 990,00", "990.00", "990.00"),
        ("Visita 100,00|Copia cartella clinica 15,00|Totale 115,00", "115.00", "100.00"),
        ("Sbiancamento dentale 200,00|Totale 200,00", "200.00", "200.00?"),
        ("Impianto 900,00|Totale 900,00|Acconto versato -300,00|Netto a pagare 600,00", "900.00?", "900.00?"),
    ],
)
def test_totals_and_what_part_of_them_is_care(charges, total, deductible):
    assert shown(invoice(charges).fields, "total", "deductible") == (total, deductible)


def test_goods_on_an_invoice_paid_in_cash_are_asked_about():
    reading = invoice("Infiltrazione di farmaco 80,00|Totale 80,00", "Pagato in contanti")
    assert shown(reading.fields, "deductible") == ("80.00?",)


def test_a_date_under_the_title_outranks_that_of_the_visit():
    body = "Medico\nFattura n. 9/2025\ndel 03/02/2025\nVisita del 28/01/2025 50,00\nTotale 50,00"
    assert shown(read_typed(body)[0].fields, "date") == ("2025-02-03",)


def test_two_invoices_in_a_file_and_the_copy_of_one():
    pages = [
        f"Medico {copy}\nFattura n. {number} del 03/02/2025\nPaziente {MARIO}\nTotale 50,00"
        for number, copy in ((1, "originale"), (1, "copia"), (2, "originale"))
    ]
    assert [reading.value("number") for reading in read_typed(*pages)] == ["1", "2"]


@pytest.mark.parametrize(
    "head", ["Dott. Neri, commercialista|Via dell'Ospedale 3", "Studio dentistico|Preventivo di spesa"]
)
def test_other_invoices_and_estimates_are_not_medical(head):
    body = f"{head}|Fattura n. 9 del 03/02/2025|Cliente {MARIO}|Consulenza 100,00|Totale 100,00"
    assert read_typed(body.replace("|", "\n"))[0].kind != "it.medical_invoice"


@pytest.mark.parametrize(
    "text",
    [
        "Specialista in otorinolaringoiatria|PARCELLA N. 12|Visita ORL 120,00|Netto a pagare 120,00|Pagamento: carta",
        "Studio Neri - Urologia|Nota n. 12|Consulto Euro 120,00|Totale Euro 120,00|Pagato tramite POS",
        "AZIENDA USL|ATTESTAZIONE DI PAGAMENTO|ECG 120,00|IMPORTO VERSATO € 120,00|Modalità: contanti",
        "BIOLAB Centro prelievi|Fattura 10|Colesterolo totale 120,00|Totale fattura 120,00|Bancomat",
        "OTTICA VISUS|Fattura 4|Lenti progressive, dispositivo medico 120,00|Totale 120,00|Pagamento: contanti",
        "Cardiologo|Fattura 7|Onorario 120,00|Totale 120,00|Pagamento: [X] Carta  [ ] Contanti  [ ] Bonifico",
        "Medico|Fattura 7|Visita 120,00|Totale 120,00|POS|Dati inviati al Sistema TS (spese sanitarie e veterinarie)",
        "Medico|Fattura 7|Visita 120,00|Totale 120,00|POS|In caso di errore richiedere nota di credito",
    ],
)
def test_other_providers_wordings(text):
    (reading,) = read_typed(text.replace("|", "\n"))
    assert (reading.kind, *shown(reading.fields, "deductible")) == ("it.medical_invoice", "120.00")


def test_an_animal_makes_a_clinic_a_vets():
    assert invoice(head="Clinica Quattro Zampe|Animale: gatto").kind == "it.vet_receipt"


@pytest.mark.parametrize(
    ("charge", "kind"),
    [
        ("Visita e vaccino trivalente, gatto Milo", "it.vet_receipt"),
        ("Cane Fido: ecografia addominale", "it.vet_receipt"),
        ("Visita e medicazione per morso di cane", "it.medical_invoice"),
        ("Visita allergologica, test per epitelio di gatto", "it.medical_invoice"),
    ],
)
def test_the_patient_named_in_a_charge_tells_a_vet_from_a_doctor(charge, kind):
    assert invoice(f"{charge} 130,00|Totale 130,00", head="Clinica Aurora").kind == kind


def test_a_gym_that_wants_a_doctors_note_gives_no_health_cost():
    (reading,) = read_typed("Palestra\nRicevuta n. 4\nAbbonamento 400,00\nTotale 400,00\nRichiesto certificato medico")
    assert reading.kind != "it.medical_invoice"


@pytest.mark.parametrize(
    ("charges", "warning"),
    [
        ("Trattamento 100,00|IVA 22% 22,00|Totale 122,00", "conditional_expense"),
        ("Risonanza 122,00|Totale fattura 122,00|Quota a carico del fondo 100,00", "partly_covered"),
    ],
)
def test_full_vat_or_a_funds_share_leaves_a_doubt(charges, warning):
    reading = invoice(charges, head="Clinica Alfa")
    assert (shown(reading.fields, "deductible"), reading.warnings) == (("122.00?",), (warning,))


def test_a_page_total_does_not_end_the_invoice():
    head = "Casa di cura\nFattura n. 7\n"
    (reading,) = read_typed(
        f"{head}Intervento 2.500,00\nTotale pagina 2.500,00",
        f"{head}Riporto 2.500,00\nEsami 100,00\nTotale fattura 2.600,00\nPagato con bonifico",
    )
    assert shown(reading.fields, "deductible") == ("2600.00",)


@pytest.mark.parametrize(
    ("mention", "deductible"), [("Autorizzazione ASL n. 123", "0.00"), ("Già primario Azienda Ospedaliera", "0.00?")]
)
def test_naming_a_health_authority_does_not_make_a_doctor_public(mention, deductible):
    reading = invoice(payment="Pagato in contanti", head=f"Studio medico|{mention}")
    assert shown(reading.fields, "deductible") == (deductible,)


@pytest.mark.parametrize(
    ("head", "charge"),
    [
        ("Impresa funebre Aurora", "Trasporto dalla clinica"),
        ("Studio legale Neri", "Parere su responsabilità medica"),
        ("Olimpia A.S.D.", "Quota annuale con fisioterapista a bordo campo"),
        ("Alfa Assicurazioni", "Copertura spese veterinarie"),
        ("Villa Serena RSA", "Quota sanitaria di marzo"),
        ("Ospedale civile", "Parcheggio"),
        ("Fondazione Policlinico", "Erogazione liberale"),
        ("Dormire Bene srl", "Materasso ortopedico"),
        ("Editrice Minerva", "Manuale di psicologia"),
        ("La Clinica del Computer", "Riparazione notebook"),
        ("Ordine dei Medici di Pisa", "Quota annuale"),
        ("Azienda USL Toscana", "Tassa di concorso"),
    ],
)
def test_one_medical_word_makes_no_health_cost(head, charge):
    (reading,) = read_typed(f"{head}\nFattura n. 9 del 03/02/2025\nCliente {MARIO}\n{charge} 100,00\nTotale 100,00")
    assert reading.kind not in ("it.medical_invoice", "it.vet_receipt")


@pytest.mark.parametrize(
    ("head", "charge"),
    [
        ("Aurora srl", "Visita dermatologica"),
        ("Cooperativa Arcobaleno", "Ciclo di logopedia"),
        ("Poliambulatorio Aurora|Convenzionato con le principali assicurazioni", "Onorario"),
        ("Aurora srl|Ricevuta sanitaria", "Seduta"),
    ],
)
def test_the_issuer_or_the_charge_makes_one(head, charge):
    assert invoice(f"{charge} 100,00|Totale 100,00", head=head).kind == "it.medical_invoice"


@pytest.mark.parametrize(
    "dating",
    [
        "Data di emissione: 08/01/2026",
        "Pisa, 8 gennaio 2026",
        "Data 08/01/2026|Esente ai sensi del D.Lgs. n. 175 del 21/11/2014",
        "Data 08/01/2026|Operazione soggetta alla legge|n. 190 del 23/12/2014",
    ],
)
def test_the_date_is_neither_the_visits_nor_a_laws(dating):
    body = f"Medico|Fattura n. 2|{dating}|Visita del 19/12/2025 50,00|Totale 50,00"
    assert shown(read_typed(body.replace("|", "\n"))[0].fields, "date") == ("2026-01-08",)


def test_what_is_not_care_is_left_out_with_its_vat():
    charges = "Visita 100,00|Crocchette 50,00|Imponibile 150,00|IVA 22% 33,00|Totale 183,00"
    assert shown(invoice(charges, head="Ambulatorio veterinario").fields, "deductible") == ("122.00",)
    charges = "Lenti graduate 200,00|Occhiale da sole non graduato 80,00|Totale 280,00"
    assert shown(invoice(charges, "Contanti", head="Ottica Visus").fields, "deductible") == ("200.00",)


def test_a_later_page_stays_with_its_invoice():
    first = f"Casa di cura\nP.IVA {DOCTOR_VAT}\nFattura n. 7 del 03/03/2025\nIntervento 2.500,00\nA riportare 2.500,00"
    (reading,) = read_typed(first, "Riporto 2.500,00\nMateriali 100,00\nTotale fattura 2.600,00\nPagato con bonifico")
    assert (reading.kind, reading.value("deductible")) == ("it.medical_invoice", "2600.00")


@pytest.mark.parametrize(
    ("head", "charge", "served"),
    [("Studio medico", "Visita ortopedica", "Paziente"), ("Scuola di musica", "Quota di iscrizione", "Allievo")],
)
@pytest.mark.parametrize(("year", "is_a_child"), [(2012, True), (2020, False), (2026, False)])
@pytest.mark.parametrize("title", ["Fattura", "RICEVUTA DI PAGAMENTO"])
def test_a_childs_age_is_that_of_the_papers_year_and_not_of_today(head, charge, served, year, is_a_child, title):
    elder, younger = map(tax_code, ("RSSMRA60A01H501", "RSSGLI98C50H501"))
    (reading,) = read_typed(f"""
        {head}
        P.IVA {DOCTOR_VAT}
        {title} n. 9 del 03/02/{year}
        Cliente Giulia Rossi C.F. {younger}
        {served} Mario Rossi C.F. {elder}
        {charge}         100,00
        Totale                      100,00
    """)
    for_whom = reading.value("beneficiary_tax_code") or reading.value("tax_code")
    assert for_whom == (younger if is_a_child else elder)


def test_nobody_is_born_after_the_paper_that_names_them():
    payer, patient = map(tax_code, ("RSSMRA26A01H501", "RSSGLI35C50H501"))
    (reading,) = read_typed(f"""
        Studio medico
        P.IVA {DOCTOR_VAT}
        Fattura n. 9 del 03/02/2025
        Cliente Mario Rossi C.F. {payer}
        Paziente Giulia Rossi C.F. {patient}
        Visita ortopedica         100,00
        Totale                    100,00
    """)
    assert shown(reading.fields, "tax_code", "payer_tax_code") == (patient, payer)
