"""The commands in the manual are run, page by page, in a folder that holds the files they name."""

import os
import shutil
import subprocess
import time
from importlib.util import find_spec

import httpx
import pytest

from bozza.demo.specimens.dossier import sample_dossier
from tests.manual.pages import PAGES, ROOT, bozza_lines, lines_in
from tests.support.identity import cnic_photo
from tests.support.interface import commands
from tests.support.pki import shared_pki
from tests.support.programs import BOZZA, PLAIN, free_port, run_bozza
from tests.support.signed import cades, pades, plain_pdf

# These need the network, a screen, a person or a signed release. Here they are parsed; their own tests run them.
ONLY_PARSED = (
    *(
        "update",
        "portal open",
        "enrol",
        "operators invite",
        "operators confirm",
        "erase",
        "restore",
        "release",
        "worker",
    ),
    *("backup --show-phrase", "check --remove-orphans", "key recover"),
)
SERVERS = {"serve": "/health/live", "portal practice": "/"}


def each_page(test):
    return pytest.mark.parametrize("page", [page for page in PAGES if bozza_lines(page)], ids=lambda p: p.name)(test)


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder, pki, papers = tmp_path_factory.mktemp("manual"), shared_pki(), sample_dossier(photos=False)
    files = {f"papers/{name}": data for name, data in papers.items()} | {
        "cu.pdf": papers["cu-2026.pdf"],
        "cnic.jpg": cnic_photo(),
        "statement.pdf": plain_pdf(),
        "contratto.pdf": pades(plain_pdf(), pki.good),
        "fatture/1.p7m": cades(b"100", pki.good),
        "acta.pdf": b"100",
        "acta.sig": cades(b"100", pki.good, detached=True),
    }
    for name, data in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
    shutil.make_archive(folder / "papers", "zip", folder / "papers")
    (folder / "FOLDER").mkdir()
    assert run_bozza("init", BOZZA_HOME=folder / "home").returncode == 0
    return folder


@each_page
def test_every_command_and_flag_exists(page):
    for line in bozza_lines(page):
        typed = " ".join(["bozza", *line.words, ""])
        [(name, command)] = [each for each in commands() if typed.startswith(f"{each[0]} ")]
        parser = command.make_parser(command.make_context(name, [], resilient_parsing=True))
        parser.ctx.resilient_parsing = False
        given, left_over, _ = parser.parse_args(line.words[name.count(" ") :])
        assert left_over == []
        assert [each.name for each in command.params if each.required and not given.get(each.name)] == []


@each_page
def test_the_commands_run(page, prepared, tmp_path):
    folder = shutil.copytree(prepared, tmp_path / "user")
    env = shared_pki().environment(folder) | {"BOZZA_HOME": folder / "home", "BOZZA_MAX_WORKERS": 1}
    for line in bozza_lines(page):
        typed = " ".join(line.words)
        if typed.startswith(ONLY_PARSED) or "BOZZA_CMS_URL" in line.environment:
            continue
        if typed.startswith(tuple(SERVERS)):
            watched = {"BOZZA_WATCH_FOLDER": folder / "FOLDER"} if "BOZZA_WATCH_FOLDER" in line.environment else {}
            assert_serves(line.words, env | line.environment | watched)
        else:
            done = run_bozza(*line.words, cwd=folder, **env | line.environment)
            assert done.returncode == 0, f"bozza {typed}\n{done.stdout}{done.stderr}"


def assert_serves(words, env):
    port, path = free_port(), next(path for name, path in SERVERS.items() if " ".join(words).startswith(name))
    environment = os.environ | {name: str(value) for name, value in (env | {"BOZZA_PRACTICE_PORT": port}).items()}
    with subprocess.Popen(
        [*BOZZA, *words, *(["--port", str(port)] * (words[0] == "serve"))], env=environment
    ) as server:
        try:
            while True:
                assert server.poll() is None, words
                try:
                    assert not httpx.get(f"http://127.0.0.1:{port}{path}", timeout=60, **PLAIN).is_error
                    return
                except httpx.ConnectError:
                    time.sleep(0.1)
        finally:
            server.terminate()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_targets_modules_and_scripts_that_it_names_exist(page):
    makefile = (ROOT / "Makefile").read_text("utf-8")
    for words in (line.words for line in lines_in(page)):
        if words[0] == "make":
            assert f"\n{words[1]}:" in makefile
        if words[0].endswith("python") and words[1] == "-m":
            assert find_spec(words[2])
        for word in words:
            if word.startswith(("contrib/", "packaging/", "tests/")):
                assert (ROOT / word).exists()
