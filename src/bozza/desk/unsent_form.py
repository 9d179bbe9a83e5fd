"""A form that came after its sign-in had ended. It is kept in the page, never on the server, and sent again by hand."""

from typing import NamedTuple, Self
from urllib.parse import parse_qsl, urlencode

from starlette.datastructures import FormData

# A secret is never written into a page, and what was signed must be read again before it is signed again.
_SECRETS = frozenset({"password", "passphrase", "repeated", "answer", "code"})


class UnsentForm(NamedTuple):
    """What a person typed and where it was going, so that they need not type it again."""

    address: str
    fields: list[tuple[str, str]]

    @classmethod
    def of(cls, address: str, form: FormData) -> Self | None:
        fields = [(name, value) for name, value in form.multi_items() if name != "csrf" and isinstance(value, str)]
        return cls(address, fields) if fields and _SECRETS.isdisjoint(form) else None

    @classmethod
    def unpacked(cls, address: str, packed: str) -> Self | None:
        return cls(address, parse_qsl(packed, keep_blank_values=True)) if address and packed else None

    @property
    def packed(self) -> str:
        return urlencode(self.fields)
