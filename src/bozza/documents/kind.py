"""A kind of paper: how to recognise it, and how to read it."""

import importlib
import pkgutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from bozza.core.reading import Reading
from bozza.documents.source import Source
from bozza.i18n import Text

FieldType = Literal["money", "date", "integer", "tax_code", "vat", "iban", "cnic", "cedula", "code", "text"]

# The score of a paper that has a kind's words but cannot be read as one.
RESEMBLES = 0.4


def resemblance(kind: str) -> str:
    """The warning on an unknown paper that scored `RESEMBLES` for a kind, so that it is not dropped unasked."""
    return f"resembles_{kind}"


@dataclass(frozen=True)
class FieldSpec:
    """Describes one field that a kind of paper can have.

    `type` says how a typed correction is checked. `code` is a value from a closed list, such as a tick.
    """

    label: Text
    type: FieldType


@dataclass(frozen=True)
class Kind:
    """What a reader must offer for Bozza to tell its papers and read them.

    `recognise` scores a source from 0 to 1, cheaply: below 0.5 it is not this kind, and a general kind stays
    under 0.7 so that a specific one wins. A source with pages is shown one page at a time.

    `extract` gets the run of pages that went to this kind, and returns each document on them once.
    `fields` lists what a person may see and type. `holder` names the fields that say whose paper it is.
    `revised` gets a corrected reading, the fields just changed, and all that were ever changed. It brings along what
    follows from them, and refuses what cannot be.
    """

    name: str
    label: Text
    recognise: Callable[[Source], float]
    extract: Callable[[Source], list[Reading]]
    fields: Mapping[str, FieldSpec]
    holder: tuple[str, ...] = ()
    revised: Callable[[Reading, Collection[str], Collection[str]], Reading] | None = None


def kinds_in(packages: Iterable[str]) -> Iterator[Kind]:
    """The `KIND` of each module or subpackage in these packages, so that a new kind needs no registration."""
    for package in packages:
        for entry in pkgutil.iter_modules(importlib.import_module(package).__path__):
            if kind := getattr(importlib.import_module(f"{package}.{entry.name}"), "KIND", None):
                yield kind
