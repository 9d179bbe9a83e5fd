"""Real writers at the same moment."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import event

from bozza.core.errors import BozzaError


def at_once(store, *calls):
    """What each call returned, or the code that refused it. Every write dawdles, so that the transactions overlap."""
    start = threading.Barrier(len(calls), timeout=60)

    def dawdle(_connection, _cursor, statement, *_):
        if statement.startswith(("INSERT", "UPDATE", "DELETE")) and store.engine.dialect.name == "postgresql":
            time.sleep(0.02)

    def outcome(call):
        start.wait()
        try:
            return call()
        except BozzaError as error:
            return error.code

    event.listen(store.engine, "before_cursor_execute", dawdle)
    try:
        with ThreadPoolExecutor(len(calls)) as pool:
            return list(pool.map(outcome, calls))
    finally:
        event.remove(store.engine, "before_cursor_execute", dawdle)
