"""Bozza as a user gets it: built, installed outside the checkout, and run there without a network.

CI names this file to pytest; `make test` leaves it out.
"""

import json
import os
import re
import subprocess
import sys
import tarfile
import venv
from pathlib import Path
from zipfile import ZipFile

import httpx
import pytest

from tests.support.assistant import assistant_at
from tests.support.intake import until
from tests.support.programs import need
from tests.support.wheels import LIBRARIES, PROJECT, build, copy_of_project

# Every Python process of the installation loads this. The log shows an attempt even if its failure is swallowed.
OFFLINE = """
import pathlib, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    if host not in (None, "localhost", "127.0.0.1", "::1"):
        pathlib.Path(sys.prefix, "attempts").write_text(repr(host))
        raise OSError("there is no network")

sys.addaudithook(refuse)
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return build(PROJECT, tmp_path_factory.mktemp("dist"))


def git_url(folder):
    git = [need("git"), "-C", copy_of_project(folder), "-c", "user.name=check", "-c", "user.email=check@localhost"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "All"]):
        subprocess.run([*git, *command], check=True, capture_output=True)
    return f"git+{folder.as_uri()}"


@pytest.fixture(scope="module", params=["wheel", "git"])
def bozza(request, wheel, tmp_path_factory):
    """The installed command."""
    folder = tmp_path_factory.mktemp("installed")
    venv.create(prefix := folder / "environment", symlinks=True)
    (packages,) = prefix.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(f"{LIBRARIES}import offline\n", encoding="utf-8")
    (packages / "offline.py").write_text(OFFLINE, encoding="utf-8")
    python, source = prefix / "bin/python", wheel if request.param == "wheel" else git_url(folder / "repository")
    options = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed"]
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", *options, source], check=True)
    where = subprocess.check_output([python, "-c", "import bozza; print(bozza.__file__)"], text=True, cwd=folder)
    assert Path(where.strip()).is_relative_to(packages)
    # Only the event is raised: nothing is looked up.
    pretence = "import sys; sys.audit('socket.gethostbyname', 'elsewhere')"
    assert subprocess.run([python, "-c", pretence], capture_output=True).returncode == 1
    (prefix / "attempts").unlink()
    yield prefix / "bin/bozza"
    assert not (prefix / "attempts").exists(), (prefix / "attempts").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def prepared(bozza, tmp_path_factory):
    """The folder in which the main job ran on the sample, and what it printed."""
    folder = tmp_path_factory.mktemp("user")
    at = {"cwd": folder, "env": os.environ | {"BOZZA_HOME": str(folder / "home"), "BOZZA_TIMEOUT": "300"}}
    subprocess.run([bozza, "sample", "papers"], check=True, **at)
    return folder, json.loads(subprocess.check_output([bozza, "prepare", "papers", "--year", "2025", "--json"], **at))


def test_the_wheel_and_the_sdist_hold_every_file_of_the_package(wheel):
    source = PROJECT / "src"
    files = (path for path in source.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    expected = {path.relative_to(source).as_posix() for path in files}
    with ZipFile(wheel) as zipped, tarfile.open(next(wheel.parent.glob("*.tar.gz"))) as sdist:
        assert {name for name in zipped.namelist() if ".dist-info/" not in name} == expected
        assert {name.partition("/src/")[2] for name in sdist.getnames()} >= expected
        assert any(name.endswith("/licenses/LICENSE") for name in zipped.namelist())


def test_the_main_job_reads_a_photo_and_writes_the_report(prepared):
    folder, result = prepared
    (photo,) = (paper for paper in result["documents"] if paper["file"].endswith(".jpg"))
    assert (photo["kind"], photo["fields"]["total"]["value"]) == ("it.pharmacy_receipt", "32.40")
    # A gift of 100 comes off 28,500. The tax is 23% of 28,000 and 35% of the remaining 400.
    assert (result["lines"]["taxable_income"], result["lines"]["gross_tax"]) == (28400, 6580)
    assert "<html" in (folder / result["review"]["report"]).read_text(encoding="utf-8")


def test_the_desk_becomes_ready_and_serves_its_pages_and_their_files(bozza, prepared):
    at = {"cwd": prepared[0], "env": os.environ | {"BOZZA_HOME": str(prepared[0] / "home")}}
    with subprocess.Popen([bozza, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, **at) as server:
        try:
            address = re.search(r"http://[\w.]+:\d+", server.stdout.readline())[0]
            with httpx.Client(base_url=address, trust_env=False, follow_redirects=True, timeout=120) as browser:
                until(lambda: browser.get("/health/ready").status_code == 200)
                linked = set(re.findall(r'"(/static/[^"]+)"', browser.get("/").raise_for_status().text))
                assert {browser.get(link).status_code for link in linked} == {200}
        finally:
            server.terminate()


def test_the_mcp_server_finds_the_return_that_was_prepared(bozza, prepared):
    folder, result = prepared
    with assistant_at(folder / "home", command=[str(bozza)], cwd=folder) as assistant:
        assert assistant.call("get_review", review_id=result["review"]["id"])["sha256"] == result["review"]["sha256"]
        assert assistant.call("doctor")["checks"]
