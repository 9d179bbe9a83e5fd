"""Write contrib/cms/openapi.json from the bodies that Bozza sends and parses.

Usage: python -m scripts.cms_contract
"""

import json
from pathlib import Path

from pydantic.json_schema import models_json_schema

from bozza.connectors.cms import contract
from bozza.connectors.cms.contract import Closing, Decided, Decision, Found, Proposal, ProposalState, Search, Terms

PATH = Path(__file__).parents[1] / "contrib" / "cms" / "openapi.json"

ABOUT = """\
What a CMS offers so that Bozza can use it as its approval queue. Bozza makes every call, and may repeat any.

Each request is signed: `X-Agent-Signature` is the lower-case hex HMAC-SHA256, keyed with the secret's UTF-8 bytes, \
of five parts joined by `\\n`: the timestamp, the nonce, the method in capitals, the whole path as on the wire \
without its query, and the raw body bytes (none, for GET and HEAD). Refuse a timestamp more than 300 seconds from \
your clock, and a nonce that you have accepted in the last 600.

Within a version, either side may add keys and must ignore those it does not know."""

HEADERS = {
    "Key": "Which agent this is.",
    "Timestamp": "Unix time in whole seconds.",
    "Nonce": "32 hex digits, new for each request.",
    "Signature": "See the description of the API.",
}
PARAMETERS = {
    "sha256": ("^[0-9a-f]{64}$", "The hash of the file's bytes."),
    "key": ("^[0-9a-f]{32}$", "The idempotency key. It is in the path so that it is signed."),
}
SUBMIT = "proposals.submit"
NO_UPLOAD = {"422": "The original has not been uploaded."}


def reference(model):
    return {"$ref": f"#/components/schemas/{model.__name__}"}


def content(model):
    if model is bytes:
        return {"content": {"application/octet-stream": {}}}
    return {"content": {"application/json": {"schema": reference(model)}}} if model else {}


def operation(name, permission, description, takes=None, gives=None, refusals=None):
    refusals = {"401": "The signature, timestamp or nonce is refused."} | (refusals or {})
    refusals |= {"429": "Too many requests. `Retry-After` may give the seconds to wait."}
    if permission:
        description += f" Needs `{permission}`."
        refusals = {"403": f"This key does not hold `{permission}`."} | refusals
    responses = {status: {"description": why} for status, why in sorted(refusals.items())}
    return {
        "operationId": name,
        "description": description,
        **({"requestBody": {"required": True, **content(takes)}} if takes else {}),
        "responses": {"200": {"description": "Done.", **content(gives)}, **responses},
    }


def paths():
    return {
        "/contract": {
            "get": operation("getContract", None, "Asked at start-up and then once a minute.", gives=Terms),
        },
        "/v1/clients/search": {
            "post": operation("searchClients", "clients.read", "Whose paper could this be?", Search, Found),
        },
        "/v1/uploads/{sha256}": {
            "head": operation("findUpload", SUBMIT, "Is this original here already?", refusals={"404": "It is not."}),
            "put": operation(
                "upload",
                SUBMIT,
                "Keep an original, which is untrusted, apart from the clients' records.",
                bytes,
                refusals={"413": "It is too large.", "422": "The bytes have another hash."},
            ),
        },
        "/v1/proposals/{key}": {
            "put": operation(
                "submitProposal",
                SUBMIT,
                "Ask a person to file a paper. A known key stores nothing, and gets that proposal as it stands.",
                Proposal,
                ProposalState,
                NO_UPLOAD,
            ),
        },
        "/v1/documents/{key}": {
            "put": operation(
                "fileDocument",
                contract.WRITE,
                "As `submitProposal`, and with the same keys, but accepted at once with a null `reviewer`.",
                Proposal,
                ProposalState,
                NO_UPLOAD | {"403": "Not granted for this kind or client. Bozza submits a proposal instead."},
            ),
        },
        "/v1/decisions": {
            "get": operation("listDecisions", SUBMIT, "Polled. List a decision until it is closed.", gives=Decided),
        },
        "/v1/proposals/{key}/close": {
            "post": operation(
                "closeProposal",
                SUBMIT,
                "End a proposal, decided or not. The first closing stands. File an accepted paper on `applied`.",
                Closing,
                refusals={"404": "No proposal has this key, which Bozza takes as closed."},
            ),
        },
    }


def document():
    models = [(model, "validation") for model in (Terms, Search, Found, Proposal, Decision, Decided, Closing)]
    schemas = models_json_schema(models, ref_template="#/components/schemas/{model}")[1]["$defs"]
    schemas["ProposalState"]["properties"]["decision"]["anyOf"][0] = reference(Decision)
    # Their docstrings are about Bozza's insides.
    schemas["Text"]["description"] = "In Italian and in English."
    schemas["Problem"]["description"] = "A stable code, and a message for people."
    routes = paths()
    for path, item in routes.items():
        for name, (pattern, about) in PARAMETERS.items():
            if f"{{{name}}}" in path:
                schema = {"type": "string", "pattern": pattern}
                item["parameters"] = [
                    {"name": name, "in": "path", "required": True, "description": about, "schema": schema}
                ]
    schemes = {
        name: {"type": "apiKey", "in": "header", "name": f"X-Agent-{name}", "description": about}
        for name, about in HEADERS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Bozza Agent API", "version": str(contract.VERSION), "description": ABOUT},
        "security": [{name: [] for name in HEADERS}],
        "paths": routes,
        "components": {"securitySchemes": schemes, "schemas": schemas},
    }


if __name__ == "__main__":
    PATH.write_text(json.dumps(document(), indent=2) + "\n", encoding="utf-8")
