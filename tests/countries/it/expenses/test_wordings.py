"""Each type of expense and its look-alikes, as other issuers word them. What they give is model-labelled."""

import tomllib
from decimal import Decimal
from pathlib import Path

import pytest

from bozza.countries.it.reconcile import reconcile
from bozza.rules.dossier import Dossier
from tests.support.told import CODES, gives, papers_of, told

CASES = tomllib.loads(Path(__file__).with_name("wordings.toml").read_text())


def having(key):
    return pytest.mark.parametrize("case", [pytest.param(case, id=name) for name, case in CASES.items() if key in case])


@having("gives")
def test_the_type_and_the_amount(case):
    assert gives(told(papers_of(case["papers"]))) == case["gives"]


@having("facts")
def test_facts_that_save_a_question(case):
    (record,) = told(papers_of(case["papers"]))
    assert {name: record.facts.certain(name) for name in case["facts"]} == case["facts"]


@having("counted")
def test_what_counts_while_no_question_is_answered(case):
    dossier = Dossier(taxpayer=CODES["mario"], year=2025, papers=tuple(papers_of(case["papers"])))
    counted = [f"{each.type} {each.amount}" for each in reconcile(dossier).expenses if Decimal(each.amount)]
    assert (", ".join(counted) or "none") == case["counted"]
