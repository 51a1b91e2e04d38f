"""The declarative base, and column types that behave alike on SQLite and PostgreSQL."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import JSON, DateTime, Dialect, Double, Enum, ForeignKey, MetaData, TypeDecorator
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from capsight.core.boxes import Box


def now() -> datetime:
    return datetime.now(UTC)


class UtcTime(TypeDecorator[datetime]):
    """Stored without a zone, which SQLite would drop, and read back as UTC."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.astimezone(UTC).replace(tzinfo=None)

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value and value.replace(tzinfo=UTC)


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_N_name)s",
            "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        datetime: UtcTime,
        float: Double,
        dict[str, Any]: JSON,
        list[int]: JSON,
        list[float]: JSON(none_as_null=True),
        StrEnum: Enum(StrEnum, native_enum=False, length=32),
    }


class Corners:
    """A box, as `capsight.core.boxes` defines it."""

    x0: Mapped[float]
    y0: Mapped[float]
    x1: Mapped[float]
    y1: Mapped[float]

    @property
    def box(self) -> Box:
        return (self.x0, self.y0, self.x1, self.y1)


def owned_by(parent: str, *, primary_key: bool = False, index: bool = True) -> Mapped[int]:
    """A reference to a row of the table `parent`, whose deletion deletes this row."""
    return mapped_column(
        ForeignKey(f"{parent}.id", ondelete="CASCADE"), primary_key=primary_key, index=index
    )
