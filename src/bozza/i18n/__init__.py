"""The one way to say something to a person: an English sentence in the code, and its Italian in the catalogue."""

from bozza.i18n.causes import cause_of
from bozza.i18n.text import Language, Text, tr

__all__ = ["Language", "Text", "cause_of", "tr"]
