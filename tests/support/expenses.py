"""Returns made from a CU and expenses that a person typed, which take the same path as those from papers."""

from bozza.countries.it.reconcile import reconcile
from bozza.rules.dossier import Addition, Dossier
from tests.support.dossiers import CHILD, ME, SPOUSE, cells, cu, dependant, tax_code

TEENAGER = tax_code("SMPGLI08D44F205")
BABY = tax_code("SMPTEO23E05F205")
STUDENT = tax_code("SMPPLA03H06F205")


def parent(*children, name="cu", percent=100, **changes):
    return cu(name, items=[dependant("F", code, percent=percent) for code in children or [CHILD]], **changes)


def cost(topic, amount=None, **facts):
    """Paid by transfer, unless said. None takes a fact out."""
    given = {"amount": None if amount is None else f"{amount:.2f}", "means": "transfer"} | facts
    return topic, {name: str(value) for name, value in given.items() if value is not None}


def claimed(*costs, papers=None, answers=None, year=2025, taxpayer=ME, **dossier):
    added = [Addition(id=f"a{number}", topic=topic, facts=facts) for number, (topic, facts) in enumerate(costs, 1)]
    papers = papers or [parent(CHILD, TEENAGER, BABY, STUDENT, tax_year=year)]
    return reconcile(
        Dossier(taxpayer=taxpayer, year=year, papers=papers, added=added, answers=answers or {}, **dossier)
    )


def of_the_couple(*costs, papers, joint=True, answers=None):
    """Each spouse's return, from one folder."""
    return [
        claimed(
            *costs, papers=papers, answers=answers, taxpayer=one, spouse=other if joint else None, declarant=one == ME
        )
        for one, other in ((ME, SPOUSE), (SPOUSE, ME))
    ]


def quadro_e(result):
    return {cell: value for cell, value in cells(result).items() if cell.startswith("E")}


def coded_rows(result):
    found = quadro_e(result)
    rows = [
        cell.removesuffix(".1")
        for cell in found
        if cell.endswith(".1") and cell.split(".")[0].split("/")[0] in ("E8", "E9", "E10")
    ]
    return [(found[f"{row}.1"], found[f"{row}.2"]) for row in rows]


def asked(result):
    return [question.key for question in result.questions]
