"""Both providers, through the real webhook listener and their simulators."""

import json
import threading
from datetime import timedelta
from functools import partial
from pathlib import Path

import httpx
import pytest
from babel.messages.pofile import read_po
from PIL import Image

from bozza.connectors.backlog import backlog
from bozza.connectors.whatsapp import evolution, meta, wording
from bozza.connectors.whatsapp.incoming import forget_old
from bozza.connectors.whatsapp.texts import texts_about
from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.core.reading import Reading
from bozza.i18n import Text
from bozza.intake.decisions import Decisions
from bozza.store.tables.connections import MessageRow, ReplyRow
from bozza.store.tables.papers import FileRow
from bozza.store.values import Person, Rejection
from scripts import catalogue
from tests.support.connections import grow_old, make_due
from tests.support.intake import count, receipt, rows
from tests.support.office import TAX_CODE, reading
from tests.support.papers import photo_of
from tests.support.programs import PLAIN, free_port
from tests.support.whatsapp import HANG_UP, SENDER, EvolutionSimulator, MetaSimulator, meta_error, whatsapp_of

only_meta = pytest.mark.parametrize("sim", [MetaSimulator], indirect=True)
only_evolution = pytest.mark.parametrize("sim", [EvolutionSimulator], indirect=True)
DAY = 24 * 3600
RECEIVED = wording.RECEIVED.en


def set_up(**environment):
    return pytest.mark.parametrize("environment", [environment])


@pytest.fixture(params=[MetaSimulator, EvolutionSimulator])
def sim(request):
    with request.param() as simulator:
        yield simulator


@pytest.fixture
def environment():
    return {}


@pytest.fixture
def channel(office, sim, environment):
    with whatsapp_of(office, sim, **environment) as channel, channel.webhook():
        yield channel


def work(channel):
    while channel.incoming.fetch_next() or channel.outgoing.send_next():
        pass


def retry(office, channel):
    for table in (MessageRow, ReplyRow):
        make_due(office, table)
    work(channel)


def files(office):
    return {
        (file.arrival.name, file.arrival.sender, office.store.vault.get(file.blob)) for file in rows(office, FileRow)
    }


def replies(office):
    return [(each.status, each.error) for each in backlog(office.store)["whatsapp_replies"]]


def test_a_message_is_stored_before_it_is_acknowledged_and_taken_once(database_url, office, sim, channel):
    photo, document = sim.photo(b"photo", age=1), sim.document(b"document", "CU è.pdf", age=1)
    assert sim.deliver(document) == 200
    assert (count(office, MessageRow), sim.requests) == (1, [])
    assert sim.deliver(photo, document, photo) == 200
    work(channel)
    assert sim.deliver(photo) == 200
    work(channel)
    assert files(office) == {("whatsapp.jpg", f"+{SENDER}", b"photo"), ("CU è.pdf", f"+{SENDER}", b"document")}
    assert count(office, MessageRow) == 2
    assert set(sim.texts) == {RECEIVED}


def test_a_burst_is_acknowledged_once(office, sim, channel):
    first = sim.photo(b"0")
    when = {name: first[name] for name in first.keys() & {"timestamp", "messageTimestamp"}}
    sim.deliver(first, *(sim.photo(b"%d" % number) | when for number in range(1, 4)))
    work(channel)
    assert (len(files(office)), sim.texts) == (4, [RECEIVED])


def test_what_could_not_be_stored_is_not_acknowledged(office, sim, channel, monkeypatch):
    def away(*_):
        raise BozzaError("database_unavailable", Text.verbatim("Away."))

    monkeypatch.setattr(office.store, "writing_rows", away)
    assert sim.deliver(sim.photo(b"photo")) == 503


def test_only_the_provider_is_heard(office, sim, channel):
    body = json.dumps(sim.webhook(sim.photo(b"photo"))).encode()
    ((header, proof),) = sim.credentials(body).items()
    assert [sim.post(body, headers) for headers in ({}, {header: proof[:-1]}, {header: b"\xe8"})] == [401] * 3
    assert [sim.post(junk) for junk in (b"", b"[]", b"\xff", b'{"a": 1}')] == [400] * 4
    assert count(office, MessageRow) == 0


@only_meta
def test_a_signature_covers_the_body_and_a_body_has_a_limit(sim, channel, monkeypatch):
    body = json.dumps(sim.webhook(sim.text())).encode()
    assert sim.post(body + b" ", sim.credentials(body)) == 401
    monkeypatch.setattr(meta, "WEBHOOK_BYTES", len(body) - 1)
    assert sim.post(body) == 413


