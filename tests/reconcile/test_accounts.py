"""Whatever no step claims is a question."""

import pytest

from bozza.i18n import Text
from bozza.reconcile.case import Case, Layout
from bozza.reconcile.document import document_of
from bozza.reconcile.facts import as_read
from bozza.reconcile.leftovers import ask_about_leftovers
from bozza.rules.dossier import Choice, Dossier
from tests.support.dossiers import ME, paper

WORDS = Text.verbatim("words")


def closed(step, **answers):
    papers = (paper("form", "any", {"a": "1.00", "b": "2.00"}),)
    document = document_of(papers[0])
    keyed = {f"{document.tag}.{topic}": value for topic, value in answers.items()}
    case = Case(Dossier(taxpayer=ME, year=2025, papers=papers, answers=keyed), Layout(str, list, 100))
    step(case, document)
    ask_about_leftovers(case, [document], [Choice(value="school", label=WORDS)], lambda _: ["X"])
    return case.result(None)


def topics(result):
    return [question.key.split(".")[1] for question in result.questions]


def test_a_paper_that_no_step_claims_is_asked_about():
    assert topics(closed(lambda *_: None)) == ["what"]


def test_saying_that_a_paper_is_in_order_does_not_use_it():
    assert topics(closed(lambda case, it: case.ask_about(it, "yours", WORDS, ["X"], likely=True), yours="yes")) == [
        "what"
    ]


def test_a_paper_stays_open_if_no_step_takes_up_what_it_is_said_to_be():
    assert topics(closed(lambda *_: None, what="school")) == ["entered"]


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (lambda case, box: None, ["unused"]),
        (lambda case, box: case.read(box, WORDS, ["Y"]), ["unused"]),
        (lambda case, box: case.ledger.add("Y", as_read(box)), []),
        (lambda case, box: case.use(box), []),
        (lambda case, box: case.leave(box, WORDS), []),
    ],
)
def test_each_followed_box_must_end_somewhere(claim, expected):
    def step(case, document):
        for box in document.fields.by_name.values():
            case.follow(document, [box], WORDS, ["Y"])
        case.ledger.add("X", as_read(document.fields["a"]))
        claim(case, document.fields["b"])

    assert topics(closed(step)) == expected
