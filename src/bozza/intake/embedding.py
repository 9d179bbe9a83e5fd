"""Text to vectors, on this machine."""

import math
import zlib
from pkgutil import resolve_name
from typing import Protocol, runtime_checkable

from pydantic_settings import BaseSettings, SettingsConfigDict

from bozza.core.errors import UsageError
from bozza.i18n import tr
from bozza.intake.clients import plain_words


@runtime_checkable
class Embedder(Protocol):
    """Turns text into vectors, so that like decisions can be found.

    Only vectors made under the same `name` are compared. Above a cosine of `alike`, two papers share a layout.
    """

    name: str
    alike: float

    def embed(self, text: str) -> list[float]:
        """A vector of length one, or all zeros for a text with nothing in it."""


class TrigramEmbedder:
    """The default embedder, which compares spelling and not meaning.

    Hashes each three letters to one of a few hundred places. It needs no model and forgives misspelling,
    but knows no synonyms.
    """

    name = "trigrams-384"
    alike = 0.85
    _SIZE = 384

    def embed(self, text: str) -> list[float]:
        words = {f" {word} " for word in plain_words(text, digits=True)}
        vector = [0.0] * self._SIZE
        for trigram in {word[at : at + 3] for word in words for at in range(len(word) - 2)}:
            code = zlib.crc32(trigram.encode())
            # With a sign, collisions cancel out; without, all long texts would look alike.
            vector[(code >> 1) % self._SIZE] += 1 if code & 1 else -1
        length = math.hypot(*vector) or 1
        return [value / length for value in vector]


class MemorySettings(BaseSettings):
    """Which embedder the memory uses. `embedder` is `module:name` of a class or function that makes one."""

    model_config = SettingsConfigDict(env_prefix="BOZZA_", env_ignore_empty=True, frozen=True)

    embedder: str | None = None

    def chosen(self) -> Embedder:
        try:
            embedder = resolve_name(self.embedder)() if self.embedder else TrigramEmbedder()
        except (ImportError, AttributeError, ValueError, TypeError) as error:
            message = tr("BOZZA_EMBEDDER could not be loaded ({error}). Give it as module:Class.").format(error=error)
            raise UsageError("bad_setting", message) from None
        if not isinstance(embedder, Embedder):
            raise UsageError("bad_setting", tr("BOZZA_EMBEDDER must give an object with `name`, `alike` and `embed`."))
        return embedder
