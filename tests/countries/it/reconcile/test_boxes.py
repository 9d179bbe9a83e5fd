"""Every box of a CU reaches its cell, has a reason not to, or is asked about."""

import pytest

from bozza.countries.it.form import Form730
from bozza.countries.it.papers.cu.boxes import BOXES
from bozza.countries.it.reconcile import reconcile
from bozza.countries.it.reconcile.cu_account import no_effect
from bozza.rules.dossier import Dossier
from tests.support.dossiers import ME, OTHER_EMPLOYER, SPOUSE, answered, cells, cu, f24, left_out, reconciled

# Each box that the instructions of the 730/2026 name, with the cell that they send it to.
ENTERED = {
    1: "C1.3",
    2: "C2.3",
    3: "C2.3",
    4: "C6.2",
    5: "C6.2",
    12: "L2.2",
    21: "C9.1",
    22: "C10",
    26: "C11",
    27: "C12",
    29: "C13",
    30: "F5.2",
    31: "F5.3",
    33: "F5.4",
    34: "F5.4",
    131: "F5.2",
    132: "F5.4",
    133: "F5.6",
    64: "F3.1",
    74: "F3.8",
    84: "F3.11",
    94: "F3.5",
    121: "F1.1",
    122: "F1.2",
    124: "F1.3",
    126: "F1.5",
    127: "F1.6",
    **dict.fromkeys(range(342, 353, 2), "E8.2"),
    371: "F11.2",
    379: "G4.3",
    380: "G4.4",
    381: "G15.2",
    384: "C15.1",
    385: "C15.2",
    516: "C15.3",
    391: "C14.2",
    412: "E27.1",
    413: "E27.2",
    417: "E28.1",
    422: "E30.1",
    423: "E30.2",
    440: "E33.1",
    441: "payroll.health_fund",
    463: "C14.4",
    474: "C17.1",
    475: "C17.2",
    476: "C18",
    498: "F2.7",
    499: "F2.8",
    500: "F5.2",
    501: "F5.3",
    **dict.fromkeys((455, 456, 457, 496, 497, 761, 762, 763, 764, 771, 772, 773, 781, 782, 784, 785), "C2.3"),
    **dict.fromkeys((765, 766, 774, 775), "C6.2"),
    572: "C4.3",
    573: "C4.5",
    576: "C4.4",
    577: "F5.5",
    578: "C4.2",
    579: "C4.6",
    592: "C4.3",
    593: "C4.5",
    596: "C4.4",
    597: "F5.5",
    598: "C4.2",
    599: "C4.6",
    651: "C16.1",
    652: "C16.3",
    653: "C16.4",
    655: "C16.2",
    719: "C14.6",
    720: "C14.7",
    725: "C14.10",
    783: "C1.3",
    786: "C2.3",
}
# Codes, years and days, each with the amount that it goes with.
CODES = {
    **{box: ("12", box + 1) for box in range(341, 352, 2)},
    6: ("200", 1),
    7: ("100", 3),
    377: ("71", 379),
    378: ("2025", 379),
    390: ("1", 391),
    411: ("2", 412),
    462: ("4", 463),
    571: ("2", 572),
    591: ("2", 592),
    718: ("1", 719),
    721: ("200", 719),
    724: ("1", 725),
}
OF_NO_EFFECT = (
    *(264, 274, 284, 294, 321, 322, 324, 326, 327, 331, 332, 333, 383, 392, 421, *range(431, 438), 442, 444),
    *(574, 575, 580, 581, 582, 594, 595, 600, 601, 602, *range(701, 707), 726, 751, 753, 755),
)
# The form has no cell here for the code of horse-racing pay, and the instructions give 654 no row.
ASKED = (480, 654)
BESIDE = {
    **{box: {box - 1: "12"} for box in range(342, 353, 2)},
    417: {411: "3", 413: "1.00"},
    422: {412: "900.00"},
    423: {413: "900.00"},
    463: {462: "4"},
    783: {781: "9000.00"},
    786: {2: "111.00", 784: "9000.00"},
}


def with_boxes(boxes, name="cu", **others):
    return cu(name, **{f"box_{box}": value for box, value in boxes.items()}, **others)


