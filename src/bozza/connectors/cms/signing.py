"""Every request to the CMS is signed. The secret itself never travels."""

import hmac
import secrets
import time
from collections.abc import Generator

import httpx


def signature(secret: str, timestamp: str, nonce: str, method: str, target: str, body: bytes) -> str:
    """`target` is as on the wire, still percent-encoded. The body is never decoded: it need not be text."""
    head = "\n".join((timestamp, nonce, method.upper(), target.partition("?")[0], ""))
    return hmac.digest(secret.encode(), head.encode() + body, "sha256").hex()


class Signer(httpx.Auth):
    """Adds the signature headers to each request."""

    requires_request_body = True

    def __init__(self, key: str, secret: str) -> None:
        self._key = key
        self._secret = secret

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        timestamp, nonce = str(int(time.time())), secrets.token_hex(16)
        target = request.url.raw_path.decode()
        request.headers.update(
            {
                "X-Agent-Key": self._key,
                "X-Agent-Timestamp": timestamp,
                "X-Agent-Nonce": nonce,
                "X-Agent-Signature": signature(self._secret, timestamp, nonce, request.method, target, request.content),
            }
        )
        yield request
