"""Signatures, terms and the published contract, against real PHP."""

import hashlib
import json
import secrets
import subprocess
import time
from contextlib import closing

import httpx
import pytest

from bozza.connectors.cms import api as api_module
from bozza.connectors.cms.api import AgentApi
from bozza.connectors.cms.contract import Search
from bozza.connectors.cms.queue import CmsQueue
from bozza.connectors.cms.signing import Signer, signature
from bozza.connectors.remote import CallFailed, new_client
from bozza.core.errors import UsageError
from scripts import cms_contract
from tests.support.cms import BASE_PATH, CONTRIB, KEY, SECRET
from tests.support.programs import need

NOT_UTF8 = bytes(range(256)) + b"\xff\xfe\r\n\x00\xc3\n"
URDU = "محمد علی Niccolò"


@pytest.fixture
def api(cms):
    with closing(AgentApi(cms.settings())) as api:
        yield api


def signed(path="/contract", method="GET", body=b"", age=0, secret=SECRET):
    timestamp, nonce = str(int(time.time() - age)), secrets.token_hex(16)
    proof = signature(secret, timestamp, nonce, method, BASE_PATH + path, body)
    return {"X-Agent-Key": KEY, "X-Agent-Timestamp": timestamp, "X-Agent-Nonce": nonce, "X-Agent-Signature": proof}


def ask(cms, headers, path="/contract", method="GET", body=b""):
    response = httpx.request(method, cms.url + path, headers=headers, content=body, trust_env=False, timeout=60)
    return response.status_code, response.json().get("code")


@pytest.mark.parametrize("body", [b"", NOT_UTF8, URDU.encode()], ids=["empty", "not UTF-8", "not ASCII"])
def test_php_computes_the_same_signature_from_the_written_rule(body):
    rule = 'echo hash_hmac("sha256", "1767225600\\nabc\\nPUT\\n/a%20b/c\\n" . stream_get_contents(STDIN), $argv[1]);'
    theirs = subprocess.run([need("php"), "-r", rule, "--", SECRET], input=body, capture_output=True, check=True)
    assert signature(SECRET, "1767225600", "abc", "put", "/a%20b/c?page=2", body) == theirs.stdout.decode()


def test_the_example_in_the_manual_is_right():
    expected = signature("secret", "1767225600", "0" * 32, "POST", "/v1/clients/search", '{"name":"Niccolò"}'.encode())
    assert expected in (CONTRIB.parents[1] / "docs" / "operations" / "cms.md").read_text(encoding="utf-8")


def test_bytes_and_text_arrive_unchanged(cms, api):
    sha256 = hashlib.sha256(NOT_UTF8).hexdigest()
    assert not api.has_upload(sha256)
    api.upload(sha256, NOT_UTF8)
    assert api.has_upload(sha256)
    assert cms.uploads() == [NOT_UTF8]
    cms.add_client(41, URDU)
    assert [(each.id, each.name) for each in api.search(Search(identifiers=[], contacts=[], name=URDU))] == [
        ("41", URDU)
    ]


def test_an_upload_must_have_its_hash(cms, api):
    with pytest.raises(CallFailed, match="http_422"):
        api.upload("0" * 64, b"other")
    assert cms.uploads() == []


def test_the_query_is_not_signed(cms):
    with new_client(cms.url, auth=Signer(KEY, SECRET)) as client:
        assert client.get("/contract?page=2").status_code == 200


def test_a_nonce_works_once(cms):
    headers = signed()
    assert ask(cms, headers) == (200, None)
    assert ask(cms, headers) == (401, "nonce_used")


@pytest.mark.parametrize(
    ("age", "code"), [(200, None), (-200, None), (400, "stale_timestamp"), (-400, "stale_timestamp")]
)
def test_the_replay_window(cms, age, code):
    assert ask(cms, signed(age=age))[1] == code


def test_each_signed_part_counts(cms):
    request = {"path": "/v1/clients/search", "method": "POST", "body": b"{}"}
    headers, refused = signed(**request), (401, "bad_signature")
    for change in ({"path": "/v1/decisions"}, {"method": "PUT"}, {"body": b"{ }"}):
        assert ask(cms, headers, **request | change) == refused
    later = str(int(headers["X-Agent-Timestamp"]) + 1)
    for change in ({"X-Agent-Nonce": "0" * 32}, {"X-Agent-Timestamp": later}, {"X-Agent-Key": "other"}):
        assert ask(cms, headers | change, **request) == refused
    assert ask(cms, signed(**request, secret="other"), **request) == refused
    assert ask(cms, {}, **request) == refused
    assert ask(cms, headers, **request) == (200, None)


def test_documents_write_is_not_held_by_default(cms, api):
    assert api.terms().permissions == ["clients.read", "proposals.submit"]
    request = {"path": f"/v1/documents/{'0' * 32}", "method": "PUT", "body": b"{}"}
    assert ask(cms, signed(**request), **request) == (403, "not_permitted")


@pytest.mark.parametrize(
    ("terms", "settings", "named"),
    [
        ({"versions": [2, 3], "permissions": "another shape"}, {}, "version 2, 3, and Bozza only 1"),
        ({"versions": ["next"]}, {}, "BOZZA_CMS_URL"),
        ({"permissions": ["proposals.submit"]}, {}, "has not granted clients.read"),
        ({}, {"secret": "mistyped"}, "BOZZA_CMS_SECRET"),
    ],
)
def test_start_up_names_what_is_wrong_with_the_cms(office, cms, terms, settings, named):
    cms.offer_terms(**terms)
    with closing(CmsQueue(office, cms.settings(**settings), None)) as queue, pytest.raises(UsageError, match=named):
        queue.check()


def test_a_newer_cms_that_still_speaks_ours_is_used_until_it_stops(cms, api, monkeypatch):
    monkeypatch.setattr(api_module, "TERMS_SECONDS", -1)
    cms.offer_terms(versions=[1, 2], something_new=True)
    assert api.decided() == []
    cms.offer_terms(versions=[2])
    with pytest.raises(CallFailed, match="contract_not_understood"):
        api.upload(hashlib.sha256(b"paper").hexdigest(), b"paper")
    assert cms.uploads() == []


def test_the_published_contract_is_current():
    assert json.loads(cms_contract.PATH.read_bytes()) == cms_contract.document(), "Run: python -m scripts.cms_contract"


def test_the_reference_server_has_every_published_operation(cms):
    for template, item in cms_contract.paths().items():
        path = template.format(key="0" * 32, sha256="0" * 64)
        for method in item.keys() - {"parameters"}:
            with new_client(cms.url, auth=Signer(KEY, SECRET)) as client:
                status = client.request(
                    method, path, content=b"{}" if "requestBody" in item[method] else b""
                ).status_code
            assert str(status) in item[method]["responses"], (method, template)