def cells_citing(result, box):
    return {each.field for each in result.evidence if any(source.field == f"box_{box}" for source in each.sources)}


def topics(result):
    return {question.key.split(".")[1] for question in result.questions}


@pytest.mark.parametrize("box", ENTERED)
def test_an_amount_reaches_its_cell(box):
    result = reconciled(with_boxes({box: "111.00"} | BESIDE.get(box, {})))
    assert ENTERED[box] in cells_citing(result, box)
    assert (cells(result)[ENTERED[box]], "unused" in topics(result)) == (111, False)


@pytest.mark.parametrize("box", CODES)
def test_a_code_shapes_the_draft(box):
    code, amount = CODES[box]
    plain = {6: "100", amount: "111.00"}
    result = reconciled(with_boxes(plain | {box: code}))
    assert cells_citing(result, box) or cells(result) != cells(reconciled(with_boxes(plain)))


@pytest.mark.parametrize("box", OF_NO_EFFECT)
def test_a_box_of_no_effect_has_its_reason(box):
    result = reconciled(with_boxes({box: "111.00"}))
    assert (cells(result), result.questions) == (cells(reconciled(cu())), ())
    assert no_effect(box)


@pytest.mark.parametrize("box", [*ASKED, 370, 13, 449, 615, 671])
def test_any_other_box_is_asked_about(box):
    (question,) = reconciled(with_boxes({box: "111.00"})).questions
    assert f"box {box} " in question.text.en


def test_no_amount_in_the_readers_table_goes_unseen():
    plain = cells(reconciled(cu()))
    for box in (box for box, each in BOXES.items() if each.type == "money"):
        result = reconciled(with_boxes({box: "111.00"}))
        assert cells(result) != plain or result.questions or no_effect(box), box


def test_frontier_pay_goes_in_gross_and_only_once():
    found = cells(reconciled(with_boxes({1: "30000.00", 455: "40000.00"})))
    assert (found["C1.1"], found["C1.3"], "C2.3" in found) == (4, 40000, False)
    mixed = reconciled(with_boxes({1: "32000.00", 455: "40000.00"}))
    assert (cells(mixed)["C1.3"], cells(mixed)["C2.3"], topics(mixed)) == (2000, 40000, {"rest_1"})


def test_suspended_withholdings_need_their_event():
    paper = with_boxes({30: "200.00"})
    assert (topics(reconciled(paper)), cells(answered(paper, event="1"))["F5.1"]) == ({"event"}, 1)


def test_days_of_sport_are_asked_about_only_with_several_clubs():
    sport = {1: None, 6: None, 21: None, 781: "9000.00", 787: 200}
    assert not reconciled(with_boxes(sport)).questions
    other = with_boxes(sport | {781: "8000.00"}, "second", employer_tax_code=OTHER_EMPLOYER)
    assert topics(reconciled(with_boxes(sport), other)) == {"unused"}


def test_benefits_take_a_sheet_for_each_employer():
    second = with_boxes({1: "900.00", 474: "900.00"}, "second", employer_tax_code=OTHER_EMPLOYER)
    found = cells(reconciled(with_boxes({474: "800.00"}), second))
    assert (found["C17.1"], found["C17/2.1"]) == (800, 900)


def test_an_exempt_part_in_the_notes_comes_off_the_income():
    paper = cu(items=[{"item": "note", "code": "CQ", "amount": "21000.00"}])
    result = reconciled(paper)
    assert (cells(result)["C1.3"], cells(result)["C14.4"], topics(result)) == (9000, 21000, {"note_CQ"})
    assert cells(answered(paper, note_CQ="0.00"))["C1.3"] == 30000


@pytest.mark.parametrize(
    ("credits", "net", "asked"),
    [("2801.00", "4339.00", False), (None, "7140.00", False), ("3544.00", "3596.00", True), (None, "9000.00", True)],
)
def test_the_net_tax_is_checked(credits, net, asked):
    result = reconciled(with_boxes({1: "30000.00", 374: credits, 375: net}))
    assert topics(result) == ({"net_tax"} if asked else set())


