import pytest

from bozza.core.model import Problem
from bozza.core.reading import Reading
from bozza.countries.it.reconcile import taxpayers
from bozza.i18n import Text
from tests.support.dossiers import (
    CHILD,
    EMPLOYER,
    ME,
    OTHER_EMPLOYER,
    SPOUSE,
    STRANGER,
    answered,
    cells,
    copy_of,
    cu,
    dependant,
    doubted,
    left_out,
    paper,
    reconciled,
    tax_code,
)


def job(name, employer, start, end, days, income="10000.00", **changes):
    return cu(name, employer_tax_code=employer, box_1=income, box_6=days, box_8=start, box_9=end, **changes)


def front(name, employer=EMPLOYER, year=2025, **options):
    fields = {"tax_code": ME, "employer_tax_code": employer, "tax_year": year}
    return paper(name, "it.cu", fields, warnings=["cu_no_fiscal_page"], **options)


def inner(name, pension, **options):
    fields = {"tax_code": ME, "box_3": pension, "box_7": 365, "box_21": f"{float(pension) / 10:.2f}"}
    return paper(name, "it.cu", fields, warnings=["cu_no_front_page"], **options)


def test_boxes_go_to_their_cells_and_nothing_is_asked():
    boxes = {"box_26": "70.10", "box_121": "148.00", "box_64": "30.00", "box_390": 1, "box_391": "600.00"}
    result = reconciled(cu(**boxes, box_392="50.00", box_431="900.00", box_462=4, box_463="7000.00"))
    assert cells(result) == {
        "domicile.region": "10",
        "domicile.town": "F205",
        "C1.1": 2,
        "C1.2": 1,
        "C1.3": 30000,
        "C5.1": 365,
        "C9.1": 4501,
        "C10": 420,
        "C11": 70,
        "C14.1": 1,
        "C14.2": 600,
        "C14.4": 7000,
        "C14.5": 1,
        "C14.6": 30000,
        "C14.8": 365,
        "C14.9": 2,
        "F1.1": 148,
        "F3.1": 30,
    }
    assert not result.questions
    assert all(evidence.sure and evidence.sources[0].paper == "cu" for evidence in result.evidence)


@pytest.mark.parametrize(
    ("boxes", "expected"),
    [
        ({"box_5": "6000.00"}, {"C6.1": 1, "C6.2": 6000}),
        ({"box_571": 1, "box_572": "900.00", "box_576": "45.00"}, {"C4.1": 1, "C4.3": 900, "C4.4": 45, "C4.8": 1}),
        ({"box_411": 1, "box_412": "1000.00", "box_422": "300.00"}, {"E27.1": 700, "E30.1": 300}),
        ({"box_341": 36, "box_342": "400.00", "box_343": 1, "box_344": "90.00"}, {"E8.1": 36, "E8.2": 400, "E1.2": 90}),
        ({"box_718": 2, "box_724": None, "box_725": "210.00"}, {"F11.1": 1, "F11.2": 210, "C14.5": None}),
        ({"municipality_next": "H501"}, {"domicile.next_town": "H501"}),
    ],
)
def test_rarer_boxes(boxes, expected):
    found = cells(reconciled(cu(**boxes)))
    assert {cell: found.get(cell) for cell in expected} == expected


def test_in_2024_box_723_is_the_christmas_bonus():
    found = cells(reconciled(cu(tax_year=2024, box_723="100.00"), year=2024))
    assert (found["C14.christmas_paid"], found.get("C14.6")) == (100, None)


def test_a_doubtful_box_is_asked_and_its_answer_settles_it():
    doubtful = cu(box_21="4500.50?", box_361="7000.00?")
    result = reconciled(doubtful)
    assert [(question.field, question.suggested) for question in result.questions] == [("C9.1", "4500.50")]
    assert (cells(result)["C9.1"], doubted(result)) == (4501, {"C9.1"})
    result = answered(doubtful, box_21="4800.00")
    assert (cells(result)["C9.1"], doubted(result), len(result.settled)) == (4800, set(), 1)


def test_setting_a_cell_makes_its_question_needless():
    result = reconciled(cu(box_21="4500.50?"), answers={"C9.1": "4000.00", "E21": "300"})
    assert (cells(result)["C9.1"], cells(result)["E21"], result.questions) == (4000, 300, ())


def test_copies_other_years_other_people_and_bad_files_are_left_out():
    broken = paper("broken", "unknown", {}).model_copy(
        update={"reading": Reading(error=Problem.saying("x", Text.verbatim("")))}
    )
    papers = [cu(), copy_of(cu(), "cu copy"), cu("scan", box_21="4800.50?"), cu("old", tax_year=2024), broken]
    result = reconciled(*papers, cu("theirs", tax_code=STRANGER), paper("bill", "unknown", {}))
    assert left_out(result) == {
        "cu copy": "duplicate",
        "scan": "duplicate",
        "old": "wrong year",
        "theirs": "other person",
        "broken": "unreadable",
        "bill": "irrelevant",
    }
    assert (cells(result), len(result.missing)) == (cells(reconciled(cu())), 1)
    assert [question.papers for question in result.questions] == [("broken",), ("bill",)]


def test_a_marked_reissue_replaces_and_an_unmarked_one_is_asked_about():
    assert left_out(marked := reconciled(cu(), cu("new", box_1="31000.00", reissue="X"))) == {"cu": "replaced"}
    assert not marked.questions
    pair = cu(signed_on="2026-02-01"), cu("new", box_1="31000.00", signed_on="2026-03-01")
    assert left_out(reconciled(*pair)) == {"cu": "replaced"}
    assert "C1.3" in doubted(reconciled(*pair))
    assert left_out(answered(*pair, replaces="both")) == {}


