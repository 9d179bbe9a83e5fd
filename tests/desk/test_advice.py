from tests.desk.approving import said, send
from tests.support.office import start_return

CHILD = "RSSMRA85T10A562S"


def test_one_click_takes_a_suggestion_and_saves_what_it_said(desk):
    return_id, anna = start_return(desk.office), desk.client(language="it")
    before = desk.office.returns.view(return_id)
    [tenant] = (each for each in before.suggestions if each.code == "tenant_credit")
    page = anna.get(f"/returns/{return_id}")
    assert "150 € di risparmio, se è il tuo caso" in said(page, "suggestions")
    page = send(anna, page, "/suggestions", {"suggestion": tenant.id})
    after = desk.office.returns.view(return_id)
    assert before.computation.lines["irpef_settled"].value - after.computation.lines["irpef_settled"].value == 150
    assert "inquilini" not in said(page, "suggestions")
    assert anna.send_form(f"/returns/{return_id}/suggestions", suggestion=tenant.id).status_code == 409


def test_advice_for_next_year_cannot_be_taken(desk):
    return_id = start_return(desk.office)
    [room] = (each for each in desk.office.returns.view(return_id).suggestions if each.kind == "next_year")
    assert desk.client().send_form(f"/returns/{return_id}/suggestions", suggestion=room.id).status_code == 409
    assert "E27.2" not in desk.office.returns.view(return_id).cells


def test_a_person_types_a_missing_tax_code_which_stays_out_of_the_cells(desk):
    return_id, anna = start_return(desk.office), desk.client()
    desk.office.returns.answer(return_id, "FAM2.1", "F1", "anna")
    page = anna.get(f"/returns/{return_id}")
    assert "Dependant: tax code to fill in" in said(page, "details")
    page = send(anna, page, "/answers", {"key": "FAM2.4"}, **{"answer.FAM2.4": CHILD[:-1] + "X"})
    assert "not a valid tax code" in said(page, "details")
    page = send(anna, page, "/answers", {"key": "FAM2.4"}, **{"answer.FAM2.4": CHILD.lower()})
    assert CHILD in said(page, "details")
    assert CHILD in anna.get(f"/returns/{return_id}/report").text
    view = desk.office.returns.view(return_id)
    assert CHILD not in repr((view.cells, view.offers, view.computation, view.suggestions))


def test_last_years_return_in_the_workspace_is_compared(desk):
    returns, return_id = desk.office.returns, start_return(desk.office)
    earlier = returns.open(returns.view(return_id).client_id, 2024)
    for cell, value in {"C1.1": "2", "C1.3": "30000", "C5.1": "365", "E1.2": "1129"}.items():
        returns.answer(earlier, cell, value, "anna")
    page = desk.client().get(f"/returns/{return_id}")
    assert "Health costs: it saved 190 euro last year, and is absent now." in said(page, "change")


def test_the_report_points_to_the_interview_until_it_is_done_and_keeps_its_reminders(desk):
    return_id, anna = start_return(desk.office), desk.client()
    report = anna.get(f"/returns/{return_id}/report")
    assert "What do the papers not say? The interview asks it" in said(report, "interview")
    assert "bozza add" not in said(report, "checklist")
    desk.office.interview.close(return_id, None, "anna")
    report = anna.get(f"/returns/{return_id}/report")
    assert said(report, "interview") == ""
    assert "Add last year's return" in said(report, "checklist")
