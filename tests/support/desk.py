"""A running desk, with an operator signed in over HTTP or in Chromium."""

import threading
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from functools import cached_property

import httpx
import lxml.html
import uvicorn
from axe_playwright_python.sync_playwright import Axe

from bozza.core.hashing import new_id
from bozza.desk.app import create_app
from bozza.desk.desk import Desk
from bozza.desk.server import listen
from bozza.settings import Settings
from bozza.store.columns import now
from bozza.store.tables.operators import OperatorRow, SignInRow
from tests.support.office import office_at, warm_reader
from tests.support.programs import PLAIN

PASSWORD = "a long enough password"


class Visitor(httpx.Client):
    """Like a browser, it follows redirects, sends its origin, and submits a page's forms as they stand."""

    def __init__(self, url, language="en"):
        headers = {"origin": url, "accept-language": language}
        super().__init__(base_url=url, headers=headers, follow_redirects=True, timeout=120, **PLAIN)

    @cached_property
    def csrf(self):
        return html(self.get("/clients/new")).xpath("//input[@name='csrf']/@value")[0]

    def send_form(self, path, files=None, **data):
        """A POST with the form token and nothing else but `data`."""
        return self.post(path, data={"csrf": self.csrf, **data}, files=files)

    def submit(self, page, action, files=None, **changes):
        """Send the form of `page` whose action, or one of whose buttons' actions, ends with `action`."""
        for form in html(page).forms:
            outside = form.xpath("//button[@form=$id]/@formaction", id=form.get("id", ""))
            for address in (form.get("action", ""), *form.xpath(".//@formaction"), *outside):
                if address.partition("?")[0].endswith(action):
                    data = {}
                    for name, value in form.form_values():
                        data.setdefault(name, []).append(value)
                    return self.post(address, data=data | changes, files=files)
        raise AssertionError(f"No form for {action} in: {text(page)}")


class RunningDesk:
    """No worker runs behind it: `tests.support.office.work_off(desk.office)` does the queued work."""

    def __init__(self, app, url, stack):
        self.app, self.desk, self.office, self.url, self._stack = app, app.state.desk, app.state.desk.office, url, stack
        self._tokens = {}

    def stranger(self, language="en"):
        return self._stack.enter_context(Visitor(self.url, language))

    def client(self, operator="anna", language="en"):
        client = self.stranger(language)
        client.cookies.set(self.desk.cookie, self._token(operator))
        return client

    @contextmanager
    def page(self, browser, operator="anna", **options):
        """Fails on a script error or a breach of the content security policy. `operator=None` is signed out."""
        faults = []
        with browser.new_context(**{"base_url": self.url, "locale": "en-GB", **options}) as context:
            if operator:
                context.add_cookies([{"name": self.desk.cookie, "value": self._token(operator), "url": self.url}])
            context.set_default_timeout(60_000)
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
            yield page
        assert not faults, faults

    def give_password(self, name):
        self.desk.operators.join(self.desk.operators.invite(name, "test"), name, PASSWORD)

    def _token(self, name):
        """Without a password, since stretching one would be most of a test's time."""
        if name not in self._tokens:
            token = self._tokens[name] = new_id("token")
            digest, until = self.office.store.keys.digest("desk", token), now() + timedelta(hours=1)
            with self.office.store.writing() as session:
                session.merge(OperatorRow(name=name, salt=b"", password="none"))
                session.flush()
                session.add(SignInRow(id=new_id("si"), digest=digest, operator=name, expires_at=until))
        return self._tokens[name]


@contextmanager
def running_desk(home, **settings):
    with ExitStack() as stack:
        office = stack.enter_context(office_at(home, **settings))
        desk = Desk(
            office, Settings(home=home, **settings), warm_reader(), listeners=[office.memory.remember], year=2025
        )
        listener = stack.enter_context(listen("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(app := create_app(desk), log_config=None, timeout_graceful_shutdown=5))
        thread = threading.Thread(target=server.run, args=([listener],))
        url = f"http://localhost:{listener.getsockname()[1]}"
        thread.start()
        stack.callback(thread.join)
        stack.callback(setattr, server, "should_exit", True)
        yield RunningDesk(app, url, stack)


def html(response):
    return lxml.html.fromstring(response.text)


def text(response):
    """What the main part of a page says, on one line."""
    return " ".join(" ".join(html(response).xpath("//main//text()")).split())


def assert_accessible(page):
    """axe finds nothing serious, and the page is no wider than the window."""
    # The package's own `run` would carry every rule that passed out of the browser too.
    page.evaluate(Axe().axe_script)
    violations = page.evaluate("axe.run({resultTypes: ['violations']}).then((results) => results.violations)")
    serious = [each for each in violations if each["impact"] in ("serious", "critical")]
    assert not [(each["id"], node["html"]) for each in serious for node in each["nodes"]], page.url
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
