"""The bodies of the Agent API. `python -m scripts.cms_contract` publishes them, descriptions included."""

from enum import StrEnum
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from bozza.core.model import PublicProblem
from bozza.i18n import Text
from bozza.store.values import Rejection, Step

VERSION = 1
NEEDED = ("clients.read", "proposals.submit")
WRITE = "documents.write"
MOST_CLIENTS = 20


class Body(BaseModel):
    # Either side may add keys within a version. A CMS's ids are often numbers.
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, use_attribute_docstrings=True)


class Versions(Body):
    versions: list[int]
    """The contract versions that the CMS speaks."""


class Terms(Versions):
    permissions: list[str]
    """What this key may do: `clients.read`, `proposals.submit`, and `documents.write` if granted."""
    write_kinds: list[str] = []
    """The kinds of paper for which `documents.write` is granted."""


class Search(Body):
    """Match a client on any one of these."""

    identifiers: list[str]
    """Tax codes, CNICs, IBANs and the like, in capitals and without separators."""
    contacts: list[str]
    """Phone numbers with `+` and country code, or a provider's id for a sender who hides theirs."""
    name: str | None


class Client(Body):
    id: str = Field(min_length=1)
    name: str
    tax_code: str | None = None
    identifiers: list[str] = []
    contacts: list[str] = []


class Found(Body):
    clients: list[Client]
    """Best first. Bozza looks at the first 20."""


class Original(Body):
    """The uploaded file, which may hold other papers too."""

    sha256: str
    name: str
    """As its sender named it. Untrusted."""
    member: str | None
    """The paper's name inside an archive, envelope or e-mail."""
    pages: list[int]


class ReadValue(Body):
    value: str
    """Money with two decimals, ISO dates, identifiers without separators."""
    sure: bool
    """If false, a person must compare it with the original."""


class Candidate(Body):
    client_id: str
    score: float
    reasons: list[str]


class TrackRecord(Body):
    """How people have decided this kind of paper so far."""

    decided: int
    right: int
    """Accepted exactly as proposed."""
    at_least: float
    """The lower end of the 95% interval of `right / decided`."""
    earned: bool
    """Whether Bozza would use `documents.write` for this kind."""


class Proposal(Body):
    original: Original
    channel: str
    sender: str | None
    messages: list[str] = []
    """The file's caption, and what its sender wrote around that time. Untrusted. Show them to the reviewer."""
    kind: str
    label: Text
    fields: dict[str, ReadValue]
    items: list[dict[str, ReadValue]]
    warnings: list[str]
    error: PublicProblem | None
    """Why the file could not be read."""
    signature: str | None
    """The verdict on a signed file: `VALID`, `INVALID` or `INDETERMINATE`."""
    client_id: str | None
    """Null when no client is clear."""
    candidates: list[Candidate]
    concerns: list[str]
    accuracy: TrackRecord
    replaces: str | None
    """The key of the earlier proposal about this paper."""
    refusal: PublicProblem | None
    """Why the decision on that one could not be applied. Show it to the reviewer."""


class Decision(Body):
    """A correction is an acceptance with another `client`, a `kind` or `fields`."""

    outcome: Literal["accepted", "rejected", "sent_back"]
    reviewer: str | None = Field(pattern=r"^[\w.-]{1,64}$")
    """The id, not the name, of the person who decided. Null if no person did."""
    client: Client | None = None
    """Whose paper it is. An acceptance needs it."""
    kind: str | None = None
    # PHP writes an empty map as [].
    fields: Annotated[dict[str, str], BeforeValidator(lambda typed: typed or {})] = {}
    """Values that the reviewer typed or confirmed. An empty one removes the field."""
    step: Step = Step.READ
    """Where work that is sent back starts again."""
    reason: Rejection | None = None
    """Why it is rejected. Its sender is told this, and never the `note`."""
    note: str | None = None


class Outcome(StrEnum):
    """`applied`: the decision stands. `refused`: it could not be applied. `withdrawn`: it is no longer wanted."""

    APPLIED = "applied"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"


class Closing(Body):
    outcome: Outcome
    refusal: PublicProblem | None = None


class ProposalState(Body):
    key: str = Field(pattern=r"^[0-9a-f]{32}$")
    # Parsed later, so that one odd decision does not hold up the others.
    decision: dict[str, Any] | None = None
    closed: Outcome | None = None


class Decided(Body):
    proposals: list[ProposalState]
    """Those that are decided and not yet closed. A CMS may list only the oldest hundred."""
