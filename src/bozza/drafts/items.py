"""An item that a person adds, checked and made into an answer, so that it is kept, frozen and accepted as one."""

import difflib
import re
import secrets
from collections.abc import Mapping, Sequence

from bozza.core.errors import BozzaError, UsageError
from bozza.core.hashing import canonical_hash
from bozza.core.identifiers import valid_number
from bozza.drafts.snapshot import Answer
from bozza.drafts.typed_answers import canonical_answer, relayed_answer
from bozza.i18n import Language, Text, tr
from bozza.rules.dossier import Addition, Choice, Member, Question
from bozza.rules.interview import AMOUNT, BENEFICIARY, NAME, Blank, Topic

_LONGEST_NAME = 60
_UNITS = {"money": " €", "percent": "%"}

_NO_TOPIC = tr("“{typed}” is no topic. Choose from: {topics}.")
_NO_FACT = tr("The topic {topic} has no “{name}”. It has: {names}.")
_BAD_NAME = tr("Write a name of up to {most} characters.")
_BAD_CODE = tr("{typed!r} is not a valid codice fiscale. Check it letter by letter.")
_PEOPLE_ONLY = tr("Only a person types a name or a tax code.")
_ADDED = tr("Added without a paper: {label}")
_NOTHING_SAID = tr("no details yet")


def topic_named(topics: Sequence[Topic], typed: str) -> Topic:
    """By its name, or by the word in either language with which its label starts."""
    wanted = typed.strip().casefold()
    named = [each for each in topics if each.name == wanted.replace("-", "_")]
    worded = [each for each in topics if wanted in (_first_word(each.label.it), _first_word(each.label.en))]
    if found := named or worded:
        return found[0]
    names = [each.name for each in topics]
    listed = ", ".join(difflib.get_close_matches(wanted[:40], names, cutoff=0.75) or names)
    raise UsageError("unknown_topic", _NO_TOPIC.format(typed=typed[:40], topics=listed))


def _first_word(label: str) -> str:
    return label.split()[0].strip(",").casefold()


def checked_facts(
    topic: Topic, typed: Mapping[str, str], members: Sequence[Member], *, relayed: bool
) -> dict[str, str]:
    """Canonical, without the empty ones. An error names the blank as its field."""
    blanks, facts = {each.key: each for each in topic.blanks}, {}
    for name, text in typed.items():
        if name not in blanks:
            raise UsageError("unknown_fact", _NO_FACT.format(topic=topic.name, name=name[:40], names=", ".join(blanks)))
        if not text.strip():
            continue
        if relayed and blanks[name].identity:
            raise BozzaError("identity_refused", _PEOPLE_ONLY)
        try:
            facts[name] = (
                _whom(blanks[name], text, members, relayed)
                if name == BENEFICIARY
                else _checked(blanks[name], text, relayed)
            )
        except BozzaError as error:
            raise BozzaError(error.code, error.text, name) from None
    return facts


def _whom(blank: Blank, typed: str, members: Sequence[Member], relayed: bool) -> str:
    """Besides a choice it may be a dependant's row, and from a person also a name or a tax code."""
    wanted = typed.strip().casefold()
    fitting = [
        each.key for each in members if wanted in ((each.row or "").casefold(), not relayed and each.name.casefold())
    ]
    try:
        return canonical_answer(blank, fitting[0] if len(fitting) == 1 else typed)
    except BozzaError:
        if relayed:
            raise
    identity = "tax_code" if any(map(str.isdigit, typed)) else "name"
    return _checked(blank.model_copy(update={"identity": identity}), typed, relayed)


def _checked(blank: Blank, typed: str, relayed: bool) -> str:
    if blank.identity == "tax_code":
        if (code := valid_number(typed, "codice_fiscale")) is None or len(code) != 16:
            raise BozzaError("bad_answer", _BAD_CODE.format(typed=typed[:40]))
        return code
    if blank.identity:
        if len(name := " ".join(typed.split())) > _LONGEST_NAME or not name.isprintable():
            raise BozzaError("bad_answer", _BAD_NAME.format(most=_LONGEST_NAME))
        return name
    return (relayed_answer if relayed else canonical_answer)(blank, typed)


def new_item_id(wanted: str = "") -> str:
    """Short, since its questions' keys start with it. Letters only, since it may stand for a nameless person.

    A page brings its own, so that a form which is sent twice adds once.
    """
    return (
        wanted
        if re.fullmatch("item[a-z]{5}", wanted)
        else "item" + "".join(secrets.choice("bcdfghjkmnpqrstvwxz") for _ in range(5))
    )


def as_answer(topic: Topic, addition: Addition, members: Sequence[Member], *, confirmed: bool) -> Answer:
    """Its value changes with its facts, so that what is accepted or replaced is what was seen."""
    value = canonical_hash(addition.facts)[:12]
    # A person accepts a relayed item on the strength of its summary, so that one leaves out nothing.
    usual = {each.key: each.suggested for each in topic.blanks if confirmed and each.type != "choice"}
    shown = {name: fact for name, fact in addition.facts.items() if fact != usual.get(name)}
    summary = Text(*(_summary(topic, shown, members, language) for language in ("it", "en")))
    question = Question(
        key=addition.id,
        field=topic.cells[0],
        text=_ADDED.format(label=topic.label),
        type="choice",
        choices=(Choice(value=value, label=summary),),
        affects=topic.cells,
    )
    return Answer(key=addition.id, value=value, confirmed=confirmed, question=question, addition=addition)


def whose(facts: Mapping[str, str], members: Sequence[Member]) -> str:
    """Restricted: the name of the person whom an item is about, if it is known."""
    return facts.get(NAME) or next((each.name for each in members if each.key == facts.get(BENEFICIARY)), "")


def _summary(topic: Topic, facts: Mapping[str, str], members: Sequence[Member], language: Language) -> str:
    # Here, since the report's package is slow to import.
    from bozza.drafts.report.readable import answer_text

    parts = []
    for blank in topic.blanks:
        if blank.key in facts and blank.key not in (NAME, BENEFICIARY if whose(facts, members) else NAME):
            said = answer_text(facts[blank.key], blank, language) + _UNITS.get(blank.type, "")
            plain = blank.type == "choice" or blank.key == AMOUNT or blank.identity
            parts.append(said if plain else f"{blank.text.say(language).partition('?')[0]}? {said}")
    return " · ".join(filter(None, [whose(facts, members), *parts])) or _NOTHING_SAID.say(language)
