"""A CUPE, a broker's report, a visura and a landlord's lease, from their text to their rows."""

from bozza.demo.specimens.boxed import FormBox, FormPage, Look
from bozza.rules.dossier import Paper
from tests.support.dossiers import (
    EMPLOYER,
    ME,
    SPOUSE,
    STRANGER,
    answered,
    cells,
    cu,
    left_out,
    paper,
    printed_return,
    reconciled,
)
from tests.support.typed import read_file, read_typed

BROKER = f"""
    Alfa Invest Ltd - Report fiscale 2025 (regime dichiarativo)
    Intestatario {ME}
    Valore del portafoglio al 31/12/2025       € 20.000,00
    Plusvalenze realizzate                      € 1.000,00
    Minusvalenze realizzate                       € 200,00
    Imposta sulle plusvalenze                     € 208,00
    Dividendi lordi                               € 300,00
"""
VISURA = f"""
    Visura attuale per soggetto
    Soggetto richiesto: SEMPIO MARIO (CF: {ME})
    Immobili siti nel Comune di MILANO (Codice F205) Catasto dei Fabbricati
    N.  Foglio  Particella  Sub  Categoria  Classe  Consistenza  Rendita
    1   12      345         6    A/3        2       5 vani       Euro 640,41
    2   12      345         9    C/6        1       14 m2        Euro 48,00
    Intestazione degli immobili
    1   SEMPIO Mario   {ME}   (1) Proprieta' 1/2
    2   PROVA Anna     {SPOUSE}   (1) Proprieta' 1/2
    Immobile di catasto terreni, Comune di LODI (E648)
    Redditi: dominicale Euro 18,20
    agrario Euro 12,00
    1. SEMPIO Mario (CF {ME})
    Diritto di: Nuda proprieta' per 1/1
    Totale generale: Rendita: Euro 688,41
"""


def as_paper(readings, kind):
    (reading,) = readings
    assert reading.kind == kind
    return Paper(id="paper", sha256="0" * 64, file="paper", reading=reading)


def some(result, *names):
    return [cells(result).get(name) for name in names]


def test_profits_are_taxed_in_part_by_their_age():
    sheet = FormPage(Look())
    sheet.title("CERTIFICAZIONE RELATIVA AGLI UTILI ED AGLI ALTRI PROVENTI EQUIPARATI", 9)
    sheet.title("CORRISPOSTI NELL'ANNO 2025", 9)
    sheet.section("SOGGETTI", [[FormBox("", "Emittente", EMPLOYER), FormBox("", "Percettore", ME)]])
    boxes = (28, "Dividendo", "1.000,00"), (29, "Dividendo"), (30, "Dividendo", "2.000,00"), (41, "Ritenuta", "50,00")
    sheet.section("DATI", [[FormBox(*box) for box in boxes]])
    result = answered(cu(), as_paper(read_file(sheet.pdf()), "it.cupe"), qualified="yes")
    assert some(result, "D1.1", "D1.2", "D1/2.1", "D1/2.2", "D1/2.4") == [1, 400, 9, 1163, 50]
    assert not result.questions


def test_a_brokers_totals_are_read_or_asked_for_by_name():
    papers = cu(), as_paper(read_typed(BROKER), "it.investment_report")
    result = reconciled(*papers)
    assert some(result, "T11.1", "T11.2", "M31.3", "W1.8") == [800, None, 300, 20000]
    assert {question.key.partition(".")[2] for question in result.questions} == {
        "proceeds",
        "cost",
        "state",
        "complete",
    }
    result = answered(*papers, proceeds="5000.00", cost="4200.00", state="040", complete="continue")
    assert (some(result, "T11.1", "T11.2", "W1.4"), result.questions) == ([5000, 4200, "040"], ())


def test_an_exchanges_report_goes_in_the_rows_for_crypto_assets():
    text = f"Tax report 2025 - crypto\n{ME}\nCapital gains   500,00\nProceeds   3.000,00\nCost basis   2.500,00"
    result = reconciled(cu(), as_paper(read_typed(text), "it.investment_report"))
    assert some(result, "T41.3", "T41.4", "T11.1") == [3000, 2500, None]


def test_nothing_is_declared_where_the_bank_pays_the_tax():
    report = as_paper(read_typed(BROKER.replace("dichiarativo", "amministrato")), "it.investment_report")
    result = reconciled(cu(), report)
    assert (left_out(result), result.questions) == ({"paper": "irrelevant"}, ())


def test_a_visura_gives_each_building_that_the_draft_lacks():
    visura = as_paper(read_typed(VISURA), "it.visura")
    result = reconciled(cu(), visura)
    assert some(result, "B1.1", "B1.2", "B1.4", "B2.1", "B2.2", "A1.1") == [640, 1, 50, 48, 5, None]
    last = printed_return("last", 2024, {"B1.1": 640, "B1.2": 1, "B1.3": 365, "B1.4": 50})
    assert some(reconciled(cu(), visura, last), "B1.1", "B2.1", "B3.1") == [640, 48, None]


def test_land_on_a_visura_and_a_visura_of_another_person():
    owned = as_paper(read_typed(VISURA.replace("Nuda proprieta'", "Proprieta'")), "it.visura")
    assert some(reconciled(cu(), owned), "A1.1", "A1.3", "A1.5") == [18, 12, 100]
    theirs = as_paper(read_typed(VISURA.replace(ME, STRANGER)), "it.visura")
    assert left_out(reconciled(cu(), theirs)) == {"paper": "other person"}


def lease(start="2023-01-01"):
    items = (
        {"role": "party", "party": "landlord", "tax_code": ME},
        {"role": "party", "party": "tenant", "tax_code": STRANGER},
        {"role": "figure", "description": "Canone annuo", "amount": "7300.00"},
        {"role": "note", "description": "Il locatore opta per la cedolare secca"},
    )
    return paper("lease", "it.expense_paper", {"sort": "lease", "start_date": start, "tax_code": STRANGER}, items)


def test_a_landlords_lease_begins_a_row():
    result = answered(cu(), lease("2025-07-01"), cadastral_income="465.00")
    assert some(result, "B1.1", "B1.2", "B1.3", "B1.6", "B1.11") == [465, 3, 184, 3680, 1]


def test_a_lease_that_bears_out_last_years_rent_spares_its_question():
    last = printed_return("last", 2024, {"B1.1": 465, "B1.2": 3, "B1.3": 365, "B1.4": 100, "B1.6": 7300, "B1.11": 1})
    result = answered(cu(), lease(), last, B1="365")
    assert (some(result, "B1.6", "B2.1"), result.questions, len(result.settled)) == ([7300, None], (), 1)
