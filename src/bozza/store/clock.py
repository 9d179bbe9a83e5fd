"""The database's clock, the only one that all of an office's machines share."""

from datetime import datetime
from typing import Any

from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

from bozza.store.columns import UtcTime


class SecondsAgo(FunctionElement[datetime]):
    """In SQL, the time so many seconds before now."""

    type = UtcTime()
    inherit_cache = True


@compiles(SecondsAgo, "postgresql")
def _on_postgresql(element: SecondsAgo, compiler: Any, **options: Any) -> str:
    seconds = compiler.process(element.clauses, **options)
    return f"(timezone('UTC', statement_timestamp()) - make_interval(secs => {seconds}))"


@compiles(SecondsAgo, "sqlite")
def _on_sqlite(element: SecondsAgo, compiler: Any, **options: Any) -> str:
    return f"strftime('%Y-%m-%d %H:%M:%f000', 'now', -({compiler.process(element.clauses, **options)}) || ' seconds')"
