import mimetypes

import httpx

from tests.support.desk import running_desk
from tests.support.programs import PLAIN


def test_scripts_are_served_as_scripts_whatever_the_windows_registry_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with running_desk(tmp_path / "home") as desk:
        answer = httpx.get(f"{desk.url}/static/upload.js", **PLAIN)
    assert answer.headers["content-type"].startswith("text/javascript")
