"""Meta's Cloud API and Evolution API on loopback, written from their documentation. No live account was used."""

import base64
import hashlib
import hmac
import itertools
import json
import threading
import time
from contextlib import closing, contextmanager
from datetime import datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest

from bozza.connectors.whatsapp.channel import WhatsApp
from bozza.connectors.whatsapp.settings import whatsapp_settings
from tests.support.programs import PLAIN, free_port

SENDER = "393331234567"
HANG_UP = "hang up"


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.do_POST()

    def do_POST(self):
        length = int(self.headers.get("Content-Length", 0))
        if len(raw := self.rfile.read(length)) < length:
            return  # The caller was killed while it sent.
        self.server.simulator.requests.append(self.path)
        answer = self.server.simulator.answer(self.path, self.headers, json.loads(raw) if raw else None)
        if answer != HANG_UP:
            status, content = answer
            content = content if isinstance(content, bytes) else json.dumps(content).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *_):
        pass


class _Simulator:
    """`sent` holds the messages it took. `faults` are the answers to the next sends; `HANG_UP` takes it silently."""

    def __init__(self):
        self.sent, self.faults, self.requests, self.media = [], [], [], {}
        self.port = free_port()
        self.webhook_url = f"http://127.0.0.1:{self.port}/whatsapp"
        self._numbers = itertools.count(1000)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.simulator = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._http = httpx.Client(timeout=60, **PLAIN)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._http.close()

    def environment(self):
        return {"BOZZA_WHATSAPP_PORT": str(self.port), "BOZZA_WHATSAPP_LANGUAGE": "en"} | self.account()

    def deliver(self, *messages):
        """Post a webhook to Bozza, and return the status."""
        return self.post(json.dumps(self.webhook(*messages)).encode())

    def post(self, body, headers=None):
        headers = self.credentials(body) if headers is None else headers
        return self._http.post(self.webhook_url, content=body, headers=headers).status_code

    def _take(self, body, confirmation):
        fault = self.faults.pop(0) if self.faults else None
        if fault in (None, HANG_UP):
            self.sent.append(body)
        return fault or confirmation


def meta_error(code, status=400):
    return status, {"error": {"message": "Refused", "type": "OAuthException", "code": code}}


class MetaSimulator(_Simulator):
    NUMBER_ID = "106540352242922"

    def __init__(self):
        super().__init__()
        self.media_url = f"{self.url}/attachments"

    def account(self):
        return {
            "BOZZA_META_URL": f"{self.url}/v26.0",
            "BOZZA_META_MEDIA_URL": f"{self.url}/attachments",
            "BOZZA_META_TOKEN": "access-token",
            "BOZZA_META_APP_SECRET": "app-secret",
            "BOZZA_META_VERIFY_TOKEN": "verify-token",
            "BOZZA_META_PHONE_NUMBER_ID": self.NUMBER_ID,
        }

    @property
    def texts(self):
        return [body["text"]["body"] for body in self.sent if body["type"] == "text"]

    def message(self, type, content, sender=SENDER, age=0):
        who = {"from" if sender.isdigit() else "from_user_id": sender}
        when = str(int(time.time() - age))
        return {"id": f"wamid.{next(self._numbers)}", "timestamp": when, "type": type, type: content} | who

    def text(self, **about):
        return self.message("text", {"body": "Buongiorno"}, **about)

    def voice(self):
        return self.message("audio", {"id": "1", "mime_type": "audio/ogg; codecs=opus"})

    def photo(self, data, **about):
        return self.message("image", self._upload(data, "image/jpeg"), **about)

    def document(self, data, name, **about):
        return self.message("document", self._upload(data, "application/pdf") | {"filename": name}, **about)

    def unsupported(self, kind, code=131051):
        return self.message("unsupported", {"type": kind}) | {"errors": [{"code": code, "title": "Unsupported"}]}

    def status(self, sent, status, error=None):
        about = {"id": "wamid.out", "status": status, "biz_opaque_callback_data": sent["biz_opaque_callback_data"]}
        return about | ({"errors": [{"code": error, "title": "Failed"}]} if error else {})

    def webhook(self, *items):
        value = {
            "messaging_product": "whatsapp",
            "metadata": {"display_phone_number": "15550783881", "phone_number_id": self.NUMBER_ID},
            "messages": [item for item in items if "status" not in item],
            "statuses": [item for item in items if "status" in item],
        }
        entry = {"id": "102290129340398", "changes": [{"field": "messages", "value": value}]}
        return {"object": "whatsapp_business_account", "entry": [entry]}

    def credentials(self, body):
        return {"X-Hub-Signature-256": "sha256=" + hmac.new(b"app-secret", body, "sha256").hexdigest()}

    def answer(self, path, headers, body):
        if headers["Authorization"] != "Bearer access-token":
            return meta_error(190, 401)
        if path == f"/v26.0/{self.NUMBER_ID}/messages":
            if body["messaging_product"] != "whatsapp" or not body.keys() & {"to", "recipient"}:
                return meta_error(100)
            return self._take(body, (200, {"messaging_product": "whatsapp", "messages": [{"id": "wamid.out"}]}))
        folder, _, media_id = path.rpartition("/")
        if (data := self.media.get(media_id)) is None:
            return meta_error(100)
        if folder == "/attachments":
            return 200, data
        digest = hashlib.sha256(data).hexdigest()
        return 200, {"id": media_id, "url": f"{self.media_url}/{media_id}", "sha256": digest, "file_size": len(data)}

    def _upload(self, data, media_type):
        self.media[media_id := str(next(self._numbers))] = data
        return {"id": media_id, "mime_type": media_type, "sha256": base64.b64encode(_sha256(data)).decode()}


