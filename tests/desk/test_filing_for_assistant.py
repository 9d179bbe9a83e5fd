"""What the assistant is told of a return that a person sends, changes and cancels on the desk."""

from tests.desk.approving import PASSPHRASE, enrol_passphrase, ready_review
from tests.support.assistant import assistant_in
from tests.support.desk import text
from tests.support.office import TAX_CODE, cu


def test_a_package_says_where_the_return_stands_with_the_agency(desk):
    office, anna = desk.office, desk.client()
    enrol_passphrase(desk)
    first = ready_review(desk, cu(TAX_CODE))

    def approve(review, kind):
        proposed = anna.submit(anna.get(f"/reviews/{review.id}"), "/actions", kind=kind)
        return anna.submit(proposed, "/approve", answer=PASSPHRASE)

    with assistant_in(office) as assistant:

        def told(review):
            package = assistant.call("get_review", review_id=review.id)
            assert ("Nothing has been filed" in package["next"]) == (package["filing"] == "not_sent")
            return package["filing"], package["sent_outcome"]

        assert told(first) == ("not_sent", None)
        page = approve(first, "submit_return")
        assert told(first) == ("uncertain", None)
        anna.submit(page, "/reconcile", happened="yes", reference="111")
        assert told(first) == ("this_version_sent", first.snapshot.outcome)

        version = office.returns.view(first.return_id).draft.version
        office.editor("session", "anna").type_in(first.return_id, "E1.2", "900", version)
        second = office.reviews.freeze(first.return_id, "anna")
        assert second.snapshot.outcome != first.snapshot.outcome
        assert told(second) == ("other_version_sent", first.snapshot.outcome)
        anna.submit(approve(second, "cancel_return"), "/reconcile", happened="yes", reference="222")
        assert told(first) == told(second) == ("cancelled", None)
    activity = text(anna.get("/activity"))
    assert "anna Action approved Sending the return" in activity
    assert "Bozza Action left to be done by hand in the portal Mario Rossi" in activity
    assert "Outcome of an action settled Done" in activity
