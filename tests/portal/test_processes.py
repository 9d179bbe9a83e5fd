"""The real `bozza portal` commands, and what is left when they are killed. Only processes started here are."""

import os
import re
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from starlette.responses import RedirectResponse

from bozza.connectors.portal.dispatch import dispatch
from bozza.demo.portal.agency import USER
from bozza.demo.portal.identity import COOKIE
from tests.support.programs import BOZZA, PLAIN, free_port, json_lines, run_bozza
from tests.support.refusals import refused

WHOLE_BROWSER = True


@contextmanager
def command(*arguments, **env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    environment = os.environ | {name: str(value) for name, value in env.items()}
    with subprocess.Popen([*BOZZA, "portal", *arguments], env=environment, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def read_until(process, words):
    said = []
    for line in process.stdout:
        if words in line:
            return line
        said.append(line)
    return pytest.fail(f"The command ended, saying: {''.join(said)}")


@contextmanager
def handed_over(practice, workspace, browser):
    """Nothing can type into another process's window, so here the identity provider admits whoever comes."""
    admitted = RedirectResponse("/")
    admitted.set_cookie(COOKIE, practice.agency.log_in(USER))
    practice.answers["GET", "/idp/login"] = RedirectResponse(f"{practice.map.origin}/admit")
    practice.answers["GET", "/admit"] = admitted
    env = {"BOZZA_HOME": workspace.home, "BOZZA_BROWSER": browser, "BOZZA_PRACTICE_PORT": practice.port}
    with command("open", "--practice", **env) as process:
        read_until(process, "YOU ARE DRIVING")
        wait_until(lambda: ("GET", f"{practice.naming.api}/quadro/B") in practice.requests)
        assert workspace.portal.session().state == "person_driving"
        print(file=process.stdin, flush=True)
        assert "************205A" in read_until(process, "Logged in")
        yield process


def browser_and_driver(browser):
    return map(int, Path(f"{browser}.pids").read_text("utf-8").split())


def has_ended(pid):
    return subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout[:1] in (b"", b"Z")


@pytest.mark.parametrize("victim", ["bozza", "playwright"])
def test_a_killed_guard_takes_the_browser_along_and_lets_nothing_out(practice, workspace, browser, victim):
    with handed_over(practice, workspace, browser) as process:
        send = f"navigator.sendBeacon('{practice.effect_path()}')"
        practice.add_script(f"setInterval(() => {send}, 20); addEventListener('pagehide', () => {send})")
        assert workspace.portal.session().state == "assistant_driving"
        chromium, driver = browser_and_driver(browser)
        started_as = subprocess.check_output(["ps", "-ww", "-o", "args=", "-p", str(chromium)], text=True)
        assert re.findall(r"--remote-debugging-\w+", started_as) == ["--remote-debugging-pipe"]
        os.kill(process.pid if victim == "bozza" else driver, signal.SIGKILL)
        wait_until(lambda: has_ended(chromium))
        if victim == "playwright":
            assert process.wait(60) == 0
            assert process.stdout.read() == "The window is closed.\n"
        process.wait()
    assert workspace.portal.session().state == "closed"
    assert practice.agency.ledger == []


def test_a_crash_between_intent_and_outcome_sends_nothing_twice(practice, workspace, browser, window):
    practice.requests.clear()
    workspace.verify(practice.map)
    with handed_over(practice, workspace, browser) as process:
        checked = run_bozza("portal", "check", "--json", BOZZA_HOME=workspace.home)
        assert (checked.returncode, [line["error"] for line in json_lines(checked.stdout)]) == (0, [None] * 6)
        action = workspace.propose()
        grant = workspace.approve(action)
        practice.agency.on_effect = lambda effect: (process.kill(), process.wait())
        with refused("portal_closed"):
            dispatch(workspace.home, grant)
    assert workspace.actions.get(action.id).status == "uncertain"
    with workspace.joined_to(window):
        with refused("approval_used"):
            dispatch(workspace.home, grant)
        with refused("action_uncertain"):
            workspace.approve(workspace.propose())
    assert len(practice.agency.ledger) == 1


def test_the_practice_command_serves_a_portal_that_wants_a_login():
    port = free_port()
    with command("practice", BOZZA_PRACTICE_PORT=port) as process:
        read_until(process, "--practice")
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", **PLAIN) as client:
            assert "SPID di prova" in client.get("/", follow_redirects=True).text
            assert client.post("/PrecomWeb/api/dichiarazione", json={"azione": "invia"}).status_code == 401


def test_a_missing_browser_is_explained(tmp_path):
    result = run_bozza("portal", "open", "--practice", BOZZA_BROWSER=tmp_path / "none")
    assert result.returncode == 2
    assert "set BOZZA_BROWSER" in result.stderr
