"""The plain values and statuses that the tables hold. Unlike a table, any layer above may import them."""

from enum import StrEnum

from bozza.core.model import Problem, Value


class Person(Value):
    """Who a client is: their name, and the numbers by which they are known. Restricted.

    `tax_code` is the one a return is filed under; `identifiers` are others, such as IBANs.

    `contacts` are phone numbers and other addresses from which their papers come.
    """

    name: str = ""
    tax_code: str | None = None
    identifiers: tuple[str, ...] = ()
    contacts: tuple[str, ...] = ()
    household: str = ""


class Arrival(Value):
    """How a file came in, and under what name. Restricted.

    `name` is relative to `folder`, where there is one. `passwords` are tried if it is locked.

    `refused` says why its bytes could not be had. `earlier_folders` are those that the same file came from before.
    `gone_in` are the tax years whose folder was found to have lost it.
    """

    name: str
    folder: str | None = None
    sender: str | None = None
    passwords: tuple[str, ...] = ()
    refused: Problem | None = None
    earlier_folders: tuple[str, ...] = ()
    gone_in: tuple[int, ...] = ()


class PaperStatus(StrEnum):
    """Where a paper stands, from being read to being filed or dropped."""

    EXTRACTED = "extracted"
    PROPOSED = "proposed"
    FILED = "filed"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"
    WITHDRAWN = "withdrawn"


# An undecided paper may go into a draft, because a draft commits nothing.
IN_USE = (PaperStatus.PROPOSED, PaperStatus.FILED)


class Candidate(Value):
    """A client whose paper this may be. `reasons` are codes, listed in `intake.identify`."""

    client_id: str
    score: float
    reasons: tuple[str, ...]


class Match(Value):
    """Whose paper this seems to be, and who else it might belong to.

    `client_id` is `None` when no one is clear. `concerns` are codes for what a person should look at.
    """

    client_id: str | None = None
    candidates: tuple[Candidate, ...] = ()
    concerns: tuple[str, ...] = ()


class ProposalStatus(StrEnum):
    """Whether a proposal still waits for a person, or how it ended."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    SENT_BACK = "sent_back"
    SUPERSEDED = "superseded"


class Rejection(StrEnum):
    """Why a paper was rejected. Its sender is told this, and never the reviewer's note."""

    ILLEGIBLE = "illegible"
    INCOMPLETE = "incomplete"
    WRONG_YEAR = "wrong_year"
    WRONG_PERSON = "wrong_person"
    DUPLICATE = "duplicate"
    NOT_NEEDED = "not_needed"
    OTHER = "other"


class MutationStatus(StrEnum):
    """Whether an edit is known to have reached the draft."""

    INTENDED = "intended"
    APPLIED = "applied"
    NOT_APPLIED = "not_applied"
    UNCERTAIN = "uncertain"


class Step(StrEnum):
    """The stages of the intake workflow, in order."""

    READ = "read"
    CLASSIFY = "classify"
    EXTRACT = "extract"
    IDENTIFY = "identify"
    PROPOSE = "propose"


class RunStatus(StrEnum):
    """Whether a run waits, is being worked on, or has ended."""

    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    GAVE_UP = "gave_up"


UNFINISHED = (RunStatus.QUEUED, RunStatus.RUNNING)


class Reported(Value):
    """Whether an action happened, and the protocol number of its receipt."""

    happened: bool
    reference: str | None = None