@only_meta
def test_the_handshake(sim, channel):
    def shake(token, mode="subscribe"):
        query = {"hub.mode": mode, "hub.verify_token": token, "hub.challenge": "<b>1158201444"}
        response = httpx.get(sim.webhook_url, params=query, timeout=60, **PLAIN)
        return response.status_code, response.text, response.headers["content-type"].partition(";")[0]

    assert shake("verify-token") == (200, "<b>1158201444", "text/plain")
    assert shake("other") == shake("verify-token", "unsubscribe") == (403, "", "text/plain")


def test_an_odd_item_or_half_an_emoji_costs_nothing_else(office, sim, channel):
    assert sim.deliver({"id": 3}, sim.photo(b"photo") | {"pushName": "Anna \ud83d"}) == 200
    work(channel)
    assert len(files(office)) == 1


@only_meta
def test_another_number_of_the_same_business_is_ignored(office, sim, channel):
    body = json.dumps(sim.webhook(sim.photo(b"photo"))).replace(sim.NUMBER_ID, "1").encode()
    assert (sim.post(body), count(office, MessageRow)) == (200, 0)


@only_evolution
def test_groups_and_our_own_messages_are_ignored(office, sim, channel):
    others = [
        sim.photo(b"a", fromMe=True),
        sim.photo(b"b", sender="1@g.us"),
        sim.photo(b"c", sender="status@broadcast"),
    ]
    assert (sim.deliver(*others), count(office, MessageRow)) == (200, 0)


@only_evolution
def test_a_file_inside_a_webhook_is_not_kept_and_no_caption_goes_back_to_evolution(office, sim, channel, monkeypatch):
    monkeypatch.setattr(evolution, "WEBHOOK_BYTES", 1000)
    photo = sim.photo(b"photo")
    photo["message"]["base64"], photo["message"]["imageMessage"]["caption"] = "QUFB" * 1000, "my password"
    assert sim.deliver(photo) == 200
    assert sim.post(json.dumps(sim.webhook(photo)).encode(), {}) == 413
    (kept,) = [str(each.attachment) for each in rows(office, MessageRow)]
    assert ("fileSha256" in kept, "QUFB" in kept, "password" in kept) == (True, False, False)


def test_a_sender_without_a_phone_number_is_answered(office, sim, channel):
    hidden, key = ("PK.13491208655302741918", "recipient") if isinstance(sim, MetaSimulator) else ("1371@lid", "number")
    sim.deliver(sim.photo(b"photo", sender=hidden))
    work(channel)
    assert files(office) == {("whatsapp.jpg", hidden, b"photo")}
    assert [(body[key], "to" in body) for body in sim.sent] == [(hidden, False)]


@only_evolution
def test_the_number_behind_a_hidden_id_is_used(office, sim, channel):
    sim.deliver(sim.photo(b"photo", sender="1371@lid", remoteJidAlt=f"{SENDER}@s.whatsapp.net"))
    work(channel)
    assert files(office) == {("whatsapp.jpg", f"+{SENDER}", b"photo")}


def test_a_file_with_another_hash_is_asked_for_again(office, sim, channel):
    sim.deliver(sim.photo(b"photo"))
    sim.media = dict.fromkeys(sim.media, b"other")
    for _ in range(3):
        retry(office, channel)
    assert (files(office), sim.texts) == (set(), [wording.SEND_AGAIN.en])
    assert [(each.status, each.error) for each in backlog(office.store)["whatsapp_files"]] == [
        ("failed", "hash_mismatch")
    ]


def test_a_passing_refusal_loses_no_file(office, sim, channel):
    sim.deliver(sim.photo(b"photo"))
    media, sim.media = sim.media, {}
    work(channel)
    sim.media = media
    retry(office, channel)
    assert (len(files(office)), sim.texts) == (1, [RECEIVED])


@only_meta
def test_media_is_fetched_from_the_provider_alone(office, sim, channel):
    with MetaSimulator() as stranger:
        sim.media_url = stranger.media_url
        sim.deliver(sim.photo(b"photo"))
        work(channel)
        assert (stranger.requests, [each.error for each in rows(office, MessageRow)]) == ([], ["foreign_media_host"])


