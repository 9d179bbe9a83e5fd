"""A grant, and the whole of its verification. Nothing here reads a clock, a file or a database."""

import hashlib
from datetime import datetime, timedelta
from typing import Literal

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from webauthn import verify_authentication_response
from webauthn.helpers.exceptions import WebAuthnException

from bozza.approval.refusals import Refusal
from bozza.core.hashing import canonical_json
from bozza.core.model import Value

LIFETIME = timedelta(minutes=5)

Method = Literal["passkey", "passphrase"]

# What the passkey library raises for a wrong answer, and lets through for a malformed one.
BAD_ANSWER = (WebAuthnException, ValueError, TypeError, LookupError)


class Credential(Value):
    """A passkey works only on `host`. A passphrase and `salt` open `locked_key`. `label` tells devices apart."""

    id: str
    operator: str
    method: Method
    public_key: bytes
    host: str = ""
    salt: bytes = b""
    locked_key: bytes = b""
    label: str = ""


class Terms(Value):
    """What an operator signs in order to approve.

    `purpose` is the hash of the action: its kind, its snapshot's hash, the identity, and the words shown.
    """

    purpose: str
    operator: str
    origin: str
    expires_at: datetime
    nonce: str

    @property
    def asked_at(self) -> datetime:
        return self.expires_at - LIFETIME

    @property
    def challenge(self) -> bytes:
        signed = [self.purpose, self.operator, self.origin, self.expires_at, self.nonce]
        return hashlib.sha256(b"bozza/approval/1\0" + canonical_json(signed)).digest()


class Grant(Value):
    """An approval: its terms, and the operator's signature on them.

    `proof` is a passkey's assertion as JSON, or an Ed25519 signature in hexadecimal.
    """

    terms: Terms
    credential_id: str
    proof: str


def check_terms(terms: Terms, purpose: str, at: datetime) -> None:
    if terms.purpose != purpose:
        raise Refusal("wrong_action")
    if not terms.asked_at <= at < terms.expires_at:
        raise Refusal("approval_expired")


def check_proof(grant: Grant, credential: Credential, sign_count: int = 0) -> int:
    """Returns the authenticator's counter, which must have passed `sign_count` if it keeps one."""
    if (credential.id, credential.operator) != (grant.credential_id, grant.terms.operator):
        raise Refusal("approval_invalid")
    try:
        if credential.method == "passphrase":
            key = Ed25519PublicKey.from_public_bytes(credential.public_key)
            key.verify(bytes.fromhex(grant.proof), grant.terms.challenge)
            return 0
        return verify_authentication_response(
            credential=grant.proof,
            expected_challenge=grant.terms.challenge,
            expected_rp_id=credential.host,
            expected_origin=grant.terms.origin,
            credential_public_key=credential.public_key,
            credential_current_sign_count=sign_count,
            require_user_verification=True,
        ).new_sign_count
    except (InvalidSignature, *BAD_ANSWER):
        raise Refusal("approval_invalid") from None
