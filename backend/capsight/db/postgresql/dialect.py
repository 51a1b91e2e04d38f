"""SQLAlchemy's PostgreSQL dialect, changed so that a table or query means what it does on SQLite.

Every integer has 64 bits, and text sorts by code point whatever the server's locale.
"""

from typing import Any

from sqlalchemy import Column, Integer, String, TypeDecorator
from sqlalchemy.dialects.postgresql.base import PGDDLCompiler, PGTypeCompiler
from sqlalchemy.dialects.postgresql.psycopg import PGCompiler_psycopg, PGDialect_psycopg

from capsight.db.lists import InlineIds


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


class Statements(InlineIds, PGCompiler_psycopg):
    pass


class Dialect(PGDialect_psycopg):
    supports_statement_cache = True
    type_compiler_cls = Types
    ddl_compiler = Definitions
    statement_compiler = Statements
    # Integer parameters get no cast, so that they suit functions of 32-bit integers too.
    colspecs = {**PGDialect_psycopg.colspecs, Integer: Integer}  # noqa: RUF012
    tuple_in_values = True  # A bare list of tuples becomes nested ORs, which overflow the stack.