@only_meta
def test_a_file_past_the_limit_is_not_downloaded(sim, channel, monkeypatch):
    monkeypatch.setattr(meta, "MEDIA_BYTES", 4)
    sim.deliver(sim.photo(b"photo"))
    work(channel)
    assert sim.texts == [wording.about_error("too_large").en]
    assert not any(path.startswith("/attachments") for path in sim.requests)


def test_a_voice_note_gets_an_answer_and_a_text_none(sim, channel):
    sim.deliver(sim.text(), sim.voice())
    work(channel)
    assert sim.texts == [wording.SEND_A_FILE.en]


@only_meta
@set_up(BOZZA_WHATSAPP_FILES_PER_HOUR="1")
def test_one_sender_cannot_hold_up_the_others(office, sim, channel):
    sim.deliver(*(sim.photo(b"%d" % number) for number in range(27)), sim.photo(b"other", sender="923001234567"))
    work(channel)
    assert {data for _, _, data in files(office)} == {b"0", b"other"}
    assert wording.TOO_MANY.en in sim.texts
    grow_old(office, MessageRow, timedelta(hours=1), "due_at")
    work(channel)
    assert {data for _, _, data in files(office)} == {b"0", b"1", b"other"}


@only_meta
@set_up(BOZZA_META_TEMPLATE="office_notice")
def test_outside_24_hours_a_template_is_used(sim, channel):
    sim.deliver(sim.photo(b"late", age=DAY + 1), sim.photo(b"recent", sender="923001234567", age=DAY - 3600))
    work(channel)
    sent = {body["to"]: body for body in sim.sent}
    assert sent["+923001234567"]["type"] == "text"
    assert sent[f"+{SENDER}"]["template"] == {
        "name": "office_notice",
        "language": {"code": "en"},
        "components": [{"type": "body", "parameters": [{"type": "text", "text": RECEIVED}]}],
    }


@only_meta
def test_without_a_template_a_late_reply_waits_until_they_write(office, sim, channel):
    sim.deliver(sim.photo(b"photo", age=2 * DAY))
    work(channel)
    sim.deliver(sim.text(age=3 * DAY))
    work(channel)
    assert (sim.sent, replies(office)) == ([], [("held", None)])
    sim.deliver(sim.text())
    work(channel)
    assert sim.texts == [RECEIVED]


@only_meta
@set_up(BOZZA_META_TEMPLATE="office_notice")
def test_metas_word_that_the_window_has_closed_is_acted_on_once(sim, channel):
    sim.deliver(sim.photo(b"photo"))
    work(channel)
    for _ in range(2):
        sim.deliver(sim.status(sim.sent[0], "failed", 131047))
        work(channel)
    assert [body["type"] for body in sim.sent] == ["text", "template"]


@only_meta
@pytest.mark.parametrize("refusal", [meta_error(130429), meta_error(131056), meta_error(190, 401), (429, {})])
def test_throttling_is_waited_out(office, sim, channel, refusal):
    sim.deliver(sim.photo(b"photo"))
    sim.faults, pauses = [refusal] * 6, []
    channel.incoming.fetch_next()
    for _ in range(6):
        make_due(office, ReplyRow)
        (before,) = rows(office, ReplyRow)
        assert not channel.outgoing.send_next()
        pauses += [each.due_at - before.due_at for each in rows(office, ReplyRow)]
    assert all(pause >= timedelta(seconds=2 ** (number + 1)) for number, pause in enumerate(pauses))
    assert sim.sent == []
    retry(office, channel)
    assert (sim.texts, replies(office)) == ([RECEIVED], [("sent", None)])


@only_meta
def test_a_reply_that_cannot_be_delivered_is_not_tried_again(office, sim, channel):
    sim.deliver(sim.photo(b"photo"))
    sim.faults = [meta_error(131026)]
    work(channel)
    retry(office, channel)
    assert (sim.sent, replies(office)) == ([], [("failed", "meta_131026")])


def test_a_reply_of_unknown_fate_is_never_sent_again(office, sim, channel):
    sim.deliver(sim.photo(b"photo"))
    sim.faults = [HANG_UP]
    work(channel)
    retry(office, channel)
    assert (sim.texts, replies(office)) == ([RECEIVED], [("uncertain", "no_answer")])
    if isinstance(sim, MetaSimulator):
        sim.deliver(sim.status(sim.sent[0], "delivered"))
        assert replies(office) == [("sent", None)]


