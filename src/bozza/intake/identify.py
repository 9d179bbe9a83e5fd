"""Whose paper is this? Clients are ranked by identifiers, sender and name; doubt goes to a person."""

from collections import defaultdict
from collections.abc import Collection

from rapidfuzz import fuzz
from sqlalchemy import select
from sqlalchemy.orm import Session

from bozza.core.identifiers import identify
from bozza.core.reading import Reading
from bozza.intake.clients import Clients, clue_keys, identifier_key, name_words
from bozza.intake.kinds import Kinds
from bozza.intake.memory import Memory
from bozza.intake.persons_word import corrected_in, keep_typed
from bozza.store.tables.clients import ClientRow
from bozza.store.tables.papers import FileRow, PaperRow
from bozza.store.values import IN_USE, Candidate, Match, PaperStatus, Person

# How much each reason alone says.
REASONS = {
    "identifier": 0.95,
    "handed_in": 0.9,
    "remembered_identifier": 0.85,
    "unsure_identifier": 0.7,
    "sender": 0.6,
    "remembered_sender": 0.55,
    "name": 0.5,
}
CONCERNS = ("no_client", "ambiguous", "sender_differs", "holder_differs", "received_before")

_CLEAR_LEAD = 0.15
_SAME_WORD = 80
_NAMESAKES = 50
_SHOWN = 5
_BY_SENDER = {"sender", "remembered_sender"}
_BY_NUMBER = {"identifier", "remembered_identifier", "unsure_identifier"}


class Identifier:
    """Matches a paper to the client whose it most likely is."""

    def __init__(self, clients: Clients, kinds: Kinds, memory: Memory) -> None:
        self._clients = clients
        self._kinds = kinds
        self._memory = memory

    def confirmed(self, session: Session, reading: Reading) -> Reading:
        """A CNIC has no check digit, but a misreading is unlikely to give a client's.

        Relatives' numbers can be a digit apart, so a name on the paper must agree as well.
        """
        fields, name = dict(reading.fields), reading.value("name")
        for holder in self._kinds.holders(reading):
            field = fields[holder]
            if not field.sure and _type(field.value) == "cnic":
                owners = _people(session, self._clients.matching(session, [identifier_key(field.value)]))
                if any(not name or _same_name(name, owner.name) for owner in owners.values()):
                    fields[holder] = field.model_copy(update={"sure": True})
        if fields == reading.fields:
            return reading
        warnings = tuple(warning for warning in reading.warnings if warning != "cnic_unconfirmed")
        return reading.model_copy(update={"fields": fields, "warnings": warnings})

    def match(self, session: Session, reading: Reading, file: FileRow) -> Match:
        clues, name = clue_keys(self._kinds, reading, file.arrival.sender), reading.value("name") or ""
        reasons = self._reasons(session, clues)
        if file.client_id:
            reasons[file.client_id].add("handed_in")
        namesakes = self._clients.named(session, name, _NAMESAKES)
        people = _people(session, {*namesakes, *reasons})
        for client_id in dict.fromkeys((*namesakes, *reasons)):
            if _same_name(name, people[client_id].name):
                reasons[client_id].add("name")
        # The sort is stable, so among equals the closest name comes first.
        ranked = sorted((_candidate(*each) for each in reasons.items()), key=lambda each: -each.score)
        if not ranked:
            return Match(concerns=("no_client",))
        # A paper handed in for someone stays with them: it may be a dependant's.
        best = next((each for each in ranked if each.client_id == file.client_id), ranked[0])
        concerns = ["holder_differs"] if self._holder_differs(reading, best, people[best.client_id]) else []
        if not file.client_id:
            concerns += _rivalries(ranked, {each for each, person in people.items() if _is_whole_name(name, person)})
        chosen = file.client_id or (None if concerns else best.client_id)
        if not file.client_id and _came_before(session, file):
            concerns.append("received_before")
        return Match(client_id=chosen, candidates=tuple(ranked[:_SHOWN]), concerns=tuple(concerns))

    def respecting(
        self, session: Session, earlier: PaperRow, paper: PaperRow, match: Match, *, retyped: bool
    ) -> tuple[Match, set[str]]:
        """The match for a paper that was read again, and the corrections that it keeps from `earlier`."""
        corrected = corrected_in(session, earlier.id)
        kept = (
            corrected if paper is earlier else keep_typed(self._kinds, earlier, paper, corrected) if retyped else set()
        )
        if "client" not in corrected or earlier.client_id is None:
            return match, kept
        against = self._clients.is_contradicted(session, self._kinds, paper.reading, earlier.client_id)
        chosen = {"client_id": earlier.client_id, "concerns": ("holder_differs",) if against else ()}
        return match.model_copy(update=chosen), kept | {"client"}

    def _reasons(self, session: Session, clues: dict[str, str]) -> dict[str, set[str]]:
        reasons: dict[str, set[str]] = defaultdict(set)
        on_record = self._clients.matching(session, clues)
        for client_id, keys in sorted(on_record.items()):
            reasons[client_id] = {clues[key] for key in keys}
        # One paper filed under someone else does not make a client's own number theirs.
        owned = {key for keys in on_record.values() for key in keys if clues[key] != "sender"}
        for client_id, keys in self._memory.clients_for(session, clues.keys() - owned).items():
            new = {clues[key] for key in keys} - reasons[client_id]
            reasons[client_id] |= {"remembered_sender" if each == "sender" else "remembered_identifier" for each in new}
        return reasons

    def _holder_differs(self, reading: Reading, best: Candidate, person: Person) -> bool:
        """Whether the paper names someone else. A person has many accounts, but one number of each other type."""
        numbers = {reading.fields[name].value for name in self._kinds.holders(reading) if name != "name"}
        on_record = [number for number in (person.tax_code, *person.identifiers) if number]
        known = set(map(identifier_key, on_record))
        single = set(map(_type, on_record)) - {"iban", None}
        shown = {_type(number) for number in numbers if identifier_key(number) in known}
        if "remembered_identifier" in best.reasons:
            return False
        if "identifier" in best.reasons and shown != {"iban"}:
            return False
        if single & set(map(_type, numbers)) - shown:
            return True
        if not {"identifier", "name"}.isdisjoint(best.reasons):
            return False
        return "name" in reading.fields or (bool(numbers) and "unsure_identifier" not in best.reasons)


