"""Embeddings: packed floats on the embedded database, pgvector's type on PostgreSQL, and bytes to Python on both."""

import json
import struct
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Dialect, Float, LargeBinary, Select
from sqlalchemy.orm import InstrumentedAttribute, Session
from sqlalchemy.types import UserDefinedType

T = TypeVar("T")


def pack(vector: Sequence[float]) -> bytes:
    return struct.pack(f"<{len(vector)}f", *vector)


class PgVector(UserDefinedType[bytes]):
    """The column that holds an embedding on PostgreSQL.

    Without a length, so that another embedder needs no migration.
    """

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "vector"

    def bind_processor(self, dialect: Dialect) -> Callable[[bytes | None], str | None]:
        return lambda packed: json.dumps(struct.unpack(f"<{len(packed) // 4}f", packed)) if packed else None

    def result_processor(self, dialect: Dialect, coltype: object) -> Callable[[Any], bytes | None]:
        return lambda text: pack(json.loads(text)) if text else None


VECTOR = LargeBinary().with_variant(PgVector(), "postgresql")


def nearest(
    session: Session, among: Select[T], column: InstrumentedAttribute[Any], vector: Sequence[float], limit: int
) -> list[tuple[T, float]]:
    """What `among` selects for the rows closest to `vector`, each with its cosine. Vectors must have length one."""
    if session.get_bind().dialect.name == "postgresql":
        distance = column.op("<#>", return_type=Float)(pack(vector))
        closest = session.execute(among.add_columns(distance).order_by(distance).limit(limit))
        return [(key, -negated) for key, negated in closest]
    import numpy as np

    rows = session.execute(among.add_columns(column)).all()
    matrix = np.frombuffer(b"".join(row[1] for row in rows), "<f4").reshape(len(rows), len(vector))
    cosines = matrix @ np.array(vector, "<f4")
    return [(rows[index][0], float(cosines[index])) for index in np.argsort(-cosines, kind="stable")[:limit]]
