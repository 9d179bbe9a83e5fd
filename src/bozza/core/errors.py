"""The one kind of failure that users are meant to see."""

from bozza.i18n import Text


class BozzaError(Exception):
    """A stable `code`, and a `text` that names the cause and the cure. `field` is the input at fault, on a form.

    The text is for the person at this machine and may name a file. The assistant gets the code only.
    """

    def __init__(self, code: str, text: Text, field: str | None = None) -> None:
        super().__init__(code, text)
        self.code = code
        self.text = text
        self.field = field

    @property
    def message(self) -> str:
        return self.text.en

    def __str__(self) -> str:
        return self.message


class UsageError(BozzaError):
    """Wrong arguments or settings, as opposed to a bad input: commands exit with status 2."""
