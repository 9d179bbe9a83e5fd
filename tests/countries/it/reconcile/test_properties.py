from hypothesis import given
from hypothesis import strategies as st

from bozza.countries.it.form730.values import parse_cell
from bozza.drafts.typed_answers import canonical_answer
from tests.support import dossiers as d

FAMILY = [d.dependant("C", d.SPOUSE), d.dependant("F1", d.CHILD, percent=100)]
PILE = [
    d.cu(items=FAMILY, box_441="100.00", box_390=2, box_341=36, box_342="400.00"),
    d.cu("reissue", box_1="31000.00", reissue="X"),
    d.cu("second job", employer_tax_code=d.OTHER_EMPLOYER, box_1="4000.00", box_6=60, box_8="2025-10-01"),
    d.cu("pension", employer_tax_code=d.DOCTOR, box_1=None, box_6=None, box_3="5000.00", box_7=200),
    d.cu("signed", employer_tax_code=d.PHARMACY, box_1="900.00", warnings=["signature_not_intact"]),
    d.cu("spouse's", tax_code=d.SPOUSE),
    d.paper("IMG_1", "it.cu", {"tax_code": d.ME, "tax_year": 2025}, warnings=["cu_no_fiscal_page"]),
    d.paper("IMG_2", "it.cu", {"tax_code": d.ME, "box_4": "800.00"}, warnings=["cu_no_front_page", "cu_page_missing"]),
    d.receipt(),
    d.receipt("rescan", number=None),
    d.receipt("child's", "12.00", tax_code=d.CHILD, date="2025-06-01", number="9"),
    d.invoice(deductible="122.00?", payment="unknown", warnings=["payment_unknown"]),
    d.invoice("vet", "90.00", kind="it.vet_receipt", number="8"),
    d.export(d.row(), d.row("60.00", "CT", number="5"), d.row("-5.00", refund="yes")),
    d.f24("f24", ("4033", 2025, "245.00"), paid=None),
    d.mortgage(),
    d.receipt("returned", "-8.00?", date="2025-07-01", number="12"),
    d.printed_return("last", 2024, {"B1.1": 600, "B1.2": 3, "B1.6": 5700, "E41.1": 2021, "E41.8": 4, "E41.9": 9000}),
    d.printed_return("prefilled", 2025, {"C1.3": 30000, "C2.3": 9000, "E1.2": 200, "E21": 50}, FAMILY, prefilled="X"),
]


@st.composite
def with_doubts(draw, paper):
    names = draw(st.sets(st.sampled_from(sorted(paper.reading.fields)), max_size=3))
    fields = {name: field.doubted() if name in names else field for name, field in paper.reading.fields.items()}
    return paper.model_copy(update={"reading": paper.reading.model_copy(update={"fields": fields})})


@st.composite
def piles(draw):
    chosen = draw(st.lists(st.sampled_from(PILE), min_size=1, max_size=len(PILE), unique_by=lambda paper: paper.id))
    return [draw(with_doubts(paper)) for paper in chosen]


def any_answer(question):
    if question.type == "choice":
        return st.sampled_from([choice.value for choice in question.choices])
    others = {"yes_no": ["yes", "no"], "money": ["0.00", "150.00"], "integer": ["0"], "percent": ["100"]}
    return st.sampled_from([*others.get(question.type, []), *filter(None, [question.suggested])])


@given(piles(), st.randoms())
def test_the_order_of_papers_never_matters(papers, random):
    assert d.reconciled(*random.sample(papers, len(papers))) == d.reconciled(*papers)


@given(piles(), st.data())
def test_a_duplicate_changes_nothing(papers, data):
    original = data.draw(st.sampled_from(papers))
    before, after = d.reconciled(*papers), d.reconciled(*papers, d.copy_of(original, f"Copy of {original.file}"))
    assert after.model_copy(update={"usages": {}}) == before.model_copy(update={"usages": {}})


@given(piles(), st.data())
def test_answering_everything_leaves_nothing_open(papers, data):
    answers = {}
    for _ in range(12):
        result = d.reconciled(*papers, answers=answers)
        answers |= {
            question.key: canonical_answer(question, data.draw(any_answer(question))) for question in result.questions
        }
    assert (result.questions, d.doubted(result)) == ((), set())
    assert all(parse_cell(cell, str(value)) == value for cell, value in d.cells(result).items())


@given(piles())
def test_every_cell_has_a_source_and_no_question_an_identifier(papers):
    result = d.reconciled(*papers)
    assert all(any(source.paper or source.answer for source in evidence.sources) for evidence in result.evidence)
    said = "".join(question.model_dump_json() for question in result.questions)
    assert not any(code in said for code in (d.ME, d.SPOUSE, d.CHILD, d.EMPLOYER, d.PHARMACY))