def _people(session: Session, client_ids: Collection[str]) -> dict[str, Person]:
    query = select(ClientRow.id, ClientRow.person).where(ClientRow.id.in_(list(client_ids)))
    return dict(session.execute(query).all())


def _type(number: str) -> str | None:
    found = identify(number)
    return found.type if found else None


def _same_name(one: str, other: str) -> bool:
    """Every word of the shorter is in the longer, in any order: papers drop middle names and add titles."""
    shorter, longer = sorted((name_words(one), name_words(other)), key=len)
    return bool(shorter) and all(any(_same_word(word, each) for each in longer) for word in shorter)


def _same_word(one: str, other: str) -> bool:
    """Ahmed is Ahmad, but Maria is not Mario."""
    return one[-1] == other[-1] and fuzz.ratio(one, other) >= _SAME_WORD


def _candidate(client_id: str, reasons: set[str]) -> Candidate:
    doubt = 1.0
    for reason in reasons:
        doubt *= 1 - REASONS[reason]
    return Candidate(client_id=client_id, score=round(1 - doubt, 3), reasons=tuple(r for r in REASONS if r in reasons))


def _is_whole_name(name: str, person: Person) -> bool:
    return len(name_words(name)) == len(name_words(person.name)) and _same_name(name, person.name)


def _came_before(session: Session, file: FileRow) -> bool:
    """Whether the same bytes came from someone else, or by another way, and were not turned down."""
    others = select(PaperRow.id).join(FileRow).where(FileRow.blob == file.blob, FileRow.id != file.id)
    return session.scalar(others.where(PaperRow.status.in_((PaperStatus.EXTRACTED, *IN_USE))).limit(1)) is not None


def _rivalries(ranked: list[Candidate], fully_named: set[str]) -> list[str]:
    def fit(candidate: Candidate) -> tuple[bool, bool]:
        """How well the paper itself points to them, whoever sent it."""
        return not _BY_NUMBER.isdisjoint(candidate.reasons), candidate.client_id in fully_named

    best, *others = ranked
    if _BY_SENDER.isdisjoint(best.reasons):
        from_another = any("sender" in each.reasons for each in others)
    else:
        from_another = any(fit(each) > fit(best) and _BY_SENDER.isdisjoint(each.reasons) for each in others)
    concerns = ["sender_differs"] if from_another else []
    if len(ranked) > 1 and ranked[0].score - ranked[1].score < _CLEAR_LEAD:
        concerns.append("ambiguous")
    return concerns