@only_meta
def test_a_reply_that_never_left_is_sent_later(office, sim, channel):
    sim.deliver(sim.voice())
    with whatsapp_of(office, sim, BOZZA_META_URL=f"http://127.0.0.1:{free_port()}") as cut_off:
        work(cut_off)
    assert replies(office) == [("queued", "unreachable")]
    retry(office, channel)
    assert len(sim.sent) == 1


@only_meta
def test_several_workers_send_each_reply_once(database_url, office, sim, channel):
    senders = [f"39333000{number:04}" for number in range(12)]
    sim.deliver(*(sim.photo(sender.encode(), sender=sender) for sender in senders))
    workers = [threading.Thread(target=work, args=[channel]) for _ in range(3)]
    for worker in workers:
        worker.start()
    for worker in workers:
        worker.join()
    assert sorted(body["to"] for body in sim.sent) == [f"+{sender}" for sender in senders]
    assert max(message.attempts for message in rows(office, MessageRow)) <= len(workers)


@only_meta
def test_messages_are_forgotten_after_a_month_and_their_files_are_not(office, sim, channel):
    sim.deliver(sim.photo(b"photo"))
    work(channel)
    for table in (MessageRow, ReplyRow):
        grow_old(office, table, timedelta(days=31), "created_at")
    forget_old(office.store)
    assert (count(office, MessageRow), count(office, ReplyRow), len(files(office))) == (0, 0, 1)


@only_meta
def test_the_client_hears_what_became_of_each_paper_and_no_identifier(office, sim, channel, workflow):
    office.clients.add(Person(name="Mario Rossi", tax_code=TAX_CODE), "anna")
    workflow.on_proposal.append(channel.replies.on_proposal)
    decisions = Decisions(office.store, office.kinds, [channel.replies.on_decision])
    blank = photo_of(Image.new("RGB", (300, 300), "grey"))
    for message, decide in (
        (sim.document(receipt(), f"{TAX_CODE}.pdf"), decisions.accept),
        (sim.photo(blank), partial(decisions.reject, note=TAX_CODE, why=Rejection.ILLEGIBLE)),
    ):
        sim.deliver(message)
        work(channel)
        proposal = workflow.finish()
        decide(proposal.id, proposal.version, "anna")
        work(channel)
    rejected = "We could not read one of the documents you sent. Could you send a clearer copy?"
    filed = wording.filed(office.kinds.label("it.pharmacy_receipt")).en
    assert [text for text in sim.texts if text != RECEIVED] == [filed, wording._BETTER_PHOTO.en, rejected]
    assert not any(private in str(sim.texts) for private in (TAX_CODE, "Rossi", "5.00"))


@pytest.mark.parametrize(
    ("paper", "asks"),
    [
        (Reading(error=Problem.saying("locked", Text.verbatim("secret.pdf is locked."))), "locked with a password"),
        (Reading(error=Problem.saying("worker_crashed", Text.verbatim("Ours."))), None),
        (reading("it.cu", tax_code=TAX_CODE).model_copy(update={"warnings": ("cu_pages_missing",)}), "lack some pages"),
        (reading("it.pharmacy_receipt", total="5.00"), "cannot find this"),
        (reading("it.pharmacy_receipt", total="5.00", tax_code=TAX_CODE), None),
    ],
)
def test_what_is_missing_is_asked_for(office, paper, asks):
    request = wording.request_for(paper, office.kinds, is_photo=True)
    assert asks in request.en if asks else request is None


@only_evolution
def test_wrapped_photos_and_cloud_documents_are_taken(office, sim, channel):
    once = [sim.wrapped(name, sim.photo(name.encode())) for name in ("viewOnceMessage", "viewOnceMessageV2")]
    album = sim.message("albumMessage", {"expectedImageCount": 2})
    sim.deliver(*once, album, sim.child(b"1", album, 1), sim.child(b"2", album, 1), sim.cloud_document(b"cu", "CU.pdf"))
    work(channel)
    assert {data for _, _, data in files(office)} == {b"viewOnceMessage", b"viewOnceMessageV2", b"1", b"2", b"cu"}
    assert ("CU.pdf", f"+{SENDER}", b"cu") in files(office)