@pytest.mark.parametrize("named", [OTHER_EMPLOYER, "09990070199?"])
def test_a_cu_that_includes_another_stands_for_it(named):
    earlier = job("earlier", OTHER_EMPLOYER, "2012-02-01", "2025-03-31", 90, "8000.00")
    result = reconciled(earlier, cu(box_8="2025-04-01", box_531="8000.00", box_536=named))
    assert (left_out(result), cells(result)["C9.1"], result.questions) == ({"earlier": "absorbed"}, 4501, ())


def test_two_contracts_in_a_row_with_one_employer_both_count():
    first = job("first", EMPLOYER, "2025-01-01", "2025-03-31", 90)
    result = reconciled(first, job("second", EMPLOYER, "2025-04-01", None, 275, "20000.00"))
    assert (left_out(result), cells(result)["C5.1"], result.questions) == ({}, 365, ())


def test_included_income_that_nothing_explains_is_asked_about():
    other = job("other", OTHER_EMPLOYER, "2025-01-01", "2025-03-31", 90, "8000.00")
    assert "C9.1" in doubted(reconciled(other, cu(box_531="5000.00")))


@pytest.mark.parametrize(
    ("second", "days", "asked"),
    [
        (("2025-05-19", None, 227), 347, False),
        (("2025-04-01", "2025-06-30", 91), 181, False),
        (("2025-06-01", None, 100), 220, False),
        (("2025-03-01", "2025-06-30", 60), 180, True),
    ],
)
def test_shared_days_count_once(second, days, asked):
    result = reconciled(
        job("a", EMPLOYER, "2024-11-04", "2025-04-30", 120), job("b", OTHER_EMPLOYER, *second, "9000.00")
    )
    assert (cells(result)["C5.1"], cells(result)["C14.8"], "C5.1" in doubted(result)) == (days, days, asked)


def test_work_and_pension_share_one_year():
    pension = cu("pension", employer_tax_code=OTHER_EMPLOYER, box_1=None, box_6=None, box_3="9000.00", box_7=365)
    result = reconciled(job("job", EMPLOYER, "2020-01-01", "2025-04-30", 120), pension)
    assert (cells(result)["C5.1"], cells(result)["C5.2"], doubted(result)) == (120, 245, {"C5.2"})


def test_photographed_pages_are_one_paper_and_each_counts():
    result = reconciled(inner("a.jpg", "20000.00"), front("z.jpg"))
    assert (cells(result)["C1.3"], left_out(result), result.questions) == (20000, {}, ())
    assert result.usages["a.jpg"].related == "z.jpg"


def test_two_photographed_cus_are_paired_by_the_order_of_the_photos():
    photos = front("IMG_9.jpg", year=2024), inner("IMG_10.jpg", "19000.00"), front("IMG_11.jpg")
    result = reconciled(*photos, inner("IMG_12.jpg", "20000.00"))
    assert left_out(result) == {"IMG_9.jpg": "wrong year", "IMG_10.jpg": "wrong year"}
    assert (cells(result)["C1.3"], result.questions) == (20000, ())


def test_pages_in_no_telling_order_are_asked_about():
    photos = front("a.jpg", year=2024), front("b.jpg"), inner("c.jpg", "19000.00"), inner("d.jpg", "20000.00")
    assert "C1.3" in doubted(reconciled(*photos))
    assert cells(answered(*photos, continues="no"))["C1.3"] == 20000


def test_a_front_page_alone_is_pointed_out():
    result = reconciled(cu(), front("front.jpg", OTHER_EMPLOYER))
    assert result.missing
    assert "C1.3" in doubted(result)


def test_a_broken_signature_leaves_nothing_sure_until_the_paper_is_vouched_for():
    signed = cu(box_121="148.00", warnings=["signature_not_intact"])
    result = reconciled(signed)
    assert (doubted(result), len(result.questions)) == (set(cells(result)), 1)
    assert not doubted(answered(signed, genuine="yes"))
    assert not cells(answered(signed, genuine="no"))


def test_dependants_earn_the_credit_from_the_month_they_turn_21():
    turning_21, turning_30 = tax_code("SMPLCU04L03F205"), tax_code("SMPGIO95D03F205")
    family = [dependant("C", SPOUSE), *(dependant("F", code, percent=50) for code in (CHILD, turning_21, turning_30))]
    found = cells(reconciled(cu(items=family)))
    assert [found.get(cell) for cell in ("FAM1.6", "FAM2.minor", "FAM2.10", "FAM3.10", "FAM4.10")] == [
        12,
        1,
        None,
        6,
        3,
    ]


def test_a_dependant_who_earns_too_much_is_asked_about():
    result = reconciled(cu(items=[dependant("C", SPOUSE)]), cu("hers", tax_code=SPOUSE))
    assert ("FAM1.6" in cells(result), [question.field for question in result.questions]) == (False, ["FAM1"])


def test_taxpayers_are_the_holders_of_the_years_cus():
    readings = [each.reading for each in (cu(), cu(tax_code=STRANGER, tax_year=2024), cu(tax_code=ME[:-1] + "0?"))]
    assert (taxpayers(readings, 2025), taxpayers(readings, 2024)) == ([ME], [STRANGER])
