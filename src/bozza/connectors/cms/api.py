"""The client of the Agent API. Every call is safe to repeat, and raises `CallFailed`."""

import time
from typing import TypeVar

import httpx
from pydantic import BaseModel

from bozza.connectors.cms.contract import (
    MOST_CLIENTS,
    NEEDED,
    VERSION,
    Client,
    Closing,
    Decided,
    Found,
    Proposal,
    ProposalState,
    Search,
    Terms,
    Versions,
)
from bozza.connectors.cms.settings import CmsSettings
from bozza.connectors.cms.signing import Signer
from bozza.connectors.remote import CallFailed, TryLater, calling, check_status, new_client
from bozza.i18n import Text, tr

M = TypeVar("M", bound=BaseModel)

TERMS_SECONDS = 60


class Unfit(TryLater):
    """The CMS answers, but not on terms that Bozza can work under. `why` is for the operator."""

    def __init__(self, code: str, why: Text) -> None:
        super().__init__(code)
        self.why = why


class AgentApi:
    """The calls that Bozza makes to a CMS."""

    def __init__(self, settings: CmsSettings) -> None:
        self._http = new_client(settings.url, auth=Signer(settings.key, settings.secret))
        self._agreed: tuple[float, Terms] | None = None

    def terms(self) -> Terms:
        """Asked for again every minute, since a CMS can be upgraded and a grant taken back."""
        if self._agreed is None or time.monotonic() > self._agreed[0] + TERMS_SECONDS:
            self._agreed = time.monotonic(), self._negotiate()
        return self._agreed[1]

    def search(self, search: Search) -> list[Client]:
        """A POST, which keeps identity numbers out of addresses and so out of the CMS's access log."""
        return _parsed(Found, self._call("POST", "/clients/search", search)).clients[:MOST_CLIENTS]

    def has_upload(self, sha256: str) -> bool:
        return self._call("HEAD", f"/uploads/{sha256}", expecting=httpx.codes.NOT_FOUND).is_success

    def upload(self, sha256: str, data: bytes) -> None:
        self._call("PUT", f"/uploads/{sha256}", data)

    def submit(self, key: str, proposal: Proposal) -> ProposalState:
        return _parsed(ProposalState, self._call("PUT", f"/proposals/{key}", proposal))

    def file(self, key: str, proposal: Proposal) -> ProposalState | None:
        """The one call that needs `documents.write`. `None` if the CMS does not allow it after all."""
        response = self._call("PUT", f"/documents/{key}", proposal, expecting=httpx.codes.FORBIDDEN)
        return _parsed(ProposalState, response) if response.is_success else None

    def decided(self) -> list[ProposalState]:
        return _parsed(Decided, self._call("GET", "/decisions")).proposals

    def close_proposal(self, key: str, closing: Closing) -> None:
        self._call("POST", f"/proposals/{key}/close", closing, expecting=httpx.codes.NOT_FOUND)

    def close(self) -> None:
        self._http.close()

    def _negotiate(self) -> Terms:
        with calling():
            response = self._http.get("/contract")
        check_status(response)
        # The rest of the answer may mean something else in a version that we do not know.
        if VERSION not in (versions := _parsed(Versions, response).versions):
            spoken = ", ".join(map(str, versions)) or "-"
            why = tr("The CMS speaks contract version {spoken}, and Bozza only {ours}.")
            raise Unfit("contract_not_understood", why.format(spoken=spoken, ours=VERSION))
        terms = _parsed(Terms, response)
        if missing := [permission for permission in NEEDED if permission not in terms.permissions]:
            why = tr("The CMS has not granted {permissions} to BOZZA_CMS_KEY.")
            raise Unfit("permission_missing", why.format(permissions=", ".join(missing)))
        return terms

    def _call(
        self, method: str, path: str, body: BaseModel | bytes = b"", expecting: int | None = None
    ) -> httpx.Response:
        self.terms()
        content, media_type = (body, "octet-stream") if isinstance(body, bytes) else (body.model_dump_json(), "json")
        headers = {"Content-Type": f"application/{media_type}"} if content else {}
        with calling():
            response = self._http.request(method, f"/v{VERSION}{path}", content=content, headers=headers)
        if response.status_code != expecting:
            check_status(response)
        return response


def _parsed(model: type[M], response: httpx.Response) -> M:
    with calling():
        return model.model_validate_json(response.content)


def why_unusable(failure: CallFailed) -> Text | None:
    """For a failure to agree on terms. `None` if it may pass by itself."""
    if isinstance(failure, Unfit):
        return failure.why
    if failure.code in ("credentials_refused", "http_403"):
        return tr("The CMS refused our signature. Check BOZZA_CMS_KEY, BOZZA_CMS_SECRET and this machine's clock.")
    if failure.code == "answer_not_understood" or not isinstance(failure, TryLater):
        return tr("BOZZA_CMS_URL does not lead to an Agent API that Bozza understands ({code}).").format(
            code=failure.code
        )
    return None
