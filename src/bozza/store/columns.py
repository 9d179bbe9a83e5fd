"""Column types: times in UTC, and restricted values that are encrypted on either database."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Any
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter
from sqlalchemy import JSON, DateTime, Dialect, Engine, LargeBinary, MetaData, TypeDecorator
from sqlalchemy.orm import DeclarativeBase

from bozza.store.keys import Keys

# A column type is handed only the dialect, and each engine has its own.
_keys_by_dialect: WeakKeyDictionary[Dialect, Keys] = WeakKeyDictionary()


def seal_columns_with(engine: Engine, keys: Keys) -> None:
    _keys_by_dialect[engine.dialect] = keys


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """A column whose times come back in UTC from either database."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Sealed(TypeDecorator[Any]):
    """A column for restricted data, which the database cannot read.

    A value of type `holds`, stored as encrypted JSON. Assign a new value to change it; it cannot be searched.
    """

    impl = LargeBinary
    cache_ok = True

    def __init__(self, holds: Any) -> None:
        super().__init__()
        self.holds = holds

    @cached_property
    def _adapter(self) -> TypeAdapter[Any]:
        return TypeAdapter(self.holds)

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes | None:
        return None if value is None else _keys_by_dialect[dialect].seal(self._adapter.dump_json(value))

    def process_result_value(self, value: bytes | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_json(_keys_by_dialect[dialect].unseal(bytes(value)))


class Row(DeclarativeBase):
    """The base of every table."""

    metadata = MetaData(
        naming_convention={
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "pk": "pk_%(table_name)s",
        }
    )
    type_annotation_map = {datetime: UtcTime, list[str]: JSON, dict[str, Any]: JSON}
