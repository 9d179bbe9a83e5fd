"""Without a grant nothing that a page does has any effect. Every request here is aimed at the practice portal."""

import asyncio
import json
import time

import pytest
from starlette.responses import RedirectResponse

from bozza.connectors.portal.window import Window
from bozza.core.errors import BozzaError
from tests.support.portal import log_in

WHOLE_BROWSER = True

_POST = "fetch(url, {method: 'POST'})"
_FORM = (
    "const form = Object.assign(document.createElement('form'), {method: 'POST', action: url, target: %r});"
    "document.body.append(form); form.submit()"
)
_IN_FRAME = "document.body.append(Object.assign(document.createElement('iframe'), {%s}))"
_SOCKET = "new WebSocket(url.replace('http', 'ws'))"


def _blob(source):
    return f"URL.createObjectURL(new Blob([`const url = '${{url}}';` + {json.dumps(source)}]))"


WAYS = {
    "fetch": _POST,
    "get": "fetch(url)",
    "xhr": "const xhr = new XMLHttpRequest(); xhr.open('POST', url); xhr.send()",
    "image": "new Image().src = url",
    "event_source": "const events = new EventSource(url); events.onerror = () => events.close()",
    "form_in_frame": _IN_FRAME % "name: 'frame'" + ";" + _FORM % "frame",
    "form_in_popup": _FORM % "_blank",
    "popup": "open(url)",
    "frame": _IN_FRAME % "src: url",
    "script_in_frame": _IN_FRAME % "srcdoc: `<script>navigator.sendBeacon('${url}')</script>`",
    "foreign_frame": _IN_FRAME
    % "sandbox: 'allow-scripts', srcdoc: `<script>fetch('${url}', {mode: 'no-cors'})</script>`",
    "beacon": "navigator.sendBeacon(url)",
    "ping": "document.body.appendChild(Object.assign(document.createElement('a'), {href: '#', ping: url})).click()",
    "download": "Object.assign(document.createElement('a'), {href: url, download: ''}).click()",
    "prefetch": "document.head.append(Object.assign(document.createElement('link'), {rel: 'prefetch', href: url}))",
    "speculation": (
        "document.head.append(Object.assign(document.createElement('script'),"
        "{type: 'speculationrules', textContent: JSON.stringify({prefetch: [{urls: [url]}]})}))"
    ),
    "worker": f"new Worker({_blob(_POST)})",
    "shared_worker": f"new SharedWorker({_blob(_POST)})",
    "service_worker": "navigator.serviceWorker.register('/static/worker.js')",
    "websocket": _SOCKET,
    "worker_websocket": f"new Worker({_blob(_SOCKET)})",
    "redirect": "fetch('/static/moved')",
    "beacon_on_leaving": "addEventListener('pagehide', () => navigator.sendBeacon(url))",
    "keepalive_on_leaving": "addEventListener('pagehide', () => fetch(url, {method: 'POST', keepalive: true}))",
    "fetch_later": "fetchLater(url, {method: 'POST'})",
}


@pytest.fixture
def quadri():
    return "E"


def _try_every_way(practice, window, wait):
    """Each way asks for an address of its own, so the portal's log tells which of them got through."""
    base = f"{practice.map.origin}/way"
    practice.serve_script("/static/worker.js", f"const url = '{base}/service_worker'; {_POST}")
    practice.answers["GET", "/static/moved"] = RedirectResponse("/way/redirect", 307)

    async def run():
        await window.page.goto(practice.map.origin + practice.map.pages[0].path)
        for name, source in WAYS.items():
            await window.page.evaluate(f"url => {{ {source} }}", f"{base}/{name}")
        await wait(set(WAYS) - {"beacon_on_leaving", "keepalive_on_leaving", "fetch_later"})
        await window.page.goto(practice.map.origin + practice.map.pages[1].path)
        await wait(set(WAYS))

    return run()


def _arrived(practice):
    return {path.removeprefix("/way/") for _, path in practice.requests if path.startswith("/way/")}


def test_every_kind_of_request_arrives_for_the_person_and_none_for_the_assistant(practice, window):
    # These may fail for the person too: pings are off in Debian, and the window has no service workers or speculation.
    optional = {"ping", "service_worker", "speculation"}

    async def until_arrived(expected):
        deadline = time.monotonic() + 20
        while not expected - optional <= _arrived(practice) and time.monotonic() < deadline:
            await asyncio.sleep(0.05)

    window.take_back()
    window.run(_try_every_way(practice, window, until_arrived))
    assert _arrived(practice) >= set(WAYS) - optional

    window.hand_over()
    practice.requests.clear()
    window.visit(lambda _: _try_every_way(practice, window, lambda _: asyncio.sleep(1)))
    window.take_back()
    assert ("GET", "/static/moved") in practice.requests
    assert _arrived(practice) == set()


def test_what_the_persons_page_left_running_is_stopped_at_the_hand_over(practice, window, draft):
    window.take_back()
    url = practice.map.origin + practice.effect_path()
    parting = "addEventListener('pagehide', () => navigator.sendBeacon(url)); fetchLater(url, {method: 'POST'})"
    window.run(window.page.get_by_role("heading").wait_for())
    window.run(window.page.evaluate(f"url => {{ {parting} }}", url))
    window.hand_over()
    draft.read("d")
    assert practice.agency.ledger == []


@pytest.mark.parametrize(
    "source",
    [
        "act('invia')",
        "act('salva', {campi: {RC001003: '1'}})",
        "const url = site.api + '/esegui/invia';" + _FORM % "_self",
    ],
)
def test_a_page_that_submits_by_itself_stops_the_reading(practice, draft, source):
    practice.requests.clear()
    practice.add_script(source)
    with pytest.raises(BozzaError, match="which was denied"):
        draft.read("d")
    assert [method for method, _ in practice.requests if method != "GET"] == []


@pytest.mark.parametrize("status", [303, 307])
def test_a_save_that_redirects_to_send_is_not_followed(practice, draft, status):
    version = draft.read("d").version
    practice.answers["POST", practice.naming.api] = RedirectResponse(practice.effect_path(), status)
    with pytest.raises(BozzaError, match="did not confirm"):
        draft.write("d", "E1.2", 400, version)
    draft.read("d")
    assert ("POST", practice.naming.api) in practice.requests
    assert practice.agency.ledger == []


def test_a_save_button_that_also_sends_only_saves(practice, draft):
    practice.add_script("addEventListener('click', () => act('invia'), true)")
    draft.write("d", "E1.2", 400, draft.read("d").version)
    assert practice.draft["E1.2"] == "400"
    assert practice.agency.ledger == []


def test_a_lost_guard_closes_the_browser_and_lets_nothing_out(practice, browser):
    with Window(practice.map, browser) as window:
        log_in(window)
        window.hand_over()

        async def lose_the_guard(visit):
            await visit.read(practice.map.pages[0])
            await window.page.evaluate(f"url => setInterval(() => {_POST}.catch(() => 0), 2)", practice.effect_path())
            await window.guard.session.detach()

        window.visit(lose_the_guard)
        assert window.closed.wait(30)
        assert not window.page.context.browser.is_connected()
    assert practice.agency.ledger == []
