"""One photo through real processes: the provider's simulator, `bozza serve` and the PHP server."""

import httpx

from bozza.connectors.whatsapp import wording
from bozza.store.tables.papers import ProposalRow
from tests.support.connections import serving
from tests.support.identity import CNIC, NAME, cnic_photo
from tests.support.intake import rows, until
from tests.support.programs import PLAIN
from tests.support.whatsapp import MetaSimulator

PHONE = "923001234567"
NUMBER = CNIC.replace("-", "")


def test_a_photo_is_sent_back_once_then_accepted_remembered_and_answered(office, cms, tmp_path):
    cms.add_client(17, NAME, identifiers=[CNIC], contacts=["0300-1234567"])
    cms.add_client(18, NAME, identifiers=["35202-1234567-1"])
    photo, log = cnic_photo(), tmp_path / "log"
    with (
        MetaSimulator() as sim,
        serving(tmp_path / "home", log, **sim.environment(), **cms.environment()) as (server, desk),
    ):
        message = sim.photo(photo, sender=PHONE)
        assert [sim.deliver(message), sim.deliver(message)] == [200, 200]

        (first,) = until(cms.waiting)
        shown = first["proposal"]
        assert (shown["kind"], shown["fields"]["cnic"]) == ("pk.cnic", {"value": NUMBER, "sure": True})
        assert (shown["client_id"], shown["concerns"], cms.uploads()) == ("17", [], [photo])

        cms.decide(first, "sent_back", step="extract", note="Read the dates again.")
        (second,) = until(cms.waiting)
        assert second["proposal"]["replaces"] == first["key"] != second["key"]
        assert cms.records("documents") == []

        cms.decide(second, "accepted")
        (document,) = until(lambda: cms.records("documents"))
        filed = wording.filed(office.kinds.label("pk.cnic")).en
        until(lambda: filed in sim.texts)

        # Each port shows only its own.
        with httpx.Client(timeout=60, **PLAIN) as http:
            for path in ("/", "/metrics", "/health/ready"):
                assert http.get(f"http://127.0.0.1:{sim.port}{path}").status_code == 404
            assert http.post(f"{desk}/whatsapp").status_code == 404

    assert server.returncode == 0
    assert (document["client_id"], document["fields"]["cnic"]) == (17, NUMBER)
    assert (sim.texts, {body["to"] for body in sim.sent}) == ([wording.RECEIVED.en, filed], {f"+{PHONE}"})
    assert sorted(each.status for each in rows(office, ProposalRow) if each.decided_by) == ["accepted", "sent_back"]
    memories = office.memory.recall(office.kinds.label("pk.cnic").en)
    assert sorted(each.decision for each in memories) == ["accepted", "sent_back"]
    for private in (NUMBER, CNIC, NAME):
        assert private not in f"{memories}{sim.sent}{log.read_text()}"
    assert PHONE not in log.read_text()
