"""The base of every value that is stored or crosses a process boundary."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, PlainSerializer
from pydantic.json_schema import SkipJsonSchema

from bozza.core.errors import BozzaError
from bozza.i18n import Language, Text, tr


class Value(BaseModel):
    """Immutable, and the same after a trip through JSON."""

    model_config = ConfigDict(
        frozen=True,
        validate_by_name=True,
        serialize_by_alias=True,
        ser_json_bytes="base64",
        val_json_bytes="base64",
        defer_build=True,
    )


class Problem(Value):
    """An error kept as data, so that one bad input stops nothing. `message` is its English."""

    code: str
    message: str
    italian: SkipJsonSchema[str | None] = None

    @classmethod
    def saying(cls, code: str, text: Text) -> Self:
        return cls(code=code, message=text.en, italian=text.it)

    @classmethod
    def of(cls, error: BozzaError) -> Self:
        return cls.saying(error.code, error.text)

    @property
    def text(self) -> Text:
        """Format 1 stored the English alone."""
        return Text(self.italian, self.message) if self.italian else tr(self.message)

    def as_json(self, language: Language = "en") -> dict[str, str]:
        return {"code": self.code, "message": self.text.say(language)}


# In a model that other programs read, where an error is a code and a message.
PublicProblem = Annotated[Problem, PlainSerializer(lambda problem: problem.as_json())]
