"""The local socket between the portal window and Bozza's other processes.

It is a Unix socket or a named pipe. Each end proves that it knows a key, kept in a file that only the owner can read.
"""

import json
import logging
import os
import secrets
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic_core import to_json

from bozza.core.errors import BozzaError, UsageError
from bozza.drafts.provider import WriteRefused
from bozza.i18n import Text, tr

log = logging.getLogger(__name__)

Operations = Mapping[str, Callable[..., object]]
_LARGEST_REQUEST = 2**20
_ANSWER_SECONDS = 600


def _card(home: Path) -> Path:
    return home / "portal" / "window"


def call(home: Path, operation: str, **arguments: object) -> Any:
    """Raises `WriteRefused` if the window was not reached, or says that it changed nothing."""
    try:
        card = json.loads(_card(home).read_bytes())
        connection = Client(card["address"], authkey=card["key"].encode())
    except (OSError, EOFError, ValueError, AuthenticationError):
        raise WriteRefused("portal_closed", tr("No portal window is open. Run `bozza portal open`.")) from None
    answer = None
    with connection, suppress(OSError, EOFError):
        connection.send_bytes(to_json({"operation": operation, "arguments": arguments}))
        if connection.poll(_ANSWER_SECONDS):
            answer = json.loads(connection.recv_bytes())
    if answer is None:
        raise BozzaError("portal_closed", tr("The portal window stopped answering. Run `bozza portal open` again."))
    if "code" in answer:
        raise (WriteRefused if answer["refused"] else BozzaError)(answer["code"], Text(**answer["text"]))
    return answer["result"]


@contextmanager
def only_window(home: Path) -> Iterator[None]:
    _card(home).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        held = FileLock(_card(home).with_suffix(".lock")).acquire(blocking=False)
    except Timeout:
        raise UsageError(
            "portal_already_open", tr("This workspace has a portal window open. Close it first.")
        ) from None
    with held:
        yield


@contextmanager
def offering(home: Path, operations: Operations, on_error: Callable[[BozzaError], object]) -> Iterator[None]:
    """Answer calls during the block. `on_error` gets each failure, whose message the assistant is not shown."""
    key, card = secrets.token_hex(32), _card(home)
    card.parent.mkdir(mode=0o700, parents=True, exist_ok=True)

    def accept(listener: Listener) -> None:
        with suppress(OSError):  # Raised once the listener is closed.
            while True:
                arguments = (listener.accept(), key.encode(), operations, on_error)
                threading.Thread(target=_serve, args=arguments, daemon=True).start()

    with Listener(backlog=16) as listener:
        with open(card, "wb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(to_json({"address": listener.address, "key": key}))
        threading.Thread(target=accept, args=(listener,), daemon=True).start()
        try:
            yield
        finally:
            card.unlink(missing_ok=True)


def _serve(
    connection: Connection, key: bytes, operations: Operations, on_error: Callable[[BozzaError], object]
) -> None:
    with connection, suppress(OSError, EOFError, AuthenticationError):
        deliver_challenge(connection, key)
        answer_challenge(connection, key)
        request = connection.recv_bytes(_LARGEST_REQUEST)
        try:
            answer = {"result": _perform(request, operations)}
        except BozzaError as error:
            on_error(error)
            answer = {"code": error.code, "text": error.text, "refused": isinstance(error, WriteRefused)}
        connection.send_bytes(to_json(answer))


def _perform(request: bytes, operations: Operations) -> object:
    try:
        asked = json.loads(request)
        return operations[asked["operation"]](**asked["arguments"])
    except BozzaError:
        raise
    except Exception as error:
        # The type alone: the text of an error may quote a page.
        log.error("A portal operation failed with %s.", type(error).__name__)
        raise BozzaError(
            "portal_failed", tr("The portal window could not do that. Close it and open it again.")
        ) from None
