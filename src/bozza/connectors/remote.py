"""What every connection to an outside service shares: checked settings, and calls whose failures can be acted on."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, ClassVar, Self

import httpx
from pydantic import AfterValidator, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, SettingsConfigDict

from bozza.core.errors import UsageError
from bozza.i18n import Text, tr

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_TIMEOUT = httpx.Timeout(30, connect=10)
_LONGEST_WAIT = 3600


class CallFailed(Exception):
    """A call to an outside service that did not succeed.

    `code` is ours and safe to log. Unless a subclass says otherwise, the call had no effect and will not later.
    """

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


class TryLater(CallFailed):
    """The call had no effect, and may succeed after `seconds`."""

    def __init__(self, code: str, seconds: float = 0) -> None:
        super().__init__(code)
        self.seconds = seconds


class NoAnswer(TryLater):
    """The call may have had its effect. Repeat it only if that is harmless."""


class _Wrong(ValueError):
    def __init__(self, why: Text) -> None:
        self.why = why


def _address(text: str) -> str:
    try:
        url = httpx.URL(text)
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host or url.query or url.userinfo:
        raise _Wrong(tr("must look like https://host/path"))
    return text.rstrip("/")


def _encrypted(text: str) -> str:
    if (url := httpx.URL(text)).scheme != "https" and url.host not in _LOOPBACK:
        raise _Wrong(tr("must start with https://, unless it is on this machine"))
    return text


def _fits_a_header(text: str) -> str:
    if not (text.isascii() and text.isprintable()):
        raise _Wrong(tr("may hold only ASCII letters, digits and punctuation"))
    return text


Address = Annotated[str, AfterValidator(_address)]
SecureAddress = Annotated[Address, AfterValidator(_encrypted)]
Token = Annotated[str, AfterValidator(_fits_a_header)]


class ConnectionSettings(BaseSettings):
    """A subclass sets its own `env_prefix`. Its fields without a default are all set, or none is."""

    model_config = SettingsConfigDict(env_ignore_empty=True, frozen=True, str_strip_whitespace=True, str_min_length=1)
    title: ClassVar[Text]

    @classmethod
    def load(cls) -> Self | None:
        """`None` if the connection is not set up. Raises `UsageError`, naming each variable, if it is half so."""
        try:
            return cls()
        except ValidationError as error:
            faults = error.errors()
        if all(fault["type"] == "missing" and not fault["input"] for fault in faults):
            return None
        causes = [_cause(f"{cls.model_config['env_prefix']}{str(fault['loc'][0]).upper()}", fault) for fault in faults]
        raise UsageError(
            "bad_setting",
            tr("{title} is not fully set up: {causes}.").format(title=cls.title, causes=Text.joined(causes, "; ")),
        )


def _cause(name: str, fault: ErrorDetails) -> Text:
    if fault["type"] == "missing":
        return tr("{name} is not set").format(name=name)
    error = fault.get("ctx", {}).get("error")
    why = error.why if isinstance(error, _Wrong) else tr("the manual gives the values that it takes")
    return tr("{name} is wrong ({why})").format(name=name, why=why)


def new_client(base_url: str, headers: dict[str, str] | None = None, auth: httpx.Auth | None = None) -> httpx.Client:
    """Redirects are never followed: they would take tokens and papers to a host that no one chose."""
    use_proxy = httpx.URL(base_url).host not in _LOOPBACK
    return httpx.Client(base_url=base_url, headers=headers, auth=auth, timeout=_TIMEOUT, trust_env=use_proxy)


@contextmanager
def calling() -> Iterator[None]:
    """Tells a call that never left from one whose fate is unknown."""
    try:
        yield
    except (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError):
        raise TryLater("unreachable") from None
    except httpx.HTTPError:
        raise NoAnswer("no_answer") from None
    except ValidationError:
        raise NoAnswer("answer_not_understood") from None


def check_status(response: httpx.Response) -> None:
    if response.status_code == httpx.codes.TOO_MANY_REQUESTS:
        wait = response.headers.get("Retry-After", "")
        raise TryLater("throttled", min(float(wait), _LONGEST_WAIT) if wait.isdecimal() else 0)
    if response.status_code == httpx.codes.UNAUTHORIZED:
        raise TryLater("credentials_refused")
    if response.is_server_error:
        raise NoAnswer("server_error")
    if not response.is_success:
        raise CallFailed(f"http_{response.status_code}")


def read_body(response: httpx.Response, most_bytes: int) -> bytes:
    """Of a streamed response."""
    check_status(response)
    data = bytearray()
    for piece in response.iter_bytes():
        data += piece
        if len(data) > most_bytes:
            raise CallFailed("too_large")
    return bytes(data)
