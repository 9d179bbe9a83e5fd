"""The local socket, and the client that the assistant's process uses."""

import json
import os
import stat
import subprocess
import sys

import pytest

from bozza.connectors.portal.client import PortalClient
from bozza.connectors.portal.link import call, offering, only_window
from bozza.core.errors import BozzaError, UsageError
from bozza.drafts.provider import WriteRefused
from bozza.i18n import Text


def test_without_a_window_the_session_is_closed_and_a_write_is_certainly_refused(tmp_path):
    client = PortalClient(tmp_path)
    assert client.session().state == "closed"
    with pytest.raises(WriteRefused, match="bozza portal open"):
        client.write("d", "E1.2", 1, 0)


@pytest.mark.parametrize(
    ("failure", "code", "refused"),
    [
        (WriteRefused("version_conflict", Text.verbatim("No.")), "version_conflict", True),
        (BozzaError("portal_unavailable", Text.verbatim("Perhaps.")), "portal_unavailable", False),
        (ValueError("MARIO ROSSI"), "portal_failed", False),
    ],
)
def test_only_the_windows_own_refusal_means_that_nothing_was_written(tmp_path, caplog, failure, code, refused):
    def write(**_):
        raise failure

    told = []
    with offering(tmp_path, {"write": write}, told.append), pytest.raises(BozzaError) as caught:
        PortalClient(tmp_path).write("d", "E1.2", 1, 0)
    assert (caught.value.code, isinstance(caught.value, WriteRefused)) == (code, refused)
    assert [error.code for error in told] == [code]
    assert "ROSSI" not in caught.value.message + caplog.text


@pytest.mark.skipif(os.name == "nt", reason="POSIX permissions")
def test_only_the_owner_with_the_key_is_answered(tmp_path):
    card = tmp_path / "portal" / "window"
    with offering(tmp_path, {"session": lambda: "here"}, print):
        assert call(tmp_path, "session") == "here"
        content = json.loads(card.read_bytes())
        assert stat.S_IMODE(card.stat().st_mode) == 0o600
        assert stat.S_IMODE((card.parent / content["address"]).parent.stat().st_mode) == 0o700
        card.write_text(json.dumps(content | {"key": "stale"}), "utf-8")
        with pytest.raises(WriteRefused):
            call(tmp_path, "session")
    assert not card.exists()


def test_a_workspace_has_one_window(tmp_path):
    with only_window(tmp_path), pytest.raises(UsageError, match="Close it first"), only_window(tmp_path):
        pass


def test_the_client_loads_no_browser_and_nothing_that_sends():
    program = "import sys, bozza.connectors.portal.client; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    assert not [name for name in loaded if name.startswith(("playwright", "bozza.approval"))]
    assert {name.rpartition(".")[2] for name in loaded if name.startswith("bozza.connectors.portal.")} == {
        "client",
        "link",
    }