class EvolutionSimulator(_Simulator):
    unlicensed = False
    stored = ()

    def account(self):
        return {
            "BOZZA_EVOLUTION_URL": self.url,
            "BOZZA_EVOLUTION_KEY": "instance-token",
            "BOZZA_EVOLUTION_INSTANCE": "studio",
            "BOZZA_EVOLUTION_WEBHOOK_SECRET": "webhook-secret",
        }

    @property
    def texts(self):
        return [body["text"] for body in self.sent]

    def message(self, type, content, sender=SENDER, age=0, **key):
        jid = sender if "@" in sender else f"{sender}@s.whatsapp.net"
        key = {"id": f"3EB0{next(self._numbers)}", "remoteJid": jid, "fromMe": False} | key
        when = int(time.time() - age)
        return {"key": key, "messageType": type, "messageTimestamp": when, "message": {type: content}}

    def text(self, **about):
        return self.message("conversation", "Buongiorno", **about)

    def voice(self):
        return self.message("audioMessage", {"mimetype": "audio/ogg; codecs=opus"})

    def photo(self, data, **about):
        content = {"mimetype": "image/jpeg", "fileSha256": dict(enumerate(_sha256(data)))}
        return self._holding(data, self.message("imageMessage", content, **about))

    def document(self, data, name, **about):
        content = {"fileName": name, "fileSha256": base64.b64encode(_sha256(data)).decode()}
        wrapped = {"message": {"documentMessage": content}}
        return self._holding(data, self.message("documentWithCaptionMessage", wrapped, **about))

    def webhook(self, *messages):
        data = messages[0] if len(messages) == 1 else messages
        return {"event": "messages.upsert", "instance": "studio", "data": data, "apikey": "instance-token"}

    def credentials(self, body):
        return {"Authorization": "Bearer webhook-secret"}

    def answer(self, path, headers, body):
        if headers["apikey"] != "instance-token":
            return 401, {"status": 401, "error": "Unauthorized"}
        if self.unlicensed:
            return 503, {"error": "service not activated", "code": "LICENSE_REQUIRED"}
        if path == "/chat/findMessages/studio":
            return 200, self._found(body)
        if path == "/message/sendText/studio":
            return self._take(body, (201, {"key": {"id": "BAE5"}, "status": "PENDING"}))
        if path == "/chat/getBase64FromMediaMessage/studio" and (data := self._download(body["message"])):
            return 201, {"base64": base64.b64encode(data).decode()}
        return 400, {"status": 400, "error": "Bad Request"}

    def _found(self, query):
        """Newest first, 50 to a page."""
        since, until = (
            int(datetime.fromisoformat(query["where"]["messageTimestamp"][end]).timestamp()) for end in ("gte", "lte")
        )
        found = [each for each in self.stored if since <= each["messageTimestamp"] <= until]
        found.sort(key=lambda each: -each["messageTimestamp"])
        records = found[50 * (query["page"] - 1) :][:50]
        return {"messages": {"total": len(found), "pages": -(-len(found) // 50), "records": records}}

    def _download(self, given):
        """The Cloud API channel goes by `messageType`. The other opens some wrappers, and not an associated child."""
        content = given["message"]
        if given["key"]["id"].startswith("wamid."):
            return self.media.get(content.get(given.get("messageType"), {}).get("id"))
        for wrapper in ("ephemeralMessage", "documentWithCaptionMessage", "viewOnceMessage", "viewOnceMessageV2"):
            content = content[wrapper]["message"] if wrapper in content else content
        return self.media.get(given["key"]["id"]) if content.keys() & {"imageMessage", "documentMessage"} else None

    def wrapped(self, wrapper, message):
        return message | {"messageType": wrapper, "message": {wrapper: {"message": message["message"]}}}

    def child(self, data, parent, association):
        """Association 1 is a photo of an album, and 10 a copy in HD."""
        child = self.wrapped("associatedChildMessage", self.photo(data))
        link = {"associationType": association, "parentMessageKey": parent["key"]}
        child["message"]["messageContextInfo"] = {"messageAssociation": link}
        return child

    def cloud_document(self, data, name):
        self.media[media_id := str(next(self._numbers))] = data
        digest = base64.b64encode(_sha256(data)).decode()
        content = {"id": media_id, "filename": name, "mime_type": "application/pdf", "sha256": digest}
        return self.message("documentMessage", content, id=f"wamid.{media_id}")

    def _holding(self, data, message):
        self.media[message["key"]["id"]] = data
        return message


@contextmanager
def whatsapp_of(office, simulator, **environment):
    """The channel as the daemon builds it, pointed at this simulator. Nothing runs by itself."""
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (simulator.environment() | environment).items():
            patch.setenv(name, value)
        channel = WhatsApp(office, *whatsapp_settings())
    with closing(channel):
        yield channel


def hand_in(office, simulator, *messages):
    """Store messages as the webhook would, for workers that run without `bozza serve`."""
    with whatsapp_of(office, simulator) as channel:
        channel.incoming.store(channel.provider.events(json.loads(json.dumps(simulator.webhook(*messages)))))


def _sha256(data):
    return hashlib.sha256(data).digest()
