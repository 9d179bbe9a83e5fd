"""The desk's words for codes and errors."""

import importlib
import pkgutil
import re
from decimal import Decimal
from functools import cache

from bozza.core.errors import BozzaError
from bozza.core.model import Problem
from bozza.desk import wording
from bozza.i18n import Language, Text
from bozza.i18n.formats import local_number


@cache
def _vocabulary() -> dict[str, dict[str, Text]]:
    """The modules of `wording` share group names, such as `done`."""
    groups: dict[str, dict[str, Text]] = {}
    for module in pkgutil.iter_modules(wording.__path__):
        for name, codes in importlib.import_module(f"{wording.__name__}.{module.name}").WORDS.items():
            groups.setdefault(name, {}).update(codes)
    return groups


def known(group: str, code: str) -> bool:
    return code in _vocabulary()[group]


def word(group: str, code: str) -> Text:
    """Where the vocabulary has nothing, the code itself stands in."""
    return _vocabulary()[group].get(code) or Text.verbatim(code.replace("_", " "))


def choices(kind: str, field: str, language: Language) -> dict[str, str]:
    """The values that a paper's field can have, if they are a closed list. A kind may have a list of its own."""
    listed = _vocabulary().get(f"value_{kind}.{field}") or _vocabulary().get(f"value_{field}", {})
    return {code: words.say(language) for code, words in listed.items()}


def explained(error: BozzaError | Problem) -> Text:
    """Some errors have another cure on the desk than at the command line."""
    return _vocabulary()["error"].get(error.code, error.text)


def item_text(value: str, language: Language) -> str:
    """A paper's repeated parts have no declared types, but canonical amounts and dates show theirs."""
    if re.fullmatch(r"-?\d+\.\d\d", value):
        return local_number(Decimal(value), language)
    return re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\3/\2/\1", value)
