"""Papers with lines lost, repeated or mixed with another's are still read and told, and never lost."""

import random

from bozza.countries.it.papers.expense_paper import KIND
from bozza.documents.source import Source
from bozza.rules.dossier import Paper
from tests.support.told import CASES, CODES, told
from tests.support.typed import typed_page

TEXTS = [
    text.format(**CODES).replace(" | ", "     ").splitlines()
    for case in CASES.values()
    for text in case["papers"].split("=====")
]


def damaged(chance):
    lines = [line for line in chance.choice(TEXTS) if chance.random() < 0.8]
    for line in chance.sample(lines + chance.choice(TEXTS), 2):
        lines.insert(
            chance.randint(0, len(lines)), line[: chance.choice((25, 400))].replace("00", chance.choice(("00", "0")))
        )
    return Source(sha256="", pages=(typed_page("\n".join(lines)),))


def check(seed):
    chance = random.Random(seed)
    readings = [reading for _ in range(5) for reading in KIND.extract(damaged(chance))]
    papers = [Paper(id=f"d{n}", sha256=f"{n:064}", file="f", reading=each) for n, each in enumerate(readings)]
    assert {document.id for each in told(papers) for document in each.documents} == {paper.id for paper in papers}


def test_a_damaged_paper_breaks_nothing():
    for seed in range(30):
        check(seed)
