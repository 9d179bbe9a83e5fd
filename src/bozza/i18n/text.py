"""A sentence in each language, from the gettext catalogue."""

import gettext
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Literal

Language = Literal["it", "en"]

DOMAIN = "bozza"
CATALOGUES = Path(__file__).with_name("locale")


@dataclass(frozen=True)
class Text:
    """A sentence of our own. It is stored in both languages, so a package keeps the words that its reader saw.

    One in a question or a result may reach the assistant, so it holds no name, identifier or text from a paper.
    """

    it: str
    en: str

    def say(self, language: Language) -> str:
        return self.it if language == "it" else self.en

    def format(self, **values: object) -> "Text":
        """Fill the `{placeholders}`. A `Text`, a `Decimal` or a date among the values follows the language."""

        def filled(language: Language) -> str:
            return self.say(language).format(**{name: _written(value, language) for name, value in values.items()})

        return Text(filled("it"), filled("en"))

    @staticmethod
    def joined(texts: Iterable["Text"], separator: str = ", ") -> "Text":
        parts = list(texts)
        return Text(separator.join(part.it for part in parts), separator.join(part.en for part in parts))

    @staticmethod
    def verbatim(words: str) -> "Text":
        """For what is the same in every language, such as a code or an outside service's own message."""
        return Text(words, words)


def tr(english: str, context: str | None = None) -> Text:
    """`context` tells apart sentences that are one in English and two in Italian."""
    italian = translations("it")
    return Text(italian.pgettext(context, english) if context else italian.gettext(english), english)


@cache
def translations(language: Language) -> gettext.NullTranslations:
    return gettext.NullTranslations() if language == "en" else gettext.translation(DOMAIN, CATALOGUES, [language])


def _written(value: object, language: Language) -> object:
    if isinstance(value, Text):
        return value.say(language)
    if isinstance(value, Decimal | date):
        # Babel is slow to import, and most commands write no number.
        from bozza.i18n import formats

        return formats.day(value) if isinstance(value, date) else formats.local_number(value, language)
    return value
