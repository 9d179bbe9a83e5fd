"""Every kind is shown every other kind's papers, and none takes another's."""

from datetime import date
from decimal import Decimal

from bozza.app.kinds import KIND_PACKAGES
from bozza.demo.specimens import expenses, f24
from bozza.demo.specimens.dossier import NAME, TAXPAYER
from bozza.demo.specimens.family import family_dossier
from bozza.documents.kind import kinds_in
from bozza.documents.opening import open_file
from bozza.documents.sorting import Sorter
from bozza.documents.source import Source
from tests.countries.it.reconcile.test_income_papers import BROKER, VISURA
from tests.countries.pk.layouts import LAYOUTS
from tests.countries.pk.test_cnic import FRONT
from tests.documents.test_identity_cards import CARDS
from tests.support.identity import zone_lines
from tests.support.told import CASES, papers_of
from tests.support.typed import typed_page

KINDS = list(kinds_in(KIND_PACKAGES))
IN_THE_SAMPLE = {
    "cu": "it.cu",
    "precompilata": "it.730",
    "spese": "it.ts_export",
    "scontrino": "it.pharmacy_receipt",
    "visita": "it.medical_invoice",
    "veterinario": "it.vet_receipt",
    "mutuo": "it.mortgage_statement",
}
CUPE = f"""
    CERTIFICAZIONE RELATIVA AGLI UTILI ED AGLI ALTRI PROVENTI EQUIPARATI
    CORRISPOSTI NELL'ANNO 2025
    Percettore {TAXPAYER}
"""
TILL = (
    "BAR ESEMPIO\nDOCUMENTO COMMERCIALE\nCaffè   1,20\nTOTALE   1,20\nContanti   2,00\nResto   0,80\n03-07-2025 08:02"
)


def papers():
    files = [
        *(
            (next((kind for start, kind in IN_THE_SAMPLE.items() if name.startswith(start)), "it.expense_paper"), data)
            for name, data in family_dossier(photos=False, couple=True).items()
        ),
        ("it.fatturapa", expenses.fatturapa(TAXPAYER, date(2025, 3, 1), Decimal(100))),
        ("it.f24", f24.f24(tax_code=TAXPAYER, name=NAME, rows=[f24.Row("4033", 2025, "100.00")])),
    ]
    typed = [
        *((kind, text) for kind, text, _ in LAYOUTS.values()),
        *((kind, text) for texts, kind, _ in CARDS.values() for text in texts),
        *(
            ("it.investment_report", BROKER),
            ("it.visura", VISURA),
            ("it.cupe", CUPE),
            ("pk.cnic", FRONT),
            ("receipt", TILL),
        ),
        *(("passport", "\n".join(zone_lines("TD3"))), ("identity_card", "\n".join(zone_lines("TD1")))),
    ]
    return [(kind, open_file(data)[0]) for kind, data in files] + [
        (kind, Source(sha256="", pages=(typed_page(text),))) for kind, text in typed
    ]


def test_no_kind_takes_anothers_paper():
    found = papers()
    assert {kind for kind, _ in found} == {kind.name for kind in KINDS}
    sorter = Sorter(KINDS)
    taken = [(kind, [each.kind for each in sorter.classify(source)]) for kind, source in found]
    assert [(number, *each) for number, each in enumerate(taken) if each[1] != [each[0]]] == []


def test_no_other_kind_takes_an_expense_paper():
    readings = {name: [each.reading for each in papers_of(case["papers"])] for name, case in CASES.items()}
    taken = [name for name, found in readings.items() if {each.kind for each in found} != {"it.expense_paper"}]
    assert taken == ["a water bill"]