@only_evolution
@pytest.mark.parametrize(("order", "kept"), [("ph", b"hd"), ("hp", b"hd"), ("p.h", b"plain")])
def test_an_hd_copy_does_not_double_its_parent(office, sim, channel, order, kept):
    parent = sim.photo(b"plain")
    parent["message"]["imageMessage"]["caption"] = "My CNIC"
    for step in f"{order}.":
        work(channel) if step == "." else sim.deliver(parent if step == "p" else sim.child(b"hd", parent, 10))
    assert [data for _, _, data in files(office)] == [kept]
    assert [each.text for each in rows(office, MessageRow)] == ["My CNIC"]


@only_evolution
def test_a_photo_to_view_once_that_brings_nothing_is_asked_for(sim, channel):
    sim.deliver(sim.text(isViewOnce=True) | {"message": None})
    work(channel)
    assert sim.texts == [wording.LOST.en]


@only_meta
@pytest.mark.parametrize(
    ("kind", "code", "reply"),
    [
        ("image", 131051, "LOST"),
        ("unknown", 131060, "LOST"),
        ("video_note", 131051, "SEND_A_FILE"),
        ("reaction", 131051, ""),
    ],
)
def test_what_meta_calls_unsupported_is_told_apart(sim, channel, kind, code, reply):
    sim.deliver(sim.unsupported(kind, code))
    work(channel)
    assert sim.texts == ([getattr(wording, reply).en] if reply else [])


@only_meta
def test_an_unavailable_message_that_comes_after_all_is_taken(office, sim, channel):
    sim.deliver(ghost := sim.unsupported("unknown", 131060))
    sim.deliver(sim.photo(b"photo") | {"id": ghost["id"]})
    work(channel)
    assert len(files(office)) == 1


@pytest.mark.parametrize(
    ("sim", "refusal", "sent_again"),
    [
        (EvolutionSimulator, (400, {"response": {"message": ["Error: Connection Closed"]}}), True),
        (EvolutionSimulator, (500, {"response": {"message": ["Error: Connection Closed"]}}), True),
        (EvolutionSimulator, (503, b"<html>Bad gateway</html>"), False),
        (MetaSimulator, meta_error(131016, 503), True),
        (MetaSimulator, meta_error(131000, 500), False),
    ],
    indirect=["sim"],
)
def test_only_a_reply_that_was_surely_refused_is_sent_after_an_outage(office, sim, channel, refusal, sent_again):
    sim.deliver(sim.voice())
    sim.faults = [refusal]
    work(channel)
    retry(office, channel)
    assert replies(office) == [("sent", None) if sent_again else ("uncertain", "server_error")]


@only_evolution
def test_files_and_replies_wait_for_evolutions_licence(office, sim, channel):
    sim.deliver(sim.photo(b"photo"), sim.voice())
    sim.unlicensed = True
    for _ in range(4):
        retry(office, channel)
    assert replies(office) == [("queued", "licence_required")]
    sim.unlicensed = False
    retry(office, channel)
    assert (len(files(office)), len(sim.texts)) == (1, 2)


def test_a_file_sent_again_under_another_name_is_taken_once(office, sim, channel):
    sim.deliver(sim.document(b"cu", "CU.pdf"), sim.document(b"cu", "CU (1).pdf"))
    work(channel)
    assert len(files(office)) == 1


def test_a_caption_and_the_texts_around_it_go_with_the_paper(office, sim, channel):
    photo = sim.photo(b"photo", age=60)
    (photo.get("image") or photo["message"]["imageMessage"])["caption"] = "For my son \ud83d"
    sim.deliver(photo, sim.text(), sim.text(age=DAY), sim.text(sender="923001234567"))
    work(channel)
    (file,) = rows(office, FileRow)
    with office.store.reading() as session:
        assert [each.text for each in texts_about(session, file.id)] == ["For my son ?", "Buongiorno"]


@set_up(BOZZA_WHATSAPP_LANGUAGE="ur")
@only_meta
def test_a_client_is_answered_in_urdu(sim, channel):
    sim.deliver(sim.photo(b"photo"))
    work(channel)
    assert sim.texts[0].startswith("شکریہ")


def test_the_urdu_catalogue_holds_every_reply_and_nothing_else():
    with (catalogue.SOURCE / "i18n/locale/ur/LC_MESSAGES/bozza.po").open("rb") as file:
        urdu = {each.id: each.string for each in read_po(file) if each.id}
    assert urdu.keys() == {english for english, _ in catalogue.sentences_in(Path(wording.__file__))}
    assert [english for english, text in urdu.items() if not text or text.count("{") != english.count("{")] == []