def test_a_cu_that_another_includes_is_looked_for():
    later = with_boxes({531: "5000.00", 537: OTHER_EMPLOYER})
    assert topics(reconciled(later)) == {"earlier"}
    earlier = {1: "5000.00", 6: 60}
    assert not reconciled(later, with_boxes(earlier, "first", employer_tax_code=OTHER_EMPLOYER)).questions
    with_advance = with_boxes(earlier | {121: "80.00"}, "first", employer_tax_code=OTHER_EMPLOYER)
    assert topics(reconciled(later, with_advance)) == {"unused"}


def test_days_cover_an_absorbed_cu_and_one_that_is_not():
    host = {6: 181, 8: "2025-04-01", 9: "2025-06-30", 531: "5000.00", 537: OTHER_EMPLOYER}
    papers = (
        with_boxes(host),
        with_boxes({1: "5000.00", 6: 90, 9: "2025-03-31"}, "first", employer_tax_code=OTHER_EMPLOYER),
        with_boxes({1: "9000.00", 6: 184, 8: "2025-07-01"}, "last", employer_tax_code="09990080153"),
    )
    result = reconciled(*papers)
    assert (cells(result)["C5.1"], left_out(result)) == (365, {"first": "absorbed"})


def test_a_spouses_advances_are_on_the_declarants_cu():
    papers = cu(), with_boxes({321: "70.00"}, "theirs", tax_code=SPOUSE)
    result = reconcile(Dossier(taxpayer=ME, spouse=SPOUSE, year=2025, papers=papers))
    assert (cells(result)["F1.1"], result.questions) == (70, ())


def test_boxes_that_a_person_entered_by_hand_are_not_entered_again():
    paper = with_boxes({440: "500.00"})
    tag = reconciled(with_boxes({440: "500.00?"})).questions[0].key.partition(".")[0]
    result = reconciled(paper, answers={f"{tag}.special": "continue"})
    assert ("E33.1" in cells(result), result.questions, len(result.settled)) == (False, (), 1)


def fees(name, *items):
    nothing = dict.fromkeys((1, 6, 8, 21, 22))
    return with_boxes(nothing, name, items=items, employer_tax_code=OTHER_EMPLOYER)


def test_occasional_work_reaches_the_tax_once():
    payment = {"item": "self_employment", "box_1": "M", "box_4": "1500.00", "box_8": "1500.00", "box_9": "300.00"}
    result = reconciled(cu(), fees("fee", payment), fees("copy", payment))
    found = cells(result)
    assert (found["D5.1"], found["D5.2"], found["D5.4"], result.questions) == (2, 1500, 300, ())
    assert Form730([]).compute(2025, found).lines["total_income"].value == 31500


@pytest.mark.parametrize(("cause", "topic"), [("A", "vat_number"), ("ZO", "unused"), (None, "unused")])
def test_other_fees_are_asked_about(cause, topic):
    payment = {"item": "self_employment", "box_1": cause, "box_4": "1500.00"}
    assert topics(reconciled(cu(), fees("fee", payment))) == {topic}


def test_short_lets():
    let = {"item": "short_let", "box_4": 2025, "box_19": "1000.00", "box_20": "210.00"}
    papers = cu(), fees("lets", let, let | {"box_21": "X"}, let | {"box_4": 2026})
    found = cells(answered(*papers, cadastral_income="500.00"))
    assert [found[cell] for cell in ("B1.1", "B1.6", "B1.11", "D4.3", "D4.4", "F8")] == [500, 1000, 2, 10, 1000, 420]


def test_a_stay_of_this_year_on_last_years_cu_counts_once():
    let = {"item": "short_let", "box_4": 2025, "box_19": "1000.00", "box_20": "210.00"}
    items = let, let | {"box_21": "X"}, let | {"box_4": 2024}
    nothing = dict.fromkeys((1, 6, 8, 21, 22))
    earlier = [with_boxes(nothing, name, items=items, tax_year=2024) for name in ("lets", "copy")]
    found = cells(answered(cu(), *earlier, cadastral_income="500.00"))
    assert [found.get(cell) for cell in ("B1.6", "F8", "D4.4")] == [1000, 210, None]


def test_an_f24_row_without_a_year_is_asked_about():
    papers = cu(), f24("form", ("4033", None, "245.00"))
    assert [question.field for question in reconciled(*papers).questions] == ["F1.1"]
    assert "F1.1" not in cells(answered(*papers, year="2024"))
