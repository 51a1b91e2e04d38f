"""SQLAlchemy's PostgreSQL dialect, changed so that a table or query means what it does on SQLite.

Every integer has 64 bits, and text sorts by code point whatever the server's locale.
"""

from typing import Any

from sqlalchemy import Column, String, TypeDecorator
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGDialect_psycopg


class Types(PGTypeCompiler):
    def visit_integer(self, type_: Any, **options: Any) -> str:
        return "BIGINT"


class Definitions(PGDDLCompiler):
    def get_column_specification(self, column: Column[Any], **options: Any) -> str:
        name = self.preparer.format_column(column)
        whole: str = super().get_column_specification(column, **options)  # type: ignore[no-untyped-call]
        kind, _, rest = whole.removeprefix(f"{name} ").partition(" ")
        stored = column.type.impl if isinstance(column.type, TypeDecorator) else column.type
        if kind == "SERIAL":
            kind = "BIGSERIAL"
        elif isinstance(stored, String):
            kind += ' COLLATE "C"'
        return f"{name} {kind} {rest}".rstrip()


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    type_compiler_cls = Types
    ddl_compiler = Definitions
