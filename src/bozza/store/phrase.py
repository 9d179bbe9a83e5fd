"""The recovery phrase: the workspace's key as 24 words with a checksum (BIP 39), to be kept on paper."""

import re

from mnemonic import Mnemonic

from bozza.core.errors import UsageError
from bozza.i18n import tr
from bozza.store.keys import Keys

WORDS = 24


def phrase_of(keys: Keys) -> list[str]:
    return Mnemonic("english").to_mnemonic(keys.master).split()


def words_in(typed: str) -> list[str]:
    """Case, numbering and punctuation do not matter."""
    return re.findall(r"[^\W\d_]+", typed.lower())


def keys_from(typed: str) -> Keys:
    """The first four letters of a word are enough. Errors give a word's place, never the word."""
    code = Mnemonic("english")
    words = [code.expand_word(word) for word in words_in(typed)]
    if len(words) != WORDS:
        raise UsageError(
            "bad_phrase",
            tr("A recovery phrase has {words} words, and this has {count}.").format(words=WORDS, count=len(words)),
        )
    for place, word in enumerate(words, 1):
        if word not in code.wordlist:
            raise UsageError(
                "bad_phrase",
                tr("Word {place} of the recovery phrase is misspelt. Check it and try again.").format(place=place),
            )
    try:
        return Keys(bytes(code.to_entropy(words)))
    except ValueError:
        raise UsageError(
            "bad_phrase", tr("A word of the recovery phrase is wrong or out of order. Check each.")
        ) from None
