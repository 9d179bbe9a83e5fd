"""The invented employee's whole folder: her son's school and sport, a gift, papers that do not count, her husband's."""

from datetime import date
from decimal import Decimal

from bozza.demo.specimens import cu, expenses
from bozza.demo.specimens.dossier import CHILD, NAME, TAXPAYER, YEAR, sample_dossier
from bozza.demo.specimens.letters import printed

SPOUSE = "PRVNDR83A15F205X"

_SPOUSE_NAME = "PROVA ANDREA"
_SPOUSE_BOXES = {
    1: "44000.00",
    6: "365",
    21: "11519.09",
    22: "665.20",
    26: "105.60",
    27: "246.40",
    29: "105.60",
    718: "1",
    719: "44000.00",
    721: "365",
}
_HERS = {
    "mensa.pdf": f"""
        Comune dell'Esempio - Servizi scolastici

        Attestazione dei pagamenti per la refezione scolastica
        Genitore: Marta Esempio, C.F. {TAXPAYER}
        Alunno: Luca Esempio, C.F. {CHILD}

        Periodo | Pagato il | Mezzo | Importo
        novembre-dicembre 2024 | 15/01/2025 | pagoPA | 148,00
        gennaio-giugno 2025 | 30/06/2025 | pagoPA | 412,00
        settembre-dicembre 2025 | 12/01/2026 | pagoPA | 296,00
    """,
    "nuoto.pdf": f"""
        Nuoto Esempio A.S.D.

        Ricevuta n. 214 del 18/09/2025
        Ricevuto da Marta Esempio, C.F. {TAXPAYER}
        Atleta: Luca Esempio, C.F. {CHILD}

        Corso di nuoto 2025/26 | 190,00
        Tesseramento | 15,00
        Totale | 205,00

        Pagato con bancomat.
    """,
    "donazione.pdf": f"""
        Fondazione Amici dell'Esempio ETS

        Gentile Marta Esempio (C.F. {TAXPAYER}),
        la ringraziamo per l'erogazione liberale di euro 100,00, ricevuta con bonifico il 5 dicembre 2025.
    """,
    "preventivo.pdf": f"""
        Serramenti Esempio S.r.l.

        Preventivo n. 31 del 07/04/2025
        Cliente: Marta Esempio, C.F. {TAXPAYER}

        Tre finestre in PVC, IVA compresa | 3.300,00
        Totale | 3.300,00
    """,
}
_HIS = {
    "fattura-bagno.pdf": f"""
        Edilizia Esempio S.r.l. - Partita IVA {expenses.SUPPLIER_VAT}

        Fattura n. 58 del 09/06/2025
        Cliente: Andrea Prova, C.F. {SPOUSE}

        Ristrutturazione del bagno dell'abitazione principale | 6.000,00
        IVA 10% | 600,00
        Totale | 6.600,00
    """,
    "bonifico-bagno.pdf": f"""
        Banca dell'Esempio S.p.A.

        Bonifico per detrazioni fiscali
        Ordinante | Andrea Prova, C.F. {SPOUSE}
        Beneficiario | Edilizia Esempio S.r.l.
        Data di esecuzione | 12/06/2025
        Importo | 6.600,00 EUR
        Causale | Fattura 58 del 09/06/2025, art. 16-bis DPR 917/1986
    """,
}


def family_dossier(*, photos: bool = True, couple: bool = False) -> dict[str, bytes]:
    """File names and contents. With `couple` it holds the husband's papers too, for a joint return."""
    files = sample_dossier(photos=photos) | {name: printed(text) for name, text in _HERS.items()}
    if not couple:
        return files
    files["cu-2026-andrea.pdf"] = cu.certificazione_unica(
        tax_code=SPOUSE,
        name=_SPOUSE_NAME,
        employer_tax_code=expenses.BANK_VAT,
        employer="BANCA DELL'ESEMPIO S.P.A.",
        year=YEAR,
        boxes=_SPOUSE_BOXES,
    )
    holders = [(_SPOUSE_NAME, SPOUSE), (NAME, TAXPAYER)]
    files["mutuo.pdf"] = expenses.mortgage_statement(
        holders, YEAR, Decimal("2840.60"), contract_date=date(2019, 5, 7), capital=Decimal(160_000)
    )
    return files | {name: printed(text) for name, text in _HIS.items()}
