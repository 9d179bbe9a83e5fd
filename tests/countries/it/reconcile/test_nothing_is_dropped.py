"""A paper that may belong in the return is either used or asked about."""

import pytest

from bozza.core.model import Problem
from bozza.core.reading import Reading
from bozza.i18n import Text
from tests.support.dossiers import (
    DOCTOR,
    ME,
    SPOUSE,
    answered,
    cells,
    cu,
    left_out,
    paper,
    printed_return,
    reconciled,
)
from tests.support.typed import read_typed


def as_paper(reading):
    return paper("paper", "", {}).model_copy(update={"reading": reading})


def typed(text):
    return as_paper(read_typed(text.replace("|", "\n"))[0])


def asked(*papers):
    return [question.field for question in reconciled(*papers).questions]


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (f"Dott. Neri, cardiologo|Ricevo da {ME} euro 120,00", "E1.2"),
        (f"Studio Neri P.IVA {DOCTOR}|Fattura 3|Seduta 60,00|Totale 60,00", "E1.2"),
        ("Ambulatorio veterinario|Vaccino di Fido € 40,00", "E8"),
        ("Mutuo 123|Interessi 1.851,44", "E7"),
        ("Elenco documenti di spesa|Denominazione erogatore   Importo|Farmacia Alfa   12,00", "E1.2"),
    ],
)
def test_a_paper_that_only_resembles_a_kind_is_a_question(text, field):
    assert asked(cu(), typed(text)) == [field]
    assert left_out(reconciled(cu(), typed(text))) == {"paper": "irrelevant"}


def test_the_answer_is_the_cost():
    result = answered(cu(), typed("Dott. Neri, cardiologo|Ricevo euro 120,00"), deductible="120.00")
    assert (cells(result)["E1.2"], left_out(result), result.questions) == (120, {}, ())


def test_an_unknown_paper_is_a_question_until_the_person_says_what_it_is():
    letter = typed("Gentile cliente|Le scriviamo per informarla")
    assert asked(cu(), letter) == ["E8"]
    dismissed = answered(cu(), letter, what="nothing")
    assert (dismissed.questions, dismissed.usages["paper"].reason.en) == ((), "You said that it does not matter.")
    assert [question.key.partition(".")[2] for question in dismissed.settled] == ["what"]


@pytest.mark.parametrize(("kind", "asks"), [("it.identity_card", 0), ("passport", 0), ("pk.salary_slip", 1)])
def test_a_known_kind_that_no_step_takes_is_a_question_unless_it_surely_does_not_matter(kind, asks):
    assert len(asked(cu(), paper("other", kind, {"date": "2025-03-04"}))) == asks


def test_an_export_with_a_bad_row_is_a_question():
    broken = as_paper(Reading(kind="it.ts_export", error=Problem.saying("bad_date", Text.verbatim("Row 3"))))
    assert asked(cu(), broken) == ["E1.2"]


@pytest.mark.parametrize("code", ["timeout", "locked", "empty", "truncated", "unsupported"])
def test_a_file_that_was_not_opened_is_a_question(code):
    assert asked(cu(), as_paper(Reading(error=Problem.saying(code, Text.verbatim("Why"))))) == ["C1"]


def test_a_pensioners_missing_last_pages_are_a_question():
    assert asked(cu(box_1=None, box_6=None, box_3="20000.00", box_7=365, warnings=["cu_last_pages_missing"])) == [
        "FAM1"
    ]


def test_the_spouses_half_of_a_joint_return_is_a_question():
    assert asked(cu(), printed_return("joint", 2024, {}, tax_code=SPOUSE, spouse_tax_code=ME)) == ["B1"]
